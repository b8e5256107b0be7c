"""The spellings of a corpus: those that the model folded into names, and others that a reviewer may type."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import islice, product

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from geotext.names.detection.scoring import Ranking
from geotext.names.spelling import lexicon, string_similarity
from geotext.text.indexed import IndexedCorpus
from geotext.text.inflection import inflected_words

_MAX_FORMS = 64


@dataclass(frozen=True)
class DetectedName:
    """One of the model's names: its best `phrase`'s row in the ranking, and its spellings' keys, main one first."""

    phrase: int
    keys: tuple[str, ...]
    best_key: str
    score: float


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The model's `detected_names`, best first, and how each ranked phrase is written (`terms`, by key)."""

    indexed: IndexedCorpus | None
    detected_names: Sequence[DetectedName] = ()
    terms: Mapping[str, str] = field(default_factory=dict)
    _forms_in_use: dict[str, list[str]] = field(default_factory=dict)

    @classmethod
    def of(cls, indexed: IndexedCorpus, ranking: Ranking) -> Vocabulary:
        """Return a ranking's names. Each goes by the most claimed of its spellings that is itself a plausible name."""
        phrases, mentions = ranking.phrases, ranking.mentions
        claimed = np.bincount(
            mentions["phrase"], mentions["probability"] ** 2 * indexed.weights[mentions["document"]], len(phrases)
        )
        plausible = phrases["score"] >= 0.3 * phrases["score"].to_numpy()[phrases["head"]]
        # "Downtown Cleveland" may score better, but the name is Downtown.
        bare, documents = phrases["bare"].to_numpy(object), phrases["documents"].to_numpy()
        is_bare = (phrases["key"] == bare[phrases["head"]]) & (documents > documents[phrases["head"]])
        ordered = phrases.iloc[np.lexsort((-claimed, ~plausible, ~is_bare, phrases["inflected"]))].query("spelling")
        keys: dict[int, list[str]] = {}
        for head, key in zip(ordered["head"].tolist(), ordered["key"].tolist(), strict=True):
            keys.setdefault(head, []).append(key)
        heads = phrases[phrases["head"] == phrases.index].sort_values("score", ascending=False, kind="stable")
        detected_names = [
            DetectedName(row, tuple(keys[row]), key, score) for row, key, score in heads[["key", "score"]].itertuples()
        ]
        return cls(indexed, detected_names, dict(zip(phrases["key"].tolist(), phrases["term"].tolist(), strict=True)))

    def label(self, key: str, typed: str = "") -> str:
        """Return how a name that goes by this phrase is shown: as people write it, with capitals if it has none."""
        term = self.terms.get(key) or typed or key
        return " ".join(word[:1].upper() + word[1:] for word in term.split(" ")) if term.islower() else term

    def variants(self, keys: Sequence[str]) -> list[str]:
        """Return the spellings after the first, as written. Those that only pad an earlier one come last.

        "Shaw's" is not worth listing beside Shaw, and "Shaw neighborhood" says less than "East Shaw".
        """
        pads_earlier = {
            key: any(_pads(key, earlier) for earlier in keys[:n])
            for n, key in enumerate(keys)
            if n and key.removesuffix("s") not in keys[:n]
        }
        listed = sorted(pads_earlier, key=pads_earlier.__getitem__)
        return [self.terms.get(key) or self.label(key) for key in listed]

    def forms_in_use(self, key: str) -> list[str]:
        """Return the keys of the phrase and its plural, abbreviated, joined and inflected forms that the texts use."""
        if self.indexed is not None and key not in self._forms_in_use:
            stream = self.indexed.stream
            last = key.rpartition(" ")[2]
            inflected = [key.removesuffix(last) + word for word in self._inflected_words.get(last, ())]
            possible = dict.fromkeys([*_forms(key), *inflected])
            forms = (form for form in possible if all(word in stream.word_numbers for word in form.split(" ")))
            self._forms_in_use[key] = [form for form in forms if len(stream.find(form))]
        return self._forms_in_use.get(key, [])

    @cached_property
    def _inflected_words(self) -> dict[str, list[str]]:
        return inflected_words(self.indexed.stream, self.indexed.languages) if self.indexed else {}


@lru_cache(maxsize=20_000)
def normal_form(key: str) -> str:
    """Return a form shared by phrases that differ only by articles, spacing, a plural or a usual abbreviation."""
    return "".join(string_similarity.core_words(key)) if key else ""


def without_head_word(key: str) -> str:
    """Return a key without words such as "neighbourhood" and "district"."""
    return " ".join(word for word in key.split(" ") if word not in lexicon.CONTEXT["head"])


def contains_phrase(longer: str, shorter: str) -> bool:
    """Return whether one key contains another, as whole words."""
    return f" {shorter} " in f" {longer} "


def _pads(key: str, shorter: str) -> bool:
    added = set(key.split(" ")) - set(shorter.split(" "))
    return contains_phrase(key, shorter) and added.isdisjoint(lexicon.CONTEXT["qualifier"])


def _forms(key: str) -> list[str]:
    """Return the keys of the ways in which a phrase might be written."""
    words = key.split(" ")
    bare = words[1:] if len(words) > 1 and words[0] == "the" else words
    choices = [dict.fromkeys([word, *lexicon.abbreviations(word), f"{word}s", word.removesuffix("s")]) for word in bare]
    forms = [key, "".join(bare), *(" ".join(form) for form in islice(product(*choices), _MAX_FORMS))]
    return [form for form in dict.fromkeys(forms) if normal_form(form.strip()) == normal_form(key)]


def nearest(key: str, others: Sequence[str]) -> list[str]:
    """Return those of some keys that are spelt most like this one, nearest first."""
    found = process.extract(key, others, scorer=OSA.normalized_similarity, limit=12, score_cutoff=0.5)
    return [other for other, _, _ in found]


def is_typo(key: str, other: str) -> bool:
    """Return whether a phrase was probably meant for another. 14th Street is no typo for 16th Street."""
    allowed_edits = 0 if len(other) < 4 else 1 + len(other) // 10
    alike = OSA.distance(key, other) <= allowed_edits
    return alike and [c for c in key if c.isdigit()] == [c for c in other if c.isdigit()]
