"""Features of how a phrase is written: its capitals, its own words, and the words around it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from geotext.arrays import Bools, Floats, Ints
from geotext.names.occurrences import Occurrences
from geotext.names.spelling import lexicon
from geotext.text.scanner import HYPHEN, PAUSE, SENTENCE

_CUE_REACH = 4  # how many words before a phrase are searched for a cue


@dataclass(frozen=True)
class ContextCues:
    """Masks by use: "in X" (`inside`), "near X" (`near`), "X neighbourhood" (`head`), "W, X and Y" (`listed`)."""

    inside: Bools
    near: Bools
    head: Bools
    listed: Bools


def find_cues(uses: Occurrences) -> ContextCues:
    """Return which cue words, from data/words/cues.toml, stand around each use."""
    stream = uses.indexed.stream
    flag = {cue: lexicon.marked(stream, words) for cue, words in lexicon.CONTEXT.items()}
    inside, near = np.zeros((2, len(uses.start)), bool)
    undecided = np.ones(len(uses.start), bool)
    # The nearest cue to the left decides: "in the heart of X", but "in a house close to X".
    for steps in range(1, _CUE_REACH + 1):
        word = uses.word_before(steps)
        inside |= undecided & flag["inside"][word]
        near |= undecided & flag["near"][word]
        undecided &= ~(inside | near)
    left, right = uses.word_before(), uses.word_after()
    head_beside = flag["head"][left] | flag["head"][right]  # "X district"
    head_linked = flag["link"][left] & flag["head"][uses.word_before(2)]  # "district of X"
    following = uses.stop % len(stream)
    opens = (stream.gap[uses.start] == PAUSE) | flag["conjunction"][left]
    closes = (stream.gap[following] == PAUSE) | flag["conjunction"][right]
    # The neighbouring item of a list lies one token further off if a conjunction comes between.
    previous_item = uses.start - 1 - (left >= 0)
    next_item = (following + (right >= 0)) % len(stream)
    listed = (opens & stream.capital[previous_item]) | (closes & stream.capital[next_item])
    return ContextCues(inside, near, head_beside | head_linked, listed)


def features(uses: Occurrences) -> pd.DataFrame:
    """Return a row of textual features per phrase. The shipped models know the columns by these names."""
    indexed, stream = uses.indexed, uses.indexed.stream
    cues = find_cues(uses)
    start, last = uses.start, uses.stop - 1
    following = uses.stop % len(stream)
    left, right = uses.word_before(), uses.word_after()
    flag = {cue: lexicon.marked(stream, words) for cue, words in (lexicon.CONTEXT | lexicon.KINDS).items()}
    title = indexed.in_title[start]
    capital, case_is_informative = stream.capital, indexed.case_is_informative
    shouted = np.array([s.isupper() and len(s) > 1 for s in stream.spellings], bool)[stream.spelling[start]]
    numeric = np.array([word[0].isdigit() for word in stream.words] + [False])
    count = np.bincount(uses.phrase, minlength=uses.n_phrases)
    documents = np.diff(uses.document_matrix.indptr)
    all_authors = indexed.weights.sum()
    cased = np.full(len(start), indexed.has_case)
    has_title = np.bincount(stream.document, indexed.in_title, stream.documents) > 0
    most_have_titles = has_title.mean() > 0.5
    field_start = stream.indptr[uses.document * stream.fields + stream.field(start)]
    in_first_sentence = indexed.sentence[start] == indexed.sentence[field_start]
    columns = {
        "authors": uses.authors,
        "documents": documents,
        "author_share": uses.authors / all_authors,
        "authors_per_document": uses.authors / documents,
        "uses_per_document": count / documents,
        "corpus_title_share": np.full(uses.n_phrases, indexed.in_title.mean()),
        "capital_first": uses.mean(capital[start], case_is_informative[start]),
        "capital_last": uses.mean(capital[last], case_is_informative[last]),
        "capital_any": uses.mean(capital[start] & capital[last], cased),
        "shouted": uses.mean(shouted, cased),
        "capital_before": uses.mean(
            (left >= 0) & capital[start - 1] & case_is_informative[start - 1], case_is_informative[start]
        ),
        "capital_after": uses.mean((right >= 0) & capital[following], case_is_informative[last]),
        "hyphen_before": uses.mean(stream.gap[start] == HYPHEN),
        "hyphen_after": uses.mean(stream.gap[following] == HYPHEN),
        "opens_sentence": uses.mean(stream.gap[start] >= SENTENCE),
        "opens_phrase": uses.mean(left < 0),
        "closes_phrase": uses.mean(right < 0),
        "title": uses.mean(title) if most_have_titles else np.full(uses.n_phrases, np.nan),
        "title_authors": uses.total(title) if most_have_titles else np.full(uses.n_phrases, np.nan),
        "early": uses.mean(in_first_sentence, ~title),
        "inside": uses.mean(cues.inside),
        "inside_authors": uses.total(cues.inside | cues.head),
        "directly_inside": uses.mean(flag["inside"][left]),
        "inside_and_closed": uses.mean(cues.inside & ((right < 0) | cues.head)),
        "near": uses.mean(cues.near),
        "inside_over_near": (uses.total(cues.inside) + 0.5) / (uses.total(cues.inside | cues.near) + 1.5),
        "head": uses.mean(cues.head),
        "head_authors": uses.total(cues.head),
        "head_after": uses.mean(flag["head"][right]),
        "listed": uses.mean(cues.listed),
        "subject": uses.mean((stream.gap[start] >= SENTENCE) & flag["copula"][right]),
        "number_before": uses.mean(numeric[left]),
        "number_after": uses.mean(numeric[right]),
    }
    for cue in ("article", "link", "qualifier", "street", "station", "landmark"):
        columns[f"{cue}_before"] = uses.mean(flag[cue][left])
    for cue in ("generic", "link", *lexicon.KINDS):
        columns[f"{cue}_after"] = uses.mean(flag[cue][right])
    usual = np.bincount(stream.word, minlength=len(stream.words) + 1) / len(stream)
    for side, word in (("before", left), ("after", right)):
        columns |= _neighbour_variety(uses, word, side, indexed.zipf, flag["head"])
        columns[f"usual_{side}"] = uses.mean(np.log10(usual[word] + 1e-7), word >= 0)
    return pd.DataFrame(columns | _word_features(uses, count, flag, numeric))


def _neighbour_variety(uses: Occurrences, neighbour: Ints, side: str, zipf: Floats, head: Bools) -> dict[str, Floats]:
    """Return features of how much the next word varies. "Anne" nearly always follows "Queen", so is no name alone."""
    pair, distinct = pd.factorize(uses.phrase.astype(np.int64) << 32 | (neighbour + 1))
    phrase, word = distinct >> 32, (distinct & 0xFFFFFFFF) - 1
    share = np.bincount(pair, uses.weight) / uses.authors[phrase]
    commonest, commonest_content = np.zeros((2, uses.n_phrases))
    np.maximum.at(commonest, phrase, share * (word >= 0))
    np.maximum.at(commonest_content, phrase, share * ((word >= 0) & (zipf[word] < 6) & ~head[word]))
    entropy = np.bincount(
        phrase, -share * np.log(np.where(word >= 0, share, 1 / (uses.authors[phrase] + 1))), uses.n_phrases
    )
    return {
        f"bound_{side}": commonest,
        f"bound_to_content_{side}": commonest_content,
        f"freedom_{side}": entropy / np.log(uses.authors + 1),
    }


def _word_features(uses: Occurrences, count: Ints, flag: dict[str, Bools], numeric: Bools) -> dict[str, Floats | Bools]:
    """Return features of the phrase's own words: how rare they are, and how much of their use is this phrase."""
    indexed, stream = uses.indexed, uses.indexed.stream
    example = np.searchsorted(uses.phrase, np.arange(uses.n_phrases))
    start = uses.start[example]
    length = uses.stop[example] - start
    # A row per phrase, padded by repeating its last word.
    words = stream.word[start[:, None] + np.minimum(np.arange(length.max()), length[:, None] - 1)]
    totals = np.bincount(stream.word)
    columns = {
        "words": length,
        "letters": np.array([len(word) for word in stream.words])[words].mean(axis=1),
        "has_number": numeric[words].any(axis=1),
        "rarest_zipf": indexed.zipf[words].min(axis=1),
        "commonest_zipf": indexed.zipf[words].max(axis=1),
        "share_of_rarest": count / totals[words].min(axis=1),
        "has_conjunction": flag["conjunction"][words].any(axis=1),
        "has_preposition": (flag["inside"] | flag["near"])[words].any(axis=1),
    }
    for end, word in (("first", words[:, 0]), ("last", words[:, -1])):
        columns[f"{end}_zipf"] = indexed.zipf[word]
        columns[f"{end}_capitals"] = indexed.capital_share[word]
        columns[f"{end}_in_corpus"] = totals[word] / len(stream)
        columns[f"share_of_{end}"] = count / totals[word]
        for cue in ("qualifier", "generic", "head", "article", "link"):
            columns[f"{end}_is_{cue}"] = flag[cue][word]
    return columns | {f"is_{kind}": flag[kind][words[:, 0]] | flag[kind][words[:, -1]] for kind in lexicon.KINDS}
