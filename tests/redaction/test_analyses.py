"""What each analysis gives a viewer, and that the owner's result holds what the viewer's lacks."""

import inspect
import pkgutil
from annotationlib import Format
from dataclasses import replace
from importlib import import_module
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
import shapely

from geotext.corpus.narrowing import Narrowing
from geotext.errors import NotAllowedError
from geotext.locate.methods import KINDS
from geotext.service import analyses, redaction
from geotext.service.access import Access, Role
from geotext.service.analyses import (
    changes,
    classify,
    documents,
    locate,
    name_lists,
    names,
    places,
    provenance,
    shortfall,
    temporal,
    terms,
    topics,
)
from geotext.service.analyses.places import AreaQuery, Measure
from geotext.service.results import Results
from geotext.service.view import NameLists

from . import planted
from .planted import CITY, DIVIDE, HERMIT, OF_THE_OTHER_CORPUS, OTHER, REVIEWER, TOWER, VIEWER, WITH_EXCERPTS

pytestmark = pytest.mark.usefixtures("planted_workspace")

REPEATED, ONE_ADDRESS, RARE_NAME = "one author's word", "one address's word", "four authors' name"
FEW, POSITION, DOCUMENT, ISOLATED = "small count", "position", "one document", "isolated author's place"
RARE_PHRASES = ("zanzibarian", "Philomena", "Hermit Hollow", "Fenwyck", "quillfeather", "under the blue flowerpot")
NAMES, DISTRICTS = AreaQuery(), AreaQuery(list="Districts")
AROUND_THE_HERMIT = AreaQuery(drawn=shapely.Point(HERMIT[::-1]).buffer(0.006, quad_segs=1).wkt)


def case(analysis, *args, owner_sees=(), **kwargs):
    """Return a call of an analysis, with the kinds of secret that the owner's result must hold."""
    label = "-".join(
        [analysis.__module__.rpartition(".")[2], analysis.__name__, *(str(given)[:40] for given in [*args, *kwargs])]
    )
    return pytest.param(analysis, args, kwargs, set(owner_sees), id=label)


CASES = [
    case(documents.backdrop, owner_sees=[POSITION]),
    case(documents.has, "latitude"),
    case(classify.unfamiliar_share),
    case(documents.projection),
    case(provenance.record),
    case(documents.prepare_tokens),
    case(documents.summary),
    case(terms.bandwidth_choices_m),
    case(terms.prepare),
    case(terms.statistics, owner_sees=[REPEATED, ONE_ADDRESS, RARE_NAME, POSITION, FEW]),
    case(terms.statistics, min_count=3, owner_sees=["isolated author's word"]),
    case(terms.statistics, paper=True, owner_sees=[REPEATED]),
    case(terms.most_local, owner_sees=[ONE_ADDRESS, DOCUMENT]),
    case(terms.suggestions, owner_sees=[REPEATED, ONE_ADDRESS, "rare spelling"]),
    case(terms.find, "oysterbeds", owner_sees=[DOCUMENT]),
    case(terms.l_curve, "oysterbeds"),
    case(terms.surface, "oysterbeds", owner_sees=[ISOLATED]),
    case(terms.surface, "oysterbeds", 150.0, relative=True, owner_sees=[ISOLATED]),
    case(terms.distribution, "oysterbeds", owner_sees=[POSITION]),
    case(terms.peak, "oysterbeds"),
    case(terms.typical_at, *TOWER, owner_sees=[ONE_ADDRESS]),
    case(terms.typical_at, *HERMIT),
    case(terms.typical_at, *planted.centre_of("in Fenwick"), owner_sees=[RARE_NAME]),
    case(names.spot_radius_m),
    case(names.city_map, owner_sees=[RARE_NAME, FEW]),
    case(names.city_map, 0.1, owner_sees=[RARE_NAME, FEW]),
    case(names.context_labels),
    case(names.landmarks),
    case(names.context_landmarks),
    case(shortfall.notice),
    case(names.candidates, owner_sees=[RARE_NAME, "rare spelling", "note", FEW]),
    case(names.candidates, "paper", owner_sees=[REPEATED, POSITION]),
    case(names.table, owner_sees=[RARE_NAME, "rare spelling", "note", FEW]),
    case(names.table, "paper", owner_sees=[REPEATED]),
    case(names.layer, owner_sees=[RARE_NAME, "rare spelling", "note", FEW]),
    case(names.layer, shape="band", min_score=0.9, owner_sees=[RARE_NAME]),
    case(names.layer, shape="exclusive", min_score=0.25, owner_sees=[RARE_NAME]),
    case(names.layer, shape="point", min_score=0.25, owner_sees=[RARE_NAME]),
    case(names.evidence, "fenwick", owner_sees=["rare spelling", "note", POSITION]),
    case(names.evidence, "old wharf", owner_sees=["clicked place", "note"]),
    case(names.evidence, "hermit hollow", owner_sees=[RARE_NAME]),
    case(names.evidence, "fenwyck", owner_sees=["rare spelling"]),
    case(names.membership_surface, "fenwick"),
    case(names.used_at, *planted.centre_of("in Fenwick"), owner_sees=[RARE_NAME]),
    case(names.used_at, *HERMIT),
    case(name_lists.polygon_lists),
    case(name_lists.require_lists),
    case(name_lists.audit_names, owner_sees=[RARE_NAME, "note", FEW]),
    case(name_lists.audit_names, "paper", owner_sees=[POSITION, FEW]),
    case(name_lists.side_by_side),
    case(name_lists.bias, None, owner_sees=[FEW]),
    case(name_lists.against_official, owner_sees=[RARE_NAME, POSITION, FEW]),
    case(name_lists.experiment, splits=2, trees=30, owner_sees=[REPEATED, FEW]),
    case(changes.against_published, owner_sees=[RARE_NAME, "other corpus", FEW]),
    case(places.column_choices, owner_sees=["attribute"]),
    case(places.stored_themes),
    case(places.polygon_numbers, DISTRICTS),
    case(places.shapes, NAMES, owner_sees=[RARE_NAME]),
    case(places.shapes, AreaQuery(column="label"), owner_sees=["rare class"]),
    case(places.shapes, AROUND_THE_HERMIT, owner_sees=[ISOLATED]),
    case(places.with_geometry, NAMES, pd.DataFrame({"area": ["Fenwick"]})),
    case(places.describe, NAMES, owner_sees=[RARE_NAME]),
    case(places.describe, replace(DISTRICTS, place_names=True, hold="floor"), owner_sees=[FEW]),
    case(places.describe, AROUND_THE_HERMIT, owner_sees=[FEW]),
    case(places.pair, AreaQuery(place_names=True), "Fenwick", "Ropery", owner_sees=[FEW]),
    case(places.names_used, DISTRICTS, "year", Measure("floor"), owner_sees=[RARE_NAME, FEW]),
    case(places.theme_shares, DISTRICTS, planted.THEME, owner_sees=[FEW]),
    case(places.associate, NAMES, Measure("floor"), (planted.THEME,)),
    case(temporal.place_sources),
    case(temporal.scales),
    case(temporal.experiment),
    case(temporal.table, owner_sees=[ONE_ADDRESS]),
    case(temporal.table, "sin-mean"),
    case(temporal.word_series, "oysterbeds", owner_sees=[FEW]),
    case(temporal.word_series, "Philomena", owner_sees=[ONE_ADDRESS]),
    case(temporal.word_series, "the", "sin-mean"),
    case(locate.example_phrase),
    case(locate.explain, "Thanks to Philomena", owner_sees=[ONE_ADDRESS]),
    case(locate.explain, "A quillfeather or zanzibarian house in Hermit Hollow, by the oysterbeds"),
    case(locate.explain, "by the oysterbeds", owner_sees=[ISOLATED]),
    case(topics.tagger_note),
    case(topics.table, "topics", owner_sees=[REPEATED]),
    case(topics.table, "regions", owner_sees=[REPEATED, DOCUMENT]),
    case(topics.table, "directions", owner_sees=[DOCUMENT]),
    case(topics.table, "words", owner_sees=[REPEATED]),
    case(topics.surface, "topics", 0, idw=True),
    case(topics.experiment, owner_sees=[DOCUMENT]),
    case(classify.class_map, owner_sees=["rare class", POSITION, FEW]),
    case(classify.published_summary),
]


def name_of(analysis):
    return f"{analysis.__module__.rpartition('.')[2]}.{analysis.__name__}"


def every_analysis():
    """Return each public function of the package whose first argument is a view."""
    modules = [import_module(f"{analyses.__name__}.{found.name}") for found in pkgutil.iter_modules(analyses.__path__)]
    return {
        function
        for module in modules
        for name, function in vars(module).items()
        if callable(function) and not name.startswith("_") and getattr(function, "__module__", "") == module.__name__
        if not inspect.isclass(function)
        if next(iter(inspect.signature(function, annotation_format=Format.STRING).parameters), "") == "view"
    }


@pytest.fixture
def owner(shared):
    return Results(shared.city)


@pytest.fixture
def viewer(shared):
    return Results(shared.city, VIEWER)


def test_every_analysis_that_viewers_get_has_a_case():
    offered = {*redaction.REDACTED, *redaction.FOR_EVERYONE}
    assert {name_of(case.values[0]) for case in CASES} == set(map(name_of, offered))


@pytest.mark.parametrize(("analysis", "args", "kwargs", "owner_sees"), CASES)
def test_a_viewer_gets_no_secret(owner, viewer, detector, analysis, args, kwargs, owner_sees):
    assert owner_sees <= detector.find(owner.get(analysis, *args, **kwargs)).keys()
    assert detector.find(viewer.get(analysis, *args, **kwargs)) == {}


@pytest.mark.parametrize("phrase", RARE_PHRASES)
def test_a_rare_phrase_looks_like_one_that_nobody_wrote(owner, viewer, phrase):
    assert len(owner.get(terms.find, phrase).documents)
    for text in (phrase, "never written"):
        term = viewer.get(terms.find, text)
        assert (len(term.documents), term.hot_spot, term.withheld) == (0, None, True)
        for analysis in (terms.l_curve, terms.surface, terms.peak, temporal.word_series):
            assert viewer.get(analysis, text) is None
        assert viewer.get(terms.distribution, text).surface is None
        assert viewer.get(names.evidence, term.key) is None


@pytest.mark.parametrize("phrase", ["Philomena", "quillfeather", "zanzibarian", "Fenwyck"])
def test_a_rare_phrase_does_not_move_the_locator(viewer, phrase):
    rare, unknown = (viewer.get(locate.explain, text) for text in (phrase, "Unwritten"))
    assert not rare.informative
    assert rare.xy == pytest.approx(unknown.xy)


def test_the_locator_points_to_no_isolated_author_and_otherwise_as_for_the_owner(owner, viewer):
    whole, shown = (results.get(locate.explain, "by the oysterbeds") for results in (owner, viewer))
    assert (whole.latitude, whole.longitude) == pytest.approx(HERMIT, abs=1e-5)
    assert np.hypot(*(shown.xy - whole.xy)) > 2000
    assert not shown.informative
    assert viewer.get(locate.explain, "Copper Quay").xy == pytest.approx(owner.get(locate.explain, "Copper Quay").xy)


@pytest.mark.parametrize("key", ["hermit hollow", "fenwyck"])
def test_a_rare_name_or_spelling_has_no_surface(owner, viewer, key):
    assert owner.get(names.membership_surface, key) is not None
    assert viewer.get(names.membership_surface, key) is None


@pytest.mark.parametrize("relative", [False, True])
def test_each_island_of_a_term_holds_five_who_use_it(owner, viewer, detector, relative):
    used = detector.using("oysterbeds")
    whole, shown = (results.get(terms.surface, "oysterbeds", relative=relative) for results in (owner, viewer))
    assert detector.thin_parts(whole.regions[0], used)
    assert not shown.regions[0].is_empty
    assert not any(detector.thin_parts(region, used) for region in shown.regions)
    inside = np.isfinite(shown.values).ravel()
    assert inside.sum() * shown.grid.cell_m**2 == pytest.approx(shown.regions[0].area, rel=0.1)
    nearest = whole.values[whole.grid.nearest(shown.grid.nodes[inside])]
    assert shown.values.ravel()[inside] == pytest.approx(nearest, abs=0.2 * nearest.max())


@pytest.mark.parametrize(
    "fetch",
    [
        lambda results: results.get(terms.surface, "oysterbeds"),
        lambda results: results.get(locate.explain, "in Fenwick").surface,
    ],
    ids=["term", "locate"],
)
def test_the_corner_of_a_grid_does_not_locate_the_outermost_author(owner, viewer, detector, fetch):
    hermit = detector.space.xy.min(axis=0)
    whole, shown = (fetch(results).grid for results in (owner, viewer))
    assert (np.array([whole.west, whole.south]) < hermit).all()
    assert shown.west > hermit[0]
    assert np.array([shown.west, shown.south]) / shown.cell_m % 1 == pytest.approx(0, abs=1e-6)


def test_each_island_of_a_name_holds_five_who_use_it(viewer, detector):
    drawn, candidates = viewer.get(names.city_map), viewer.get(names.candidates)
    assert len(drawn.areas) > 10
    for name, area in drawn.areas.iterrows():
        used = np.concatenate([detector.using(key) for key in candidates.at[name, "keys"]])
        assert not detector.thin_parts(area["outer"], used), area["term"]
        assert not detector.thin_parts(area["core"], used), area["term"]
    assert not detector.thin_parts(drawn.unnamed)
    assert not detector.thin_parts(viewer.get(documents.backdrop).populated)


def test_claimants_at_one_address_are_not_counted(owner, viewer):
    whole, shown = (results.get(names.table).set_index("term").loc["Belfry Yard"] for results in (owner, viewer))
    assert (whole["claimants"], shown["authors"]) == (6, 15)
    assert pd.isna(shown["claimants"])


def test_a_term_is_not_typical_of_a_spot_for_one_address(viewer, detector):
    assert "balcony" in viewer.get(terms.suggestions)
    spot = viewer.get(terms.typical_at, *TOWER)
    around, _ = detector.space.within(detector.space.project(*np.array(TOWER)[:, None])[0], spot.radius_m)
    assert "Steeple Green" in set(spot.terms["term"])
    for term in spot.terms["term"]:
        assert detector.are_enough(np.intersect1d(around, detector.using(term))), term


def test_a_spots_radius_is_not_the_distance_to_an_author(owner, viewer, detector):
    distances_m = np.hypot(*(detector.space.xy - detector.space.xy.min(axis=0)).T)
    whole, shown = (
        np.abs(distances_m - each.get(terms.typical_at, *HERMIT).radius_m).min() for each in (owner, viewer)
    )
    assert whole < 0.01 < shown


def test_a_median_does_not_give_the_count_of_a_withheld_area(shared, owner, viewer):
    two_areas = shared.city.name_lists["Districts"].query("name in ('Alder Heights', 'Lone Farm')")
    view = replace(shared.city, name_lists=NameLists({"Two areas": two_areas}))
    (areas, whole), (_, shown) = (replace(each, view=view).get(name_lists.bias, None) for each in (owner, viewer))
    whole, shown = (table.set_index("attribute").loc["documents_per_km2"] for table in (whole, shown))
    assert whole["missed_median"] == areas.set_index("name").at["Lone Farm", "documents_per_km2"] > 0
    assert (shown["missed_median"], shown["found_median"]) == (0, whole["found_median"])
    for results, expected in ((owner, True), (viewer, False)):
        bias = results.get(name_lists.experiment, splits=2, trees=30)["bias"]
        assert ("documents_per_km2" in set(bias["attribute"])) == expected


@pytest.mark.parametrize("name", ["Juniper Reach", "Steeple Green"])
def test_a_period_in_which_few_claim_a_name_has_no_figures(shared, viewer, detector, name):
    whole = shared.compare_with(at=DIVIDE).table.set_index("term").loc[name]
    compared = viewer.get(changes.against_published)
    shown = compared.table.set_index("term").loc[name]
    before = ["claimants_before", "documents_before", "share_before", "area_before_km2", "before", "shift_m"]
    assert whole[before[:3]].notna().all()
    assert shown[before].isna().all()
    assert shown["claimants_after"] == whole["claimants_after"] == 30
    assert detector.find(compared) == {}


@pytest.mark.parametrize("swapped", [False, True])
def test_each_snapshot_keeps_its_own_figures(shared, viewer, swapped):
    shared.compare_with(other=OTHER, swapped=swapped)
    shown = viewer.get(changes.against_published).table.set_index("term").loc["Juniper Reach"]
    own, other = ("before", "after") if swapped else ("after", "before")
    assert shown[f"claimants_{own}"] == 33
    assert pd.isna(shown[f"claimants_{other}"])


@pytest.mark.parametrize(("word", "method"), [("oysterbeds", "default"), ("the", "default"), ("the", "sin-mean")])
def test_a_series_keeps_the_counts_of_many(owner, viewer, word, method):
    whole, shown = (results.get(temporal.word_series, word, method).series["uses"] for results in (owner, viewer))
    assert shown.dropna().tolist() == whole[shown.notna()].tolist()
    assert shown.notna().any()
    assert shown[whole >= 12].notna().all()
    assert shown[whole < 5].isna().all()


def test_a_region_of_one_authors_copies_is_withheld(shared, owner, viewer, detector, monkeypatch):
    """So few regions are fitted here that none is one author's, so one with common words is made to be."""
    owner.get(topics.table, "regions")
    first, *others = viewer.get(topics.table, "regions").index
    members = redaction.locate._region_members(shared.city)["members"]
    copies = pd.DataFrame({"document": detector.using("zanzibarian"), "region": first})
    members = pd.concat([members[members["region"] != first], copies])
    monkeypatch.setattr(redaction.locate, "_region_members", lambda _: {"members": members})
    assert list(viewer.get(topics.table, "regions").index) == others


@pytest.mark.parametrize("kind", KINDS)
def test_only_the_topics_that_are_listed_have_surfaces(shared, owner, viewer, detector, kind):
    whole, shown = (results.get(topics.table, kind) for results in (owner, viewer))
    for number in whole.index.difference(shown.index):
        with pytest.raises(NotAllowedError):
            viewer.get(topics.surface, kind, number)
    assert len(shown)
    for number, words in shown["words"].items():
        behind = detector.using(words) if kind == "words" else None
        if kind == "regions":
            models = topics.models(shared.city)
            behind = models.documents[models.rcs.region == number]
        assert not detector.thin_parts(viewer.get(topics.surface, kind, number).regions[0], behind), words


def test_each_island_of_a_class_holds_five_of_its_authors(shared, viewer, detector):
    labels, shown = classify.classes(shared.city)["label"], viewer.get(classify.class_map)
    assert set(shown.distributions) == {"crash", "fire"}
    for label, distribution in shown.distributions.items():
        assert not detector.thin_parts(distribution.surface.regions[0], np.flatnonzero(labels == label))
        assert distribution.surface.grid.west > detector.space.xy[:, 0].min()


@pytest.mark.parametrize("by_column", [False, True])
def test_a_filter_names_no_author_in_what_is_passed_on(shared, detector, by_column):
    author = detector.documents["author"].iloc[detector.using("zanzibarian")[0]]
    narrowing = Narrowing(column="author", values=(author,)) if by_column else Narrowing(author=author)
    owner = Results(replace(shared.city, narrowing=narrowing))
    assert author in owner.get(documents.summary).scope
    scope = owner.for_the_public().get(documents.summary).scope
    assert scope.startswith("Narrowed to 90 of")
    assert author not in scope


@pytest.mark.parametrize(
    ("access", "also"),
    [
        (VIEWER, set()),
        (WITH_EXCERPTS, redaction.WITH_EXCERPTS),
        (REVIEWER, redaction.WITH_EXCERPTS | redaction.FOR_REVIEWERS),
    ],
    ids=["viewer", "excerpts", "reviewer"],
)
def test_whatever_is_not_offered_is_refused(shared, access, also):
    results, offered = Results(shared.city, access), {*redaction.REDACTED, *redaction.FOR_EVERYONE, *also}
    assert {analysis for analysis in every_analysis() if results.offers(analysis)} == offered
    refused = every_analysis() - offered
    assert {documents.export, documents.set_aside, documents.narrowing_choices, changes.against_baseline} <= refused
    for analysis in refused:
        with pytest.raises(NotAllowedError):
            results.get(analysis)


@pytest.mark.parametrize("access", [VIEWER, WITH_EXCERPTS, REVIEWER], ids=["viewer", "excerpts", "reviewer"])
def test_another_corpus_is_refused(shared, access):
    for analysis in every_analysis():
        with pytest.raises(NotAllowedError):
            Results(shared.other, access).get(analysis)
    with pytest.raises(NotAllowedError):
        replace(shared.catalogue, access=access).open(OTHER)
    tested = ((OTHER, shared.other),)
    assert OTHER in set(Results(shared.city).get(name_lists.experiment, tested, splits=2, trees=30)["cities"]["city"])
    with pytest.raises(NotAllowedError):
        Results(shared.city, access).get(name_lists.experiment, tested, splits=2, trees=30)


@pytest.mark.parametrize("swapped", [False, True])
@pytest.mark.parametrize(
    "access",
    [VIEWER, WITH_EXCERPTS, REVIEWER, Access(Role.VIEWER, OTHER), Access(Role.REVIEWER, OTHER)],
    ids=["viewer", "excerpts", "reviewer", "viewer of the earlier", "reviewer of the earlier"],
)
def test_a_comparison_tells_nothing_of_the_other_corpus(shared, detector, access, swapped):
    view, other = (shared.city, OTHER) if access.corpus == CITY else (shared.other, CITY)
    whole = Results(view).get(changes.against_baseline, changes.Baseline(other, swapped=swapped))
    shown = Results(view, access).get(changes.against_published)
    assert other in whole.labels
    assert whole.decided_on == CITY
    assert (set(shown.labels), shown.decided_on) == ({view.name, redaction.ANOTHER_CORPUS}, "")
    assert detector.find(replace(shown, labels=("", ""))) == {}


@pytest.mark.parametrize("access", [WITH_EXCERPTS, REVIEWER], ids=["excerpts", "reviewer"])
def test_excerpts_show_this_corpus_but_no_author_and_no_other_corpus(shared, detector, access):
    results = Results(shared.city, access)
    found = detector.find(
        [
            results.get(terms.sentences, "flowerpot"),
            results.get(names.sentences, "ropery"),
            results.get(names.candidates),
            results.get(documents.positions, np.arange(5)),
            results.get(classify.surest_posts),
            results.get(classify.class_map),
            results.get(classify.published_summary),
        ]
    )
    assert {"text", POSITION, RARE_NAME} <= found.keys()
    assert not found.keys() & {"author", "attribute", "row set aside", "reviewer", *OF_THE_OTHER_CORPUS}


@pytest.mark.parametrize("access", [VIEWER, WITH_EXCERPTS, REVIEWER], ids=["viewer", "excerpts", "reviewer"])
def test_only_the_columns_that_the_owner_shares_can_be_used(shared, access):
    results = Results(shared.city, access)
    assert results.get(places.column_choices).numbers == ("floor",)
    for column in ("door_code", "author", "no such column"):
        for query in (AreaQuery(column=column), AreaQuery(hold=column)):
            with pytest.raises(NotAllowedError):
                results.get(places.describe, query)
        with pytest.raises(NotAllowedError):
            results.get(places.names_used, NAMES, measure=Measure(column))


def test_a_viewer_cannot_probe_with_a_theme_or_a_shape(viewer, detector):
    with pytest.raises(NotAllowedError):
        viewer.get(places.theme_shares, NAMES, replace(planted.THEME, words=("balcony", "quillfeather")))
    centre = shapely.Point(planted.centre_of("in Fenwick")[::-1])
    drawn = [AreaQuery(drawn=centre.buffer(radius, quad_segs=2).wkt) for radius in np.linspace(0.003, 0.0036, 7)]
    shapes = [viewer.get(places.shapes, query)["shape"][0] for query in drawn]
    for smaller, larger in pairwise(shapes):
        assert not detector.thin_parts((larger - smaller).buffer(-2e-5).buffer(2e-5))
