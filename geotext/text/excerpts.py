"""The sentences behind a number."""

from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter

import numpy as np
import pandas as pd

from geotext.text.scanner import PAUSE, SENTENCE
from geotext.text.stream import tokenise

_REACH = 18  # tokens either side, so that a text with no punctuation still gives a short excerpt


def excerpts(texts: pd.DataFrame, keys: Sequence[str], *, across: int = PAUSE) -> pd.DataFrame:
    """For each `document` (row) that uses a key: the sentence of its longest, as `before`, `match` and `after`."""
    stream, own = tokenise(texts), texts.to_numpy(object)
    uses = sorted(
        (int(stream.document[token]), -len(key.split(" ")), token)
        for key in keys
        for token in stream.find(key, across=across).tolist()
    )

    def end(token: int) -> int:
        return int(stream.offset[token]) + len(stream.spellings[stream.spelling[token]].encode())

    rows = []
    for document, in_text in groupby(uses, itemgetter(0)):
        _, shortness, token = next(in_text)
        length = -shortness
        first, last = token, token + length - 1
        while stream.gap[first] < SENTENCE and token - first < _REACH:
            first -= 1
        while last + 1 < len(stream) and stream.gap[last + 1] < SENTENCE and last - token - length < _REACH:
            last += 1
        text = own[document, stream.field(np.array([token]))[0]].encode()
        cuts = (stream.offset[first], stream.offset[token], end(token + length - 1), end(last))
        before, match, after = (text[cuts[i] : cuts[i + 1]].decode() for i in range(3))
        runs_on = last + 1 < len(stream) and stream.gap[last + 1] < SENTENCE
        rows.append((document, "… " * int(stream.gap[first] < SENTENCE) + before, match, after + " …" * int(runs_on)))
    return pd.DataFrame(rows, columns=["document", "before", "match", "after"]).astype({"document": np.int64})
