"""Samples of the texts and sentences behind a result."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from geotext.arrays import Floats, Ints
from geotext.text.excerpts import excerpts, excerpts_at
from geotext.text.indexed import IndexedCorpus
from geotext.text.scanner import PAUSE
from geotext.text.stream import tokenise


def one_per_author(indexed: IndexedCorpus, documents: Ints, most: int, *, priority: Floats | float = 0.0) -> Ints:
    """Return a seeded random sample of the documents, one for each author, those of highest priority first."""
    shuffled = np.random.default_rng(0).random(len(documents)) - priority
    ordered = documents[np.argsort(shuffled)]
    return np.asarray(ordered[~pd.Series(indexed.author_ids[ordered]).duplicated()][:most])


def sentences(indexed: IndexedCorpus, keys: Sequence[str], documents: Ints, *, across: int = PAUSE) -> pd.DataFrame:
    """Return the sentence in which each document uses one of the phrases: `id`, `before`, `match` and `after`."""
    table = excerpts(indexed.corpus.texts.rows(documents), keys, across=across)
    table["document"] = documents[table["document"]]
    return table.assign(id=indexed.corpus.stable_ids(table["document"].to_numpy()))


def sentences_at(indexed: IndexedCorpus, tokens: Ints, lengths: Ints, most: int) -> pd.DataFrame:
    """Return the rows of `sentences` for a sample of some uses, one for each author, given by their first tokens."""
    stream = indexed.stream
    used, first = np.unique(stream.documents_of(tokens), return_index=True)
    documents = one_per_author(indexed, used, most)
    chosen = first[np.searchsorted(used, documents)]
    texts = indexed.corpus.texts.rows(documents)
    own = tokenise(texts)
    starts = own.indptr[: -1 : own.fields] + tokens[chosen] - stream.indptr[documents * stream.fields]
    table = excerpts_at(texts, own, zip(starts.tolist(), lengths[chosen].tolist(), strict=True))
    return table.assign(document=documents, id=indexed.corpus.stable_ids(documents))


def openings(indexed: IndexedCorpus, documents: Ints, most_characters: int = 400) -> pd.Series:
    """Return the start of each document's text, on one line."""
    return shortened(indexed.corpus.text(documents), most_characters)


def shortened(texts: pd.Series, most_characters: int = 400) -> pd.Series:
    """Return the start of each text on one line, with an ellipsis where it is cut."""
    text = texts.str.replace("\n", " · ")
    return text.where(text.str.len() <= most_characters, text.str[:most_characters] + "…")


def with_ids(indexed: IndexedCorpus, table: pd.DataFrame) -> pd.DataFrame:
    """Return a copy of a table with its `document` numbers, if any, replaced by `id`, `latitude` and `longitude`."""
    table = table.reset_index(drop=True)
    if "document" not in table:
        return table
    rows = indexed.corpus.documents.iloc[table.pop("document").to_numpy()]
    return table.join(rows[["id", "latitude", "longitude"]].reset_index(drop=True))
