"""Divides a corpus into the parts that are ranked apart: each kind of text in each settlement."""

from dataclasses import dataclass, replace

import numpy as np

from geotext.arrays import Ints
from geotext.names.detection.sources import filled_fields, label_sources
from geotext.text.indexed import IndexedCorpus


@dataclass(frozen=True, eq=False)
class Part:
    """The `documents` of one kind of text in the `settlement` of this number, by their rows in the whole corpus."""

    settlement: int
    documents: Ints

    def indexed(self, whole: IndexedCorpus) -> IndexedCorpus:
        """Return the part as if it had been loaded alone: with its own plane, text fields and authors."""
        keep = np.zeros(len(whole), bool)
        keep[self.documents] = True
        corpus = whole.corpus.take(keep)
        is_filled = np.count_nonzero(filled_fields(whole, self.documents), axis=0) > 0
        fields = tuple(field for field, filled in zip(corpus.texts.fields, is_filled, strict=True) if filled)
        texts = replace(corpus.texts, fields=fields or corpus.texts.fields)
        return IndexedCorpus.of(replace(corpus, texts=texts, boundary=None)).by_place()


def divide(indexed: IndexedCorpus) -> list[Part]:
    """Return a corpus's parts, those of the largest settlement first. Most corpora have one."""
    parts = []
    for number, settlement in enumerate(indexed.settlements.each):
        source = label_sources(indexed, settlement.documents)
        parts += [Part(number, settlement.documents[source == own]) for own in range(source.max() + 1)]
    return parts
