"""Infers which documents have one author, where the file does not say."""

import numpy as np
import pandas as pd

from geotext.arrays import Ints
from geotext.text.near_duplicates import duplicate_groups
from geotext.text.stream import TokenStream

_MIN_COPY_TOKENS = 20  # strangers do write the same few words: "Leith", "Trash not picked up today"


def infer_authors(stream: TokenStream, position_ids: Ints) -> Ints:
    """Return an author's number for each document, from its position and its text.

    The documents at one position have one author. So do the positions where most of the text is copied from the same
    original. Links go no further, or a few agencies' templates and addresses would chain a whole city together.

    >>> from geotext.text.stream import tokenise
    >>> ad = " ".join(f"word{number}" for number in range(40))
    >>> stream = tokenise(pd.DataFrame({"text": [ad, ad + " today", "Leith", "Leith", "A room"]}))
    >>> infer_authors(stream, np.array([0, 1, 2, 3, 3])).tolist()
    [0, 0, 1, 2, 2]
    """
    documents = np.arange(stream.documents)
    is_long = np.diff(stream.indptr[:: stream.fields]) >= _MIN_COPY_TOKENS
    original = np.where(is_long, duplicate_groups(stream, documents), len(documents) + documents)
    position = pd.factorize(position_ids)[0]
    pair = pd.factorize(original.astype(np.int64) << 32 | position)[0]
    is_most = 2 * np.bincount(pair)[pair] > np.bincount(position)[position]
    author_at = -1 - np.arange(position.max() + 1)
    author_at[position[is_most]] = original[is_most]
    return np.asarray(pd.factorize(author_at[position])[0])
