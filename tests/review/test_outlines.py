"""An outline is a decision like any other, and several people's give a consensus."""

import geopandas as gpd
import pandas as pd
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

import geotext
from geotext.corpus.area_files import read_outline
from geotext.errors import InputError
from geotext.review import outlines
from geotext.service.access import Access, Role
from geotext.service.analyses import names
from geotext.service.results import Results


def strip(west, east):
    """A box in Saltmere, from and to so many thousandths of a degree east."""
    return shapely.box(-21.7 + west / 1000, -31.41, -21.7 + east / 1000, -31.40)


def draw(reviewer, west, east, *final):
    return "draw", "Fenwick", strip(west, east).wkt, reviewer, *final


def fenwick(city):
    return city.shapes().loc["Fenwick"]


def is_about(shape, expected):
    return (shape & expected).area / (shape | expected).area > 0.97


def test_an_outline_becomes_the_footprint_and_changes_no_other(city):
    before = city.shapes()
    city.decide(draw("Ana", 0, 10))
    after = city.shapes()
    assert after.geometry["Fenwick"].hausdorff_distance(strip(0, 10)) < 1e-7
    assert after.loc["Fenwick", ["status", "shape_source", "drawn_by", "score"]].tolist() == ["drawn", "drawn", 1, 1]
    assert pd.isna(after.at["Fenwick", "expected_overlap"])
    others = before.index[before.geometry.notna()].drop("Fenwick")
    assert after.geometry[others].geom_equals(before.geometry[others]).all()
    assert set(after.loc[others, "shape_source"]) == {"estimated"}
    stored = geotext.load(city.name)
    assert is_about(geotext.find_names(stored, shape="exclusive").set_index("term").geometry["Fenwick"], strip(0, 10))
    assert geotext.label_points(stored, [[-31.405, -21.695]]).loc[0, ["name", "share"]].tolist() == ["Fenwick", 1]


def test_the_consensus_is_inside_half_of_the_outlines(city):
    city.decide(draw("Ana", 0, 10), draw("Ben", 2, 12), draw("Cy", 0, 30), draw("Cy", 4, 14))
    row = fenwick(city)
    assert is_about(row["geometry"], strip(2, 12))
    assert (row["drawn_by"], row["agreement"]) == (3, pytest.approx(8 / 12, abs=0.02))


def test_accepting_keeps_the_outlines_and_undoing_removes_one(city):
    city.decide(draw("Ana", 0, 10), ("accept", "Fenwick", "", "Ana"), ("accept", "Fenwick", "", "Ben"))
    assert fenwick(city)[["status", "drawn_by"]].tolist() == ["drawn", 1]
    city.decide(("undo", "Fenwick", city.export().at[0, "id"]))
    assert fenwick(city)[["status", "shape_source"]].tolist() == ["accepted", "estimated"]


def test_an_outline_is_disputed_and_settled_either_way(city):
    assert "disputed" in city.decide(("accept", "Fenwick", "", "Cy"), draw("Ana", 0, 10), draw("Ben", 5, 15))
    assert fenwick(city)["shape_source"] == "estimated"
    city.decide(("accept", "Fenwick", "drawn", "", True))
    assert is_about(fenwick(city)["geometry"], strip(0, 15))
    city.decide(draw("", 5, 15, True))
    assert is_about(fenwick(city)["geometry"], strip(5, 15))
    assert "settled" in city.decide(draw("Di", 0, 30))
    city.decide(("accept", "Fenwick", "drawn", "", True))
    assert fenwick(city)["drawn_by"] == 3


def test_outlines_are_exported_and_imported(city, open_city, run, towns, tmp_path):
    city.decide(draw("Ana", 0, 10), ("draw", "Ropery", outlines.to_value(strip(20, 30).buffer(0.002, 2_000)), "Ben"))
    exported = city.export()
    assert "Added 0" in city.send_table(exported).output
    towns[0].to_csv(tmp_path / "again.csv", index=False)
    run("import", tmp_path / "again.csv", "--name", "again")
    assert (again := open_city("again")).send_table(exported).error is None
    assert again.shapes().loc[["Fenwick", "Ropery"], "shape_source"].tolist() == ["drawn", "drawn"]


@pytest.mark.parametrize(
    ("value", "said"),
    [
        ("the old mill", "WKT"),
        ("CURVEPOLYGON (CIRCULARSTRING (0 0, 1 1, 2 0, 1 -1, 0 0))", "WKT"),
        ("LINESTRING (0 0, 1 1)", "three corners"),
        (shapely.transform(strip(0, 10), lambda xy: xy[:, ::-1]).wkt, "latitude first"),
        (shapely.box(4e5, 6e6, 5e5, 7e6).wkt, "degrees"),
    ],
)
def test_a_bad_outline_is_refused(city, value, said):
    assert said in city.send(("draw", "Fenwick", value)).error
    assert city.status("Fenwick") == "not reviewed"


def test_a_viewer_sees_the_consensus_and_no_small_count(city, catalogue):
    city.decide(("draw", "Fenwick", (at_sea := shapely.box(-21.5, -31.3, -21.49, -31.29)).wkt))
    viewer = Results(catalogue.open(city.name), Access(Role.VIEWER, corpus=city.name))
    row = viewer.get(names.layer, min_score=0.25).set_index("term").loc["Fenwick"]
    assert is_about(row["geometry"], at_sea) and pd.isna(row["footprint_authors"])


def test_the_outlines_tab_shows_the_agreement_and_settles(city):
    city.decide(("reject", "Fenwick", "", "Cy"), draw("Ana", 0, 10), draw("Ben", 5, 15))
    page = city.review(tab="Outlines")
    assert "Drawn by 2 reviewers. Two of their outlines typically overlap by 33%. Another reviewer" in page.text
    page.click("Use the consensus")
    assert city.status("Fenwick") == "drawn"


def test_a_click_where_nobody_uses_the_name_is_refused(city):
    far = city.shapes().geometry["Fenwick"].centroid
    assert "Too few texts" in city.send(("wrong_area", "Fenwick", f"{far.y + 0.2}, {far.x}")).error


def test_an_upload_gives_the_polygon_of_this_name():
    layer = gpd.GeoDataFrame({"NAME": ["FENWICK", "Ropery"]}, geometry=[strip(0, 10), strip(10, 20)], crs=4326)
    assert is_about(read_outline(layer.to_crs(3857), ["fenwick"]), strip(0, 10))
    assert read_outline(layer.tail(1), ["fenwick"]).equals(strip(10, 20))
    with pytest.raises(InputError, match="none has this name"):
        read_outline(layer, ["bellcote"])


@given(st.lists(st.tuples(st.floats(179.95, 180.05), st.floats(-0.05, 0.05)), min_size=3, max_size=12))
def test_any_corners_give_a_valid_outline_or_a_refusal(corners):
    try:
        shape = outlines.from_value(outlines.to_value(shapely.Polygon(corners)))
    except InputError:
        assert shapely.make_valid(shapely.Polygon(corners), method="structure").buffer(-1e-4).is_empty
    else:
        assert shape.is_valid and shape.bounds[2] - shape.bounds[0] < 0.11


def test_one_huge_outline_hardly_moves_a_consensus(city):
    huge = ("draw", "Fenwick", strip(0, 10).buffer(0.25).envelope.wkt, "Vandal")
    city.decide(*(draw(f"Resident {number}", 0, 2) for number in range(6)), huge)
    assert is_about(fenwick(city)["geometry"], strip(0, 2))
    assert fenwick(city)["agreement"] == 1


def test_two_drawn_names_for_much_the_same_ground_both_keep_some(city):
    city.decide(draw("Ana", 0, 10), ("draw", "Ropery", strip(1, 12).wkt, "Ana"))
    areas = geotext.find_names(geotext.load(city.name), shape="exclusive").set_index("term").geometry
    assert is_about(areas["Fenwick"], strip(0, 10)) and is_about(areas["Ropery"], strip(10, 12))
