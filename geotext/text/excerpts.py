"""The sentences behind a number."""

import numpy as np
import pandas as pd

from geotext.arrays import Ints
from geotext.corpus.texts import Texts
from geotext.text.scanner import SENTENCE
from geotext.text.stream import TokenStream

_REACH = 18  # tokens either side, so that a text with no punctuation still gives a short excerpt


def excerpts(stream: TokenStream, texts: Texts, tokens: Ints, lengths: Ints) -> pd.DataFrame:
    """For each use of a phrase: its `document`, and its sentence as `before`, `match` and `after`."""

    def end(token: int) -> int:
        return int(stream.offset[token]) + len(stream.spellings[stream.spelling[token]].encode())

    rows, own = list[tuple[int, str, str, str]](), texts.rows(stream.document[tokens]).to_numpy(object)
    for token, length, field in zip(tokens.tolist(), lengths.tolist(), stream.field(tokens).tolist(), strict=True):
        first, last = token, token + length - 1
        while stream.gap[first] < SENTENCE and token - first < _REACH:
            first -= 1
        while last + 1 < len(stream) and stream.gap[last + 1] < SENTENCE and last - token - length < _REACH:
            last += 1
        document = int(stream.document[token])
        text = own[len(rows), field].encode()
        cuts = (stream.offset[first], stream.offset[token], end(token + length - 1), end(last))
        before, match, after = (text[cuts[i] : cuts[i + 1]].decode() for i in range(3))
        runs_on = last + 1 < len(stream) and stream.gap[last + 1] < SENTENCE
        rows.append((document, "… " * int(stream.gap[first] < SENTENCE) + before, match, after + " …" * int(runs_on)))
    return pd.DataFrame(rows, columns=["document", "before", "match", "after"]).astype({"document": np.int64})
