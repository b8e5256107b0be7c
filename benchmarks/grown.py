"""Corpora of any size, grown from real texts. They are for timing, and say nothing about accuracy."""

from collections.abc import Iterator
from functools import cache

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

import geotext
from benchmarks import real_data
from geotext.arrays import Ints, row_ids, to_indptr

CITY = "san-diego"  # which no speed was tuned on
SEEDS = {"city": f"cities/{CITY}/listings.csv.gz", "world": "dated/osm-notes.parquet"}
_BATCH = 250_000
_COINED_SHARE = 0.05
_SYLLABLES = np.array([consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"])


@cache
def _seed(extent: str) -> tuple[pd.DataFrame, pa.Array, Ints]:
    """The real documents with neighbours next to one another, their words, and where each one's begin."""
    table = geotext.read(real_data.root() / SEEDS[extent]).mapped().to_frame()
    table = table.iloc[np.lexsort((table["longitude"], table["latitude"].round(0 if extent == "world" else 2)))]
    words = pc.split_pattern(pa.array((table["text"] + "\n").tolist(), pa.large_string()), " ")
    return table, words.flatten(), to_indptr(pc.list_value_length(words).to_numpy())


def _coined(numbers: Ints) -> pa.Array:
    places = [_SYLLABLES[numbers // len(_SYLLABLES) ** place % len(_SYLLABLES)] for place in range(5)]
    return pc.binary_join_element_wise(*map(pa.array, places), "").cast(pa.large_string())


def batches(extent: str, documents: int, words: int = 50) -> Iterator[pd.DataFrame]:
    """Each text is a run of real words from near its position, by one of half as many authors as texts.

    One word in twenty is replaced from an endless Zipf lexicon, so that the vocabulary grows with the corpus.
    """
    table, real, indptr = _seed(extent)
    owner, random = row_ids(indptr), np.random.default_rng(0)
    for first in range(0, documents, _BATCH):
        count = min(_BATCH, documents - first)
        author = random.integers(0, count // 2, count)
        start = random.integers(0, len(real), count // 2)[author]
        source = owner[start]
        start = np.where(random.random(count) < 0.5, indptr[source], start)
        picks = (start[:, None] + np.arange(words)).ravel() % len(real)
        replaced = np.flatnonzero(random.random(len(picks)) < _COINED_SHARE)
        picks[replaced] = len(real) + np.arange(len(replaced))
        chosen = pa.concat_arrays([real, _coined(random.zipf(1.15, len(replaced)))]).take(picks)
        texts = pa.LargeListArray.from_arrays(np.arange(count + 1) * words, chosen)
        place = table[["latitude", "longitude"]].to_numpy()[source] + random.normal(0, 0.0012, (count, 2))
        yield pd.DataFrame(
            {
                "id": first + np.arange(count),
                "text": pd.Series(pc.binary_join(texts, pa.scalar(" ", pa.large_string())), dtype="str"),
                "latitude": place[:, 0].round(6),
                "longitude": place[:, 1].round(6),
                "time": pd.Timestamp("2022-01-01") + pd.to_timedelta(random.integers(0, 1095 * 86_400, count), "s"),
                "author": first + author,
            }
        )
