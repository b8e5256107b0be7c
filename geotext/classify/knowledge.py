"""What a source of background knowledge gives for each post."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True)
class Concepts:
    """One post's types and categories. Each comes once for every thing in the post that has it."""

    types: list[str]
    categories: list[str]


class KnowledgeSource(Protocol):
    """A source of types and categories, such as WordNet or DBpedia."""

    @property
    def name(self) -> str:
        """What to call the source, in tables."""

    @property
    def key(self) -> str:
        """All that its answers depend on, by which results are kept."""

    def look_up(self, texts: Sequence[str]) -> list[Concepts]:
        """Return for each text the types and categories of the things that it mentions."""
