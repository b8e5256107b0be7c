"""The paper's bags of words: frequent nouns and adjectives."""

from collections import Counter
from collections.abc import Sequence
from importlib.util import find_spec

import numpy as np
import pandas as pd
from scipy import sparse

from geotext.arrays import Bools, Floats, Ints
from geotext.errors import UnsuitableCorpusError
from geotext.progress import report
from geotext.text import languages, ngrams
from geotext.text.matching import PhraseMatcher
from geotext.text.scanner import SENTENCE
from geotext.text.stream import TokenStream

LEAST_WORDS, LEAST_USES = 10, 50
# By language: HanTa's model, and how its tags for nouns and adjectives begin.
_TAGGERS = {
    "en": ("morphmodel_en.pgz", ("NN", "NP", "AJ")),
    "de": ("morphmodel_ger.pgz", ("NN", "NE", "ADJ")),
    "nl": ("morphmodel_dutch.pgz", ("N(", "ADJ", "SPEC(deeleigen")),
}
_LEAST_VOCABULARY = 10
_STOP_WORD_ZIPF = 5.8
_CONTEXTS, _REACH = 3, 3


def long_enough(stream: TokenStream) -> Bools:
    return np.asarray(np.diff(stream.indptr[:: stream.fields]) >= LEAST_WORDS)


def main_language(stream: TokenStream) -> str | None:
    """Return the code of the language that most of the texts are in, or None if it is not known."""
    return next(iter(languages.detect(stream)), None)


def remove_phrases(stream: TokenStream, keys: Sequence[str]) -> TokenStream:
    """Return the texts without any use of the phrases that have these keys."""
    if len(keys) == 0:
        return stream
    return stream.without(PhraseMatcher(keys).covered(stream))


def tagger_note(language: str | None) -> str:
    """Empty if nouns and adjectives can be told in this language, and otherwise why not."""
    if language not in _TAGGERS:
        return "The tagger is off, since it knows only English, German and Dutch: words of every kind were kept."
    if find_spec("HanTa") is None:
        return "The tagger is off, so words of every kind were kept. Install the extra named tagger to turn it on."
    return ""


def vocabulary(stream: TokenStream, zipf: Floats, language: str | None) -> pd.DataFrame:
    """The `key` and `term` of each word to use. `zipf` is by word, and shows the stop words."""
    index = ngrams.build(stream, min_uses=LEAST_USES, max_words=1)
    word, key = stream.word[index.tokens[index.indptr[:-1]]], index.terms["key"]
    index = index.take((zipf[word] < _STOP_WORD_ZIPF) & ~key.str.match(r"\d").to_numpy())
    if language and not tagger_note(language):
        index = index.take(_nouns_and_adjectives(index, language))
    if len(index) < _LEAST_VOCABULARY:
        raise UnsuitableCorpusError(
            f"The paper's methods need {_LEAST_VOCABULARY} words that are each used {LEAST_USES} times, in texts of "
            f"{LEAST_WORDS} words or more. This corpus has {len(index)}."
        )
    return index.terms[["key", "term"]]


def _nouns_and_adjectives(index: ngrams.NgramIndex, language: str) -> Bools:
    """By the commonest tag of a few uses in context, which takes seconds where tagging everything takes minutes."""
    from HanTa.HanoverTagger import HanoverTagger

    report("Telling nouns and adjectives from other words")
    model, wanted = _TAGGERS[language]
    tagger, stream = HanoverTagger(model), index.stream

    def is_wanted(token: int) -> bool:
        first, last = token, token + 1
        while token - first < _REACH and stream.gap[first] < SENTENCE:
            first -= 1
        while last - token < _REACH and last < len(stream) and stream.gap[last] < SENTENCE:
            last += 1
        tags = tagger.tag_sent([stream.spellings[s] for s in stream.spelling[first:last]], taglevel=0)
        return bool(tags[token - first].startswith(wanted))

    def vote(term: int) -> bool:
        report(done=term / len(index))
        uses: Ints = index.uses(term)
        return Counter(map(is_wanted, uses[:: len(uses) // _CONTEXTS][:_CONTEXTS].tolist())).most_common(1)[0][0]

    return np.array([vote(term) for term in range(len(index))], bool)


def bags(stream: TokenStream, keys: Sequence[str]) -> sparse.csr_array:
    """How often each text (row) uses each word."""
    word, token = PhraseMatcher(keys).uses(stream)
    return sparse.csr_array((np.ones(len(word)), (stream.document[token], word)), shape=(stream.documents, len(keys)))
