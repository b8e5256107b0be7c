"""Figures to publish, and the record of a run in every file."""

import hashlib
import json
import os
import shlex
from dataclasses import replace

import numpy as np
import pandas as pd
import pyogrio
import pytest
import shapely
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

import geotext
from geotext.resources import ROOT
from geotext.service.analyses import provenance
from geotext.service.view import View
from geotext.views import figures, layers
from geotext.views.figure_options import FigureOptions
from geotext.views.figure_type import Typeface


@pytest.fixture
def file(saltmere, tmp_path):
    saltmere.corpus.to_frame().tail(900).to_csv(path := tmp_path / "my texts.csv", index=False)
    return path


@pytest.fixture
def drawn(monkeypatch, saltmere):
    """Returns a function from labels and options to the matplotlib figure."""
    made = []
    monkeypatch.setattr(Figure, "savefig", lambda figure, *_, **__: made.append(figure))

    def draw(labels, **given):
        shown = [layers.focus((0, 0, 0.2, 0.2)), layers.labels(labels), layers.legend([("#000000", "a dot " * 9)] * 5)]
        words = {"title": "A title", "credit": "A credit", "record": provenance.record(View.of(saltmere.corpus))}
        figures.render(shown, suffix=".png", **words | given)
        FigureCanvasAgg(made[-1]).draw()
        return made[-1]

    return draw


def scattered(count, spread, name="Name", role="major"):
    points = np.random.default_rng(0).uniform(0.1 - spread, 0.1 + spread, (count, 2))
    return [layers.Label(shapely.Point(point), f"{name} {n}", 11, role) for n, point in enumerate(points)]


@pytest.mark.parametrize("size", ["auto", "slide", "page", "column", "200x120"])
def test_nothing_is_clipped_or_overlaps(drawn, size):
    figure = drawn(
        scattered(60, 0.104), title="A long title " * 7, credit="A long credit, " * 22, options=FigureOptions(size=size)
    )
    parts = [own.get_window_extent() for own in (*figure.texts, *figure.legends)] + [axes.bbox for axes in figure.axes]
    for number, box in enumerate(parts):
        assert figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max)
        assert not box.padded(-1).count_overlaps(parts[:number])
    assert " ".join(text.get_text() for text in figure.texts).count("credit") == 22
    for axes in figure.axes:
        boxes = [text.get_window_extent() for text in axes.texts]
        assert all(axes.bbox.contains(*box.min) and axes.bbox.contains(*box.max) for box in boxes)


def test_a_crowded_centre_gets_an_inset(drawn):
    def names(figure):
        return {text.get_text() for axes in figure.axes for text in axes.texts if "Name" in text.get_text()}

    crowded = scattered(40, 0.012)
    assert len(names(drawn(crowded))) > 35 > 25 > len(names(drawn(crowded, options=FigureOptions(inset="no"))))
    assert len(drawn(scattered(20, 0.1)).axes) == 1
    (middle,) = drawn(crowded, options=FigureOptions(extent="middle")).axes
    assert np.ptp(middle.get_xlim()) < 0.05


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["Λαδάδικα", "سعادت آباد", "銅鑼灣"])
@pytest.mark.parametrize("role", ["major", "minor"])
def test_every_letter_has_a_glyph(drawn, name, role):
    """A glyph that the fonts lack is a warning when the figure is drawn."""
    if not Typeface.for_texts([name]).can_write(name) and not os.environ.get("GEOTEXT_REQUIRE_ALL"):
        pytest.skip("No font for Chinese")
    assert f"{name} 0" in [
        text.get_text().replace("\n", " ") for text in drawn(scattered(1, 0, name, role)).axes[0].texts
    ]


def test_a_name_in_no_font_is_left_out_and_the_figure_says_so(drawn, monkeypatch):
    monkeypatch.setattr(Typeface, "for_texts", lambda _: Typeface(("DejaVu Sans",), frozenset("銅")))
    figure = drawn(scattered(1, 0, "銅"))
    assert len(figure.axes[0].texts) == 1  # the scale's
    assert any("no font" in text.get_text() for text in figure.texts)


def test_the_commands_choices(run, file, tmp_path):
    assert run("map", file, "--out", tmp_path / "a.png", "--size", "127x254", "--dpi", "100").error is None
    assert Image.open(tmp_path / "a.png").size == (500, 1000)
    for score, is_drawn in (("0.25", True), ("1", False)):
        assert run("map", file, "--out", tmp_path / "a.svg", "--min-score", score).error is None
        drawing = (tmp_path / "a.svg").read_text(encoding="utf-8")
        assert f"min-score = {float(score)}" in drawing
        assert ("claimed by many" in drawing, drawing.count("<path") > 150) == (True, is_drawn)
    for flag, value in (("--size", "huge"), ("--extent", "3,2,1,4"), ("--dpi", "5"), ("--min-score", "7")):
        assert (
            "must be from" in (error := run("map", file, "--out", tmp_path / "b.png", flag, value).error)
            or value in error
        )


def test_an_extent_that_misses_the_texts_is_refused(run, file, tmp_path):
    assert "no text within" in run("map", file, "--out", tmp_path / "a.png", "--extent", "1,1,2,2").error


def record_in(path):
    if path.suffix == ".parquet":
        return pd.read_parquet(path).attrs["geotext"]
    if path.suffix == ".png":
        return json.loads(Image.open(path).text["Description"])
    metadata = pyogrio.read_info(path, layer=path.stem)["layer_metadata"]
    return {key.removeprefix("geotext_"): value for key, value in metadata.items()}


@pytest.mark.parametrize(
    ("command", "out"), [("names", "a.gpkg"), ("names", "a.parquet"), ("terms", "a.parquet"), ("map", "a.png")]
)
def test_a_file_has_its_record_and_a_command_that_repeats_it(run, file, tmp_path, monkeypatch, command, out):
    run("import", file, "--name", "city")
    run(command, "city", "--since=2024-03-01", "--out", tmp_path / out)
    record = record_in(tmp_path / out)
    assert record["version"] == f"geotext {geotext.__version__}"
    assert record["input"] == f"my texts.csv (SHA-256 {hashlib.sha256(file.read_bytes()).hexdigest()})"
    times = pd.read_csv(file, parse_dates=["time"])["time"].loc[lambda own: own >= "2024-03-01"]
    assert record["dates"] == f"{times.min():%Y-%m-%d} to {times.max():%Y-%m-%d}"
    assert ("from 2024-03-01" in record["filter"], record["review"]) == (True, "not reviewed")
    assert str(tmp_path) not in json.dumps(record)
    (tmp_path / "again").mkdir()
    monkeypatch.chdir(tmp_path / "again")
    assert run(*shlex.split(record["command"])[1:]).error is None
    assert record_in(tmp_path / "again" / out) == record


def test_the_record_names_no_author(run, file, tmp_path):
    table = pd.read_csv(file, dtype=str).assign(author=lambda own: np.where(own.index % 2, "Quentin", own["author"]))
    table.assign(screen_name=table["author"]).to_csv(file, index=False)
    for flags in (["--by", "Quentin"], ["--where=author=Quentin"], ["--where", "screen_name=Quentin"]):
        assert run("terms", file, *flags, "--out", tmp_path / "a.parquet").error is None
        assert "Quentin" not in json.dumps(record_in(tmp_path / "a.parquet"))


def test_the_report_has_methods_references_and_the_review(run, file, tmp_path):
    run("import", file, "--name", "city")
    (tmp_path / "decisions.csv").write_text("action,term\naccept,Fenwick\n")
    run("annotations", "import", "city", tmp_path / "decisions.csv")
    run("report", "city", "--out", tmp_path / "report.html")
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    for words in (
        "We analysed 900 texts",
        "McKenzie, Liu, Hu and Lee (2018)",
        ": 1 accept",
        "geotext report city --out report.html",
    ):
        assert words in report
    assert "Schulz" not in report


def test_a_corpus_stored_without_hashes_names_its_files(file):
    assert provenance.record(View.of(replace(geotext.read(file), inputs=()))).inputs == (("my texts.csv", ""),)


def test_the_citation_is_of_this_version():
    assert f"\nversion: {geotext.__version__}\n" in (ROOT / "CITATION.cff").read_text(encoding="utf-8")


def test_a_terms_figure_has_names_to_steer_by_if_there_are_any(run, file, complaints, tmp_path, monkeypatch):
    made = []
    monkeypatch.setattr(Figure, "savefig", lambda figure, *_, **__: made.append(figure))
    complaints.to_csv(nameless := tmp_path / "complaints.csv", index=False)
    for source, term in ((file, "Fenwick"), (nameless, "pothole")):
        assert run("map", source, "--term", term, "--out", tmp_path / "map.png").error is None
        assert made[-1].legends[0].get_texts()[-1].get_text() == "where people write"
    assert ["Fenwick" in {text.get_text() for text in figure.axes[0].texts} for figure in made] == [True, False]


def test_a_font_without_the_weight_is_used_in_silence(caplog):
    # This one comes with matplotlib, and has no bold.
    assert Typeface(("cmr10",), frozenset()).measure("Ropery", 10, bold=True)[0] > 0
    assert not caplog.records
