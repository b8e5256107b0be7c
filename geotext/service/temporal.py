"""Words in time."""

import zlib

import numpy as np
import pandas as pd

from geotext.arrays import Floats
from geotext.errors import UnsuitableCorpusError
from geotext.result_tables import Tables
from geotext.service import documents, terms
from geotext.service.study import Study
from geotext.temporal import paper, places, words
from geotext.temporal.experiment import evaluate_geotagging
from geotext.temporal.series import WordSeries, word_series
from geotext.temporal.spread import CorpusSpread
from geotext.temporal.timeline import Timeline
from geotext.text.ngrams import NgramCounts

Method = words.Method


def timeline(study: Study, window_days: float | None = None) -> Timeline:
    return study.once(("timeline", window_days), lambda: Timeline.of_corpus(study.indexed, window_days))


def _corpus_spread(study: Study, window_days: float | None = None) -> CorpusSpread:
    return study.once(("corpus spread", window_days), lambda: CorpusSpread.of(timeline(study, window_days)))


def _word_counts(study: Study) -> NgramCounts:
    return study.once("words", lambda: words.count_words(study.indexed))


def usual_m(study: Study) -> float:
    """How far apart the corpus's authors usually are, by the default's measure."""
    return _corpus_spread(study).usual_m


def window_days(study: Study, method: Method) -> float:
    return timeline(study).window_days if method == "default" else paper.WINDOW_DAYS


def striking(table: pd.DataFrame) -> list[str]:
    word = words.most_striking_word(table)
    return [] if word is None else [word]


def table(study: Study, method: Method = "default", window_days: float | None = None) -> pd.DataFrame:
    """A row per word, most local first."""
    timeline(study, window_days)  # which says so, if there are no dates
    found = _table(study, method, window_days)
    if study.access.detail:
        return found
    shown = study.once("open words", lambda: words.safe_words(_word_counts(study), study.anonymity))
    if not (found := found[found["term"].isin(shown)]).size:
        raise UnsuitableCorpusError("No word is used by enough authors, at enough places, to be shown.")
    return found


def _table(study: Study, method: Method, window_days: float | None) -> pd.DataFrame:
    words.check_method(method, window_days)
    if method == "default":
        return study.kept(
            ("time", window_days),
            lambda: {"words": words.default_table(_corpus_spread(study, window_days), _word_counts(study))},
        )["words"]
    fits = study.kept("time paper", lambda: words.paper_fits(timeline(study), _word_counts(study)))
    return words.paper_table(fits, method, _table(study, "default", None))


def course(study: Study, text: str, method: Method = "default") -> WordSeries | None:
    """Of any word or phrase; None if it is too rare for the method."""

    def build() -> WordSeries | None:
        term = terms.look_up(study, text)
        spread = _corpus_spread(study) if method == "default" else None
        return word_series(timeline(study), text, term.documents, term.key, method=method, corpus_spread=spread)

    return study.recent(("word series", text, method, study.access.detail), build)


def trail(study: Study, text: str) -> Floats:
    """A row per use, in time order: longitude, latitude and day of the timeline."""
    used = timeline(study).ranks(terms.look_up(study, text).documents)
    used = used[:: len(used) // documents.MOST_POINTS + 1]
    return np.column_stack([documents.positions(study, timeline(study).documents[used]), timeline(study).days[used]])


def place_choices(study: Study) -> list[str]:
    return places.place_sources(study.indexed, study.corpus.references)


def experiment(
    study: Study, *, places_from: str | None = None, cell_m: float | None = None, at: pd.Timestamp | None = None
) -> Tables:
    lists = study.corpus.references
    source = places_from or places.default_source(study.indexed, lists, cell_m)
    polygons = lists[source].to_wkb()["geometry"].tolist() if source in lists else None
    return study.kept(
        ("geotagging", source, cell_m, at, zlib.crc32(repr(polygons).encode())),
        lambda: evaluate_geotagging(
            study.indexed, places_from=source, cell_m=cell_m, at=at, name_lists=lists, word_counts=_word_counts(study)
        ),
    )
