"""The terms that a portrait can have, and which documents use each."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from geotext.arrays import Bools, Ints, row_ids, to_indptr
from geotext.names.spelling.lexicon import marked
from geotext.names.spelling.string_similarity import GENERIC, KIND_WORDS, QUALIFIERS
from geotext.paging import paged, release
from geotext.places.proper_names import LANDMARK, PLAIN, PlaceNames, classify_tokens
from geotext.places.tagged import TaggedCorpus
from geotext.result_tables import Tables, array_tables, table_arrays
from geotext.text import ngrams
from geotext.text.stream import TokenStream

MIN_TERM_AUTHORS = 5
WORD_KIND, LANDMARK_KIND = "word", "landmark"
_EVERYDAY_ZIPF = 4.6
_GENERIC = KIND_WORDS | GENERIC | QUALIFIERS


@dataclass(frozen=True, eq=False)
class TermUsage:
    """A corpus's words, phrases and landmarks.

    `terms` has a row for each: its `key` in lemmas, its commonest spelling (`term`), its number of `words`, its
    `kind`, and the keys of its `content` words. `matrix` has a row per document and a column per term. The uses of
    term t start at `tokens[indptr[t]:indptr[t + 1]]`. Copied and denied uses are left out of both.
    """

    tagged: TaggedCorpus
    terms: pd.DataFrame
    matrix: sparse.csr_array
    tokens: Ints
    indptr: Ints
    has_place_names: bool

    def uses(self, term: int) -> Ints:
        """Return the first token of each use of the term in this row of `terms`."""
        return self.tokens[self.indptr[term] : self.indptr[term + 1]]

    def documents(self, term: int) -> Ints:
        """Return the documents that use a term."""
        return np.unique(self.tagged.indexed.stream.document[self.uses(term)])

    def to_tables(self) -> Tables:
        """Return the usage as plain tables, which `from_tables` reads."""
        terms = self.terms.assign(content=pd.array([" ".join(words) for words in self.terms["content"]], "str"))
        arrays = array_tables(
            tokens=self.tokens, indptr=self.indptr, rows=self.matrix.indptr, columns=self.matrix.indices
        )
        return {"terms": terms, **arrays}

    @classmethod
    def from_tables(cls, tagged: TaggedCorpus, tables: Tables, *, place_names: bool) -> TermUsage:
        """Return the usage that `to_tables` wrote."""
        terms = tables["terms"]
        terms = terms.assign(content=pd.Series([frozenset(words.split()) for words in terms["content"]], dtype=object))
        tokens, indptr, rows, columns = table_arrays(tables, "tokens", "indptr", "rows", "columns")
        matrix = sparse.csr_array((np.ones(len(columns), bool), columns, rows), (len(tagged.indexed), len(terms)))
        return cls(tagged, terms, matrix, tokens, indptr, place_names)


def count_usage(tagged: TaggedCorpus, names: PlaceNames, *, place_names: bool = False) -> TermUsage:
    """Return the terms that five authors use. The names of areas are left out, and other names are landmarks.

    With `place_names`, every name is instead a word like any other.
    """
    stream = tagged.indexed.stream
    classes = classify_tokens(tagged, names)
    release()
    is_word = (classes == PLAIN) | place_names
    parts = [
        _terms(tagged, tagged.lemmas.stream, is_word, WORD_KIND),
        _terms(tagged, tagged.lemmas.base_forms, (classes == LANDMARK) & ~is_word, LANDMARK_KIND),
    ]
    terms = pd.concat([table for table, _ in parts], ignore_index=True)
    tokens = np.concatenate([own for _, own in parts])
    term = row_ids(to_indptr(terms.pop("uses").to_numpy()))
    marks = np.ones(len(tokens), bool)
    by_author = sparse.csr_array(
        (marks, (term, tagged.author_ids[stream.document[tokens]])), (len(terms), stream.documents)
    )
    is_kept = np.diff(by_author.indptr) >= MIN_TERM_AUTHORS
    tokens, term = tokens[is_kept[term]], (np.cumsum(is_kept) - 1)[term[is_kept[term]]]
    terms = terms[is_kept].reset_index(drop=True)
    matrix = sparse.csr_array((marks[: len(term)], (stream.document[tokens], term)), (stream.documents, len(terms)))
    indptr = to_indptr(np.bincount(term, minlength=len(terms)))
    is_name = np.bincount(term, classes[tokens] != PLAIN, len(terms)) > np.diff(indptr) / 2
    terms["term"] = terms["term"].where(is_name | terms.pop("keeps_case"), terms["term"].str.lower())
    return TermUsage(tagged, terms, matrix, paged(tokens), indptr, place_names)


def _terms(tagged: TaggedCorpus, stream: TokenStream, chosen: Bools, kind: str) -> tuple[pd.DataFrame, Ints]:
    """Return the phrases among the chosen tokens, with their numbers of `uses`, and the first token of each use."""
    chosen = chosen & ~tagged.is_copied
    is_unspaced = tagged.indexed.is_unspaced
    least = max(MIN_TERM_AUTHORS, ngrams.default_min_documents(stream.documents) // 4)
    longest = 4 if kind == LANDMARK_KIND or is_unspaced.sum() > 0.05 * len(is_unspaced) else 3
    index = ngrams.build(stream.without(~chosen), min_documents=least, max_words=longest)
    release()
    tokens = np.flatnonzero(chosen).astype(np.int32)[index.tokens]
    first = tokens[index.indptr[:-1]]
    length = index.terms["words"].to_numpy()
    # A row per term and a column per word, in which the last word fills the row.
    places = first[:, None] + np.minimum(np.arange(length.max(initial=1)), length[:, None] - 1)
    words = stream.word_of_spelling[stream.spelling[places]]
    is_content = tagged.is_content_word[words]
    is_denial = tagged.listed("negator")[words[:, 0]] & tagged.is_negated[first + length - 1]
    is_whole = (is_content[:, 0] | is_denial) & is_content[:, -1] & ((length > 1) | ~is_unspaced[words[:, 0]])
    if kind == LANDMARK_KIND:
        is_generic = (marked(stream, _GENERIC) | (tagged.languages.zipf >= _EVERYDAY_ZIPF))[words]
        is_numbered = np.array([word[0].isdigit() for word in stream.words], bool)[words[:, 0]] & (length > 1)
        is_whole = (is_whole | (is_numbered & is_content[:, -1])) & ((length > 1) | ~is_generic[:, 0])
    term = row_ids(index.indptr)
    is_counted = is_whole[term] & ~tagged.is_negated[tokens]
    is_german = np.array([code == "de" for code in tagged.languages.codes])[tagged.languages.of_word]
    table = index.terms[["key", "term", "words"]].assign(
        kind=kind,
        uses=np.bincount(term[is_counted], minlength=len(index)),
        keeps_case=(is_german | tagged.is_capitalised_common_word)[words].any(axis=1),
    )[is_whole]
    content = [
        frozenset(stream.words[word] for word in own[marks].tolist())
        for own, marks in zip(words[is_whole], is_content[is_whole], strict=True)
    ]
    singles = set(table.loc[table["words"] == 1, "key"])
    for row, key in enumerate(table["key"]):
        if (joined := key.replace(" ", "")) in singles:  # "street car" is "streetcar"
            content[row] = frozenset([joined])
    return table.assign(content=pd.Series(content, table.index, object)), tokens[is_counted]
