"""A workspace of each released format opens whole. format-1.zip was written by version 0.2.0, from invented texts."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

import geotext
from geotext.service import links


@pytest.fixture(autouse=True)
def database(catalogue):
    shutil.unpack_archive(Path(__file__).with_name("format-1.zip"), catalogue.workspace.path)
    return catalogue.workspace.path / "workspace.sqlite"


def assert_whole(run, view, tmp_path):
    town = geotext.load("town")
    assert (len(town.corpus), len(town.corpus.references["districts"])) == (700, 19)
    assert town.corpus.boundary.area > 0
    names = geotext.find_names(town, min_score=0.25).set_index("term")
    assert names.loc["Fenwick", ["status", "note", "authors"]].tolist() == ["accepted", "As on the signs", 132]
    assert names.loc["Gasworks", ["status", "geometry"]].tolist() == ["right name, wrong area", None]
    assert names.at["Quillmoor", "status"] == "not reviewed"
    assert "North Bellcote" in names.at["Bellcote", "variants"]
    assert ("The Ropewalks" in names.index, "Westerholm" in names.index) == (True, False)
    run("annotations", "export", "town", tmp_path / "decisions.csv")
    assert len(pd.read_csv(tmp_path / "decisions.csv")) == 9
    assert run("links", "list").output.count(" town ") == 3
    assert view("share", {"corpus": "town"}).widget("Your summary").value == "A summary"


def test_it_is_unchanged_by_reading_and_whole_after_writing(database, run, view, tmp_path, inputs):
    released = database.read_bytes()
    assert_whole(run, view, tmp_path)
    assert database.read_bytes() == released
    assert run("import", inputs / "clean.csv", "--name", "other").error is None
    assert database.read_bytes() != released
    assert_whole(run, view, tmp_path)


def test_old_decisions_go_to_their_link_but_the_owners_stay_theirs(catalogue, view):
    geotext.find_names(geotext.load("town"), min_score=1)
    holders = {link.name: links.access_of(catalogue.workspace, link) for link in links.list_all(catalogue)}
    assert "nothing to undo" in view("review", access=holders["Owner"]).click("Undo").text
    assert "Undone: Gasworks" in view("review", access=holders["A resident"]).click("Undo").text


def test_damage_to_its_texts_is_noticed(catalogue, run, tmp_path):
    (path,) = catalogue.workspace.path.glob("corpora/*/texts.parquet")
    path.write_bytes(path.read_bytes().replace(b"Fenwick", b"Fenwicj", 1))
    assert "is damaged" in run("export", "town", "--out", tmp_path / "out.csv").error


def test_a_reviewer_whose_link_was_made_again_is_still_one_reviewer(database):
    with closing(sqlite3.connect(database)) as released, released:
        row = ("town", "d0", "2020-01-01T00:00:00.000000+00:00", "A resident", "reject", "Gasworks", "", "", 0)
        released.execute("INSERT INTO decisions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
    assert "Gasworks" in set(geotext.find_names(geotext.load("town"), min_score=1)["term"])
