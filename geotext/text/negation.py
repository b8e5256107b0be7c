"""Finds the words that a text denies, such as "quiet" in "not very quiet"."""

import numpy as np

from geotext.arrays import Bools, Ints, kernel
from geotext.text import grammar
from geotext.text.scanner import PAUSE
from geotext.text.sentence_languages import LanguageTags
from geotext.text.stream import TokenStream

_WORD, _FILLER, _OR, _NEGATOR = range(4)
_MAX_FILLERS = 4


def negated_tokens(stream: TokenStream, tags: LanguageTags) -> Bools:
    """Return a mask of the tokens that a negator before them denies, by the lists of each sentence's language.

    Its scope is the next word that is not a mere filler, so "not far from the shops" denies "far" and no shops.
    """
    roles = np.full((len(tags.codes), len(stream.words)), _WORD, np.int8)
    for language, code in enumerate(tags.codes):
        for role, kind in ((_FILLER, "filler"), (_OR, "or"), (_NEGATOR, "negator")):
            known = grammar.words(code, kind) & stream.word_numbers.keys()
            roles[language, [stream.word_numbers[word] for word in known]] = role
    role_of = roles[tags.of_token, stream.word]
    for language, code in enumerate(tags.codes):
        for key in grammar.phrases(code, "not_negating"):
            for step in range(key.count(" ") + 1):
                role_of[stream.find(key) + step] = _WORD
        plain = None
        for key in grammar.phrases(code, "negating"):
            if len(first := stream.find(key)):
                plain = _scope(role_of, stream.gap) if plain is None else plain
                first = first[(tags.of_token[first] == language) & ~plain[first]]  # "not far from" denies nothing more
                role_of[first + key.count(" ")] = _NEGATOR
    return _scope(role_of, stream.gap)


@kernel
def _scope(role: Ints, gap: Ints) -> Bools:
    negated = np.zeros(len(role), np.bool_)
    reach = 0
    for token in range(len(role)):
        if gap[token] >= PAUSE:
            reach = 0
        if role[token] == _NEGATOR or (role[token] == _OR and gap[token] < PAUSE and negated[token - 1]):
            reach = _MAX_FILLERS + 1
        elif role[token] == _FILLER:
            reach = max(reach - 1, 0)
        else:
            negated[token] = reach > 0
            reach = 0
    return negated
