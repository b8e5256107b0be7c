"""Gives each inflected form of a ranked phrase a row of its own, so that every key can be found in the texts."""

import numpy as np
import pandas as pd

from geotext.arrays import Ints
from geotext.names.occurrences import Occurrences
from geotext.text.scanner import JOINERS
from geotext.text.stream import TokenStream

_MIN_DOCUMENTS = 2  # the uses of a rarer form count for the main one


def split_forms(uses: Occurrences, written: TokenStream, keys: pd.Series) -> tuple[pd.DataFrame, Ints]:
    """Return a row per form of some phrases, and each use's row. `uses` were found among the base forms of `written`.

    A form has its `phrase`, `key`, `term` and `documents`. They come in the order of the phrases' `keys`, and a
    phrase's main form is its first: the base form if that is used, and else the commonest. The rest are `inflected`.
    """
    digest = uses.phrase.astype(np.int64)
    for step in range(int((uses.stop - uses.start).max())):
        digest = digest * 0x3779B97F4A7C15 + written.word[np.minimum(uses.start + step, uses.stop - 1)]
    table = pd.DataFrame({"form": pd.factorize(digest)[0], "document": uses.document, "phrase": uses.phrase})
    table = table.assign(start=uses.start, stop=uses.stop, capital=written.capital[uses.start])
    # A form is shown as in one of its uses, which has a capital if any does.
    forms = table.sort_values("capital", kind="stable").groupby("form")[["phrase", "start", "stop"]].last()
    forms["documents"] = table.groupby("form")["document"].nunique()
    spans = [range(start, stop) for start, stop in zip(forms.pop("start"), forms.pop("stop"), strict=True)]
    forms["key"] = [" ".join(written.words[written.word[token]] for token in span) for span in spans]
    forms["term"] = [_as_written(written, span) for span in spans]
    forms["is_base"] = forms["key"].to_numpy() == keys.to_numpy()[forms["phrase"]]
    forms = forms.sort_values(["phrase", "is_base", "documents"], ascending=[True, False, False], kind="stable")
    forms["inflected"] = forms["phrase"].duplicated()
    forms = forms[~forms["inflected"] | (forms["documents"] >= _MIN_DOCUMENTS)]
    row = forms.index.get_indexer(table["form"])
    row = np.where(row >= 0, row, np.flatnonzero(~forms["inflected"])[uses.phrase])
    return forms.drop(columns="is_base").reset_index(drop=True), row


def _as_written(stream: TokenStream, tokens: range) -> str:
    first, *rest = (stream.spellings[stream.spelling[token]] for token in tokens)
    return str(first) + "".join(JOINERS[stream.gap[token]] + word for token, word in zip(tokens[1:], rest, strict=True))
