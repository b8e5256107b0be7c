"""A corpus's tokens, tagged with all that counting its words fairly needs."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from geotext.arrays import Bools, Ints
from geotext.paging import paged, release
from geotext.result_tables import Tables, array_tables, table_arrays, writable
from geotext.text import grammar
from geotext.text.boilerplate import find_boilerplate
from geotext.text.indexed import IndexedCorpus
from geotext.text.lemmas import Lemmas, lemmatise
from geotext.text.negation import negated_tokens
from geotext.text.sentence_languages import LanguageTags, tag_languages

_FUNCTION_ZIPF = 5.8


@dataclass(frozen=True, eq=False)
class TaggedCorpus:
    """An indexed corpus with its languages and lemmas, and masks of the tokens that are copied or denied.

    In `author_ids`, those who fill in one template are one author.
    """

    indexed: IndexedCorpus
    author_ids: Ints
    languages: LanguageTags
    lemmas: Lemmas
    is_copied: Bools
    is_negated: Bools

    @classmethod
    def of(cls, indexed: IndexedCorpus) -> TaggedCorpus:
        """Return the corpus tagged. Its authors should be those of `IndexedCorpus.with_inferred_authors`."""
        stream, tags = indexed.stream, tag_languages(indexed)
        release()
        copied, author_ids = find_boilerplate(indexed)
        copied, lemmas = paged(copied), lemmatise(stream, tags)
        return cls(indexed, author_ids, tags, lemmas, copied, paged(negated_tokens(stream, tags)))

    def to_tables(self) -> Tables:
        """Return the tags as plain tables, which `from_tables` reads."""
        tags, lemmas = self.languages, self.lemmas
        by_word = {"language": tags.of_word, "zipf": tags.zipf, "lemma": lemmas.of_word, "base": lemmas.base_words}
        return {
            "codes": pd.DataFrame({"code": tags.codes}),
            "words": pd.DataFrame(by_word),
            "stems": lemmas.stems,
            "documents": pd.DataFrame({"author": self.author_ids, "languages": tags.of_document}),
            **array_tables(language=tags.of_token, is_copied=self.is_copied, is_negated=self.is_negated),
        }

    @classmethod
    def from_tables(cls, indexed: IndexedCorpus, tables: Tables) -> TaggedCorpus:
        """Return the corpus with the tags that `to_tables` wrote."""
        of_word, zipf, lemma, base = (writable(column) for _, column in tables["words"].items())
        author_ids, of_document = (writable(column) for _, column in tables["documents"].items())
        of_token, copied, negated = table_arrays(tables, "language", "is_copied", "is_negated")
        tags = LanguageTags(tables["codes"]["code"].tolist(), of_token, of_word, of_document, zipf)
        return cls(indexed, author_ids, tags, Lemmas.of(indexed.stream, lemma, base, tables["stems"]), copied, negated)

    def listed(self, kind: str) -> Bools:
        """Return a mask of the words that are on one of the lists in `grammar`, each in its own language."""
        numbers, marks = self.indexed.stream.word_numbers, np.zeros(len(self.indexed.stream.words), bool)
        for language, code in enumerate(self.languages.codes):
            words = np.array([numbers[word] for word in grammar.words(code, kind) & numbers.keys()], int)
            marks[words[self.languages.of_word[words] == language]] = True
        return marks

    @cached_property
    def is_content_word(self) -> Bools:
        """For each word, whether it says something by itself, as a function word, a number or a letter does not."""
        has_list = np.array([bool(grammar.words(code, "function")) for code in self.languages.codes])
        is_common = ~has_list[self.languages.of_word] & (self.languages.zipf >= _FUNCTION_ZIPF)
        words = self.indexed.stream.words
        is_word = np.array([len(word) > 1 + word.isascii() and not word[0].isdigit() for word in words], bool)
        is_small = is_common | self.listed("function") | self.listed("negator")
        return np.asarray((is_word | self.indexed.is_unspaced) & ~is_small)

    @cached_property
    def case_tells(self) -> Bools:
        """For each token, whether a capital would suggest a name. It does not in German, where every noun has one."""
        tells = self.indexed.case_is_informative
        return paged(tells & ~self.languages.tokens_in("de")) if "de" in self.languages.codes else tells

    @cached_property
    def is_capitalised_common_word(self) -> Bools:
        """For each word, whether English writes it with a capital though it names no place, as with Victorian."""
        endings = tuple(grammar.words("en", "adjective_endings"))
        listed = grammar.words("en", "capitalised") | grammar.words("en", "adjectives")
        is_known = (self.languages.zipf > 3) & (self.indexed.capital_share > 0.6)
        words = zip(self.indexed.stream.words, is_known.tolist(), strict=True)
        return np.array([word in listed or (known and word.endswith(endings)) for word, known in words], bool)

    def uses(self, key: str) -> Ints:
        """Return the first token of each use of a phrase in any of its forms, unless it is copied or denied there."""
        tokens = self.lemmas.stream.find(self.lemmas.key(key, self.languages.codes))
        return tokens[~self.is_copied[tokens] & ~self.is_negated[tokens]]
