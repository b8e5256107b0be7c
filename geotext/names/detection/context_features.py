"""Evidence from how a phrase is written."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from geotext.arrays import Bools, Floats, Ints
from geotext.names.occurrences import Occurrences
from geotext.names.spelling import lexicon
from geotext.text.scanner import HYPHEN, PAUSE, SENTENCE

_CUE_REACH = 4


@dataclass(frozen=True)
class Cues:
    """By use: whether it is said as "in X", "near X", "X neighbourhood", or as one item of a list."""

    inside: Bools
    near: Bools
    head: Bools
    listed: Bools


def cues(uses: Occurrences) -> Cues:
    stream = uses.indexed.stream
    flag = {cue: lexicon.marked(stream, words) for cue, words in lexicon.CONTEXT.items()}
    inside, near, undecided = np.zeros((3, len(uses.start)), bool)
    undecided[:] = True
    # The nearest cue to the left decides: "in the heart of X", but "in a house close to X".
    for steps in range(1, _CUE_REACH + 1):
        word = uses.before(steps)
        inside |= undecided & flag["inside"][word]
        near |= undecided & flag["near"][word]
        undecided &= ~(inside | near)
    left, right = uses.before(), uses.after()
    head = flag["head"][right] | flag["head"][left] | (flag["link"][left] & flag["head"][uses.before(2)])
    following = uses.stop % len(stream)
    opens = (stream.gap[uses.start] == PAUSE) | flag["conjunction"][left]
    closes = (stream.gap[following] == PAUSE) | flag["conjunction"][right]
    capital = uses.indexed.stream.capital
    listed = (opens & capital[uses.start - 1 - (left >= 0)]) | (
        closes & capital[(following + (right >= 0)) % len(stream)]
    )
    return Cues(inside, near, head, listed)


def features(uses: Occurrences) -> pd.DataFrame:
    indexed, stream, said = uses.indexed, uses.indexed.stream, cues(uses)
    start, last, following = uses.start, uses.stop - 1, uses.stop % len(stream)
    left, right = uses.before(), uses.after()
    flag = {cue: lexicon.marked(stream, words) for cue, words in (lexicon.CONTEXT | lexicon.KINDS).items()}
    title, capital, tells = indexed.in_title[start], indexed.stream.capital, indexed.case_tells
    shouted = np.array([s.isupper() and len(s) > 1 for s in stream.spellings], bool)[stream.spelling[start]]
    numeric = np.array([word[0].isdigit() for word in stream.words] + [False])
    count = np.bincount(uses.phrase, minlength=uses.count)
    documents = np.diff(uses.members.indptr)
    everyone, cased = indexed.weights.sum(), np.full(len(start), indexed.has_case)
    titled = np.bincount(stream.document, indexed.in_title, stream.documents) > 0
    columns = {
        "authors": uses.authors,
        "documents": documents,
        "author_share": uses.authors / everyone,
        "authors_per_document": uses.authors / documents,
        "uses_per_document": count / documents,
        "corpus_title_share": np.full(uses.count, indexed.in_title.mean()),
        "capital_first": uses.mean(capital[start], tells[start]),
        "capital_last": uses.mean(capital[last], tells[last]),
        "capital_any": uses.mean(capital[start] & capital[last], cased),
        "shouted": uses.mean(shouted, cased),
        "capital_before": uses.mean((left >= 0) & capital[start - 1] & tells[start - 1], tells[start]),
        "capital_after": uses.mean((right >= 0) & capital[following], tells[last]),
        "hyphen_before": uses.mean(stream.gap[start] == HYPHEN),
        "hyphen_after": uses.mean(stream.gap[following] == HYPHEN),
        "opens_sentence": uses.mean(stream.gap[start] >= SENTENCE),
        "opens_phrase": uses.mean(left < 0),
        "closes_phrase": uses.mean(right < 0),
        "title": uses.mean(title) if titled.mean() > 0.5 else np.full(uses.count, np.nan),
        "title_authors": uses.total(title) if titled.mean() > 0.5 else np.full(uses.count, np.nan),
        "early": uses.mean(
            indexed.sentence[start]
            - indexed.sentence[stream.indptr[uses.document * stream.fields + stream.field(start)]]
            == 0,
            ~title,
        ),
        "inside": uses.mean(said.inside),
        "inside_authors": uses.total(said.inside | said.head),
        "directly_inside": uses.mean(flag["inside"][left]),
        "inside_and_closed": uses.mean(said.inside & ((right < 0) | said.head)),
        "near": uses.mean(said.near),
        "inside_over_near": (uses.total(said.inside) + 0.5) / (uses.total(said.inside | said.near) + 1.5),
        "head": uses.mean(said.head),
        "head_authors": uses.total(said.head),
        "head_after": uses.mean(flag["head"][right]),
        "listed": uses.mean(said.listed),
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
        columns |= _freedom(uses, word, side, indexed.zipf, flag["head"])
        columns[f"usual_{side}"] = uses.mean(np.log10(usual[word] + 1e-7), word >= 0)
    return pd.DataFrame(columns | _parts(uses, count, flag, numeric))


def _freedom(uses: Occurrences, neighbour: Ints, side: str, zipf: Floats, head: Bools) -> dict[str, Floats]:
    """How freely the neighbouring word varies. "Anne" nearly always follows "Queen", so it is no name by itself."""
    pair, distinct = pd.factorize(uses.phrase.astype(np.int64) << 32 | (neighbour + 1))
    phrase, word = distinct >> 32, (distinct & 0xFFFFFFFF) - 1
    share = np.bincount(pair, uses.weight) / uses.authors[phrase]
    commonest, commonest_content = np.zeros((2, uses.count))
    np.maximum.at(commonest, phrase, share * (word >= 0))
    np.maximum.at(commonest_content, phrase, share * ((word >= 0) & (zipf[word] < 6) & ~head[word]))
    entropy = np.bincount(
        phrase, -share * np.log(np.where(word >= 0, share, 1 / (uses.authors[phrase] + 1))), uses.count
    )
    return {
        f"bound_{side}": commonest,
        f"bound_to_content_{side}": commonest_content,
        f"freedom_{side}": entropy / np.log(uses.authors + 1),
    }


def _parts(uses: Occurrences, count: Ints, flag: dict[str, Bools], numeric: Bools) -> dict[str, Floats | Bools]:
    """What the phrase's own words say: how rare they are, and how much of their use is this phrase."""
    indexed, stream = uses.indexed, uses.indexed.stream
    example = np.searchsorted(uses.phrase, np.arange(uses.count))
    start, length = uses.start[example], (uses.stop - uses.start)[example]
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
