"""A cached function's key is made for it, so no result outlives what it was made from."""

from dataclasses import fields, replace
from itertools import product

import numpy as np
import pandas as pd
import pytest

import geotext
from geotext.errors import NotPreparedError
from geotext.names.comparison import official_areas
from geotext.places import portraits
from geotext.result_tables import writable
from geotext.review.decisions import Decision
from geotext.service import cache, recording
from geotext.service.analyses import documents, name_lists, places, terms
from geotext.service.cache import cached
from geotext.service.redaction.common import safe_keys
from geotext.service.results import Results
from geotext.service.view import NameLists
from geotext.workspace import result_store


@pytest.fixture
def views(catalogue, inputs, saltmere):
    """A view, and one that differs from it in each possible way."""
    corpus = geotext.read(inputs / "clean.csv")
    catalogue.store("city", corpus)
    first = catalogue.open("city")
    recording.decide(Results(first), "Owner", [Decision("exclude", value=corpus.documents["id"][0])])
    catalogue.store("other", corpus.take(corpus.documents.index > 0))
    return {
        "first": first,
        "corpus": catalogue.open("other"),
        "filter": replace(first, narrowing=geotext.Narrowing(column="source", values=("clean.csv",))),
        "lists": replace(first, name_lists=NameLists(saltmere.corpus.references)),
        "decisions": first.refreshed(),
    }


def relaunched(view):
    return replace(view, dataset=replace(view.dataset))


def counter(**options):
    calls = []

    @cached(**options)
    def count(view, setting=1):
        calls.append(view)
        return {"calls": pd.DataFrame({"number": [len(calls)]})}

    return lambda *args, **kwargs: count(*args, **kwargs)["calls"].iat[0, 0], calls


@pytest.mark.parametrize("on_disk", [False, True])
def test_every_part_of_the_view_and_every_argument_is_in_the_key(views, on_disk):
    count, _ = counter(on_disk=on_disk)
    assert [count(view) for view in views.values()] == [1, 2, 3, 4, 5]
    assert [count(views["first"], 1), count(views["first"], setting=1), count(views["first"], 2)] == [1, 1, 6]


def test_the_disk_gives_a_result_only_for_the_lists_and_decisions_that_it_was_made_under(views):
    count, _ = counter(on_disk=True)
    order = ["first", "first", "decisions", "decisions", "lists", "first"]
    assert [count(relaunched(views[name])) for name in order] == [1, 1, 2, 2, 3, 4]


def test_a_function_of_the_documents_alone_cannot_see_lists_or_decisions(views):
    count, calls = counter(documents_only=True)
    assert [count(views[name]) for name in ("lists", "decisions", "first", "filter")] == [1, 1, 1, 2]
    assert not any(view.name_lists or view.decisions.rows or documents.corpus(view).references for view in calls)


def test_a_setting_whose_text_could_be_anothers_is_refused_for_the_disk(views):
    count, _ = counter(on_disk=True)
    with pytest.raises(AttributeError, match="digest"):
        count(views["first"], object())


def test_optional_work_is_read_but_not_started(views):
    count, calls = counter(on_disk=True, optional=True)
    with cache.without_optional_work(), pytest.raises(NotPreparedError):
        count(views["first"])
    count(views["first"])
    with cache.without_optional_work():
        assert count(relaunched(views["first"])) == len(calls) == 1


@pytest.mark.parametrize("damaged", [False, True])
def test_long_columns_of_numbers_are_mapped_and_still_checked(catalogue, monkeypatch, damaged):
    monkeypatch.setattr(result_store, "_MAX_READ_ROWS", 10)
    tables = {
        "bytes": pd.DataFrame({"gap": np.arange(101, dtype=np.int8)}),
        "words": pd.DataFrame({"word": ["a", "b"] * 50}),
        "weights": pd.DataFrame({"value": np.linspace(0, 1, 5000)}),
    }
    result_store.write(catalogue.workspace, "f" * 32, "key", tables)
    if damaged:
        (file,) = catalogue.workspace.path.rglob("*.zip")
        file.write_bytes(file.read_bytes().replace(tables["weights"].to_numpy()[4000].tobytes(), bytes(8)))
    kept = result_store.read(catalogue.workspace, "f" * 32, "key")
    if damaged:
        assert kept is None
        return
    for name, table in tables.items():
        pd.testing.assert_frame_equal(kept[name], table)
    weights = writable(kept["weights"]["value"])
    assert weights.flags.aligned and not weights.flags.owndata


def test_a_large_corpus_is_tokenised_once_for_all_launches(views, monkeypatch):
    fresh = documents.indexed(relaunched(views["first"])).stream
    monkeypatch.setattr(documents, "_MIN_BYTES_TO_KEEP", 0)
    monkeypatch.setattr(result_store, "_MAX_READ_ROWS", 10)
    documents.prepare_tokens(relaunched(views["first"]))
    monkeypatch.setattr("geotext.text.stream.merge", None)
    kept = documents.indexed(relaunched(views["first"])).stream
    for part in fields(fresh):
        np.testing.assert_array_equal(getattr(kept, part.name), getattr(fresh, part.name), strict=True)


def test_a_large_corpus_is_projected_tagged_and_counted_once_for_all_launches(catalogue, saltmere, monkeypatch):
    catalogue.store("city", saltmere.corpus)
    query, theme = places.AreaQuery(column="room_type"), places.Theme("quiet", ("quietest", "calms"))

    def results():
        view = relaunched(catalogue.open("city"))
        space, found = documents.indexed(view).space, places.describe(view, query)
        tables = [found.words, found.less, found.landmarks, places.theme_shares(view, query, theme).areas]
        return [*tables, pd.DataFrame(space.xy).assign(crs=space.crs.to_wkt(), boundary=space.boundary.wkt)]

    fresh = results()
    assert len(fresh[0])
    monkeypatch.setattr(documents, "_MIN_BYTES_TO_KEEP", 0)
    monkeypatch.setattr(result_store, "_MAX_READ_ROWS", 10)
    first = results()
    for slow in ("analyses.documents.Space.of", "analyses.places._tag", "analyses.places._count"):
        monkeypatch.setattr(f"geotext.service.{slow}", None)
    for expected, *others in zip(fresh, first, results(), strict=True):
        for table in others:
            pd.testing.assert_frame_equal(table, expected)


@pytest.mark.parametrize(
    ("analysis", "arguments", "module", "function"),
    [
        (name_lists.against_official, (), official_areas, "compare_with_official"),
        (places.describe, (places.AreaQuery(),), portraits, "describe"),
    ],
)
def test_a_page_opens_on_kept_tables_and_a_viewers_are_not_the_owners(
    catalogue, saltmere, monkeypatch, analysis, arguments, module, function
):
    def launch():
        owner = Results(relaunched(catalogue.open("city")))
        return [results.get(analysis, *arguments) for results in (owner, owner.for_the_public())]

    catalogue.store("city", saltmere.corpus)
    computed, compute = [], getattr(module, function)
    monkeypatch.setattr(module, function, lambda *a, **k: computed.append(compute(*a, **k)) or computed[-1])
    launches = [launch(), launch()]
    assert len(computed) == 2
    for fresh, *kept in zip(computed, *launches, strict=True):
        tables = {name: table for name, table in vars(fresh).items() if isinstance(table, pd.DataFrame)}
        assert len(tables) >= 4
        for own, name in product(kept, tables):
            pd.testing.assert_frame_equal(getattr(own, name), tables[name])
        if module is official_areas:
            assert all(own.areas.crs == fresh.areas.crs and own.space.crs == fresh.space.crs for own in kept)


def test_after_the_terms_the_phrases_that_may_be_shared_need_no_counting(catalogue, saltmere, monkeypatch):
    catalogue.store("city", saltmere.corpus)
    terms.statistics(view := relaunched(catalogue.open("city")))
    expected = safe_keys(saltmere.view)
    monkeypatch.setattr("geotext.terms.statistics.count_terms", None)
    assert "fenwick" in expected == safe_keys(relaunched(view))


def test_only_the_latest_of_a_large_result_is_kept(views):
    calls = []

    @cached(on_disk=True, latest_only=True)
    def doubled(_, number):
        calls.append(number)
        return {"table": pd.DataFrame({"value": [2 * number]})}

    files = len(list(views["first"].dataset.workspace.path.rglob("*.zip")))
    assert [doubled(relaunched(views["first"]), n)["table"].iat[0, 0] for n in (1, 1, 2, 2, 1)] == [2, 2, 4, 4, 2]
    assert calls == [1, 2, 1]
    assert len(list(views["first"].dataset.workspace.path.rglob("*.zip"))) == files + 1
