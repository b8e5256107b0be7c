"""A corpus of several settlements or kinds of text gives each of them the map that it would have alone."""

import geopandas as gpd
import pandas as pd
import pytest
import shapely

import geotext
from geotext.api.reading import StoredCorpus, view_of
from geotext.review.decisions import Decision
from geotext.service import recording
from geotext.service.analyses import names
from geotext.service.results import Results
from geotext.service.view import View

OWN_NAMES = ["Fenwick", "Old Wharf", "Tanner Hill", "Alder Heights", "Kirkwater", "Linnet"]
CAPITOL_HILLS = shapely.MultiPoint([(-76.995, 38.888), (-122.316, 47.623)])


def stored(*tables):
    return StoredCorpus(View.of(geotext.read(pd.concat(tables, ignore_index=True), text="text")))


def footprints(corpus, **options):
    found = geotext.find_names(corpus, **options).set_index("term").geometry
    return found[found.notna()]


def around(table):
    low, high = table[["longitude", "latitude"]].agg(["min", "max"]).to_numpy()
    return shapely.box(*low - 0.05, *high + 0.05)


def overlaps(alone, together, box):
    """Return each footprint's intersection over union with the same name's within a box, which is 0 if it has none."""
    shapes = together.to_dict()
    here = {term: shapes.get(term, shapely.Polygon()) & box for term in alone.index}
    return pd.Series({term: (shape & here[term]).area / (shape | here[term]).area for term, shape in alone.items()})


@pytest.fixture(scope="module")
def each(towns):
    return [stored(town) for town in towns]


@pytest.fixture(scope="module")
def both(towns):
    return stored(*towns)


@pytest.mark.parametrize("given", [None, OWN_NAMES], ids=["found names", "own names"])
def test_two_towns_keep_their_names_and_footprints(towns, each, both, given):
    together, alone = footprints(both, names=given), [footprints(town, names=given) for town in each]
    assert set(together.index) == {*alone[0].index, *alone[1].index}
    for town, own in zip(towns, alone, strict=True):
        assert "Fenwick" in own.index
        assert overlaps(own, together, around(town)).min() > 0.9


@pytest.mark.parametrize("given", [None, OWN_NAMES], ids=["found names", "own names"])
@pytest.mark.parametrize("source", ["complaints", "naming_complaints"])
def test_complaints_do_not_spoil_the_listings_map(towns, each, request, source, given):
    alone = footprints(each[0], names=given)
    together = footprints(stored(towns[0], request.getfixturevalue(source)), names=given)
    assert set(together.index) == set(alone.index)
    assert overlaps(alone, together, around(towns[0])).min() > 0.9


def test_given_names_are_drawn_beside_a_town_whose_texts_have_no_words(towns, each):
    alone = footprints(each[0], names=OWN_NAMES)
    together = footprints(stored(towns[0], towns[1].assign(text="🏠")), names=OWN_NAMES)
    assert set(together.index) == set(alone.index)
    assert overlaps(alone, together, around(towns[0])).min() > 0.9


def test_a_shared_name_is_one_row_with_the_counts_and_area_of_both(each, both):
    measures = ["authors", "claimants", "documents", "footprint_authors", "area_km2"]
    first, second, together = (
        geotext.find_names(corpus).set_index("term").loc["Fenwick", measures].astype(float) for corpus in (*each, both)
    )
    assert together.to_dict() == pytest.approx((first + second).to_dict(), rel=0.02)


def test_a_spot_is_named_by_its_own_neighbours_in_either_town(each, both):
    finder = geotext.NameFinder().fit(both)
    for town, term in zip(each, ("Old Wharf", "Kirkwater"), strict=True):
        middle = footprints(town)[term].centroid
        alone, together = (names.used_at(view_of(corpus), middle.y, middle.x) for corpus in (town, both))
        assert together.shares["term"].iloc[0] == finder.predict([[middle.y, middle.x]])[0] == term
        assert together.authors == pytest.approx(alone.authors, rel=0.3)


def test_a_spot_has_no_name_in_a_town_with_nothing_to_rank(towns):
    view = view_of(stored(towns[0], towns[1].assign(text="ok")))
    assert names.used_at(view, *towns[1][["latitude", "longitude"]].median()).shares.empty


def test_moving_a_name_in_one_town_leaves_its_place_in_the_other(towns, both, catalogue):
    before = footprints(both)
    beside = before["Tanner Hill"].centroid
    catalogue.store("both", both.corpus)
    moved = Decision("wrong_area", "Fenwick", f"{beside.y}, {beside.x}")
    recording.decide(Results(catalogue.open("both")), "Ana", [moved])
    after = footprints(geotext.load("both"))
    first, second = (
        overlaps(before[["Fenwick"]].intersection(around(town)), after, around(town))["Fenwick"] for town in towns
    )
    assert first < 0.5
    assert second == pytest.approx(1)


def test_washington_and_seattle_each_have_their_capitol_hill(real_data):
    files = [real_data / "cities" / city / "listings.csv.gz" for city in ("washington-dc", "seattle")]
    together = footprints(geotext.read(files))
    assert together["Capitol Hill"].contains(CAPITOL_HILLS)
    for file in files:
        corpus = geotext.read(file)
        alone = footprints(corpus)
        kept = overlaps(alone, together, around(corpus.mapped().documents))
        assert len(alone) > 40
        assert (kept > 0.9).mean() > 0.9


def test_a_given_name_has_a_place_in_washington_and_in_seattle(real_data, run, tmp_path):
    files = [real_data / "cities" / city / "listings.csv.gz" for city in ("washington-dc", "seattle")]
    (tmp_path / "own.txt").write_text("Capitol Hill\nPetworth\nBallard\n")
    run("import", *files, "--name", "both")
    run("names", "both", "--names", tmp_path / "own.txt", "--out", tmp_path / "own.gpkg")
    drawn = gpd.read_file(tmp_path / "own.gpkg").set_index("term").to_crs(4326)
    assert drawn.geometry["Capitol Hill"].contains(CAPITOL_HILLS)
    assert drawn.geometry["Petworth"].contains(shapely.Point(-77.024, 38.942))
    assert drawn.geometry["Ballard"].contains(shapely.Point(-122.384, 47.672))
    assert drawn["area_km2"].max() < 20


def test_bostons_reports_do_not_spoil_its_listings(real_data):
    listings = real_data / "cities/boston/listings.csv.gz"
    alone = footprints(geotext.read(listings))
    together = footprints(geotext.read([listings, real_data / "texts/boston-reports/texts.csv.gz"]))
    lists = pd.concat(map(gpd.read_file, listings.parent.glob("reference/*.geojson")))
    listed_alone, listed_together = (set(found.index) & set(lists["name"]) for found in (alone, together))
    assert len(listed_alone) >= 20
    assert listed_together >= listed_alone
    assert len(listed_together) / len(together) >= 0.95 * len(listed_alone) / len(alone)
    assert overlaps(alone, together, shapely.box(-72, 42, -70, 43)).median() > 0.9
