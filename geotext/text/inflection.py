"""Takes words back to their base forms, in the languages whose names take case endings or particles."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import Stemmer

from geotext.arrays import Ints
from geotext.text.languages import zipf_frequency
from geotext.text.stream import TokenStream

# In other languages a name keeps its form, and stemming would only confuse Queens with Queen.
_LANGUAGES_WITH_CASES = frozenset({"cs", "el", "fi", "hu", "lt", "pl", "ru", "ta", "tr"})
# The first and last letter of the scripts that stand for one of those languages, or for Korean.
_SCRIPTS = {"el": ("\u0370", "\u03ff"), "ru": ("\u0400", "\u04ff"), "ta": ("\u0b80", "\u0bff"), "ko": ("가", "힣")}
_MIN_SCRIPT_SHARE = 0.005  # of the tokens
_KOREAN_PARTICLE = re.compile(
    "(?<=[가-힣]{2})(에서는|에서도|에서|에는|까지|부터|으로|입니다|[에은는이가을를의로과와도])$"
)
_MIN_BASE_LETTERS = 2
_MIN_SHARE = 0.05  # a form with less than this share of another's uses is a typo, or some other word


def stemmer(language: str) -> Callable[[str], str]:
    """Return the function that takes the ending off a lower-case word."""
    if language == "ko":
        return lambda word: _KOREAN_PARTICLE.sub("", word)
    stem: Callable[[str], str] = Stemmer.Stemmer(language).stemWord
    if language == "hu":
        # A final i makes an adjective, which names something else: Budafoki is the road to Budafok.
        return lambda word: word if word.endswith("i") else stem(word)
    if language == "el":
        return lambda word: stem(word).removesuffix("ι")  # Snowball leaves it on Καλαμαριάς, but not on Καλαμαριά
    return stem


def base_forms(stream: TokenStream, languages: Sequence[str]) -> TokenStream:
    """Return the stream with each inflected spelling given the word of its base form, or itself if nothing inflects.

    Words with one Snowball stem share a base form. It is the shortest of them, so always a word that the texts use.

    >>> import pandas as pd
    >>> from geotext.text.stream import tokenise
    >>> stream = base_forms(tokenise(pd.DataFrame({"text": ["Újpest, Újpesten, Kőbánya, Kőbányán"]})), ["hu"])
    >>> [stream.words[word] for word in stream.word]
    ['ujpest', 'ujpest', 'kobanya', 'kobanya']
    """
    base = base_words(stream, languages)
    return stream if base is None else replace(stream, word_of_spelling=base[stream.word_of_spelling]).compact()


def inflected_words(stream: TokenStream, languages: Sequence[str]) -> dict[str, list[str]]:
    """Return, for each base form that has any, its other forms among the stream's words."""
    forms = defaultdict(list)
    if (base := base_words(stream, languages)) is not None:
        for word in np.flatnonzero(base != np.arange(len(base))).tolist():
            forms[stream.words[base[word]]].append(stream.words[word])
    return dict(forms)


def _stemmers(words: Sequence[str], uses: Ints, languages: Sequence[str]) -> dict[int, Callable[[str], str]]:
    """Return the stemmer of each word that has one, by the word's number.

    Its script tells a word's language, except in the Latin script, where the words of the corpus's other languages
    are left alone: "parking" is no Lithuanian form of "park".
    """
    initials = np.array(words, "U1")
    in_script = {language: (first <= initials) & (initials <= last) for language, (first, last) in _SCRIPTS.items()}
    is_of = {language: mask for language, mask in in_script.items() if uses @ mask > _MIN_SCRIPT_SHARE * uses.sum()}
    if latin := next((code for code in languages if code in _LANGUAGES_WITH_CASES - _SCRIPTS.keys()), None):
        others = [language for language in languages if language != latin]
        is_foreign = zipf_frequency(words, others) > zipf_frequency(words, [latin])
        is_of[latin] = ~np.any([is_foreign, *in_script.values()], axis=0)
    stemmers = {language: stemmer(language) for language in is_of}
    return {word: stemmers[language] for language, mask in is_of.items() for word in np.flatnonzero(mask).tolist()}


def base_words(stream: TokenStream, languages: Sequence[str]) -> Ints | None:
    """Return the number of each word's base form, or None if the languages' names take no endings."""
    counts = stream.uses
    stemmer_of = _stemmers(stream.words, counts, languages)
    if not stemmer_of:
        return None
    # Stemmers need the accents, so each word is stood for by its commonest spelling.
    uses = counts.tolist()
    by_use = np.argsort(np.bincount(stream.spelling, minlength=len(stream.spellings)), kind="stable").tolist()
    word_of_spelling = stream.word_of_spelling.tolist()
    written = {word_of_spelling[spelling]: stream.spellings[spelling].lower() for spelling in by_use}
    written = {word: text for word, text in written.items() if word in stemmer_of}
    stems = {word: stemmer_of[word](text) for word, text in written.items()}
    by_stem = defaultdict(list)
    for word, own_stem in stems.items():
        by_stem[own_stem].append(word)
    # Snowball may cut a base form further than an inflected one: Újpest to "újpes", but Újpesten to "újpest".
    for word, text in written.items():
        if text != stems[word] and sum(uses[other] for other in by_stem.get(text, ())) >= _MIN_SHARE * uses[word]:
            by_stem[stems[word]].remove(word)
            by_stem[text].append(word)
    base = np.arange(len(stream.words), dtype=np.int32)
    for shared_stem, words in by_stem.items():
        if len(words) > 1 and len(shared_stem) >= _MIN_BASE_LETTERS:
            enough = _MIN_SHARE * max(uses[word] for word in words)
            base[words] = min((w for w in words if uses[w] >= enough), key=lambda w: (len(written[w]), -uses[w]))
    return base
