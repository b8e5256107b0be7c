"""The names of the locating methods and of what they find. This module is quick to import, as the methods are not."""

from typing import Literal, get_args

from geotext.errors import InputError

Method = Literal["default", "lda", "rcs", "dcs"]
PaperMethod = Literal["lda", "rcs", "dcs"]
Kind = Literal["topics", "regions", "directions", "words"]
PAPER_METHODS: tuple[PaperMethod, ...] = get_args(PaperMethod)
KINDS: tuple[Kind, ...] = get_args(Kind)


def check_method(method: str) -> None:
    """Raise an InputError unless this is the name of a locating method."""
    if method not in get_args(Method):
        raise InputError(f"The method must be 'default', 'lda', 'rcs' or 'dcs', not {method!r}.")


def check_kind(kind: str) -> None:
    """Raise an InputError unless this is one of `KINDS`."""
    if kind not in KINDS:
        raise InputError(f"The kind must be one of {', '.join(KINDS)}, not {kind!r}.")
