"""Words and names against the user's own numbers."""

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely

import geotext
from geotext.errors import InputError
from geotext.places.columns import as_numbers, numeric_columns

from .conftest import write


def test_a_word_and_a_theme_that_go_with_a_price_are_found(town):
    price = np.random.default_rng(0).lognormal(4.5, 0.5, len(town))
    chance = pd.Series(price).rank(pct=True) * 0.4
    town.loc[np.random.default_rng(1).random(len(town)) < chance, "text"] += " marble."
    town.loc[np.random.default_rng(2).random(len(town)) < 0.4 - chance, "text"] += " bunk."
    corpus = geotext.read(town.assign(price=[f"${value * 10:,.2f}" for value in price]), text="text")
    found = geotext.associate(corpus, "price", themes={"Luxury": "marble", "Light": "bright"})
    assert found.set_index(["kind", "term"])["goes_with"].to_dict() == {
        ("word", "marble"): "higher",
        ("word", "bunk"): "lower",
        ("theme", "Luxury"): "higher",
        ("theme", "Light"): "no clear link",
    }


def test_two_things_that_each_belong_to_a_part_of_town_do_not_go_together(town, wards):
    """Treated as independent, these texts would tie each word to income beyond any doubt."""
    for ward in ("W30", "W31", "W32", "W33"):
        write(town, "beach", ward, 0.7, 0.01)
    uses = town["text"].str.contains("beach")
    town["slope"] = town["longitude"]
    assert np.corrcoef(uses, town["slope"])[0, 1] > 0.5
    corpus = geotext.read(town, text="text")
    assert geotext.associate(corpus, "slope").query("goes_with != 'no clear link'").empty
    assert geotext.associate(corpus, "income", areas=wards).query("goes_with != 'no clear link'").empty
    with pytest.raises(InputError, match="does not hold numbers"):
        geotext.associate(corpus, "ward")


def test_a_name_that_the_poor_blocks_borrow_is_found(saltmere):
    table, random = saltmere.corpus.to_frame().drop(columns=["label", "group"]), np.random.default_rng(0)
    centre = table.loc[table["text"].str.contains("in Fenwick"), ["latitude", "longitude"]].median().to_numpy()
    angle, reach = random.uniform(0, 2 * np.pi, 600), random.uniform(0.002, 0.009, 600)
    income = random.uniform(10, 90, 600)
    edge = pd.DataFrame(
        {
            "latitude": centre[0] + reach * np.sin(angle),
            "longitude": centre[1] + reach * np.cos(angle),
            "author": [f"edge{n}" for n in range(600)],
            "text": np.where(random.random(600) < 0.9 - income / 100, "We are in Fenwick.", "A small room."),
            "income": income,
        }
    )
    table["income"] = random.uniform(10, 90, len(table))
    found = geotext.associate(pd.concat([table, edge]).drop(columns="id"), "income").query("kind == 'name'")
    assert found.query("goes_with != 'no clear link'")[["term", "goes_with"]].to_numpy().tolist() == [
        ["Fenwick", "lower"]
    ]


def test_the_tidy_table_has_each_period_and_the_users_columns(saltmere, run, tmp_path):
    districts = saltmere.corpus.references["Official districts"][["name", "geometry"]]
    districts = districts.assign(GEOID=[f"0{n:04}" for n in range(len(districts))], authors=1.5)
    districts.to_file(file := tmp_path / "districts.gpkg")
    out = tmp_path / "tidy.csv"
    assert run("area-names", "example-saltmere", "--areas", file, "--period", "year", "--out", out).error is None
    table = pd.read_csv(out, dtype={"GEOID": str})
    assert not table.duplicated(["area", "name", "period"]).any()
    assert (table["GEOID"] == table["area"].map(districts.set_index("name")["GEOID"])).all()
    assert (table["authors (file)"] == 1.5).all()
    new = table[table["name"] == "Lantern Quarter"].groupby("period")["claim_share"].max()
    assert new.iloc[0] < 0.1 < new.iloc[-1]
    whole = geotext.names_by_area(saltmere, areas=districts).drop_duplicates("area").set_index("area")
    official = geotext.against_official(saltmere, reference=districts).set_index("area")
    assert whole["claim_share"].to_dict() == pytest.approx(official["claims_top"][whole.index].to_dict())
    assert (official["authors (file)"] == 1.5).all()


@pytest.mark.parametrize(
    ("columns", "first"),
    [
        ({"DISTRICT": [7, 9], "COUNCILLOR": ["Ax", "By"]}, "7"),
        ({}, "Area 1"),
        ({"ward_no": ["1", "2"], "party": "Red"}, "1"),
    ],
)
def test_polygons_need_no_names(town, columns, first):
    halves = [shapely.box(11, 48, 11.02, 48.04), shapely.box(11.02, 48, 11.04, 48.04)]
    polygons = gpd.GeoDataFrame(columns, geometry=halves, crs=4326).to_crs(25832)
    areas = geotext.describe_areas(town.drop(columns="ward"), areas=polygons, table="areas")
    assert areas["area"][0] == first
    assert areas["authors"].sum() == len(town)


def test_amounts_are_read_as_people_write_them():
    assert as_numbers(pd.Series(["$1,200.00", "", "N/A", "$85.50"])) == pytest.approx(
        [1200, np.nan, np.nan, 85.5], nan_ok=True
    )
    table = pd.DataFrame({"rent": ["1,5", "2"], "host_id": ["1", "2"], "kind": ["a", "1"], "same": ["1", "1"]})
    assert numeric_columns(table) == ["rent"]


def test_the_command_writes_the_contract_and_refuses_mistakes(town, wards, run, tmp_path):
    write(town, "zorblax", "W11")
    town.drop(columns="ward").to_csv(source := tmp_path / "town.csv", index=False)
    wards.to_file(polygons := tmp_path / "wards.geojson")
    out = tmp_path / "out.gpkg"
    assert run("describe", source, "--areas", polygons, "--out", out).error is None
    written = gpd.read_file(out)
    assert list(written.columns[:6]) == ["area", "term", "authors", "share", "share_elsewhere", "q_value"]
    assert written.geometry[0].bounds == pytest.approx(wards.geometry[5].bounds, abs=1e-7)
    assert "being read" in run("describe", source, "--areas", polygons, "--out", polygons).error
    assert "neither a file nor" in run("describe", source, "--areas", "nowhere", "--out", out).error
    wards.translate(5, 5).to_file(polygons)
    assert "another city" in run("describe", source, "--areas", polygons, "--out", out).error
