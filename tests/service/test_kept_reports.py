"""A report is made again whenever anything that it could show has changed, and not otherwise."""

from functools import partial

import pandas as pd
import pytest

from geotext.service import kept_reports, themes
from geotext.service.catalogue import Catalogue
from geotext.service.results import Results
from geotext.views.report import page
from geotext.workspace import result_store
from geotext.workspace.database import Workspace


@pytest.mark.parametrize("change", ["decision", "column", "opened result", "title", "filter"])
def test_a_kept_report_ends_with_any_change(change, saltmere, run, tmp_path, monkeypatch):
    made, render = [], page.render
    monkeypatch.setattr(page, "render", lambda *given, **named: made.append(render(*given, **named)) or made[-1])
    monkeypatch.setenv("GEOTEXT_WORKSPACE", str(tmp_path / "kept"))
    frame = saltmere.corpus.to_frame().iloc[::4]
    frame.assign(rent=(frame["latitude"].rank() // 2).astype(int)).to_parquet(tmp_path / "city.parquet")
    (tmp_path / "decisions.csv").write_text("action,term\nreject,Fenwick\n")
    assert not run("import", tmp_path / "city.parquet", "--name=city").error

    def report(*options):
        (out := tmp_path / "report.html").unlink(missing_ok=True)
        assert not run("report", "city", f"--out={out}", *options).error
        return out.read_bytes()

    assert [report(), report()] == 2 * made
    options = {"title": ["--title=Another"], "filter": ["--since=2022-03-01"]}.get(change, [])
    if change == "decision":
        assert not run("annotations", "import", "city", tmp_path / "decisions.csv").error
    elif change == "column":
        themes.share_columns(Results(Catalogue(Workspace.at()).open("city")), ["rent"])
    elif change == "opened result":
        assert not run("time", "city", f"--out={tmp_path / 'words.csv'}").error
    assert report(*options) == made[1] != made[0]


@pytest.fixture
def twins(saltmere, tmp_path):
    catalogue = Catalogue(Workspace.at(tmp_path / "twins"))
    for name in ("first", "second"):
        catalogue.store(name, saltmere.corpus)
    return catalogue


def test_twins_keep_a_report_each_until_one_is_removed(twins):
    for made in (b"old", b"new"):
        for name in ("first", "second"):
            assert (
                kept_reports.get(twins.open(name), (), partial(bytes, made + name.encode())) == b"old" + name.encode()
            )
    twins.remove("first")
    assert not list((twins.workspace.path / "kept").glob("*/*"))


def test_a_result_that_arrives_meanwhile_from_elsewhere_is_not_missed(twins, monkeypatch):
    view = twins.open("first")

    def make():
        with monkeypatch.context() as elsewhere:
            elsewhere.setattr(result_store, "written_here", set())
            result_store.write(twins.workspace, view.dataset.fingerprint, "words", {"words": pd.DataFrame({"n": [1]})})
        return b"without words"

    kept_reports.get(view, (), make)
    assert kept_reports.get(view, (), lambda: b"with words") == b"with words"
