"""What the grouping of variants needs to know of each phrase: its bare forms, its place and its use."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import Stemmer

from geotext.names.detection.numbered_districts import number_of
from geotext.names.detection.phrase_places import phrase_places
from geotext.names.spelling import string_similarity
from geotext.names.spelling.city_words import city_words
from geotext.names.spelling.string_similarity import HEADS
from geotext.text.indexed import IndexedCorpus
from geotext.text.normalisation import THAI_LETTERS, is_unspaced

_UNSPACED_HEADS = "|".join(sorted(filter(is_unspaced, HEADS)))
_UNSPACED_HEAD = re.compile(f"^(?=[{THAI_LETTERS}])(?:{_UNSPACED_HEADS})|(?<=..)(?:{_UNSPACED_HEADS})$")
_MIN_COMMON_ZIPF = 3.7
_MIN_TAG_LETTERS = 4  # what must be left of a tag once the city's name is cut off
# These make a name into an adjective, as Pasing into Pasinger, or a genitive.
_STEMMED_LANGUAGES = {"de": "de", "nl": "nl", "sv": "sv", "da": "da", "nb": "no"}


@dataclass(frozen=True)
class PhraseSummary:
    """One phrase. Its `words` are as `string_similarity.core_words` gives them."""

    words: tuple[str, ...]
    bare: tuple[str, ...]  # the words without the city's name
    is_city: bool  # nothing but the city's name
    stem: str  # the bare words joined, without endings or a word for a district
    joined: str  # all its letters, with any article
    romanised: str | None  # how it sounds, if it is not in the Latin script
    score: float
    documents: int
    centre: list[float]  # in Cartesian metres
    spread_m: float
    authors: float  # their effective number, given the weights
    claimed: float  # how likely its mentions are to be claims
    bound: bool  # hardly used outside longer phrases
    capitalised: bool

    @cached_property
    def numbers(self) -> set[int | None]:
        """The small numbers among its words, in Arabic or Roman numerals."""
        return set(map(number_of, self.words)) - {None}


@dataclass(frozen=True)
class WordUsage:
    """How many `uses` each core word has, and which are `common` in the language or mostly in `lower_case`."""

    uses: dict[str, int]
    common: set[str]
    lower_case: set[str]

    @classmethod
    def of(cls, indexed: IndexedCorpus) -> WordUsage:
        """Return the usage of the words that occur three times or more."""
        words = pd.DataFrame(
            {"uses": np.bincount(indexed.stream.word), "zipf": indexed.zipf, "capital": indexed.capital_share}
        )
        words = words[words["uses"] >= 3]
        words.index = [string_similarity.core_words(indexed.stream.words[word])[0] for word in words.index]
        return cls(
            words["uses"].groupby(level=0).sum().to_dict(),
            set(words.index[words["zipf"] >= _MIN_COMMON_ZIPF]),
            set(words.index[words["capital"] < 0.5]),
        )


def summarise(
    indexed: IndexedCorpus, phrases: pd.DataFrame, mentions: pd.DataFrame, evidence: pd.DataFrame, usage: WordUsage
) -> list[PhraseSummary]:
    """Return a summary of each of the `phrases`, from their `mentions` outside better phrases and their features."""
    places = phrase_places(indexed, mentions, len(phrases))
    documents, mentioned = phrases["documents"], places["mentions"]
    table = places.join(phrases[["key", "score", "documents"]]).assign(
        bound=(mentioned < 0.5 * evidence["documents"]) & ((places["authors"] < 3) | (mentioned < 0.1 * documents)),
        # Where a phrase is only written in capitals, they are missing.
        capitalised=~((evidence["capital_first"] <= 0.7) | (evidence["capital_last"] <= 0.7))
        & (evidence["capital_any"] > 0.5),
    )
    city_numbers = np.flatnonzero(city_words(indexed)).tolist()
    city = [string_similarity.core_words(indexed.stream.words[word])[0] for word in city_numbers]
    stemmer = _stemmer(indexed.languages)
    summaries = []
    centres = indexed.space.to_cartesian(table[["x", "y"]].to_numpy()).tolist()
    for row, centre in zip(table.itertuples(), centres, strict=True):
        words = string_similarity.core_words(row.key)
        bare = _without_city(words, city)
        summaries.append(
            PhraseSummary(
                words,
                bare,
                set(words) <= set(city),
                _as_numbered_district(words, city) or _stem(bare, stemmer, usage.common),
                row.key.replace(" ", ""),
                string_similarity.romanised(words),
                row.score,
                row.documents,
                centre,
                row.spread_m,
                row.authors,
                row.claimed,
                row.bound,
                row.capitalised,
            )
        )
    return summaries


def _without_city(words: tuple[str, ...], city: Collection[str]) -> tuple[str, ...]:
    """Return a phrase without the city's name, as in "Berlin Mitte" and the tag "dresdenplauen"."""
    if len(words) == 1:
        cuts = (cut for name in city for cut in (words[0].removeprefix(name), words[0].removesuffix(name)))
        return (min((cut for cut in cuts if len(cut) >= _MIN_TAG_LETTERS), key=len, default=words[0]),)
    rest = tuple(word for word in words if word not in city)
    return rest if len("".join(rest)) > 1 and not rest[0].isdigit() else words


def _as_numbered_district(words: tuple[str, ...], city: Collection[str]) -> str | None:
    """Return one form for "Budapest 11" and "XI. kerület", or None for a phrase of another sort."""
    rest = [word for word in words if word not in city and word not in HEADS]
    number = number_of(rest[0]) if len(words) > len(rest) == 1 else None
    return None if number is None else f"district {number}"


def _stem(words: tuple[str, ...], stemmer: Callable[[str], str], common: set[str]) -> str:
    """Return one form for Glockenbach and Glockenbachviertel, and another for Museum Quarter and Museum District."""
    if is_unspaced(words[0]) and len(words) > 1:
        return _UNSPACED_HEAD.sub("", "".join(words))
    kept = [string_similarity.without_joined_head(word) for word in words if word not in HEADS] or list(words)
    needs_its_head = tuple(kept) != words and common.issuperset(kept)
    return "".join(map(stemmer, kept)) + " district" * needs_its_head


def _stemmer(languages: list[str]) -> Callable[[str], str]:
    code = next((_STEMMED_LANGUAGES[language] for language in languages if language in _STEMMED_LANGUAGES), None)
    stemmer: Callable[[str], str] = Stemmer.Stemmer(code).stemWord if code else str
    return stemmer
