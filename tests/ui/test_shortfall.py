"""Where the texts cannot tell what the neighbourhoods are called, everything that shows the map says so."""

import pandas as pd
import pytest
import shapely
from matplotlib.figure import Figure

import geotext
from geotext.names.mapping.name_map import NameMap
from geotext.names.mapping.shortfall import explain_shortfall

SELDOM = "These texts seldom name their neighbourhood"


@pytest.fixture
def stored(towns, naming_complaints, catalogue):
    catalogue.store("reports", geotext.read(naming_complaints, text="text"))
    catalogue.store("listings", geotext.read(towns[0], text="text"))


@pytest.mark.parametrize(
    ("names", "share", "texts", "authors", "expected"),
    [
        (20, 0.4, 2000, 500, None),
        (20, 0.06, 2000, 500, None),
        (3, 0.5, 200, 100, None),
        (20, 0.02, 2000, 500, f"{SELDOM}, so the map is incomplete"),
        (3, 0.1, 2000, 500, f"{SELDOM}, so the map is incomplete"),
        (0, 0, 2000, 500, f"{SELDOM}, so no likely name was found"),
        (0, 0, 200, 100, "There are too few texts"),
        (0, 0, 2000, 10, "These texts are by too few authors"),
    ],
)
def test_when_a_map_needs_a_word_and_which(complaints, names, share, texts, authors, expected):
    corpus = geotext.read(complaints.head(texts).assign(author=lambda table: table.index % authors), text="text")
    notice = explain_shortfall(
        NameMap(pd.DataFrame(index=range(names)), pd.DataFrame(), shapely.Polygon(), share, 3_000), corpus
    )
    assert notice is None if expected is None else notice.startswith(expected) and "What would work" in notice


def test_a_whole_country_is_no_city(complaints):
    drawn = NameMap(pd.DataFrame(index=range(20)), pd.DataFrame(), shapely.Polygon(), 0.4, 450_000)
    assert "spread over a country" in explain_shortfall(drawn, geotext.read(complaints, text="text"))


@pytest.mark.usefixtures("stored")
@pytest.mark.parametrize(("corpus", "is_said"), [("reports", True), ("listings", False)])
def test_the_pages_commands_figures_and_report_say_so(corpus, is_said, view, run, tmp_path, monkeypatch):
    said = {"overview": view("overview", {"corpus": corpus}).text}
    for file in ("names.csv", "names.geojson"):
        said[file] = run("names", corpus, "--out", tmp_path / file).output
    run("report", corpus, "--out", tmp_path / "report.html")
    said["report"] = (tmp_path / "report.html").read_text(encoding="utf-8")

    figures = []
    monkeypatch.setattr(Figure, "savefig", lambda figure, *_, **__: figures.append(figure))
    page = view("names", {"corpus": corpus})
    page.download(next(file for file in page.downloads if file.endswith(".png")))
    said |= {"names": page.text, "map": run("map", corpus, "--out", tmp_path / "map.png").output}
    for source, figure in zip(("page's figure", "command's figure"), figures, strict=True):
        said[source] = " ".join(text.get_text() for text in figure.texts)
    assert {where: SELDOM in text for where, text in said.items()} == dict.fromkeys(said, is_said)


def test_a_report_says_why_nothing_could_be_ranked(complaints, tmp_path):
    geotext.write_report(complaints.assign(text="ok").head(300), tmp_path / "report.html")
    assert "there are no names to find" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_albanys_reviews_seldom_name_their_neighbourhood(real_data, run, tmp_path):
    folder = real_data / "cities/albany"
    places = ("--places", folder / "listings.csv.gz")
    assert SELDOM in run("names", folder / "reviews.csv.gz", *places, "--out", tmp_path / "names.csv").output
