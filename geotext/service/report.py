"""Gathers what the standalone report shows. It gets every result as a viewer would, so it holds no more than a link."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from geotext.errors import InputError, NotPreparedError, UnsuitableCorpusError
from geotext.names.comparison.changes import Changes
from geotext.names.comparison.official_areas import OfficialComparison
from geotext.names.mapping.name_map import NameMap
from geotext.names.spelling.spellings import contains_phrase
from geotext.parallel import meanwhile
from geotext.places.association import Association
from geotext.places.pairs import AreaPair
from geotext.places.portraits import Portraits, most_telling
from geotext.places.themes import Theme, ThemeShares
from geotext.progress import report
from geotext.result_tables import Tables
from geotext.service import cache, report_metadata
from geotext.service.access import Role
from geotext.service.analyses import (
    changes,
    classify,
    documents,
    name_lists,
    names,
    places,
    provenance,
    shortfall,
    temporal,
    terms,
    topics,
)
from geotext.service.results import Results
from geotext.spatial.space import Space
from geotext.spatial.surface import Surface
from geotext.temporal.series import WordSeries
from geotext.temporal.words import most_striking_word
from geotext.terms.search import Term

_MAX_NAMES, _MAX_TERMS = 150, 100


@dataclass(frozen=True, eq=False)
class NameEntry:
    """One name in the report. It has `sentences` only if the report is to quote."""

    evidence: names.NameEvidence
    l_curve: pd.DataFrame | None
    sentences: pd.DataFrame | None


@dataclass(frozen=True, eq=False)
class TermEntry:
    """One local term in the report. It has `sentences` only if the report is to quote."""

    term: Term
    surface: Surface
    l_curve: pd.DataFrame | None
    sentences: pd.DataFrame | None


@dataclass(frozen=True, eq=False)
class WordsInTime:
    """The `table` of words, one striking `word` with its `series`, and how far apart authors usually are."""

    table: pd.DataFrame
    word: str
    series: WordSeries | None
    usual_m: float


@dataclass(frozen=True, eq=False)
class AreasInWords:
    """The found names' `portraits` and `shapes`, two of them as a `pair`, the `themes`, and the shared `numbers`."""

    portraits: Portraits
    shapes: pd.DataFrame
    pair: AreaPair | None
    themes: dict[Theme, ThemeShares]
    numbers: dict[str, Association]


@dataclass(frozen=True, eq=False)
class ReportContents:
    """Everything in a report. A result that the corpus cannot give, or the owner has not opened, is None."""

    corpus_name: str
    summary: documents.Summary
    record: provenance.RunRecord
    owners_summary: str
    credit: str
    invented: bool
    by_hosts: bool
    excerpts: bool
    space: Space
    backdrop: documents.Backdrop
    bandwidth_m: float
    city_map: NameMap | None
    shortfall: str
    context_labels: pd.DataFrame | None
    landmarks: pd.DataFrame | None
    names: list[NameEntry]
    terms: list[TermEntry]
    places: AreasInWords | None
    official: OfficialComparison | None
    changes: Changes | None
    time: WordsInTime | None
    locating: Tables | None
    classes: classify.ClassMap | None
    transfer: pd.DataFrame | None


def collect(results: Results, *, excerpts: bool = False) -> ReportContents:
    """Return the contents of the view's report. With `excerpts`, each name and term has some sentences."""
    results.access.require(Role.OWNER, "make the report")
    view, public, quoting = results.view, results.for_the_public(), results if excerpts else None
    backdrop = public.get(documents.backdrop)
    city_map = _if_available(lambda: public.get(names.city_map))
    with meanwhile(lambda: _if_available(lambda: _areas_in_words(public)) if city_map else None) as areas_in_words:
        name_entries = _name_entries(public, city_map, quoting) if city_map else []
        term_entries = _if_available(lambda: _term_entries(public, city_map, quoting)) if city_map else None
        report("Describing each area")
    report("Writing the report")
    with cache.without_long_work():
        time = _if_available(lambda: _words_in_time(public))
    return ReportContents(
        corpus_name=view.name,
        summary=public.get(documents.summary),
        record=public.get(provenance.record).made_by("report", "report.html", excerpts=excerpts),
        owners_summary=report_metadata.read(view).summary,
        credit=report_metadata.credit(view),
        invented=view.invented,
        by_hosts=report_metadata.is_by_hosts(view),
        excerpts=excerpts,
        space=public.get(documents.projection),
        backdrop=backdrop,
        bandwidth_m=public.get(terms.bandwidth_choices_m)[1],
        city_map=city_map,
        shortfall=_if_available(lambda: _shortfall(public)) or "",
        context_labels=public.get(names.context_labels) if name_entries else None,
        landmarks=public.get(names.landmarks) if city_map else None,
        names=name_entries,
        terms=term_entries or [],
        places=areas_in_words.result(),
        official=_if_available(lambda: public.get(name_lists.against_official)),
        changes=_if_available(lambda: public.get(changes.against_published)),
        time=time,
        locating=_if_available(lambda: public.get(topics.experiment)),
        classes=_if_available(lambda: public.get(classify.class_map)),
        transfer=_if_available(lambda: public.get(classify.published_summary)),
    )


def _if_available[Value](fetch: Callable[[], Value]) -> Value | None:
    with suppress(NotPreparedError, UnsuitableCorpusError):
        return fetch()
    return None


def _shortfall(public: Results) -> str:
    """Return why the map has few names or, if no phrase could even be ranked, why not. It is empty for a full map."""
    try:
        return public.get(shortfall.notice) or ""
    except UnsuitableCorpusError as refusal:
        return str(refusal)


def _name_entries(public: Results, city_map: NameMap, quoting: Results | None) -> list[NameEntry]:
    report("Drawing each name")
    chosen, entries = city_map.most_used_first()["key"].head(_MAX_NAMES), list[NameEntry]()
    for key in chosen:
        report(done=len(entries) / len(chosen))
        if evidence := public.get(names.evidence, key):
            l_curve = public.get(terms.l_curve, evidence.row["spelling"])
            entries.append(NameEntry(evidence, l_curve, quoting.get(names.sentences, key) if quoting else None))
    return entries


def _term_entries(public: Results, city_map: NameMap, quoting: Results | None) -> list[TermEntry]:
    report("Drawing each local term")
    named = set(public.get(names.candidates).loc[city_map.areas.index, "keys"].explode())
    local, entries = public.get(terms.most_local), list[TermEntry]()
    # "Fenwick Market" is worth its place, but "Welcome to Fenwick" only repeats a name.
    holds_a_name = np.array([any(contains_phrase(key, name) for name in named) for key in local["key"]], bool)
    repeats = local["key"].isin(named) | (holds_a_name & local["term"].str.contains(r"(?:^| )\p{Ll}"))
    for text in local.loc[~repeats, "term"].head(_MAX_TERMS):
        report(done=len(entries) / _MAX_TERMS)
        surface = public.get(terms.surface, text)
        if surface and not surface.regions[0].is_empty:
            sentences = quoting.get(terms.sentences, text) if quoting else None
            entries.append(TermEntry(public.get(terms.find, text), surface, public.get(terms.l_curve, text), sentences))
    return entries


def _areas_in_words(public: Results) -> AreasInWords:
    """Where no name has a footprint, the areas are those of the first list of polygons."""
    query, lists = places.AreaQuery(), public.get(name_lists.polygon_lists)
    if public.get(names.city_map).areas.empty and lists:
        query = places.AreaQuery(list=lists[0])
    portraits, shapes = public.get(places.describe, query), public.get(places.shapes, query)
    themes = tuple(public.get(places.stored_themes))
    numbers = {}
    for column in public.get(places.column_choices).numbers:
        with suppress(InputError, UnsuitableCorpusError):
            numbers[column] = public.get(places.associate, query, places.Measure(column), themes)
    first = most_telling(portraits.areas)
    second = most_telling(portraits.areas, shapes, apart_from=first)
    pair = _if_available(lambda: public.get(places.pair, query, first, second)) if second != first else None
    shares = {theme: public.get(places.theme_shares, query, theme) for theme in themes}
    return AreasInWords(portraits, shapes, pair, shares, numbers)


def _words_in_time(public: Results) -> WordsInTime:
    table = public.get(temporal.table)
    word = most_striking_word(table) or ""
    return WordsInTime(table, word, public.get(temporal.word_series, word), public.get(temporal.scales).usual_m)
