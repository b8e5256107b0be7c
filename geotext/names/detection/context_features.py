"""Features of how a phrase is used: its capitals, its place in the text, and the words around it."""

import numpy as np
import pandas as pd

from geotext.arrays import Bools, Floats, Ints
from geotext.names.detection.cues import ContextCues, TokenCues, closes_phrase
from geotext.names.occurrences import Occurrences
from geotext.names.spelling import lexicon
from geotext.names.spelling.city_words import city_words
from geotext.text.scanner import HYPHEN, PAUSE, SENTENCE, TIGHT

_OPENING_TOKENS = 25


def features(uses: Occurrences, cues: ContextCues) -> pd.DataFrame:
    """Return a row of contextual features per phrase. The shipped models know the columns by these names."""
    indexed = uses.indexed
    documents = np.diff(uses.document_matrix.indptr)
    counts = {
        "authors": uses.authors,
        "documents": documents,
        "author_share": uses.authors / indexed.weights.sum(),
        "authors_per_document": uses.authors / documents,
        "uses_per_document": np.bincount(uses.phrase, minlength=uses.n_phrases) / documents,
    }
    return pd.DataFrame(counts | _capitals(uses) | _place_in_text(uses) | _cue_shares(uses, cues) | _neighbours(uses))


def _capitals(uses: Occurrences) -> dict[str, Floats]:
    indexed, stream = uses.indexed, uses.indexed.stream
    start, last, following = uses.start, uses.stop - 1, uses.stop % len(stream)
    capital, informative, cased = stream.capital, indexed.case_is_informative, indexed.can_be_capital
    shouted = np.array([s.isupper() and len(s) > 1 for s in stream.spellings], bool)[stream.spelling[start]]
    capital_before = (stream.gap[start] < PAUSE) & capital[start - 1] & informative[start - 1]
    return {
        "capital_first": uses.mean(capital[start], informative[start]),
        "capital_last": uses.mean(capital[last], informative[last]),
        "capital_any": uses.mean(capital[start] & (capital[last] | ~cased[last]), cased[start]),
        "shouted": uses.mean(shouted, cased[start]),
        "capital_before": uses.mean(capital_before, informative[start]),
        "capital_after": uses.mean((stream.gap[following] < PAUSE) & capital[following], informative[last]),
    }


def _place_in_text(uses: Occurrences) -> dict[str, Floats]:
    indexed, stream = uses.indexed, uses.indexed.stream
    start = uses.start
    gap_before, gap_after = stream.gap[start], stream.gap[uses.stop % len(stream)]
    title, closes = indexed.in_title[start], closes_phrase(uses)
    most_have_titles = np.mean(np.bincount(stream.document, indexed.in_title, stream.documents) > 0) > 0.5
    missing = np.full(uses.n_phrases, np.nan)
    field_start = stream.indptr[uses.document * stream.fields + stream.field(start)]
    bounds = stream.indptr[:: stream.fields]
    tokens_before, length = start - bounds[uses.document], np.diff(bounds)[uses.document]
    return {
        "hyphen_before": uses.mean(gap_before == HYPHEN),
        "hyphen_after": uses.mean(gap_after == HYPHEN),
        "joined_before": uses.mean(gap_before == TIGHT),
        "joined_after": uses.mean(gap_after == TIGHT),
        "opens_sentence": uses.mean(gap_before >= SENTENCE),
        "closes_sentence": uses.mean(gap_after >= SENTENCE),
        "opens_phrase": uses.mean(gap_before >= PAUSE),
        "closes_phrase": uses.mean(closes),
        "alone": uses.mean((gap_before >= PAUSE) & closes),
        "share_of_text": uses.mean((uses.stop - start) / length),
        "title": uses.mean(title) if most_have_titles else missing,
        "title_authors": uses.total(title) if most_have_titles else missing,
        "early": uses.mean(indexed.sentence[start] == indexed.sentence[field_start], ~title),
        "early_in_text": uses.mean(tokens_before < _OPENING_TOKENS),
    }


def _cue_shares(uses: Occurrences, cues: ContextCues) -> dict[str, Floats]:
    indexed, stream = uses.indexed, uses.indexed.stream
    after = uses.token_after()
    left, right = TokenCues.at(indexed, uses.token_before()), TokenCues.at(indexed, after)
    # These two reach over a comma, as in "Market St, Brighton, Boston".
    previous, following = uses.token_before(across=SENTENCE), uses.token_after(across=SENTENCE)
    is_city = np.append(city_words(indexed)[stream.word], False)
    columns = {
        "inside": uses.mean(cues.inside),
        "inside_authors": uses.total(cues.inside | cues.head),
        "directly_inside": uses.mean(left["inside"] | TokenCues.at(indexed, uses.stop - 1)["locative"]),
        "inside_and_closed": uses.mean(cues.inside & (closes_phrase(uses) | cues.head)),
        "near": uses.mean(cues.near),
        "inside_over_near": (uses.total(cues.inside) + 0.5) / (uses.total(cues.inside | cues.near) + 1.5),
        "head": uses.mean(cues.head),
        "head_authors": uses.total(cues.head),
        "head_after": uses.mean(right["head"]),
        "listed": uses.mean(cues.listed),
        "subject": uses.mean((stream.gap[uses.start] >= SENTENCE) & right["copula"]),
        "follows_address": uses.mean(TokenCues.at(indexed, previous)["street_suffix"]),
        "city_before": uses.mean(is_city[previous]),
        "city_after": uses.mean(is_city[following]),
    }
    for cue in ("article", "link", "qualifier", "conjunction", "street", "station", "landmark", "structure", "company"):
        columns[f"{cue}_before"] = uses.mean(left[cue])
    for cue in ("generic", "link", "qualifier", "conjunction", *lexicon.KINDS):
        columns[f"{cue}_after"] = uses.mean(right[cue])
    return columns


def _neighbours(uses: Occurrences) -> dict[str, Floats]:
    """Return features of the next word on each side, and how it varies. "Anne" nearly always follows "Queen"."""
    indexed, stream = uses.indexed, uses.indexed.stream
    numeric = np.array([word[0].isdigit() for word in stream.words] + [False])
    usual = np.log10(np.bincount(stream.word, minlength=len(stream.words) + 1) / len(stream) + 1e-7)
    is_content = ((indexed.zipf < 6) | indexed.is_unspaced) & ~lexicon.marked(stream, lexicon.CONTEXT["head"])
    columns: dict[str, Floats] = {}
    for side, word in (("before", uses.word_before()), ("after", np.where(closes_phrase(uses), -1, uses.word_after()))):
        columns |= _variety(uses, word, side, is_content)
        columns[f"number_{side}"] = uses.mean(numeric[word])
        columns[f"usual_{side}"] = uses.mean(usual[word], word >= 0)
    return columns


def _variety(uses: Occurrences, neighbour: Ints, side: str, is_content: Bools) -> dict[str, Floats]:
    pair, distinct = pd.factorize(uses.phrase.astype(np.int64) << 32 | (neighbour + 1))
    phrase, word = distinct >> 32, (distinct & 0xFFFFFFFF) - 1
    share = np.bincount(pair, uses.weight) / uses.authors[phrase]
    commonest, commonest_content = np.zeros((2, uses.n_phrases))
    np.maximum.at(commonest, phrase, share * (word >= 0))
    np.maximum.at(commonest_content, phrase, share * ((word >= 0) & is_content[word]))
    entropy = np.bincount(
        phrase, -share * np.log(np.where(word >= 0, share, 1 / (uses.authors[phrase] + 1))), uses.n_phrases
    )
    return {
        f"bound_{side}": commonest,
        f"bound_to_content_{side}": commonest_content,
        f"freedom_{side}": entropy / np.log(uses.authors + 1),
    }
