"""The paper's bags of words: frequent nouns and adjectives."""

from collections.abc import Sequence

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

MIN_WORDS = 10
MIN_USES = 50
# By language: HanTa's model, and how its tags for nouns and adjectives begin.
_TAGGERS = {
    "en": ("morphmodel_en.pgz", ("NN", "NP", "AJ")),
    "de": ("morphmodel_ger.pgz", ("NN", "NE", "ADJ")),
    "nl": ("morphmodel_dutch.pgz", ("N(", "ADJ", "SPEC(deeleigen")),
}
_MIN_VOCABULARY = 10
_STOP_WORD_ZIPF = 5.8
_TAGGED_USES = 3
_CONTEXT_TOKENS = 3


def long_enough(stream: TokenStream) -> Bools:
    """Mark the texts that have as many words as the paper requires."""
    return np.asarray(np.diff(stream.indptr[:: stream.fields]) >= MIN_WORDS)


def main_language(stream: TokenStream) -> str | None:
    """Return the code of the language that most of the texts are in, or None if it is not known."""
    return next(iter(languages.detect(stream)), None)


def remove_phrases(stream: TokenStream, keys: Sequence[str]) -> TokenStream:
    """Return the texts without any use of the phrases that have these keys."""
    if len(keys) == 0:
        return stream
    return stream.without(PhraseMatcher(keys).covered(stream))


def tagger_note(language: str | None) -> str:
    """Return why the part-of-speech tagger is off for this language, or an empty string if it is on."""
    if language not in _TAGGERS:
        return "The tagger is off, since it knows only English, German and Dutch: words of every kind were kept."
    return ""


def vocabulary(stream: TokenStream, zipf: Floats, language: str | None) -> pd.DataFrame:
    """Return the `key` and `term` of the frequent words: only nouns and adjectives, if the tagger is on.

    Numbers and stop words are left out. `zipf` has the general frequency of each word of the stream.
    """
    index = ngrams.build(stream, min_uses=MIN_USES, max_words=1)
    word = stream.word[index.tokens[index.indptr[:-1]]]
    is_number = index.terms["key"].str.match(r"\d").to_numpy()
    index = index.take((zipf[word] < _STOP_WORD_ZIPF) & ~is_number)
    if language and not tagger_note(language):
        index = index.take(_nouns_and_adjectives(index, language))
    if len(index) < _MIN_VOCABULARY:
        raise UnsuitableCorpusError(
            f"The paper's methods need {_MIN_VOCABULARY} words that are each used {MIN_USES} times, in texts of "
            f"{MIN_WORDS} words or more. This corpus has {len(index)}."
        )
    return index.terms[["key", "term"]]


def _nouns_and_adjectives(index: ngrams.NgramIndex, language: str) -> Bools:
    """Mark words by the tags of a few uses in context. That takes seconds, where tagging everything takes minutes."""
    from HanTa.HanoverTagger import HanoverTagger

    report("Telling nouns and adjectives from other words")
    model, wanted_tags = _TAGGERS[language]
    tagger = HanoverTagger(model)
    stream = index.stream

    def is_wanted(token: int) -> bool:
        first, last = token, token + 1
        while token - first < _CONTEXT_TOKENS and stream.gap[first] < SENTENCE:
            first -= 1
        while last - token < _CONTEXT_TOKENS and last < len(stream) and stream.gap[last] < SENTENCE:
            last += 1
        tags = tagger.tag_sent([stream.spellings[s] for s in stream.spelling[first:last]], taglevel=0)
        return bool(tags[token - first].startswith(wanted_tags))

    def is_mostly_wanted(term: int) -> bool:
        report(done=term / len(index))
        uses: Ints = index.uses(term)
        spread_out = uses[:: len(uses) // _TAGGED_USES][:_TAGGED_USES]
        votes = [is_wanted(token) for token in spread_out.tolist()]
        return sum(votes) > len(votes) / 2

    return np.array([is_mostly_wanted(term) for term in range(len(index))], bool)


def bags(stream: TokenStream, keys: Sequence[str]) -> sparse.csr_array:
    """Return how often each text (row) uses each of the words that have these keys."""
    word, token = PhraseMatcher(keys).uses(stream)
    return sparse.csr_array((np.ones(len(word)), (stream.document[token], word)), shape=(stream.documents, len(keys)))
