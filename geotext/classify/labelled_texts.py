"""Labelled texts, and whether several corpora's labels allow them to be used together."""

import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from geotext.corpus.header_detection import unique_names
from geotext.corpus.inputs import CorpusLike, as_corpus
from geotext.errors import InputError, UnsuitableCorpusError

MAX_CLASSES = 50
_NOTHING = re.compile(
    r"(?i)no?|none?|nein|other|neg(ative)?|false|0|-1|irrelevant|unrelated|off.?topic|no.(incident|event)s?"
    r"|no[tn][ _-].*|.*\bnot.(informative|related|relevant)"
)


@dataclass(frozen=True, eq=False)
class LabelledTexts:
    """Texts, numbered from 0, and the label of each."""

    texts: pd.Series
    labels: np.ndarray

    @classmethod
    def of(cls, texts: pd.Series, labels: pd.Series) -> LabelledTexts:
        """Return the texts whose label is not empty. Labels that differ only in case take their commonest spelling."""
        has_label = (labels != "").to_numpy()
        rarest_first = labels[has_label].value_counts(ascending=True).index
        spelling = {label.casefold(): label for label in rarest_first}
        check_class_count(len(spelling))
        unified = labels[has_label].str.casefold().map(spelling).to_numpy(object)
        return cls(texts[has_label].reset_index(drop=True), unified)

    @classmethod
    def of_corpus(cls, data: CorpusLike | LabelledTexts) -> LabelledTexts:
        """Return the labelled texts of a DataFrame, a path or a corpus. They need no positions."""
        if isinstance(data, LabelledTexts):
            return data
        corpus = as_corpus(data)
        return cls.of(corpus.text(), corpus.documents["label"])

    @classmethod
    def concat(cls, parts: Iterable[LabelledTexts]) -> LabelledTexts:
        """Return the parts end to end, whether or not their labels match."""
        parts = list(parts)
        labels = pd.Series(np.concatenate([part.labels for part in parts]), dtype="str")
        return cls.of(pd.concat([part.texts for part in parts], ignore_index=True), labels)

    @cached_property
    def classes(self) -> frozenset[str]:
        """The distinct labels, in lower case."""
        return frozenset(label.casefold() for label in set(self.labels))

    @cached_property
    def digest(self) -> str:
        """A hash of the texts and labels, by which results can be kept."""
        rows = pd.util.hash_pandas_object(pd.DataFrame({"text": self.texts, "label": self.labels}))
        return hashlib.sha256(rows.to_numpy().tobytes()).hexdigest()[:32]

    @property
    def majority_label(self) -> str:
        """The commonest label."""
        return str(pd.Series(self.labels).mode()[0])

    @property
    def background_label(self) -> str:
        """The label of the texts that are nothing in particular: one that says so, or else the commonest."""
        commonest_first = pd.Series(self.labels).value_counts().index
        return str(next(filter(_NOTHING.fullmatch, commonest_first), self.majority_label))


def check_class_count(count: int) -> None:
    """Raise UnsuitableCorpusError if there are too few classes to tell apart, or too many to be classes at all."""
    if count < 2:
        raise UnsuitableCorpusError(
            "This needs texts with two labels or more.",
            "Load a corpus with a label column, or say which column that is.",
        )
    if count > MAX_CLASSES:
        raise UnsuitableCorpusError(
            f"There are {count:,} labels, and the most is {MAX_CLASSES}. Is it the right column?"
        )


def labels_match(corpora: Iterable[LabelledTexts]) -> bool:
    """Return whether one of the corpora has every label of the others.

    So a city may lack a class, but YES and NO do not match crash, fire and NO.
    """
    classes = [corpus.classes for corpus in corpora]
    return frozenset().union(*classes) in classes


def check_labels(corpora: Mapping[str, LabelledTexts]) -> None:
    """Raise UnsuitableCorpusError, listing each corpus's labels under its title, unless the labels match."""
    if not labels_match(corpora.values()):
        listed = "; ".join(f"{title} has {', '.join(sorted(set(own.labels)))}" for title, own in corpora.items())
        raise UnsuitableCorpusError(
            f"These corpora's labels do not match: {listed}. Choose corpora with the same labels, "
            "or give the classes the same names in the files."
        )


def pool(corpora: Sequence[CorpusLike | LabelledTexts], titles: Sequence[str] | None = None) -> LabelledTexts:
    """Return several corpora's labelled texts as one, if their labels match. `titles` name them in the error."""
    if not corpora:
        raise InputError("This needs a labelled corpus to learn from.")
    if titles is None:
        titles = [f"corpus {number}" for number in range(1, len(corpora) + 1)]
    parts = [LabelledTexts.of_corpus(corpus) for corpus in corpora]
    check_labels(dict(zip(unique_names(titles), parts, strict=True)))
    return LabelledTexts.concat(parts)
