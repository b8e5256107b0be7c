"""What is passed on keeps the five-author rule, and a new link is what it says it is."""

import geopandas as gpd
import pandas as pd
import pytest
import shapely

import geotext
from geotext.service.access import Access, Role
from geotext.views import figures

VIEWER = Access(Role.VIEWER, "city")


@pytest.fixture(autouse=True)
def city(catalogue, saltmere, run, tmp_path):
    """Four authors claim an accepted name, and one writes from a listed area and mentions it."""
    table = saltmere.corpus.to_frame().head(1500)
    north, east = table.loc[table["text"].str.contains("in Fenwick"), ["latitude", "longitude"]].median()
    extra = [("We are in Hermit Hollow", f"h{n % 4}", north + n / 1e4, east) for n in range(12)]
    extra.append(("Close to Lone Farm", "one", north + 0.004, east))
    extra = pd.DataFrame(extra, columns=["text", "author", "latitude", "longitude"])
    farm = shapely.Point(east, north + 0.004).buffer(1e-5)
    areas = gpd.GeoDataFrame({"name": ["Lone Farm", "Hermit Hollow"]}, geometry=[farm, farm.buffer(0.01)], crs=4326)
    catalogue.store("city", geotext.read(pd.concat([table, extra]), references={"areas": areas}))
    (tmp_path / "decisions.csv").write_text("action,term,note\nadd,Hermit Hollow,a private note\n")
    run("annotations", "import", "city", tmp_path / "decisions.csv")


@pytest.fixture
def drawn(monkeypatch):
    """The number of points and the labels of each figure that is made."""
    found, render = [], figures.render

    def note(layers, **options):
        labels = [label["text"] for layer in layers for label in layer.spec.get("labels", ())]
        found.append((sum(len(layer.raw) for layer in layers) // 8, " ".join(labels).replace("\n", " ")))
        return render(layers, **options)

    monkeypatch.setattr(figures, "render", note)
    return found


def test_share_gives_no_position_and_no_thin_name(view, drawn):
    page = view("share", {"corpus": "city"})
    assert page.download("names.png").read(4) == b"\x89PNG"
    ((points, labels),) = drawn
    assert (points, "Fenwick" in labels, "Hermit" in labels) == (0, True, False)
    for table in (
        pd.read_csv(page.download("neighbourhoods.csv")),
        gpd.read_file(page.download("neighbourhoods.geojson")),
    ):
        assert table[["authors", "claimants", "footprint_authors"]].min().min() >= 5
        assert "private" not in table.to_csv()
    assert "Hermit Hollow" in set(pd.read_csv(view("names", {"corpus": "city"}).download("neighbourhoods.csv"))["term"])


def test_so_does_the_map_command_unless_asked(run, tmp_path, drawn):
    command = ["map", "city", "--out", tmp_path / "map.png"]
    for options in ([], ["--term", "Fenwick"], ["--exact"]):
        assert run(*command, *options).error is None
    assert [points for points, _ in drawn] == [0, 0, 1513]
    assert "--exact" in run(*command, "--term", "Hermit Hollow").error


def test_a_viewer_gets_no_count_or_share_of_a_few(view):
    for tab, file in (("Against your lists", "listed-names.csv"), ("Who is left out", "bias.csv")):
        owners, viewers = (
            pd.read_csv(view("names", {"corpus": "city", "tab": tab}, *access).download(file)).set_index("name")
            for access in ([], [VIEWER])
        )
        counts = viewers.columns.intersection(["mentions", "documents"])
        assert owners.loc["Lone Farm", counts].eq(1).all()
        assert viewers.loc["Lone Farm", counts].isna().all()
    page = view("compare", {"corpus": "city"}, VIEWER)
    assert "fewer than five of the" in page.text
    (area,) = pd.read_csv(page.download("against-official.csv")).itertuples()
    assert pd.isna([area.says_official, area.claims_official]).all()
    assert area.difference == pytest.approx(area.claims_top * area.authors / (area.authors + 10))


def test_no_viewers_footprint_in_a_real_city_has_under_five_authors(run, view, real_data):
    run("import", real_data / "cities/washington-dc/listings.csv.gz", "--name", "dc")
    assert geotext.find_names(geotext.load("dc"), min_score=0.25)["footprint_authors"].min() < 5
    page = view("overview", {"corpus": "dc"}, Access(Role.VIEWER, "dc"))
    assert pd.read_csv(page.download("names.csv"))["authors"].min() >= 5


@pytest.mark.parametrize(
    ("widget", "value"),
    [
        ("Corpus", "example-saltmere"),
        ("Role", Role.OWNER),
        ("Who it is for", "Another"),
        ("Also show excerpts and exact points", True),
    ],
)
def test_a_new_link_is_labelled_and_goes_when_the_choices_change(view, monkeypatch, widget, value):
    monkeypatch.setattr("geotext.service.preparing.main_results", lambda study: None)
    page = view("share", {"corpus": "city", "tab": "Links"}).set("Who it is for", "A colleague").click("Make a link")
    assert "For A colleague: viewer of city" in page.text
    assert len(page.texts("copyable")) == 1
    assert not page.set(widget, value).texts("copyable")
