"""What a source of background knowledge gives for each post."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True)
class Concepts:
    """Each type and category comes once for every thing in the post that has it."""

    types: list[str]
    categories: list[str]


class Knowledge(Protocol):
    @property
    def name(self) -> str:
        """Tells sources apart, in tables and among kept results."""

    def look_up(self, texts: Sequence[str]) -> list[Concepts]: ...
