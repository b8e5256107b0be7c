"""Nothing is lost."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely

import geotext
from geotext.service.analyses import terms
from geotext.terms import statistics
from geotext.workspace import corpora

FULL_DISK = (
    "import resource, signal; signal.signal(signal.SIGXFSZ, signal.SIG_IGN); "
    "resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))"
)
KILLED = "import os; os.fsync = lambda _: os.kill(os.getpid(), 9)"


def contents(catalogue):
    return {path: path.read_bytes() for path in catalogue.workspace.path.rglob("*") if path.is_file()}


@pytest.fixture
def stored(run, inputs):
    run("import", inputs / "clean.csv", "--name", "city")


def test_a_corpus_comes_back_whole(catalogue, saltmere, inputs):
    corpus = replace(
        geotext.read(inputs / "some-bad-rows.csv"),
        boundary=saltmere.corpus.boundary,
        references=saltmere.corpus.references,
    )
    catalogue.store("city", corpus)
    back = catalogue.open("city").dataset.corpus
    for table in ("documents", "set_aside"):
        pd.testing.assert_frame_equal(getattr(back, table), getattr(corpus, table))
    pd.testing.assert_frame_equal(back.texts.frame(), corpus.texts.frame())
    assert back.boundary.equals(corpus.boundary)
    assert back.references["Official districts"].equals(corpus.references["Official districts"])


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.parametrize("mishap", [FULL_DISK, KILLED], ids=["full disk", "killed"])
def test_an_interrupted_import_changes_nothing(stored, catalogue, inputs, run, mishap, monkeypatch):
    before = contents(catalogue)
    script = f"import sys, geotext.cli.corpora; {mishap}; geotext.cli.main(sys.argv[1:])"
    done = subprocess.run(
        [sys.executable, "-c", script, "import", inputs / "antimeridian.csv", "--name", "city", "--replace"],
        capture_output=True,
        text=True,
    )
    assert done.returncode != 0
    assert "Traceback" not in done.stderr
    assert before.items() <= contents(catalogue).items()
    assert catalogue.open("city").dataset.corpus.documents["latitude"].min() > 38
    monkeypatch.setattr(corpora, "_ABANDONED_AFTER_S", -1)
    run("import", inputs / "clean.csv", "--name", "other")
    assert len(list(catalogue.workspace.path.glob("corpora/*"))) == 2


def test_an_existing_name_is_not_replaced_unasked(stored, catalogue, run, inputs):
    before = contents(catalogue)
    assert "--replace" in run("import", inputs / "antimeridian.csv", "--name", "city").error
    assert contents(catalogue) == before
    assert run("import", inputs / "antimeridian.csv", "--name", "city", "--replace").error is None
    assert catalogue.open("city").dataset.corpus.documents["latitude"].max() < 0


def test_removal_deletes_texts_and_results_and_says_that_decisions_stay(stored, catalogue, run, tmp_path):
    (tmp_path / "decisions.csv").write_text("action,term\naccept,Old Wharf\n")
    run("annotations", "import", "city", tmp_path / "decisions.csv")
    run("terms", "city", "--out", tmp_path / "terms.csv")
    assert "decisions are kept" in run("remove", "city").output
    assert [path.name for path in contents(catalogue)] == ["workspace.sqlite"]
    assert "Wrote 1 " in run("annotations", "export", "city", tmp_path / "back.csv").output


@pytest.mark.parametrize("name", ["../../escape", "a/b", "C:\\temp", "..", "'; DROP TABLE corpora; --", "Θεσσαλονίκη"])
def test_a_name_is_never_a_path(catalogue, run, inputs, tmp_path, name):
    assert run("import", inputs / "clean.csv", "--name", name).error is None
    assert len(catalogue.open(name).dataset.corpus) == 40
    assert run("remove", name).error is None
    assert [path.name for path in tmp_path.rglob("*") if path.is_file()] == ["workspace.sqlite"]


@pytest.mark.parametrize(
    "damage",
    [None, lambda data: data[:-40], lambda data: data[:900] + bytes(8) + data[908:]],
    ids=["none", "cut", "overwritten"],
)
def test_a_kept_result_is_reused_unless_damaged(stored, catalogue, damage, monkeypatch):
    view, computed, measure = catalogue.open("city"), [], statistics.predictors
    right = terms.statistics(view)
    path = max(catalogue.workspace.path.glob("kept/*/*"), key=lambda file: file.stat().st_size)
    if damage:
        path.write_bytes(damage(path.read_bytes()))
    monkeypatch.setattr(statistics, "predictors", lambda *arguments: computed.append(1) or measure(*arguments))
    pd.testing.assert_frame_equal(terms.statistics(replace(view, dataset=replace(view.dataset))), right)
    assert bool(computed) == bool(damage)


def test_a_newer_workspace_is_refused_untouched(stored, catalogue, run, inputs, tmp_path):
    with closing(sqlite3.connect(catalogue.workspace.path / "workspace.sqlite")) as database:
        database.execute("PRAGMA user_version = 99")
    before = contents(catalogue)
    for command in (
        ["list"],
        ["remove", "city"],
        ["import", inputs / "clean.csv", "--name", "new"],
        ["names", "example-saltmere", "--out", tmp_path / "n.csv"],
    ):
        assert "newer version" in run(*command).error
    assert contents(catalogue) == before


def test_an_emptied_database_deletes_no_corpus(stored, catalogue, run, inputs, view):
    database, (folder,) = catalogue.workspace.path / "workspace.sqlite", catalogue.workspace.path.glob("corpora/*")
    backup = database.read_bytes()
    database.write_bytes(b"")
    os.utime(folder, (0, 0))
    assert folder.name in run("list").output
    assert folder.name in view("load").text
    assert folder.name in run("import", inputs / "clean.csv", "--name", "other").output
    database.write_bytes(backup)
    assert len(geotext.load("city").corpus) == 40


@pytest.mark.parametrize("file", ["texts", "documents", "attributes", "set_aside", "reference-0", "boundary"])
def test_a_flipped_bit_or_a_cut_in_any_stored_file_is_noticed(catalogue, run, inputs, tmp_path, file):
    area = gpd.GeoDataFrame({"name": ["All"]}, geometry=[shapely.box(-78, 38, -76, 40)], crs=4326)
    catalogue.store("city", geotext.read(inputs / "some-bad-rows.csv", boundary=area, references=area))
    (path,) = catalogue.workspace.path.glob(f"corpora/*/{file}.*")
    whole = path.read_bytes()
    places = np.random.default_rng(0).integers(len(whole), size=10)
    flipped = [whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :] for at in places]
    for damaged in (*flipped, whole[:-9], b""):
        path.write_bytes(damaged)
        assert "is damaged" in run("export", "city", "--out", tmp_path / "out.csv").error
    assert run("import", inputs / "clean.csv", "--name", "city", "--replace").error is None
    make_valid = geotext.load("city").corpus
    assert (make_valid.boundary is None, not make_valid.references) == (file == "boundary", file == "reference-0")


def test_damage_to_the_texts_of_an_open_corpus_is_noticed(stored, catalogue):
    corpus, (path,) = geotext.load("city").corpus, catalogue.workspace.path.glob("corpora/*/texts.parquet")
    with path.open("r+b") as file:
        file.seek(path.read_bytes().index(b"Sunny"))
        file.write(b"F")
    with pytest.raises(geotext.GeotextError, match="is damaged"):
        corpus.to_frame()
