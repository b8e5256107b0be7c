"""Cuts out the sentence in which a text uses a phrase."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import itemgetter

import numpy as np
import pandas as pd

from geotext.text.scanner import PAUSE, SENTENCE
from geotext.text.stream import TokenStream, tokenise

_CONTEXT_TOKENS = 18  # tokens either side, so that a text with no punctuation still gives a short excerpt


def excerpts(texts: pd.DataFrame, keys: Sequence[str], *, across: int = PAUSE) -> pd.DataFrame:
    """Return a row for each text that uses any of the phrases: `document`, `before`, `match` and `after`.

    `document` is the row number in `texts`. The excerpt is the sentence around the first use of the longest phrase.
    `keys` and `across` are as for `TokenStream.find`.
    """
    stream = tokenise(texts)
    # Sorted by document, then longest phrase first, then in reading order.
    uses = sorted(
        (int(stream.document[token]), -len(key.split(" ")), token)
        for key in keys
        for token in stream.find(key, across=across).tolist()
    )
    firsts = [next(in_text) for _, in_text in groupby(uses, itemgetter(0))]
    return excerpts_at(texts, stream, [(token, -negative_length) for _, negative_length, token in firsts])


def excerpts_at(texts: pd.DataFrame, stream: TokenStream, uses: Iterable[tuple[int, int]]) -> pd.DataFrame:
    """Return the rows of `excerpts` for some uses, each a first token in the texts' stream and a length."""
    cells = texts.to_numpy(object)

    def end_offset(token: int) -> int:
        return int(stream.offset[token]) + len(stream.spellings[stream.spelling[token]].encode())

    rows = []
    for token, length in uses:
        document = int(stream.document[token])
        first = token
        last = token + length - 1
        while stream.gap[first] < SENTENCE and token - first < _CONTEXT_TOKENS:
            first -= 1
        while last + 1 < len(stream) and stream.gap[last + 1] < SENTENCE and last - token - length < _CONTEXT_TOKENS:
            last += 1
        text = cells[document, stream.field(np.array([token]))[0]].encode()
        cuts = (stream.offset[first], stream.offset[token], end_offset(token + length - 1), end_offset(last))
        before, match, after = (text[cuts[i] : cuts[i + 1]].decode() for i in range(3))
        if stream.gap[first] < SENTENCE:
            before = "… " + before
        if last + 1 < len(stream) and stream.gap[last + 1] < SENTENCE:
            after += " …"
        rows.append((document, before, match, after))
    return pd.DataFrame(rows, columns=["document", "before", "match", "after"]).astype({"document": np.int64})
