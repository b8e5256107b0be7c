"""Marks the tokens that name a place, so that a portrait can tell "market" from "Eastern Market"."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from geotext.arrays import Bools, Floats, Ints, count_by, expand_ranges
from geotext.names.detection.kinds import OTHER
from geotext.names.spelling.lexicon import CONTEXT, JOINED, KINDS, marked
from geotext.names.status import APPROVED
from geotext.names.thresholds import MIN_MAP_SCORE
from geotext.paging import release
from geotext.places.tagged import TaggedCorpus
from geotext.text import grammar
from geotext.text.matching import PhraseMatcher
from geotext.text.scanner import PAUSE

PLAIN, LANDMARK, AREA = range(3)
_RUN_SHARE = 0.4  # of the uses of a pair of words that have capitals, from which all of its uses are a name
_MIN_RUNS = 3
_TOKENS_AT_ONCE = 2_000_000
_PIECE_SHARE = 0.7
_PROSE_SHARE = 0.15  # of the tokens that are function words
_MIN_CUE_SHARE = 0.1
_ORDINARY_ZIPF = 3.6
_COMPOUND_ENDINGS = tuple(ending for kind in KINDS for ending in JOINED.get(kind, ()) if len(ending) > 3)


@dataclass(frozen=True)
class PlaceNames:
    """The keys of a corpus's names: of `areas` that a person vouches for or that were `found`, and of `others`."""

    areas: frozenset[str] = frozenset()
    found: frozenset[str] = frozenset()
    others: frozenset[str] = frozenset()

    @classmethod
    def of(cls, names: pd.DataFrame | None, listed: frozenset[str] = frozenset()) -> PlaceNames:
        """Return the keys of a gazetteer's `names`, if there is one, and of the entries on some lists."""
        if names is None:
            return cls(found=listed)
        is_area = (names["score"] >= MIN_MAP_SCORE) | (names["kind"] == "broad region")

        def keys(rows: pd.Series) -> frozenset[str]:
            return frozenset(names.loc[rows, "keys"].explode())

        others = keys(~is_area & (names["kind"] != OTHER))
        return cls(keys(names["status"].isin(APPROVED)), keys(is_area) | listed, others)

    @property
    def digest(self) -> str:
        """A hash of the keys, which is the same in every process."""
        return hashlib.sha256(
            repr([sorted(keys) for keys in (self.areas, self.found, self.others)]).encode()
        ).hexdigest()


def classify_tokens(tagged: TaggedCorpus, names: PlaceNames) -> Ints:
    """Return `PLAIN`, `LANDMARK` or `AREA` for each token.

    A landmark is any other proper name: a word that nearly always has a capital, a run of capitals in prose, or a
    candidate of the name model. Where the texts use capitals, a phrase that nobody writes with one is no name,
    however local it is.
    """
    indexed = tagged.indexed
    stream = indexed.stream
    is_proper = _is_proper(tagged) & ~tagged.is_capitalised_common_word
    classes = np.where(is_proper[stream.word] | _in_capitalised_runs(tagged), np.int8(LANDMARK), np.int8(PLAIN))
    release()

    tokens, phrase, length = _matches(tagged, names.others)
    is_uncased = _may_be_names_without_capitals(tagged, tokens, phrase, length)
    has_capitals = _mean_by(phrase, stream.capital[tokens] | ~tagged.is_content_word[stream.word[tokens]]) >= 0.7
    is_rare = tagged.languages.zipf[stream.word[tokens]] < _ORDINARY_ZIPF
    classes[tokens[np.where(is_uncased, (length > 1) | is_rare, (length > 1) & has_capitals)]] = LANDMARK

    tokens, phrase, length = _matches(tagged, names.found)
    is_written_as_name = stream.capital[tokens] | _may_be_names_without_capitals(tagged, tokens, phrase, length)
    classes[tokens[_mean_by(phrase, is_written_as_name) >= 0.15]] = AREA
    classes[_matches(tagged, names.areas)[0]] = AREA
    # What is left of a name that was shortened or misspelt, as "Stuy" is, is no landmark.
    in_areas = count_by(stream.word, classes == AREA, len(stream.words))
    is_piece = (in_areas / np.maximum(stream.uses, 1) >= _PIECE_SHARE)[stream.word]
    is_alone = ~np.append(classes[1:] == LANDMARK, False) & ~np.append(False, classes[:-1] == LANDMARK)
    classes[is_piece & is_alone & (classes == LANDMARK)] = AREA
    return classes


def _may_be_names_without_capitals(tagged: TaggedCorpus, tokens: Ints, phrase: Ints, length: Ints) -> Bools:
    """Return a mask of some `_matches` that could not have a capital, and so must be taken on trust.

    In prose that is all in lower case, a name must at least follow "in" or "near" now and then. Tags never do.
    """
    indexed = tagged.indexed
    stream, is_uncased = indexed.stream, ~indexed.can_be_capital[tokens]
    if indexed.has_case or not len(tokens) or tagged.listed("function")[stream.word].mean() < _PROSE_SHARE:
        return is_uncased
    is_cue = marked(stream, CONTEXT["inside"] | CONTEXT["near"] | CONTEXT["link"])
    follows_cue = is_cue[stream.word[tokens - 1]] & (stream.gap[tokens] < PAUSE)
    has_no_capitals = np.array([word.upper() == word for word in stream.words], bool)[stream.word[tokens]]
    return np.asarray(has_no_capitals | (_mean_by(phrase, follows_cue) * length >= _MIN_CUE_SHARE))


def _is_proper(tagged: TaggedCorpus) -> Bools:
    """Return a mask of the words that are names by their capitals or, with too little to go on, by their endings."""
    stream, tells, zipf = tagged.indexed.stream, tagged.case_tells, tagged.languages.zipf
    uses = count_by(stream.word, tells, len(stream.words))
    capitals = count_by(stream.word, tells & stream.capital, len(stream.words))
    is_compound = np.array([word[3:].endswith(_COMPOUND_ENDINGS) for word in stream.words], bool)
    # A few uses in titles, or by a German who writes English, do not make a name of a common noun.
    is_told = uses >= np.maximum(2, 0.1 * stream.uses)
    # The rarer a word is in the language, the fewer capitals it takes.
    is_capitalised = capitals >= np.interp(zipf, [2.5, 3, 4], [0.35, 0.65, 0.85]) * uses
    return np.asarray(np.where(is_told, is_capitalised, is_compound & (zipf < _ORDINARY_ZIPF)) & tagged.is_content_word)


def _in_capitalised_runs(tagged: TaggedCorpus) -> Bools:
    """Return a mask of the tokens in a run of capitals, "House of Lords" too, and in that run when written without."""
    stream = tagged.indexed.stream
    tells = (
        tagged.case_tells & ~tagged.indexed.in_title & ~marked(stream, grammar.words("en", "capitalised"))[stream.word]
    )
    is_link, is_content = marked(stream, CONTEXT["link"]), tagged.is_content_word
    may_be_capital = count_by(stream.word, tells & stream.capital, len(stream.words)) > 0

    def pairs(step: int) -> Iterator[tuple[Ints, Ints, Bools, Bools]]:
        """Yield some pairs at a time: the first token, the two words, whether case tells, and whether it is a name."""
        for start in range(0, len(stream) - step, _TOKENS_AT_ONCE):
            word, gap = (own[start : start + _TOKENS_AT_ONCE + step] for own in (stream.word, stream.gap))
            # Only words that are both written with a capital somewhere can be a run.
            may_be = may_be_capital[word]
            first = np.flatnonzero((gap[step:] < PAUSE) & may_be[:-step] & may_be[step:])
            if step == 2:
                first = first[is_link[word[first + 1]] & (gap[first + 1] < PAUSE)]
            pair = word[first].astype(np.int64) << 32 | word[first + step]
            first += start
            both_tell = tells[first] & tells[first + step]
            yield first, pair, both_tell, both_tell & stream.capital[first] & stream.capital[first + step]

    in_run = np.zeros(len(stream), bool)
    for step in (1, 2):
        named = np.concatenate([np.empty(0, np.int64), *(pair[is_named] for _, pair, _, is_named in pairs(step))])
        distinct, counts = np.unique(
            named[is_content[named >> 32] & is_content[named & 0xFFFFFFFF]], return_counts=True
        )
        kinds, uses = pd.Index(distinct[counts >= _MIN_RUNS]), np.zeros(np.count_nonzero(counts >= _MIN_RUNS))
        for _, pair, both_tell, _ in pairs(step):
            uses += np.bincount(kinds.get_indexer(pair[both_tell]) + 1, minlength=len(kinds) + 1)[1:]
        usually_named = kinds[counts[counts >= _MIN_RUNS] >= _RUN_SHARE * uses]
        for first, pair, _, is_named in pairs(step):
            runs = first[is_named | (usually_named.get_indexer(pair) >= 0)]
            for offset in range(step + 1):
                in_run[runs + offset] = True
    return in_run


def _matches(tagged: TaggedCorpus, keys: frozenset[str]) -> tuple[Ints, Ints, Ints]:
    """Return each token in a use of one of the phrases, with the phrase's number and its length."""
    matcher = PhraseMatcher(sorted(keys))
    phrase, first = matcher.uses(tagged.lemmas.base_forms)
    use, token = expand_ranges(first, matcher.lengths[phrase])
    return token, phrase[use], matcher.lengths[phrase[use]]


def _mean_by(group: Ints, marks: Bools) -> Floats:
    """Return, for each item, the share of its group that is marked."""
    return np.asarray(np.bincount(group, marks)[group] / np.bincount(group)[group])
