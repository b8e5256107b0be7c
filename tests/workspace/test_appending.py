"""A corpus that grows gains each row once, and keeps all that it had."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import geotext
from geotext.corpus.appending import CHANGED, append
from geotext.corpus.options import ReadOptions
from geotext.errors import WorkspaceError
from geotext.review.decisions import Decision
from geotext.service import appending, links, recording
from geotext.service.access import Role
from geotext.service.results import Results


def rows(numbers, **more):
    numbers = np.array(numbers, int)
    table = {
        "id": numbers,
        "text": [f"A flat with {n} windows" for n in numbers],
        "latitude": 48 + numbers % 17 / 100,
        "longitude": 11 + numbers % 13 / 100,
    }
    return pd.DataFrame(table | more)


def grow(old, new):
    return append(geotext.read(old), geotext.read(new))


@settings(max_examples=20)
@given(*[st.sets(st.integers(1, 30), min_size=1)] * 2, st.booleans(), st.booleans())
def test_the_result_is_the_union(old, new, old_has_ids, new_has_ids):
    first, second = (
        geotext.read(rows(sorted(own)).drop(columns=[] if has_ids else "id"), text="text")
        for own, has_ids in ((old, old_has_ids), (new, new_has_ids))
    )
    addition = append(first, second)
    assert addition.corpus.text().tolist() == rows([*sorted(old), *sorted(new - old)])["text"].tolist()
    assert (addition.added, addition.by_id + addition.by_content) == (len(new - old), len(new & old))
    assert addition.corpus.documents["id"].is_unique
    assert addition.corpus.has_stable_id(first.stable_ids().tolist()).tolist()[: len(old)] == [True] * len(old)
    assert append(addition.corpus, second).added == 0


def test_another_source_that_numbers_its_own_rows_loses_none():
    other = rows(range(101, 121)).assign(id=range(1, 21))
    addition = grow(rows(range(1, 21)), other)
    assert (addition.added, addition.renumbered) == (20, True)
    assert addition.corpus.documents["id"].is_unique
    assert append(addition.corpus, geotext.read(other)).added == 0


def test_the_same_rows_under_new_ids_are_recognised_but_a_hotels_rooms_are_not_one():
    assert grow(rows(range(1, 21)), rows(range(1, 21)).assign(id=range(101, 121))).added == 0
    assert grow(rows(range(1, 21)), pd.concat([rows(range(21, 41)), rows([1]).assign(id=99)])).added == 21


def test_strangers_who_write_the_same_are_each_kept():
    assert grow(rows([1, 1, 2]).drop(columns="id"), rows([1, 1, 1, 2]).drop(columns="id")).added == 1


def test_a_changed_row_is_set_aside_and_not_lost():
    later = rows(range(1, 6))
    later.loc[0, "text"] = "Newly painted"
    addition = grow(rows(range(1, 6)), later)
    assert (addition.added, addition.by_id, addition.changed) == (0, 5, 1)
    assert addition.corpus.set_aside[["reason", "text"]].to_numpy().tolist() == [[CHANGED, "Newly painted"]]
    assert len(append(addition.corpus, geotext.read(later)).corpus.set_aside) == 1


def test_one_file_given_twice_is_read_once_but_two_snapshots_are_both_kept():
    table = rows(range(1, 21))
    for twice in ([table, table], [table.drop(columns="id")] * 2):
        corpus = geotext.read(twice)
        assert len(corpus) == len(corpus.texts) == len(corpus.attributes) == 20
        assert "20 rows of" in corpus.notes[0]
    assert len(geotext.read([table.assign(date="2024-01-01"), table.assign(date="2025-01-01")])) == 40


@pytest.fixture
def stored(run, tmp_path):
    """A corpus whose text was not the guessed column."""
    rows(range(1, 31), title="Ignored", note="My own words").to_csv(tmp_path / "may.csv", index=False)
    (tmp_path / "names.txt").write_text("Fenwick\n")
    run("import", tmp_path / "may.csv", "--name", "city", "--text", "note", "--reference", tmp_path / "names.txt")
    rows(range(21, 51), title="Ignored", note="More words", beds=2).to_csv(tmp_path / "june.csv", index=False)
    return tmp_path / "june.csv"


def test_the_command_keeps_columns_decisions_lists_and_links(stored, run, catalogue):
    recording.decide(Results(catalogue.open("city")), "Owner", [Decision("add", "own words")])
    links.create(catalogue, "city", Role.VIEWER)
    done = run("import", stored, "--name", "city", "--append")
    assert "New: 20. Already there: 10 (10 by id, 0 by content)" in done.output
    corpus = catalogue.open("city").dataset.corpus
    assert corpus.text().tolist() == ["My own words"] * 30 + ["More words"] * 20
    assert corpus.attributes["beds"].tolist() == [""] * 30 + ["2"] * 20
    assert (list(corpus.references), catalogue.table().at["city", "decisions"]) == (["names"], 1)
    assert len(links.to_corpus(catalogue, "city")) == 1


def test_it_is_all_or_nothing(stored, run, catalogue, tmp_path):
    before = catalogue.entry("city")
    (tmp_path / "bad.csv").write_text("id,note\n77,No position\n78,None either\n")
    assert run("import", stored, tmp_path / "missing.csv", "--name", "city", "--append").error
    assert "have none" in run("import", tmp_path / "bad.csv", "--name", "city", "--append").error
    assert "no stored corpus" in run("import", stored, "--name", "other", "--append").error
    assert catalogue.entry("city") == before


def test_of_two_additions_at_once_the_second_is_refused(stored, catalogue):
    found = catalogue.parse([stored], ReadOptions())
    first, second = (appending.prepare(catalogue, "city", found, ReadOptions()) for _ in range(2))
    appending.commit(catalogue, first)
    with pytest.raises(WorkspaceError, match="changed meanwhile"):
        appending.commit(catalogue, second)


def test_the_load_page_adds_to_a_corpus(stored, view, catalogue):
    page = view("load").upload("Files of geotagged text", stored).set("Add it to a stored corpus", "city")
    assert "New: 20. Already there: 10" in page.text
    page.click("Add 20 texts")
    assert catalogue.entry("city").documents == 50


def test_rows_that_share_only_a_number_are_new():
    nearby = rows(range(101, 201), latitude=48.0, longitude=11 + np.arange(100) / 1e5 + 0.002).assign(id=range(1, 101))
    assert grow(rows(range(1, 101), latitude=48.0, longitude=11.0), nearby).added == 100
    overlapping = rows([*range(1, 61), *range(201, 241)]).assign(id=range(1, 101))
    assert grow(rows(range(1, 101)), overlapping).added == 40


@pytest.mark.parametrize("saved", ["{:.0f}", "{:.5E}"])
def test_ids_that_a_spreadsheet_rounded_double_nothing(saved):
    table = rows(range(1, 41))
    table["id"] = [str(n if n < 10 else 505_579_123_456_789_123 + n * 10**6) for n in table["id"]]
    rounded = table.assign(
        id=[
            own if len(own) < 16 else own[:15] + "000" if saved == "{:.0f}" else saved.format(int(own))
            for own in table["id"]
        ]
    )
    assert grow(table, rounded).added == 0


def test_two_waves_of_numbered_respondents_stay_apart():
    second = rows(range(101, 121)).assign(id=range(1, 21), author=range(1, 21))
    assert grow(rows(range(1, 21), author=range(1, 21)), second).corpus.documents["author"].nunique() == 40


def test_a_role_that_was_switched_off_stays_off(run, catalogue, tmp_path):
    for name, numbers in (("a", range(1, 21)), ("b", range(21, 41))):
        rows(numbers, host_id=7).to_csv(tmp_path / f"{name}.csv", index=False)
    run("import", tmp_path / "a.csv", "--name", "city", "--author", "")
    assert "Columns: text = text" in run("import", tmp_path / "b.csv", "--name", "city", "--append").output
    assert not catalogue.open("city").dataset.corpus.has("author")
