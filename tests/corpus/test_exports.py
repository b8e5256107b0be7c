"""Files as survey tools, APIs and GIS programs write them."""

import json
import shutil

import geopandas as gpd
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import geotext
from geotext.corpus.options import Upload
from geotext.errors import AmbiguousInputError, InputError, OptionError
from geotext.resources import ROOT

EXPORTS = ROOT / "tests/inputs/exports"
CASES = json.loads((EXPORTS / "cases.json").read_text(encoding="utf-8"))
TEXTS = ["A bakery in Old Wharf, with a queue", "The lamp by the steps is out", "Quiet benches behind the hill"]
LATITUDES, LONGITUDES = [52.5101, 52.5121, 52.5141], [13.4021, 13.4051, 13.4081]
CLEAN = pd.DataFrame({"text": TEXTS, "lat": LATITUDES, "lon": LONGITUDES})
RECORDS, ROWS = CLEAN.to_dict("records"), CLEAN.to_numpy().tolist()
POINTS = gpd.GeoDataFrame({"description": TEXTS}, geometry=gpd.points_from_xy(LONGITUDES, LATITUDES), crs=4326)


def read(name, content, **options):
    return geotext.read(Upload(name, content if isinstance(content, bytes) else content.encode()), **options)


def assert_clean(corpus, rows=slice(None)):
    assert corpus.text().tolist() == TEXTS[rows]
    assert corpus.documents["latitude"].tolist() == pytest.approx(LATITUDES[rows], abs=1e-6)
    assert corpus.documents["longitude"].tolist() == pytest.approx(LONGITUDES[rows], abs=1e-6)


@pytest.mark.parametrize("case", CASES, ids=[case["file"] for case in CASES])
def test_an_export_needs_no_option(case, run, tmp_path):
    assert f"All {case['rows']} have a position" in run("import", EXPORTS / case["file"], "--name", "case").output
    run("export", "case", "--out", tmp_path / "out.csv")
    table = pd.read_csv(tmp_path / "out.csv", parse_dates=["time"])
    assert len(table) == case["rows"]
    first = table.iloc[0]
    found = {**first, "text": " ".join(first["text"].split()), "time": str(first["time"])}
    assert {key: found[key] for key in case["first"]} == pytest.approx(case["first"])


def test_import_says_when_nothing_has_a_position(run, tmp_path):
    CLEAN[["text"]].to_csv(tmp_path / "plain.csv", index=False)
    assert "None has a position" in run("import", tmp_path / "plain.csv", "--name", "plain").output


@pytest.mark.parametrize("orient", ["columns", "index", "split", "table", "records"])
@pytest.mark.parametrize("index", [[0, 1, 2], ["a", "b", "c"]])
def test_json_in_each_of_pandas_layouts(orient, index):
    assert_clean(read("a.json", CLEAN.set_axis(index).to_json(orient=orient)))


@pytest.mark.parametrize(
    "value",
    [
        {"status": "ok", "message": "3 found", "response": {"docs": RECORDS}},
        {"success": True, "result": {"fields": [{"id": name} for name in CLEAN], "records": RECORDS}},
        {"took": 3, "hits": {"total": {"value": 3}, "hits": [{"_id": "a", "_source": own} for own in RECORDS]}},
        {"kind": "Listing", "data": {"children": [{"kind": "t3", "data": own} for own in RECORDS]}},
        {"records": [{"id": "rec1", "fields": own} for own in RECORDS], "offset": "x"},
        {"users": [{"id": n, "login": "a"} for n in range(9)], "notes": RECORDS},
        {"meta": {"view": {"columns": [{"name": name} for name in CLEAN]}}, "data": ROWS},
        {"range": "A1:C4", "majorDimension": "ROWS", "values": [list(CLEAN), *ROWS]},
        {"reports": {f"-Nx{n}": own for n, own in enumerate(RECORDS)}},
        CLEAN.to_dict("list"),
        [list(CLEAN), *ROWS],
        [RECORDS[:2], RECORDS[2:]],
    ],
)
@pytest.mark.parametrize("name", ["a.json", "a.txt"])
def test_json_records_are_found(value, name):
    assert_clean(read(name, json.dumps(value, indent=1)))


def test_a_line_of_json_is_a_page_or_a_record_with_lists():
    pages = [{"stat": "ok", "photos": {"page": 1, "photo": part}} for part in (RECORDS[:2], RECORDS[2:])]
    assert_clean(read("a.jsonl", "\n".join(map(json.dumps, pages))))
    posts = [
        {"comment": own["text"], "lat": own["lat"], "lon": own["lon"], "meta": {"items": [{"caption": "x"}] * 2}}
        for own in RECORDS
    ]
    assert_clean(read("a.jsonl", "\n".join(map(json.dumps, posts))))


def test_esri_json_in_web_mercator():
    features = [
        {"attributes": {"Notes": text}, "geometry": {"x": point.x, "y": point.y}}
        for text, point in zip(TEXTS, POINTS.to_crs(3857).geometry, strict=True)
    ]
    assert_clean(read("q.json", json.dumps({"spatialReference": {"wkid": 102100}, "features": features})))


@pytest.mark.parametrize(
    ("header", "form"),
    [
        ("where", "{0} {1} 34 4.9"),
        ("location", "{0}, {1}, -2.5"),
        ("start_latlng", "[{0}, {1}]"),
        ("_geolocation", '["{0}", "{1}"]'),
        ("fields.geo_point_2d", "[{0}, {1}]"),
        ("coordinates", "[{1}, {0}, 34.0]"),
        ("Coordinates", "{0},{1},34,5"),
        ("Coordinates (lat, lon)", "[{0}, {1}]"),
        ("Location (long, lat)", "{1}, {0}"),
        ("Where did you wait long for a late bus", "{0}, {1}"),
        ("coords_coords", "c({1}, {0})"),
        ("link", "geo:{0},{1};u=35"),
    ],
)
@pytest.mark.parametrize("missing", ["", "NA NA", "[null, null]"])
def test_a_position_in_one_cell_of_some_rows(header, form, missing):
    cells = [form.format(*position) for position in zip(LATITUDES, LONGITUDES, strict=True)]
    table = pd.DataFrame({"text": [*TEXTS, *["Somewhere"] * 2000], header: [*cells, *[missing] * 2000]})
    assert_clean(read("a.csv", table.to_csv(index=False)))


@pytest.mark.parametrize("header", ["location", "geolocation", "center"])
def test_an_array_in_no_known_order_is_asked_about(header):
    content = json.dumps([{"text": own["text"], header: [own["lat"], own["lon"]]} for own in RECORDS])
    with pytest.raises(AmbiguousInputError, match="both orders"):
        read("a.json", content)
    assert_clean(read("a.json", content, swap=True))
    sydney = read("a.json", json.dumps([{"text": "The bridge", "location": [-33.85, 151.21]}]))
    assert sydney.documents.loc[0, ["latitude", "longitude"]].tolist() == [-33.85, 151.21]


def tweets(version, boxes):
    """The first has a point of its own."""
    posts = [{"created_at": "2024-03-14T09:30:00Z", "author_id": "7", "text": text} for text in TEXTS]
    point = {"type": "Point", "coordinates": [LONGITUDES[0], LATITUDES[0]]}
    if version == "rtweet":
        corners = [" ".join(map(str, (w, e, e, w, s, s, n, n))) for w, s, e, n in boxes]
        table = pd.DataFrame(posts).assign(geo_coords=["52.5101 13.4021", "NA NA", "NA NA"], bbox_coords=corners)
        return "a.csv", table.to_csv(index=False)
    for number, (post, (w, s, e, n)) in enumerate(zip(posts, boxes, strict=True)):
        ring = {"type": "Polygon", "coordinates": [[[w, s], [e, s], [e, n], [w, n]]]}
        post |= {"place": {"bounding_box": ring}} if version == "1.1" else {"geo": {"place_id": str(number)}}
    if version == "1.1":
        return "a.jsonl", "\n".join(map(json.dumps, [posts[0] | {"coordinates": point}, *posts[1:]]))
    posts[0]["geo"]["coordinates"] = point
    places = [{"id": str(number), "geo": {"bbox": box}} for number, box in enumerate(boxes)]
    return "a.json", json.dumps({"data": posts, "includes": {"places": places}})


@pytest.mark.parametrize("version", ["1.1", "2", "rtweet"])
def test_a_small_place_gives_its_middle_and_a_large_one_is_counted(version):
    city, park = [13.08, 52.33, 13.76, 52.67], [13.4031, 52.5111, 13.4071, 52.5131]
    corpus = read(*tweets(version, [city, park, city]))
    assert_clean(corpus, slice(2))
    assert corpus.set_aside["reason"].tolist() == ["tagged only with a place over 2 km across"]
    assert "at its middle" in corpus.notes[0]


@pytest.mark.parametrize(
    ("suffix", "driver"), [("fgb", "FlatGeobuf"), ("gml", "GML"), ("xml", "GML"), ("gdb", "OpenFileGDB")]
)
def test_other_formats_of_gdal(suffix, driver, tmp_path):
    file = tmp_path / f"points.{suffix}"
    POINTS.rename(columns={"description": "comment"}).to_file(
        file, driver=driver, **{"SPATIAL_INDEX": "NO"} if suffix == "fgb" else {}
    )
    if file.is_dir():
        file = shutil.make_archive(tmp_path / "packed", "zip", tmp_path, file.name)
    assert_clean(geotext.read(file))


def test_topojson_and_georss():
    points = [{"type": "Point", "coordinates": [x, y], "properties": {"text": text}} for text, y, x in ROWS]
    topology = {"type": "Topology", "arcs": [], "objects": {"a": {"type": "GeometryCollection", "geometries": points}}}
    assert_clean(read("a.json", json.dumps(topology)))
    items = "".join(f"<item><title>{text}</title><georss:point>{y} {x}</georss:point></item>" for text, y, x in ROWS)
    feed = f'<rss version="2.0" xmlns:georss="http://www.georss.org/georss"><channel>{items}</channel></rss>'
    assert_clean(read("feed.xml", feed))


@pytest.mark.parametrize(
    ("name", "content", "what"),
    [
        ("a.xml", '<?xml version="1.0"?>\n<osm>\n<note>A lamp, out</note>\n</osm>', "XML of the kind <osm>"),
        ("a.csv", "<!DOCTYPE html>\n<html><body>Please sign in</body></html>", "a web page"),
        ("a.pdf", "%PDF-1.4\n1 0 obj\n", "a PDF"),
        ("a.txt", "{\\rtf1\\ansi Hello}", "an RTF document"),
        ("a.sav", "$FL2@(#) IBM SPSS", "an SPSS file"),
        ("a.db", "SQLite format 3\0", "an SQLite database"),
        ("a.sql", "INSERT INTO notes VALUES (1, 'A lamp');\n", "an SQL script"),
        ("a.yaml", "- text: A lamp, out\n  lat: 52.5\n- text: A bench\n", "a .yaml file"),
        ("a.vrt", "<OGRVRTDataSource><OGRVRTLayer/></OGRVRTDataSource>", "XML of the kind <OGRVRTDataSource>"),
    ],
)
def test_a_format_that_is_not_understood_is_refused_by_name(name, content, what):
    with pytest.raises(InputError, match=f"{name} is {what}, which geotext does not read"):
        read(name, content)


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1251", "Маленькое кафе у реки, где по утрам всегда очередь за свежим хлебом"),
        ("cp932", "川のそばの小さな喫茶店には、毎朝たくさんの人が並んでいます"),
        ("utf-8", "Café pequeño junto al río"),
    ],
)
def test_a_shapefile_that_does_not_state_its_encoding(encoding, text, tmp_path):
    POINTS.assign(description=text).rename(columns={"description": "text"}).to_file(
        tmp_path / "a.shp", encoding=encoding
    )
    (tmp_path / "a.cpg").unlink()
    assert geotext.read(tmp_path / "a.shp").text().tolist() == [text] * 3
    if encoding != "utf-8":
        (tmp_path / "a.cpg").write_text("UTF-8")
        with pytest.raises(OptionError, match="--encoding") as raised:
            geotext.read(tmp_path / "a.shp")
        assert "--" not in raised.value.on_page


GEOCODED = [f"{n} Vane Street, Upper Fenwick, Saltmere, Far County, 10115, Invented Land" for n in range(30)]
SAID = [f"The lamp by step {n} has been out all week" for n in range(30)]
NAMED = ["Leith", "Old Town", "Gorgie"] * 10


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"Comment": ["Checked by phone", *[""] * 29], "What did you see": SAID}, ["What did you see"]),
        ({"comment": [*SAID[:3], *[""] * 27], "ward": ["Old Town and the Docks of the North"] * 30}, ["comment"]),
        ({"comment": [*SAID[:3], *[""] * 27], "address": GEOCODED}, ["comment"]),
        ({"Postcode": [f"EH{n} 9AB" for n in range(30)], "Area": NAMED}, ["Area"]),
        ({"title": SAID, "address": GEOCODED}, ["title"]),
        ({"title": SAID, "display_name": GEOCODED}, ["title"]),
        ({"title": SAID, "formatted_address": NAMED}, ["title"]),
        ({"title": SAID, "address": NAMED}, ["title", "address"]),
        ({"What should the council address?": SAID, "Ward": NAMED}, ["What should the council address?"]),
        ({"opinion_padres": SAID, "barrio": NAMED}, ["opinion_padres"]),
        ({"desc": SAID, "cmt": SAID}, ["desc"]),
        ({"Your area": NAMED, "Place": GEOCODED}, ["Your area"]),
    ],
)
def test_the_text_is_peoples_own_words(columns, expected):
    assert geotext.read(pd.DataFrame(columns)).columns["text"] == expected


def test_questions_as_headers():
    answers = "".join(f"{name},{said}\n" for name, said in zip(NAMED, SAID, strict=True))
    corpus = read("a.csv", f"What do you call the area where you live?,Is there anything else to tell us?\n{answers}")
    assert corpus.text().tolist() == SAID
    qualtrics = (
        'Q1,LocationLatitude,LocationLongitude\nWhat did you see?,Latitude,Longitude\n"{""ImportId"":""a""}",b,c\n'
    )
    corpus = read("a.csv", qualtrics + CLEAN.to_csv(index=False, header=False))
    assert_clean(corpus)
    assert corpus.set_aside.empty


def test_the_header_row_can_be_given():
    content = "text,lat,lon\nsee below,,\nsaid,y,x\n" + CLEAN.to_csv(index=False, header=False)
    assert read("a.csv", content, header_row=3).columns["text"] == ["said"]
    assert len(read("a.csv", "Old Wharf\nFenwick\n", header_row=0)) == 2
    with pytest.raises(InputError, match=r"Row 9 of a\.csv is empty or missing"):
        read("a.csv", content, header_row=9)


@pytest.mark.parametrize(
    "lines",
    [
        ["Old Wharf", "A bakery, a bench, and a lamp", '"Lovely" they say, and it is'],
        ["小区很安静,交通方便", "靠近地铁站,周边有公园", "房间干净,房东热情"],
        ["A lamp is out", "Location, date, time, all were wrong", "A bench is broken"],
        ["Quiet, green", "Loud, but fun", "Near the park, far from the shops"],
        ["<b>Bold</b> start", "and a <b>bold</b>"],
    ],
)
def test_a_txt_has_one_text_a_line(lines):
    found = read("a.txt", "\r\n".join(lines)).text().tolist()
    assert found == [line.replace("<b>", "").replace("</b>", "") for line in lines]


@pytest.mark.parametrize("name", ["a.txt", "a.dat", "a"])
@pytest.mark.parametrize("separator", [",", "\t", ";"])
def test_a_table_is_one_whatever_its_suffix(name, separator):
    assert_clean(read(name, CLEAN.to_csv(index=False, sep=separator)))


def test_the_fuller_of_two_positions_is_read():
    table = CLEAN.assign(geopoint=[f"{y} {x} 0 5" for _, y, x in ROWS])
    table.loc[1:, ["lat", "lon"]] = None
    assert_clean(geotext.read(table))


def test_socratas_locations():
    columns = [{"name": name} for name in ("sid", "Description", "Location")]
    address = json.dumps({"address": "1 Wharf St", "city": "Saltmere"})
    rows = [
        [n, text, [(n and address) or None, str(lat), str(lon), None, False]] for n, (text, lat, lon) in enumerate(ROWS)
    ]
    rows.append([3, "Somewhere unknown", [address, None, None, None, True]])
    assert_clean(read("rows.json", json.dumps({"meta": {"view": {"columns": columns}}, "data": rows})))


def test_the_middles_of_overpasses_ways():
    elements = [
        {"type": "way" if n else "node", "id": n, "description": text}
        | ({"center": {"lat": lat, "lon": lon}} if n else {"lat": lat, "lon": lon})
        for n, (text, lat, lon) in enumerate(ROWS)
    ]
    assert_clean(read("overpass.json", json.dumps({"version": 0.6, "elements": elements})))


@pytest.mark.parametrize("ending", [" 34.0 5.0;", " 0 0; ", ";"])
def test_a_trace_stands_at_its_middle_point(ending):
    traces = [
        "".join(f"{lat + step:.5f} {lon + step:.5f}{ending}" for step in (-0.001, 0, 0.001)).rstrip("; " * (n % 2))
        for n, (_, lat, lon) in enumerate(ROWS)
    ]
    assert_clean(read("odk.csv", pd.DataFrame({"text": TEXTS, "my_walk": traces}).to_csv(index=False)))


def test_a_surveys_long_options_do_not_displace_its_free_text():
    options = [
        f"I {how} that my street has become a safer and more pleasant place to live" for how in ("agree", "deny")
    ]
    answers = [f"{TEXTS[n % 3]} {'ha' * n}" if n % 2 else "" for n in range(12)]
    table = pd.DataFrame({"What is your view?": options * 6, "Q7": answers, "lat": 52.5, "lon": 13.4})
    assert geotext.read(table).columns["text"] == ["Q7"]


def test_an_address_without_commas_is_not_joined_to_a_title():
    lines = [f"{n}2 North Wharf Street Old Town Saltmere SM{n} 4AB United Kingdom" for n in range(1, 4)]
    assert_clean(geotext.read(CLEAN.rename(columns={"text": "title"}).assign(where=lines)))


def test_an_outline_from_odk_stands_inside_itself():
    corners = [(-1, -1), (-1, 1), (1, 1), (1, -1), (-1, -1)]
    outlines = [
        ";".join(f"{lat + north / 100:.5f} {lon + east / 100:.5f} 1.0E-4 5.0" for north, east in corners)
        for _, lat, lon in ROWS
    ]
    assert_clean(read("odk.csv", pd.DataFrame({"text": TEXTS, "my_area": outlines}).to_csv(index=False)))


def test_advertisements_that_end_alike_are_no_addresses():
    ads = [
        f"Sunny {n} Bedroom Flat With Quiet Garden In {area} London" for n, area in enumerate(("Soho", "Bow", "Kew"))
    ]
    assert geotext.read(CLEAN.drop(columns="text").assign(ad=ads, agent="Wharf Lettings")).columns["text"] == ["ad"]


@pytest.mark.parametrize(
    ("extra", "options"),
    [
        (pa.array([["a", "b"], [], ["c"]]), {}),
        (pa.array([{"a": "x"}, None, {"a": "y"}]), {}),
        (pa.array([[("k", "v")]] * 3, pa.map_(pa.string(), pa.string())), {}),
        (pa.array(["a", "b", "c"], pa.string_view()), {}),
        (pa.array(["a", "b", "c"]), {"use_dictionary": False, "column_encoding": {"text": "DELTA_LENGTH_BYTE_ARRAY"}}),
        (pa.array(["a", "b", "c"]), {"use_dictionary": False, "column_encoding": {"text": "DELTA_BYTE_ARRAY"}}),
    ],
    ids=["list", "struct", "map", "view", "delta-length", "delta"],
)
def test_parquet_of_any_types_and_encodings(extra, options, tmp_path):
    table = pa.Table.from_pandas(CLEAN).append_column("extra", extra)
    pq.write_table(table, path := tmp_path / "file.parquet", row_group_size=2, **options)
    assert_clean(geotext.read(path))
