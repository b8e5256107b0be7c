"""The one module that says what a visitor may see.

The owner gets every analysis whole. Anyone else gets only what is offered here, so a new analysis is hidden from
them until it is added. A viewer without excerpts gets no text, no author, no exact position, and nothing that rests
on fewer than five authors at five positions. The public dashboard and the report are such viewers.
"""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from geotext.arrays import Floats, Ints
from geotext.classify import class_counts
from geotext.earth import RADIUS_M
from geotext.errors import NotAllowedError, UnsuitableCorpusError
from geotext.locate import explanation
from geotext.locate.methods import Kind
from geotext.names import export
from geotext.names.comparison import audit, official_areas
from geotext.names.comparison.changes import Changes, anonymise_changes
from geotext.names.mapping.anonymous_gazetteer import WITHHELD, KAnonymousGazetteer
from geotext.names.mapping.footprints import Footprint
from geotext.names.mapping.name_map import NameMap
from geotext.names.mapping.places import Place
from geotext.names.mapping.shortfall import explain_shortfall
from geotext.names.paper import error_analysis
from geotext.names.thresholds import MIN_LIKELY_SCORE, MIN_MAP_SCORE
from geotext.result_tables import Tables, shapes_from_wkb, shapes_to_wkb
from geotext.service import cache
from geotext.service.access import Access, Role
from geotext.service.analyses import (
    changes,
    classify,
    decisions,
    documents,
    locate,
    name_lists,
    names,
    review,
    shortfall,
    temporal,
    terms,
    topics,
)
from geotext.service.analyses.documents import indexed
from geotext.service.cache import cached
from geotext.service.view import View
from geotext.spatial.anonymity import MIN_AUTHORS_SHOWN, KAnonymity
from geotext.spatial.contours import union
from geotext.spatial.density import round_figure
from geotext.spatial.extent import Bounds, populated_area
from geotext.spatial.surface import Surface
from geotext.temporal import words
from geotext.temporal.series import WordSeries
from geotext.terms import density, statistics, typical
from geotext.terms.search import Term
from geotext.text.matching import PhraseMatcher
from geotext.text.stream import keys

_Analysis = Callable[..., Any]
ANOTHER_CORPUS = "another snapshot"
_SAME_POSITION_M = 1.0

# These say nothing of any one author or position.
FOR_EVERYONE: frozenset[_Analysis] = frozenset(
    {
        classify.published_summary,
        documents.projection,
        documents.prepare_tokens,
        locate.example_phrase,
        name_lists.polygon_lists,
        name_lists.require_lists,
        names.spot_radius_m,
        temporal.place_sources,
        temporal.scales,
        temporal.experiment,
        terms.bandwidth_choices_m,
        terms.prepare,
        topics.tagger_note,
    }
)
# These need excerpts, which every reviewer has and a viewer may be given.
WITH_EXCERPTS: frozenset[_Analysis] = frozenset(
    {
        classify.surest_posts,
        documents.openings,
        documents.positions,
        locate.similar_texts,
        names.sentences,
        temporal.timeline,
        temporal.uses_in_order,
        terms.sentences,
    }
)
FOR_REVIEWERS: frozenset[_Analysis] = frozenset(
    {
        decisions.history,
        decisions.renamed_terms,
        names.paper_layer,
        review.card,
        review.corrected_footprint,
        review.disagreements,
        review.drawn_footprint,
        review.drawn_outlines,
        review.own_outline,
        review.waiting,
    }
)
# Each analysis's form for viewers without excerpts. Those with excerpts get the analysis itself, except for
# `_ALWAYS_REDACTED`, which rest on a corpus that is not shared with them.
REDACTED: dict[_Analysis, _Analysis] = {}
_ALWAYS_REDACTED: frozenset[_Analysis] = frozenset({changes.against_published})


def run(access: Access, analysis: _Analysis, view: View, /, *args: Any, **kwargs: Any) -> Any:
    """Return the form of an analysis that a visitor may see. Only the owner starts optional work."""
    access.require(Role.VIEWER, "see results")
    if access.is_owner:
        return analysis(view, *args, **kwargs)
    is_shared = all(map(access.may_open, _corpus_names([view, *args, *kwargs.values()])))
    offered = _form_for(access, analysis) if is_shared else None
    if offered is None:
        raise NotAllowedError(f"A {access.role.name.lower()} may not see this.")
    with cache.without_optional_work():
        return offered(view, *args, **kwargs)


def is_offered(access: Access, analysis: _Analysis) -> bool:
    """Return whether a visitor can get an analysis in any form."""
    return access.is_owner or _form_for(access, analysis) is not None


def _corpus_names(arguments: Iterable[object]) -> set[str]:
    """The names of the corpora whose views are among some arguments, at any depth."""
    found = set()
    for argument in arguments:
        if isinstance(argument, View):
            found.add(argument.name)
        elif isinstance(argument, tuple | list):
            found |= _corpus_names(argument)
    return found


def _form_for(access: Access, analysis: _Analysis) -> _Analysis | None:
    can_see_texts = access.excerpts or access.role >= Role.REVIEWER
    if analysis in REDACTED:
        return analysis if can_see_texts and analysis not in _ALWAYS_REDACTED else REDACTED[analysis]
    if analysis in WITH_EXCERPTS:
        return analysis if can_see_texts else None
    if analysis in FOR_REVIEWERS:
        return analysis if access.role >= Role.REVIEWER else None
    return analysis if analysis in FOR_EVERYONE else None


def _replaces[Redacted: _Analysis](analysis: _Analysis) -> Callable[[Redacted], Redacted]:
    """Offer viewers the decorated function in place of an analysis, whose parameters it must have."""

    def register(redacted: Redacted) -> Redacted:
        if list(inspect.signature(redacted).parameters) != list(inspect.signature(analysis).parameters):
            raise TypeError(f"{redacted.__name__} must take the parameters of {analysis.__name__}.")
        REDACTED[analysis] = redacted
        return redacted

    return register


def _anonymity(view: View) -> KAnonymity:
    return indexed(view).anonymity


def _every_nth(view: View, most: int) -> Ints:
    return np.arange(0, len(indexed(view)), len(indexed(view)) // most + 1)


@cached(documents_only=True)
def _safe_keys(view: View) -> set[str]:
    """The keys of the indexed phrases that enough authors use."""
    return set(_safe_keys_table(view)["keys"]["key"].tolist())


@cached(documents_only=True, on_disk=True)
def _safe_keys_table(view: View) -> Tables:
    counts = terms.counts(view)
    return {"keys": counts.terms.loc[_anonymity(view).safe_rows(counts.matrix), ["key"]]}


def _are_safe(view: View, phrases: pd.Series) -> np.ndarray:
    """A mask of the phrases, as they are written, that enough authors use."""
    safe = _safe_keys(view)
    return np.array([key in safe for key in keys(phrases.tolist())], bool)


@cached(documents_only=True)
def _safe_extents(view: View) -> dict[int, Floats]:
    """The box that enough authors reach in each settlement that has enough, or else in the largest."""
    space, anonymity = indexed(view).space, _anonymity(view)
    rows = [own.documents for own in documents.settlements(view).each]
    safe = {number: own for number, own in enumerate(rows) if anonymity.is_safe(own)} or {0: rows[0]}
    return {
        number: KAnonymity(replace(space, xy=space.xy[own]), anonymity.author_ids[own]).safe_extent()
        for number, own in safe.items()
    }


def _on_safe_grid(view: View, surface: Surface) -> Surface:
    """Resample a surface whose grid begins a fixed distance from the outermost document, and so would locate it."""
    extents = _safe_extents(view)
    if not surface.others:  # one grid covers all the settlements
        corners = np.vstack(list(extents.values()))
        extents = {0: np.array([corners.min(axis=0), corners.max(axis=0)])}
    return surface.resampled_over(extents)


# Documents


@_replaces(documents.summary)
def _summary(view: View) -> documents.Summary:
    """A filter names no author, whether it is by author or by the column that holds them."""
    return replace(documents.summary(view), scope=documents.corpus(view).describe_scope(name_author=False))


@_replaces(documents.backdrop)
@cached(documents_only=True)
def _backdrop(view: View) -> documents.Backdrop:
    """The populated area stands for the points, and the bounds are rounded lest they be the outermost few's."""
    whole, corpus, each = documents.backdrop(view), indexed(view), documents.settlements(view).each
    populated = union([own.shape_on_whole(populated_area(own.space, corpus.weights[own.documents])) for own in each])
    area = _anonymity(view).safe_parts(populated, _every_nth(view, documents.MAX_POINTS))
    shown = {number: _rounded_out(own) for number, own in whole.settlements.items() if number in _safe_extents(view)}
    return replace(
        whole,
        bounds=whole.bounds if whole.streets else next(iter(shown.values()), _rounded_out(whole.bounds)),
        points=np.empty((0, 2)),
        populated=corpus.space.shape_in_degrees(area),
        settlements=shown if len(shown) > 1 else {},
    )


def _rounded_out(bounds: Bounds) -> Bounds:
    hundredths = np.array(bounds) * 100
    (west, south), (east, north) = np.floor(hundredths[:2]) / 100, np.ceil(hundredths[2:]) / 100
    return float(west), float(south), float(east), float(north)


# Terms


@_replaces(terms.statistics)
def _statistics(view: View, *, min_count: int | None = None, paper: bool = False, border: bool = False) -> pd.DataFrame:
    table = terms.statistics(view, min_count=min_count, paper=paper, border=border)
    return table[_are_safe(view, table["term"])].drop(columns=["latitude", "longitude"])


@cached(documents_only=True)
def _phrases(view: View) -> pd.DataFrame:
    table = terms.phrases(view)
    return table[table["key"].isin(_safe_keys(view))].drop(columns="centre")


@_replaces(terms.most_local)
@cached(documents_only=True)
def _most_local(view: View) -> pd.DataFrame:
    return statistics.most_local(_phrases(view))


@_replaces(terms.suggestions)
@cached(documents_only=True)
def _suggestions(view: View) -> list[str]:
    return statistics.search_suggestions(_phrases(view))


def _is_safe_term(view: View, text: str) -> bool:
    return _anonymity(view).is_safe(terms.find(view, text).documents)


@_replaces(terms.find)
def _find(view: View, text: str) -> Term:
    """A phrase that too few authors use looks just like one that nobody uses."""
    term = terms.find(view, text)
    if term.hot_spot is not None and _is_safe_term(view, text):
        return replace(term, hot_spot=term.hot_spot.drop("centre"))
    return replace(term, documents=term.documents[:0].copy(), hot_spot=None, withheld=True)


@_replaces(terms.l_curve)
def _l_curve(view: View, text: str, *, border: bool = False) -> pd.DataFrame | None:
    return terms.l_curve(view, text, border=border) if _is_safe_term(view, text) else None


@_replaces(terms.surface)
@cached(documents_only=True, size=32)
def _surface(view: View, text: str, bandwidth_m: float | None = None, *, relative: bool = False) -> Surface | None:
    whole = terms.surface(view, text, bandwidth_m, relative=relative) if _is_safe_term(view, text) else None
    return _on_safe_grid(view, whole).anonymised(_anonymity(view), terms.find(view, text).documents) if whole else None


@_replaces(terms.distribution)
def _distribution(view: View, text: str) -> terms.Distribution:
    return terms.Distribution(surface=_surface(view, text), bandwidth_m=documents.usual_bandwidth_m(view))


@_replaces(terms.peak)
def _peak(view: View, text: str) -> tuple[float, float] | None:
    bandwidth_m = terms.peak_bandwidth_m(view)
    numbers, shares = (_surface(view, text, bandwidth_m, relative=relative) for relative in (False, True))
    return density.peak(indexed(view).space, numbers, shares) if numbers and shares else None


@cached(documents_only=True)
def _matcher(view: View) -> PhraseMatcher:
    return PhraseMatcher(_phrases(view)["key"].tolist())


@_replaces(terms.typical_at)
@cached(documents_only=True, size=8)
def _typical_at(view: View, latitude: float, longitude: float) -> terms.Spot:
    """The radius is rounded, or three clicks would give away the farthest author's position."""
    radius_m = round_figure(
        1.25 * typical.spot_radius_m(indexed(view), latitude, longitude, documents.usual_bandwidth_m(view))
    )
    table = typical.typical_terms(
        indexed(view),
        _phrases(view),
        latitude,
        longitude,
        radius_m=radius_m,
        min_authors=MIN_AUTHORS_SHOWN,
        matcher=_matcher(view),
    )
    space, stream = indexed(view).space, indexed(view).stream
    around, _ = space.within(space.project(np.array([latitude]), np.array([longitude]))[0], radius_m)
    used_there = [np.intersect1d(stream.document[stream.find(key)], around) for key in table["key"]]
    return terms.Spot(table[np.array([_anonymity(view).is_safe(used) for used in used_there], bool)], radius_m)


# Names


@cached()
def _gazetteer(view: View) -> KAnonymousGazetteer:
    return KAnonymousGazetteer.over(names.gazetteer(view), _anonymity(view), _safe_keys(view))


def _shown_name(view: View, key: str) -> int | None:
    """The row of the name with this spelling, unless the name or the spelling is withheld."""
    name, shown = _gazetteer(view).find(key), _candidates(view)["keys"]
    return name if key in shown.get(name, ()) else None


def _without_rare_keys(view: View, candidates: pd.DataFrame) -> pd.DataFrame:
    safe = _safe_keys(view)
    kept = [(own[0], *(key for key in own[1:] if key in safe)) for own in candidates["keys"]]
    return candidates.assign(keys=pd.Series(kept, candidates.index, object))


def _draw(view: View, threshold: float) -> NameMap:
    drawn = names.draw(_gazetteer(view), threshold)
    return replace(drawn, unnamed=_anonymity(view).safe_parts(drawn.unnamed, np.arange(len(indexed(view)))))


@cached(on_disk=True, size=1)
def _usual_map(view: View) -> Tables:
    return _draw(view, MIN_MAP_SCORE).to_tables()


@_replaces(names.city_map)
@cached(size=6)
def _city_map(view: View, threshold: float = MIN_MAP_SCORE) -> NameMap:
    return NameMap.from_tables(_usual_map(view)) if threshold == MIN_MAP_SCORE else _draw(view, threshold)


@_replaces(names.landmarks)
@cached(size=2)
def _landmarks(view: View) -> pd.DataFrame:
    return shapes_from_wkb(_landmark_tables(view)["landmarks"], "point")


@cached(on_disk=True, size=1)
def _landmark_tables(view: View) -> Tables:
    """Each has five authors around it already, but some of its spellings may be rare."""
    found, variants = names.landmarks(view), _gazetteer(view).names.set_index("key")["variants"]
    found = found.assign(variants=variants[found["key"]].array)
    return {"landmarks": shapes_to_wkb(found[found["key"].isin(_safe_keys(view))], "point")}


@_replaces(names.context_labels)
def _context_labels(view: View) -> pd.DataFrame:
    return _city_map(view, MIN_LIKELY_SCORE).cores()


@_replaces(shortfall.notice)
def _shortfall(view: View) -> str | None:
    return explain_shortfall(_city_map(view), indexed(view).corpus)


def _shown_candidates(view: View, method: names.Method) -> pd.DataFrame:
    if method == "default":
        return _gazetteer(view).names[_gazetteer(view).names["score"] > WITHHELD]
    ranked = names.candidates(view, method)
    return ranked[ranked["key"].isin(_safe_keys(view))].drop(columns="hull").reset_index(drop=True)


@_replaces(names.candidates)
@cached()
def _candidates(view: View, method: names.Method = "default") -> pd.DataFrame:
    return _without_rare_keys(view, _shown_candidates(view, method))


@_replaces(names.table)
def _names_table(view: View, method: names.Method = "default", *, min_score: float = 0.0) -> pd.DataFrame:
    return export.candidate_table(_candidates(view, method), min_score=min_score).reset_index(drop=True)


@_replaces(names.layer)
def _names_layer(view: View, *, shape: export.Shape = "outer", min_score: float = 0.0) -> pd.DataFrame:
    chosen = export.candidate_table(_candidates(view), min_score=min_score)
    return export.with_footprints(chosen, _footprints(view, shape, min_score))


@cached(on_disk=True, size=4)
def _footprints(view: View, shape: export.Shape, min_score: float) -> Tables:
    chosen = export.candidate_table(_candidates(view), min_score=min_score)
    return export.measure_footprints(
        _gazetteer(view), _city_map(view, export.map_threshold(shape, min_score)), chosen, shape
    )


@_replaces(names.evidence)
def _evidence(view: View, key: str) -> names.NameEvidence | None:
    """The place that a reviewer clicked is not given, nor each one's outline, and a rare spelling finds nothing."""
    name = _shown_name(view, key)
    if name is None:
        return None
    whole, nobody = names.evidence_in(view, _gazetteer(view), name), np.empty((0, 2))
    correction = "a place" if whole.correction else whole.correction
    footprint = Footprint(tuple(map(_within_outline, whole.footprint.places))) if whole.footprint else None
    row = _candidates(view).loc[name]
    return replace(whole, row=row, footprint=footprint, correction=correction, claims=nobody, mentions=nobody)


def _within_outline(place: Place) -> Place:
    """Outside the outline, a lone claimant would show as a bump in the surfaces."""
    reach = place.outer.buffer(2 * place.grid.cell_m)
    inside = shapely.contains_xy(reach, *place.grid.nodes.T).reshape(place.share.shape)
    return replace(place, share=place.share * inside)


@_replaces(names.membership_surface)
def _membership_surface(view: View, key: str) -> Surface | None:
    name = _shown_name(view, key)
    footprint = None if name is None else _gazetteer(view).footprint(name)
    if name is None or footprint is None:
        return None
    if all(place.drawn_by for place in footprint.places):
        return footprint.to_surface()
    used, support = _gazetteer(view).support_of(name)
    return footprint.to_surface().anonymised(_anonymity(view), used[support > 0])


@_replaces(names.used_at)
def _used_at(view: View, latitude: float, longitude: float, threshold: float = MIN_MAP_SCORE) -> names.NamesAtSpot:
    """The point is snapped to a grid, or many clicks would trace where each author comes into reach."""
    radius_m = names.spot_radius_m(view)
    step = float(np.degrees(radius_m / 4 / RADIUS_M))
    latitude, longitude = round(latitude / step) * step, round(longitude / step) * step
    found = names.used_at_in(view, _gazetteer(view), latitude, longitude, threshold)
    return (
        found
        if _anonymity(view).is_safe(found.documents)
        else names.NamesAtSpot(found.shares[:0], 0, found.documents[:0])
    )


# Names against lists and the past


@cached()
def _audit(view: View, method: names.Method) -> audit.Audit:
    name_lists.require_lists(view)
    return name_lists.audit_candidates(view, _shown_candidates(view, method), method, _anonymity(view))


@_replaces(name_lists.audit_names)
def _check(view: View, method: names.Method = "default") -> audit.Audit:
    result = _audit(view, method)
    return replace(result, false_positives=_without_rare_keys(view, result.false_positives))


@_replaces(name_lists.side_by_side)
def _side_by_side(view: View) -> pd.DataFrame:
    return name_lists.count_outcomes(lambda method: _audit(view, method))


@_replaces(name_lists.bias)
@cached()
def _bias(view: View, title: str | None, method: names.Method = "default") -> tuple[gpd.GeoDataFrame, pd.DataFrame]:
    """A withheld area counts as empty in the medians of density, one of which might otherwise be its own."""
    polygons = name_lists.polygons_of(view, title)
    areas, contrast = audit.bias(indexed(view), polygons, _audit(view, method), _anonymity(view))
    per_km2, is_missed = areas["documents_per_km2"].fillna(0), areas["outcome"] == audit.MISSED
    medians = [per_km2[~is_missed].median(), per_km2[is_missed].median()]
    contrast.loc[contrast["attribute"] == "documents_per_km2", ["found_median", "missed_median"]] = medians
    return areas, contrast


@_replaces(name_lists.against_official)
@cached()
def _against_official(view: View, title: str | None = None) -> official_areas.OfficialComparison:
    polygons = name_lists.polygons_of(view, title)
    comparison = official_areas.compare_with_official(_gazetteer(view), polygons, anonymity=_anonymity(view))
    return replace(comparison, space=documents.projection(view))


@_replaces(name_lists.experiment)
def _names_experiment(
    view: View, others: name_lists.TitledViews = (), *, title: str = "", splits: int = 100, trees: int = 500
) -> Tables:
    tables = name_lists.forests(view, others, title=title, splits=splits, trees=trees)
    tables = error_analysis.withhold_rare_phrases(tables, _safe_keys(view))
    tables = error_analysis.add_error_analysis(tables, indexed(view), view.name_lists, _anonymity(view))
    if "bias" in tables:  # a median of density may be that of one area with one author
        tables["bias"] = tables["bias"].query("attribute != 'documents_per_km2'")
    return tables


@_replaces(changes.against_published)
def _against_published(view: View) -> Changes:
    """The other corpus is not named."""
    baseline, comparison = changes.published_comparison(view)
    before, after = (ANOTHER_CORPUS if label == baseline.other else label for label in comparison.changes.labels)
    safe = anonymise_changes(comparison.changes, _gazetteer(comparison.both), comparison.is_after)
    return replace(safe, labels=(before, after), decided_on="")


# Time, Locate and Classify


@cached(documents_only=True)
def _safe_words(view: View) -> pd.Series:
    return words.safe_words(temporal.word_counts(view), _anonymity(view))


@_replaces(temporal.table)
def _words_in_time(view: View, method: words.Method = "default", window_days: float | None = None) -> pd.DataFrame:
    table = temporal.table(view, method, window_days)
    table = table[table["term"].isin(_safe_words(view))]
    if table.empty:
        raise UnsuitableCorpusError("No word is used by enough authors, at enough places, to be shown.")
    return table


@_replaces(temporal.word_series)
def _word_series(view: View, text: str, method: words.Method = "default") -> WordSeries | None:
    """A window in which too few use the word has no count. The default's distances borrow uses from other windows."""
    whole = temporal.word_series(view, text, method) if _is_safe_term(view, text) else None
    if whole is None:
        return None
    timeline, window_days = temporal.timeline(view), temporal.scales(view, method).window_days
    ranks = timeline.ranks(terms.find(view, text).documents)
    starts = ((whole.series["date"] - timeline.start) / pd.Timedelta(days=1)).to_numpy() - window_days / 2
    windows = np.searchsorted(timeline.days[ranks] + 1e-6, np.column_stack([starts, starts + window_days]))
    used = timeline.documents[ranks]
    too_few = np.array([not _anonymity(view).is_safe(used[first:last]) for first, last in windows], bool)
    series = whole.series.astype({"uses": float})
    too_few |= series["uses"].to_numpy() < MIN_AUTHORS_SHOWN  # the default leaves out an author's repeats
    series.loc[too_few, ["uses"] if method == "default" else ["uses", "distance_m"]] = np.nan
    return replace(whole, series=series)


@_replaces(locate.explain)
@cached(size=16)
def _explain_location(view: View, text: str) -> explanation.LocationExplanation:
    found = explanation.explain_location(locate.locator(view), text, _city_map(view).areas, widely_used_only=True)
    surface = _on_safe_grid(view, found.surface).anonymised(_anonymity(view), _every_nth(view, 20_000))
    return _at_safe_point(view, replace(found, surface=surface))


def _at_safe_point(view: View, found: explanation.LocationExplanation) -> explanation.LocationExplanation:
    """Move a best guess that is someone's position, or near too few, to the top of the surface that is shown."""
    space, surface = indexed(view).space, found.surface
    near, distance_m = space.within(found.xy, 4 * surface.grid.cell_m)
    if _anonymity(view).is_safe(near) and distance_m.min() > _SAME_POSITION_M:
        return found
    if np.isnan(surface.values).all():
        found = replace(found, informative=False, reasons=found.reasons.head(0))
        xy = surface.grid.nodes.mean(axis=0)
    else:
        xy = surface.grid.nodes[np.nanargmax(surface.values)]
    longitude, latitude = space.to_lonlat(xy[None])[0].tolist()
    return replace(found, xy=xy, latitude=latitude, longitude=longitude)


@cached(on_disk=True, size=1)
def _region_members(view: View) -> Tables:
    models = topics.models(view)
    return {"members": pd.DataFrame({"document": models.documents, "region": models.rcs.region})}


def _in_region(view: View, number: int) -> Ints:
    members = _region_members(view)["members"]
    return np.asarray(members.loc[members["region"] == number, "document"])


@_replaces(topics.table)
def _topics(view: View, kind: Kind) -> pd.DataFrame:
    """Rare words are left out, with the regions that too few wrote and whatever is of a single document."""
    table = topics.table(view, kind)
    if kind == "regions":
        table = table[np.array([_anonymity(view).is_safe(_in_region(view, number)) for number in table.index], bool)]
    listed = table["words"].str.split(", ").explode()
    safe = listed[_are_safe(view, listed)].groupby(level=0).agg(", ".join)
    table = table.assign(words=safe).dropna(subset="words")
    return table.drop(columns=["document", "prototype_from_hot_spot_m"], errors="ignore")


@_replaces(topics.surface)
def _topic_surface(view: View, kind: Kind, number: int, *, idw: bool = False) -> Surface:
    """A cell has five authors, but only one of them may use the word or have written in the region."""
    table = _topics(view, kind)
    if number not in table.index:
        raise NotAllowedError("That rests on too few people to be shown.")
    if kind == "words":
        behind = terms.find(view, table.at[number, "words"]).documents
    elif kind == "regions":
        behind = _in_region(view, number)
    else:
        behind = _every_nth(view, 20_000)
    return topics.surface(view, kind, number, idw=idw).anonymised(_anonymity(view), behind)


@_replaces(topics.experiment)
def _locating_experiment(view: View) -> Tables:
    return {name: table for name, table in topics.experiment(view).items() if name != "errors"}


@_replaces(classify.class_map)
def _class_map(view: View) -> classify.ClassMap:
    table, anonymity = class_counts.hide_rare_classes(classify.classes(view), _anonymity(view)), _anonymity(view)
    notable, distributions = table[table["notable"]], {}
    bandwidth_m = documents.usual_bandwidth_m(view)
    for label, rows in notable.groupby("label"):
        if surface := terms.surface_of(view, rows.index.to_numpy()):
            safe = _on_safe_grid(view, surface).anonymised(anonymity, rows.index.to_numpy())
            distributions[label] = terms.Distribution(surface=safe, bandwidth_m=bandwidth_m)
    over_time = class_counts.counts_over_time(table, indexed(view).corpus.documents["time"], anonymity)
    return classify.ClassMap(len(table), notable["label"].value_counts(), over_time, distributions)
