"""WordNet as a knowledge source: hypernyms for types, and lexicographer files and topic domains for categories."""

import io
import os
import threading
import warnings
from collections.abc import Sequence
from functools import cache
from http.client import HTTPException
from pathlib import Path
from typing import Any

import pandas as pd

from geotext.classify.knowledge import Concepts
from geotext.classify.lexicon import STOP_WORDS
from geotext.classify.preprocessing import TokenisedPosts
from geotext.errors import InputError
from geotext.progress import report

MISSING = (
    "WordNet is not installed: run `geotext fetch wordnet`, or install Debian's wordnet-base and wordnet-sense-index."
)
_DEBIAN = "/usr/share/wordnet"
# Debian leaves out the file that names the lexicographer files. Only those of nouns are used.
_NOUN_FILES = (
    "Tops act animal artifact attribute body cognition communication event feeling food group location motive object "
    "person phenomenon plant possession process quantity relation shape state substance time"
)
_FILES = [
    "adj.all",
    "adj.pert",
    "adv.all",
    *(f"noun.{name}" for name in _NOUN_FILES.split()),
    *["verb"] * 15,
    "adj.ppl",
]
_lock = threading.Lock()  # NLTK's reader seeks in files that it shares


def fetch() -> None:
    """Download WordNet to NLTK's data folder."""
    import nltk

    try:
        nltk.download("wordnet", quiet=True, raise_on_error=True, print_error_to=io.StringIO())
    except (OSError, ValueError, SyntaxError, HTTPException) as error:  # a broken index is a SyntaxError
        raise InputError(f"WordNet could not be downloaded from NLTK's data server ({error}).") from None


def find() -> WordNet | None:
    """Return WordNet, from the folder GEOTEXT_WORDNET or else where Debian or NLTK puts it; None if it is absent."""
    folder = os.environ.get("GEOTEXT_WORDNET", _DEBIAN)
    if Path(folder, "index.sense").exists():
        return WordNet(folder)
    if "GEOTEXT_WORDNET" in os.environ:
        return None
    import nltk  # slow to import

    try:
        return WordNet(nltk.data.find("corpora/wordnet.zip/wordnet/"))
    except LookupError:
        return None


class WordNet:
    """The knowledge source. `find` gives one."""

    name = key = "WordNet"

    def __init__(self, root: Any) -> None:
        self._root = root

    def look_up(self, texts: Sequence[str]) -> list[Concepts]:
        """Return the types and categories of the nouns in each text."""
        report("Looking words up in WordNet")
        posts = TokenisedPosts.of(pd.Series(texts, dtype="str"))
        with _lock:
            reader = _reader(self._root)
            by_word = [_concepts(reader, word) for word in posts.stream.words]
        found = []
        for first, last in posts.bounds:
            words = [by_word[word] for word in posts.stream.word[first:last].tolist()]
            types = [name for word in words for name in word.types]
            categories = [name for word in words for name in word.categories]
            found.append(Concepts(types, categories))
        return found


@cache
def _reader(root: Any) -> Any:
    import nltk
    from nltk.corpus.reader.wordnet import WordNetCorpusReader

    class DebianWordNetReader(WordNetCorpusReader):  # type: ignore[misc]
        def open(self, file: str) -> Any:
            if file == "lexnames":
                return io.StringIO("\n".join(f"{number} {name} 0" for number, name in enumerate(_FILES)))
            return super().open(file)

        def map_wn(self, version: str = "") -> None:
            """Only other languages need the map between versions, which would look for NLTK's own copy."""

    if isinstance(root, str):
        nltk.data.path.append(root)  # NLTK reads from no other folders
    with warnings.catch_warnings(action="ignore"):
        return DebianWordNetReader(root, None)


def _concepts(reader: Any, word: str) -> Concepts:
    """Return the concepts of a word's commonest sense as a noun."""
    lemma = reader.morphy(word, "n") if len(word) > 2 and word not in STOP_WORDS else None
    if not lemma:
        return Concepts([], [])
    sense = reader.synset(f"{lemma}.n.01")
    types = sorted({parent.name() for path in sense.hypernym_paths() for parent in path})
    return Concepts(types, [sense.lexname(), *sorted(domain.name() for domain in sense.topic_domains())])
