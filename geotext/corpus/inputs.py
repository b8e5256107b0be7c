"""What an analysis accepts as its data, and turning that into a Corpus."""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

import pandas as pd

from geotext.corpus import reading
from geotext.corpus.model import Corpus
from geotext.corpus.options import ReadOptions, Source


@runtime_checkable
class HasCorpus(Protocol):
    """Anything that carries a corpus, such as the result of `geotext.load`."""

    @property
    def corpus(self) -> Corpus: ...


type CorpusLike = Corpus | HasCorpus | Source | Sequence[Source]


def as_corpus(data: CorpusLike) -> Corpus:
    """Return the corpus that the data is or carries. A frame, a path or a list of them is read with guessed columns."""
    if isinstance(data, Corpus):
        return data
    if not isinstance(data, pd.DataFrame) and isinstance(data, HasCorpus):
        return data.corpus
    sources = list(data) if isinstance(data, Sequence) and not isinstance(data, str) else [data]
    for source in sources:
        if isinstance(source, Corpus):
            raise TypeError("Give one corpus, not a list of them. `read` joins a list of files or frames into one.")
        if not isinstance(source, Source):
            raise TypeError(f"Expected a DataFrame, a GeoDataFrame, a path or a corpus, not {type(source).__name__}.")
    return reading.read(sources, ReadOptions())
