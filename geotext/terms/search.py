"""Finds the documents that use any one word, phrase or symbol."""

import re
import unicodedata
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from geotext.arrays import Ints
from geotext.corpus.texts import Texts, join_fields
from geotext.spatial import ripley
from geotext.spatial.locality import locality
from geotext.spatial.predictors import RipleySettings
from geotext.text import quotes
from geotext.text.indexed import IndexedCorpus
from geotext.text.scanner import PAUSE
from geotext.text.stream import tokenise

_SYMBOL_CATEGORIES = ("Sc", "Sm", "So")
_EMOJI_STYLE = "\ufe0f"  # follows some symbols, invisibly, on some keyboards
_CONTEXT_CHARACTERS = 80


@dataclass(frozen=True, eq=False)
class Term:
    """A phrase as it was typed (`text`), and the `documents` that use it.

    `hot_spot` is its row of `locality`, or None if it has no documents. `across` is the least gap that it may not
    span. `withheld` means that its documents, if it has any, are too few to be shown.
    """

    text: str
    key: str
    across: int
    documents: Ints
    hot_spot: pd.Series | None
    withheld: bool = False


def find_term(indexed: IndexedCorpus, text: str) -> Term:
    """Return the documents that use a phrase, of any length and however rare.

    Words match whatever their case and accents. Symbols, such as ★ and €, must be there as typed.

    Examples
    --------
    >>> frame = pd.DataFrame({"text": ["5★ loft", "5 beds", "★ Café ★"], "lat": [38.90, 38.91, 38.92], "lon": -77.0})
    >>> indexed = IndexedCorpus.of(frame)
    >>> [find_term(indexed, text).documents.tolist() for text in ("cafe", "5", "5★", "★")]
    [[2], [0, 1], [0], [0, 2]]
    """
    typed, stream = tokenise(pd.DataFrame({"text": pd.array([text], "str")}), offsets=False), indexed.stream
    (key,) = typed.keys()
    # Whoever types "B&B" or "Washington, DC" means the punctuation too.
    across = max(PAUSE, int(typed.gap[1:].max(initial=0)) + 1)
    documents = pd.unique(stream.documents_of(stream.find(key, across=across)))
    if pattern := _symbol_pattern(text, key):
        among = documents if key else np.arange(len(indexed), dtype=documents.dtype)
        documents = _matching(indexed.corpus.texts, among, pattern)
    if not len(documents):
        return Term(text, key, across, documents, None)
    members = sparse.csr_array((np.ones(len(documents)), documents, [0, len(documents)]), shape=(1, len(indexed)))
    return Term(text, key, across, documents, locality(indexed.population, members).iloc[0])


def l_curve(indexed: IndexedCorpus, term: Term, *, border: bool = False) -> pd.DataFrame:
    """Return the term's Ripley's L beside what chance gives, as `ripley.curve` does, at radii that suit the corpus."""
    settings = RipleySettings(bin_m=ripley.default_bin_m(indexed.space), border=border)
    return ripley.curve(indexed.population, term.documents, term.key, settings)


def sentences(indexed: IndexedCorpus, term: Term, most: int = 60) -> pd.DataFrame:
    """Return sentences that use the term, one for each author, as `before`, `match` and `after`."""
    chosen = quotes.one_per_author(indexed, term.documents, most)
    if not (pattern := _symbol_pattern(term.text, term.key)):
        return quotes.sentences(indexed, [term.key], chosen, across=term.across)
    context = f".{{0,{_CONTEXT_CHARACTERS}}}"
    around = f"(?P<before>{context})(?P<match>{pattern})(?P<after>{context})"
    return indexed.corpus.text(chosen).str.extract(around, flags=re.IGNORECASE).dropna()


def _symbol_pattern(text: str, key: str) -> str | None:
    """A regular expression for a phrase that has symbols or no words, which the tokens alone cannot find."""
    characters = "".join(text.replace(_EMOJI_STYLE, "").split())
    has_symbol = any(unicodedata.category(character) in _SYMBOL_CATEGORIES for character in characters)
    if not characters or (key and not has_symbol):
        return None
    return f"[\\s{_EMOJI_STYLE}]*".join(map(re.escape, characters))


def _matching(texts: Texts, among: Ints, pattern: str) -> Ints:
    if not len(among):
        return among
    keep = np.zeros(len(texts), bool)
    keep[among] = True
    parts = (join_fields(part.frame()) for part in texts.take(keep).partitions())
    return np.asarray(among[np.concatenate([part.str.contains(pattern, case=False).to_numpy() for part in parts])])
