import gzip
import io
import json
import zipfile

import geopandas as gpd
import numpy as np
import openpyxl
import pandas as pd
import pytest
import shapely

import geotext
from geotext.corpus import area_files, tables
from geotext.corpus.options import ReadOptions, Upload
from geotext.errors import AmbiguousInputError, InputError

BIG_ID = 2**62 + 1


@pytest.fixture
def layer():
    ids = pd.array([BIG_ID, None], "Int64")
    return gpd.GeoDataFrame(
        {"id": ids, "text": ["a flat", "NA"]}, geometry=shapely.points([[-77.1, 38.9], [-77.2, 38.8]]), crs=4326
    )


def as_json(value, name="file.json"):
    return Upload(name, json.dumps(value).encode())


@pytest.mark.parametrize("suffix", [".gpkg", ".geojson", ".parquet", ".shp", "frame"])
def test_spatial_formats_keep_ids_and_bring_their_crs(layer, tmp_path, suffix):
    projected, path = layer.to_crs(26918), tmp_path / f"file{suffix}"
    if suffix == ".parquet":
        projected.to_parquet(path)
    elif suffix != "frame":
        projected.to_file(path)
    table = geotext.read(projected if suffix == "frame" else path).to_frame()
    assert table.loc[0, "id"] == str(BIG_ID)
    assert table["text"].tolist() == ["a flat", "NA"]
    np.testing.assert_allclose(table["longitude"], [-77.1, -77.2], atol=1e-7)


def test_kml_folders_are_one_corpus():
    folder = (
        "<Folder><name>{0}</name><Placemark><description>{0} flat</description><Point>"
        "<coordinates>-77.1,38.9,0</coordinates></Point></Placemark></Folder>"
    )
    kml = f'<?xml version="1.0"?><kml xmlns="http://www.opengis.net/kml/2.2"><Document>{folder.format("one")}{folder.format("two")}</Document></kml>'
    table = geotext.read(Upload("map.kml", kml.encode())).to_frame()
    assert table["text"].tolist() == ["one flat", "two flat"]
    assert table["latitude"].tolist() == [38.9, 38.9]


@pytest.mark.parametrize("name", ["map.kml", "map.gpkg", "map.shp", "map.geojson"])
def test_a_file_cannot_make_the_reader_open_another(tmp_path, name):
    (tmp_path / "other.csv").write_text("text\nnot for reading\n")
    indptr = (
        "<OGRVRTDataSource><!--<kml>--><OGRVRTLayer name='other'>"
        f"<SrcDataSource>{tmp_path}/other.csv</SrcDataSource></OGRVRTLayer></OGRVRTDataSource>"
    )
    with pytest.raises(InputError, match="not"):
        geotext.read(Upload(name, indptr.encode()))


def test_tweets_of_both_versions():
    point = {"type": "Point", "coordinates": [-77.1, 38.9]}
    first = {
        "id": BIG_ID,
        "created_at": "Fri Jan 05 10:00:00 +0000 2024",
        "text": "cut…",
        "extended_tweet": {"full_text": "the whole text"},
        "user": {"id": 5, "description": "a long story about the writer"},
    }
    second = {
        "id": str(BIG_ID),
        "created_at": "2024-01-05T10:00:00.000Z",
        "text": "the whole text",
        "author_id": "5",
        "geo": {"coordinates": point},
    }
    for value in (
        [first | {"coordinates": point}],
        [first | {"geo": {"type": "Point", "coordinates": [38.9, -77.1]}}],
        {"data": [second], "includes": {"users": [{"id": "5"}]}},
    ):
        row = geotext.read(as_json(value)).to_frame().iloc[0].tolist()
        assert row[:6] == [str(BIG_ID), "the whole text", 38.9, -77.1, pd.Timestamp("2024-01-05 10:00"), "5"]


def test_nested_fields():
    corpus = geotext.read(
        as_json({"results": [{"post": {"text": "a quiet flat"}, "place": {"lat": 38.9, "lng": -77.1}}]})
    )
    assert corpus.to_frame().loc[0, ["text", "latitude"]].tolist() == ["a quiet flat", 38.9]


def test_several_files_keep_their_sources(tmp_path):
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(b"text,lat,lon,price\nfirst,1.5,2.5,10\n"))
    (tmp_path / "b.tsv").write_text("Comments\tLatitude\tLongitude\nsecond\t1.6\t2.6\n")
    corpus = geotext.read([tmp_path / "a.csv.gz", tmp_path / "b.tsv"])
    assert corpus.text().tolist() == ["first", "second"]
    assert corpus.documents["source"].tolist() == ["a.csv", "b.tsv"]
    assert corpus.attributes["price"].tolist() == ["10", ""]


def test_a_workbook_with_two_tables_asks_which():
    buffer = io.BytesIO()
    with pd.ExcelWriter(buffer) as book:
        pd.DataFrame({"About": ["collected in spring"]}).to_excel(book, sheet_name="Notes", index=False)
        for year in ("2023", "2024"):
            pd.DataFrame({"id": [1], "text": [f"flat of {year}"]}).to_excel(book, sheet_name=year, index=False)
    with pytest.raises(AmbiguousInputError, match="--layer"):
        geotext.read(Upload("book.xlsx", buffer.getvalue()))
    assert geotext.read(Upload("book.xlsx", buffer.getvalue()), layer="2024").text()[0] == "flat of 2024"


def test_a_read_me_in_an_archive_is_not_data():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("data/README.txt", "This file holds listings.\nPlease cite us.\n")
        archive.writestr("data/listings.csv", "id,text\n1,a flat\n")
    assert geotext.read(Upload("data.zip", buffer.getvalue())).text().tolist() == ["a flat"]


def test_reviews_join_their_places():
    places = pd.DataFrame({"id": [1, 2], "latitude": [38.9, 38.8], "longitude": [-77.1, -77.2]})
    reviews = pd.DataFrame(
        {"id": [1, 2, 3], "listing_id": [2, 2, 9], "reviewer_id": [1, 1, 2], "comments": ["good", "fine", "lost"]}
    )
    corpus = geotext.read(reviews, places=places)
    assert corpus.documents["latitude"].tolist() == [38.8, 38.8]
    assert corpus.set_aside["reason"].tolist() == ["with no matching place"]


def test_a_boundary_keeps_a_kilometre_around_it():
    square = {
        "type": "Feature",
        "geometry": {
            "type": "Polygon",
            "coordinates": [[[10, 60, 5], [10.1, 60, 5], [10.1, 60.1, 5], [10, 60.1, 5], [10, 60, 5]]],
        },
    }
    east = 10.1 + np.array([-500, 950, 1050]) / 55_715  # metres in a degree of longitude there
    corpus = geotext.read(
        pd.DataFrame({"text": ["in", "near", "out"], "lat": 60.05, "lon": east}),
        boundary=as_json(square, "city.geojson"),
    )
    assert corpus.text().tolist() == ["in", "near"]


def test_name_lists_are_mended_and_cut_to_the_city(inputs):
    bow_tie = shapely.Polygon([(-77.05, 38.85), (-77, 38.9), (-77, 38.85), (-77.05, 38.9)])
    state = gpd.GeoDataFrame(
        {"NAME": ["Crossed", "Nowhere", "Far"], "income": [1, 2, 3]},
        geometry=[bow_tie, None, shapely.box(-80, 37, -79, 38)],
        crs=4326,
    )
    (names,) = geotext.read(inputs / "clean.csv", references=state).references.values()
    assert names["name"].tolist() == ["Crossed", "Nowhere"]
    assert names.geometry[0].is_valid
    assert names.geometry[0].area == pytest.approx(0.05**2 / 2)
    assert names["income"].tolist() == [1, 2]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("l.txt", "Old Wharf\nFenwick\n"),
        ("l.csv", "Old Wharf\nFenwick\n"),
        ("l.csv", "Quartier,lat,lon\nOld Wharf,1.5,2.5\nFenwick,1.6,2.6\n"),
        ("l.json", '["Old Wharf", "Fenwick"]'),
    ],
)
def test_plain_name_lists(name, content):
    assert area_files.read_names(Upload(name, content.encode()))["name"].tolist() == ["Old Wharf", "Fenwick"]


def test_inside_airbnb_needs_no_settings(real_data):
    corpus = geotext.read(real_data / "cities/washington-dc/listings.csv.gz")
    assert (len(corpus), list(corpus.texts.fields), corpus.columns["author"]) == (
        4928,
        ["name", "description", "neighborhood_overview"],
        ["host_id"],
    )
    assert len(corpus.mapped()) == 4928
    assert "room_type" in corpus.attributes


def test_albany_reviews(real_data):
    corpus = geotext.read(
        real_data / "cities/albany/reviews.csv.gz", places=real_data / "cities/albany/listings.csv.gz"
    )
    assert len(corpus.mapped()) == 27_892


def test_the_incident_files_have_their_published_counts(real_data):
    counts = {
        path.stem: geotext.read(path, id=1, text=2, label=3).documents["label"].value_counts().to_dict()
        for path in (real_data / "incidents").glob("*/*.csv")
    }
    assert len(counts) == 20
    assert sum(sum(labels.values()) for labels in counts.values()) == 22_170 + 20_457
    assert counts["Boston2C"] == {"YES": 604, "NO": 2216}
    assert {label.lower(): count for label, count in counts["Sydney4C"].items()} == {
        "crash": 587,
        "fire": 189,
        "shooting": 39,
        "no": 2028,
    }


def test_an_empty_sheet_is_passed_over_and_a_far_stray_cell_is_refused(tmp_path):
    book = openpyxl.Workbook()
    sheet = book.create_sheet("data")
    for row in (["id", "text"], [1, "a flat"]):
        sheet.append(row)
    book.save(tmp_path / "book.xlsx")
    assert len(geotext.read(tmp_path / "book.xlsx")) == 1
    sheet["XFD1048576"] = "stray"
    book.save(tmp_path / "book.xlsx")
    with pytest.raises(InputError, match="stray cells"):
        geotext.read(tmp_path / "book.xlsx")


@pytest.mark.parametrize("suffix", [".csv", ".gpkg", ".parquet"])
def test_rows_set_aside_keep_their_geometry(layer, catalogue, run, tmp_path, suffix):
    catalogue.store("city", geotext.read(layer.assign(text=["a flat", ""], latitude="north")))
    assert run("export", "city", "--set-aside", "--out", tmp_path / f"lost{suffix}").error is None
    ((_, table),) = tables.read(tmp_path / f"lost{suffix}", ReadOptions())
    assert "POINT (-77.2 38.8)" in table.iloc[0].tolist()
