"""The table of each analysis's form for viewers without excerpts."""

import inspect
from collections.abc import Callable
from typing import Any

Analysis = Callable[..., Any]
REDACTED: dict[Analysis, Analysis] = {}


def replaces[Redacted: Analysis](analysis: Analysis) -> Callable[[Redacted], Redacted]:
    """Offer viewers the decorated function in place of an analysis, whose parameters it must have."""

    def register(redacted: Redacted) -> Redacted:
        if list(inspect.signature(redacted).parameters) != list(inspect.signature(analysis).parameters):
            raise TypeError(f"{redacted.__name__} must take the parameters of {analysis.__name__}.")
        REDACTED[analysis] = redacted
        return redacted

    return register
