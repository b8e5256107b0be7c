"""A report is made again whenever anything that it could show has changed, and not otherwise."""

import pytest

from geotext.service import themes
from geotext.service.catalogue import Catalogue
from geotext.service.results import Results
from geotext.views.report import page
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
