"""Headers, dates, coordinates and markup as people write them."""

import numpy as np
import pandas as pd
import pytest

import geotext
from geotext.corpus import area_files, markup, positions, times
from geotext.corpus.options import Upload
from geotext.errors import AmbiguousInputError, InputError


def read(content, name="file.csv", **options):
    return geotext.read(Upload(name, content if isinstance(content, bytes) else content.encode()), **options)


def column(*values):
    return pd.Series(values, dtype="str")


@pytest.mark.parametrize(
    "header",
    [
        "ID, Text ,LATITUDE,Longitude",
        "Identifiant,Commentaire,Latitude (°),Longitude (°)",
        "id,Beschreibung,Breitengrad,Längengrad",
        "id,Descripción,Latitud,Longitud",
        "postId,reviewText,geoLat,geoLng",
        "id,whatever they said,Y,X",
    ],
)
def test_headers(header):
    row = read(f"{header}\n7,A quiet flat by the park,38.9,-77.1\n").to_frame().iloc[0]
    assert row[["id", "text", "latitude", "longitude"]].tolist() == ["7", "A quiet flat by the park", 38.9, -77.1]


@pytest.mark.parametrize("separator", [",", ";", "\t", "|"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_separators_and_line_ends(separator, end):
    rows = [
        ["Export of the spring"],
        [],
        ["text", "lat", "lon"],
        ['"one, two; three | four"', "1.5", "2.5"],
        ["", "", ""],
        ["five", "3.5", "4.5"],
    ]
    assert read(end.join(map(separator.join, rows))).text().tolist() == ["one, two; three | four", "five"]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("utf-8-sig", "Café près du métro"),
        ("utf-16", "Café près du métro"),
        ("cp1252", "Un café très agréable près du métro, à côté de l’école"),
        ("cp1251", "Уютная квартира в центре города рядом с метро"),
        ("cp1253", "Διαμέρισμα στο κέντρο της πόλης κοντά στη θάλασσα"),
        ("shift_jis", "新宿駅から徒歩五分の静かな部屋です"),
    ],
)
def test_encodings(encoding, text):
    assert read(("id,text\n" + f'1,"{text}"\n' * 5).encode(encoding)).text()[0] == text


def test_encoding_and_separator_can_be_named():
    assert read("id~text\n1~Caf\xe9\n".encode("cp850"), encoding="cp850", separator="~").text()[0] == "Café"
    with pytest.raises(InputError, match="--encoding"):
        read("id,text\n1,Caf\xe9\n".encode("cp1252"), encoding="utf-8")


@pytest.mark.parametrize(
    "written",
    [
        "2024-03-25T14:30:00Z",
        "2024-03-25 14:30",
        "2024-03-25T10:30:00-04:00",
        "2024-03-25 10:30:00 EDT",
        "2024/03/25 14:30:00",
        "25.03.2024 14:30",
        "3/25/24 2:30 PM",
        "March 25, 2024 2:30 pm",
        "25 März 2024 14:30",
        "25 de marzo de 2024 14:30",
        "Mon Mar 25 14:30:00 +0000 2024",
        "1711377000",
        "1711377000000",
        "45376.6041666667",
        "20240325143000",
    ],
)
def test_dates(written):
    assert times.read("file", column(written, ""), day_first=None).tolist() == [
        pd.Timestamp("2024-03-25 14:30"),
        pd.NaT,
    ]


def test_dates_that_could_be_either_way_are_asked_about():
    with pytest.raises(AmbiguousInputError, match="--day-first"):
        read("text,date\na b,05/01/2024\nc d,06/02/2024\n")
    for day_first, month in ((True, 1), (False, 5)):
        assert read("text,date\na b c,05/01/2024\n", day_first=day_first).documents.at[0, "time"].month == month
    with pytest.raises(InputError, match="mixes"):
        read("text,date\na b,25/01/2024\nc d,01/25/2024\n")


def test_an_unreadable_date_keeps_its_row():
    corpus = read("text,date\nfirst,2024-01-05\nsecond,2024-01-06\nthird,soon\n")
    assert corpus.documents["time"].isna().tolist() == [False, False, True]
    assert "soon" in corpus.notes[0]


@pytest.mark.parametrize(
    "written",
    [
        "-77.51",
        "−77,51",
        "77.51 W",
        "W 77.51°",
        "77°30'36\"W",
        "77° 30.6′ W",
        "-77 30 36",
        "(77.51)",
        "77.51-",
        "－７７．５１",
        " -7.751e1 ",
    ],
)
def test_typed_coordinates(written):
    assert positions.numbers(column(written))[0] == pytest.approx(-77.51)


@pytest.mark.parametrize(
    "cell",
    [
        "(38.9, -77.1)",
        "38.9 -77.1",
        "38.9° N, 77.1° W",
        "[-77.1, 38.9]",
        "POINT Z (-77.1 38.9 12)",
        "SRID=4326;POINT(-77.1 38.9)",
        '{"type": "Point", "coordinates": [-77.1, 38.9]}',
    ],
)
def test_positions_in_one_column(cell):
    documents = geotext.read(pd.DataFrame({"text": ["a flat"], "where": [cell]})).documents
    np.testing.assert_allclose(documents.loc[0, ["latitude", "longitude"]].to_numpy(float), [38.9, -77.1])


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("<p>One</p><p>Two <a href='x'>here</a></p>", "One\nTwo here"),
        ("a<script>alert(1)</script>b", "a b"),
        ("B&amp;B &#233; &lt;b&gt;", "B&B é <b>"),
        ("cut short<br /", "cut short"),
        ("x <y and z> w, I <3 it, ?a=1&copy=2", "x <y and z> w, I <3 it, ?a=1&copy=2"),
    ],
)
def test_markup(written, plain):
    assert markup.strip(column(written))[0] == plain


def test_an_open_quotation_mark_never_swallows_rows():
    with pytest.raises(InputError, match="line 3"):
        read('id,text\n1,fine\n2,"never closed\n3,lost\n')


def test_a_row_with_too_many_cells_is_set_aside():
    corpus = read("text,lat,lon\n" + "fine,1.5,2.5\n" * 5 + "one, two,1.5,2.5\n")
    assert len(corpus) == 5
    assert "more cells" in corpus.set_aside.at[0, "reason"]


def test_headerless_columns_go_by_number():
    corpus = read("0;Crash on the bridge, two cars;YES\n1;Lovely day;NO;\n", id=1, text=2, label=3)
    assert corpus.to_frame()[["id", "label"]].to_numpy().tolist() == [["0", "YES"], ["1", "NO"]]


def test_unnamed_coordinates_are_not_dropped_in_silence():
    with pytest.raises(InputError, match="--lat"):
        read("a quiet flat,38.91234,-77.01234\na loud flat,38.92234,-77.02234\n")


def test_ids_that_passed_through_floats():
    corpus = read("id,text,user\n12.0,a flat,1.10346E+18\n")
    assert corpus.documents.at[0, "id"] == "12"
    assert "rounded" in corpus.notes[0]


def test_a_geometry_that_is_not_numbers_is_no_position():
    corpus = read("text,wkt\na flat,POINT (1 2)\na loft,POINT (nan 2)\na room,POINT (inf 2)\n")
    assert corpus.set_aside["reason"].tolist() == ["with no position"] * 2


def test_quotation_marks_in_unquoted_tsv_are_text():
    texts = ['"Best" view', '"open', 'closed"', "a, b"]
    assert read('id\ttext\n1\t"Best" view\n2\t"open\n3\tclosed"\n4\t"a, b"\n', "file.tsv").text().tolist() == texts


@pytest.mark.parametrize(
    "written", [("31000.5", "950"), ("$31,000.5", "$950"), ("31.000,5", "950"), ("31\xa0000,5 €", "950,0 €")]
)
def test_a_name_lists_amounts(written):
    names = area_files.read_names(pd.DataFrame({"name": ["Old Wharf", "Ropery"], "income": written}))
    assert names["income"].tolist() == [31000.5, 950]
