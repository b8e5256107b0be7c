"""Counts a word's inflections as one word: "tree" and "trees", "ruhig" and "ruhige"."""

import re
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
import pandas as pd
import Stemmer

from geotext.arrays import Ints
from geotext.text import grammar, inflection
from geotext.text.sentence_languages import LanguageTags
from geotext.text.stream import TokenStream

_SNOWBALL = frozenset({"da", "de", "id", "nb", "nl", "ro", "sv"})  # besides those that `inflection` takes
_ENGLISH_INFLECTION = re.compile(r"(?:^[bdgmnprt])?(?:ings?|ed)$|(?:ies|es|[eys])$")


@dataclass(frozen=True, eq=False)
class Lemmas:
    """A `stream` in which each token's word is the commonest of its forms, and which word that is `of_word`.

    In `base_forms` only case endings are taken off, as they are in the keys of found names. `stems` has the commonest
    `word` for each `stem`, which starts with its language.
    """

    stream: TokenStream
    base_forms: TokenStream
    of_word: Ints
    base_words: Ints
    stems: pd.DataFrame

    @classmethod
    def of(cls, stream: TokenStream, of_word: Ints, base_words: Ints, stems: pd.DataFrame) -> Lemmas:
        """Return the lemmas of a stream, given each word's lemma and its base form."""
        lemmas, base_forms = (stream.with_words(words) for words in (of_word, base_words))
        return cls(lemmas, base_forms, of_word, base_words, stems)

    def key(self, key: str, languages: Sequence[str]) -> str:
        """Return a phrase's key in the words of `stream`, even if the texts have only other forms of its words."""
        lemmas = []
        for word in key.split(" "):
            if word in self.stream.word_numbers:
                found = [self.of_word[self.stream.word_numbers[word]]]
            else:
                stems = [f"{language} {_stemmer(language)(word)}" for language in languages]
                found = [own for stem in stems for own in self.stems.loc[self.stems["stem"] == stem, "word"]]
            lemmas.append(self.stream.words[found[0]] if found else word)
        return " ".join(lemmas)


def lemmatise(stream: TokenStream, tags: LanguageTags) -> Lemmas:
    """Return the stream with the forms of each word joined, by the endings of that word's own language."""
    cased = inflection.base_words(stream, tags.codes)
    base = np.arange(len(stream.words)) if cased is None else cased
    by_stem: dict[str, int] = {}
    lemma = np.empty(len(base), np.int32)
    commonest_first = np.argsort(-stream.uses, kind="stable")
    for word, language in zip(commonest_first.tolist(), tags.of_word[commonest_first].tolist(), strict=True):
        code = tags.codes[language]
        lemma[word] = by_stem.setdefault(f"{code} {_stemmer(code)(stream.words[word])}", word)
    stems = pd.DataFrame({"stem": pd.array(list(by_stem), "str"), "word": np.fromiter(by_stem.values(), np.int32)})
    return Lemmas.of(stream, lemma[base], base.astype(np.int32), stems)


@cache
def _stemmer(language: str) -> Callable[[str], str]:
    """Return a function from a folded word to a stem that only its inflections share."""
    stem: Callable[[str], str] = str
    if ending := grammar.ending(language):
        stem = partial(re.compile(ending).sub, "", count=1)
    elif language == "en":
        stem = _english
    elif language in _SNOWBALL:
        stem = _snowball("no" if language == "nb" else language)
    function_words = grammar.words(language, "function")
    return lambda word: f"{word}!" if word in function_words else stem(word)


@cache
def _snowball(language: str) -> Callable[[str], str]:
    stemmer, lock = Stemmer.Stemmer(language), threading.Lock()

    def stem(word: str) -> str:
        with lock:  # a stemmer keeps its work in itself
            return str(stemmer.stemWord(word))

    return stem


def _english(word: str) -> str:
    """Snowball's stem, with any ending kept that makes another word: "universal" is no form of "university"."""
    uninflected, singular = grammar.words("en", "uninflected"), word.removesuffix("s")
    if word in uninflected or singular in uninflected:
        return f"{word if word in uninflected else singular}!"
    stem = _snowball("en")(word)
    return stem + _ENGLISH_INFLECTION.sub("", word[len(stem) :])
