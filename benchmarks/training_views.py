"""Each real corpus as it is, and as other users' files would have it, for training the name model."""

import zlib
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from geotext.corpus.model import Corpus
from geotext.corpus.texts import Texts

WHOLE = "whole"
NO_OVERVIEW = "no overview"
SAMPLE = "sample"
SAMPLING = 4  # a sample has one in so many of the authors
_OVERVIEW = "neighborhood_overview"


def _with_texts(corpus: Corpus, texts: pd.DataFrame) -> Corpus:
    return replace(corpus, texts=Texts.of(texts)).take((texts != "").any(axis=1).to_numpy())


def without_overview(corpus: Corpus) -> Corpus:
    """Return the listings as Inside Airbnb publishes them today."""
    return _with_texts(corpus, corpus.texts.frame().drop(columns=_OVERVIEW, errors="ignore"))


def _lower_case(corpus: Corpus) -> Corpus:
    return _with_texts(corpus, corpus.texts.frame().apply(lambda field: field.str.lower()))


def _titles(corpus: Corpus) -> Corpus:
    return _with_texts(corpus, corpus.texts.frame().iloc[:, :1])


def _lower_case_titles(corpus: Corpus) -> Corpus:
    """Return texts that, like titles in Chinese, have neither capitals nor much grammar to go by."""
    return _lower_case(_titles(corpus))


def _untitled(corpus: Corpus) -> Corpus:
    return _with_texts(corpus, corpus.texts.frame().iloc[:, -1:])


def _sample(corpus: Corpus) -> Corpus:
    return corpus.take(corpus.author_ids % SAMPLING == 0)


def _tags(corpus: Corpus) -> Corpus:
    """Return the capitalised phrases of each text's opening as tags, in lower case and run together."""
    phrases = corpus.text().str[:300].str.findall(r"\b[A-ZÀ-Ý]\w+(?: [A-ZÀ-Ý]\w+)?")
    tags = [";".join(np.unique([phrase.replace(" ", "").lower() for phrase in some])) for some in phrases]
    return _with_texts(corpus, pd.DataFrame({"tags": pd.array(tags, dtype="str")}))


def views(name: str, corpus: Corpus) -> dict[str, Corpus]:
    """Return a corpus `WHOLE` and in some other forms. The longer ones take turns, to keep the training short."""
    filled = (corpus.texts.frame() != "").any()
    forms: dict[str, Callable[[Corpus], Corpus]] = {SAMPLE: _sample, "lower case": _lower_case}
    chosen = {WHOLE: corpus}
    if filled.get(_OVERVIEW, False) and filled.sum() > 1:
        chosen[NO_OVERVIEW] = without_overview(corpus)
        forms |= {"titles": _titles, "untitled": _untitled, "tags": _tags}
        turn = zlib.crc32(name.encode())
        forms = {form: make for i, (form, make) in enumerate(forms.items()) if (i + turn) % 5 in (0, 2, 3)}
        forms["lower-case titles"] = _lower_case_titles
    return chosen | {form: make(corpus) for form, make in forms.items()}
