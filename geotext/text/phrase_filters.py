"""Thins lists of n-grams for people to read: "Adams Morgan", without "Morgan" and "in Adams Morgan"."""

import numpy as np
import pandas as pd

from geotext.arrays import Bools

_SMALL_WORDS = 60


def is_whole_phrase(terms: pd.DataFrame) -> Bools:
    """Return a mask of the terms that read as whole phrases.

    Those are not mostly a piece of one longer term, and do not start or end with a very common small word.
    """
    singles = terms[terms["words"] == 1].nlargest(min(_SMALL_WORDS, len(terms) // 40), "uses")
    small = set(singles.loc[singles["term"].str.islower() & (singles["key"].str.len() <= 5), "key"].tolist())
    keys = terms["key"].tolist()
    documents = terms["documents"].tolist()
    whole = np.ones(len(keys), bool)
    largest: dict[str, int] = {}  # by phrase, the documents of its commonest extension by one word
    for row, key in enumerate(keys):
        if " " not in key:
            continue
        first, tail = key.split(" ", 1)
        head, last = key.rsplit(" ", 1)
        if first in small or last in small:
            whole[row] = False
            continue
        for part in (head, tail):
            largest[part] = max(largest.get(part, 0), documents[row])
    alone: Bools = np.array(
        [largest.get(key, 0) < 0.8 * count for key, count in zip(keys, documents, strict=True)], bool
    )
    return whole & alone


def drop_overlapping(terms: pd.DataFrame, most: int) -> pd.DataFrame:
    """Return the first `most` rows whose `key` neither contains an earlier row's nor lies within it."""
    rows: list[int] = []
    wholes: set[str] = set()
    pieces: set[str] = set()
    for row, key in enumerate(terms["key"].head(most * 20).tolist()):
        words = key.split(" ")
        parts = {" ".join(words[a:b]) for a in range(len(words)) for b in range(a + 1, len(words) + 1)}
        if key not in pieces and not parts & wholes:
            rows.append(row)
            wholes.add(key)
            pieces |= parts
    return terms.iloc[rows[:most]]
