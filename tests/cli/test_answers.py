"""Locate and Classify give the user's own rows back, each with its answer."""

import geopandas as gpd
import pandas as pd
import pytest

import geotext

CITY = "example-saltmere"
TEXTS = ["Two cars collided in Fenwick, lane blocked", "", "=A lovely quiet day out in Kestrel Point"]
ANSWERS = {
    "locate": ["id", "latitude", "longitude", "radius80_m", "telling"],
    "classify": ["id", "label", "probability", "familiar"],
}


def read(file):
    return pd.read_csv(file, dtype=str, keep_default_na=False)


@pytest.mark.parametrize("command", ANSWERS)
def test_every_column_and_row_comes_back(run, tmp_path, command):
    given = pd.DataFrame({"ref": ["007", "b", "b"], "text": TEXTS, "Label": list("xyz"), "latitude": ["1", "", "3"]})
    given.to_csv(tmp_path / "texts.csv", index=False)
    assert not run(command, CITY, tmp_path / "texts.csv", "--out", tmp_path / "out.parquet").error
    table = pd.read_parquet(tmp_path / "out.parquet")
    assert list(table)[:-4] == ANSWERS[command]
    assert table.iloc[:, -4:].to_numpy().tolist() == given.to_numpy().tolist()
    assert {"locate": "latitude (file)", "classify": "Label (file)"}[command] in table
    for out in ("again.parquet", "again.gpkg"):
        assert not run(command, CITY, tmp_path / "out.parquet", "--texts-column=text", "--out", tmp_path / out).error


@pytest.mark.parametrize("header", ["", ";text;mine\n", "index;text;mine\n"])
def test_a_file_that_counts_from_zero_keeps_its_numbers(run, tmp_path, header):
    (file := tmp_path / "posts.csv").write_text(header + "".join(f"{n};{TEXTS[0]} {n};NO\n" for n in range(3)))
    run("import", file, "--name", "posts")
    for texts in (file, "posts"):
        run("classify", CITY, texts, "--out", tmp_path / "out.csv")
        table = read(tmp_path / "out.csv")
        assert table["id"].tolist() == ["0", "1", "2"]
        assert (table == f"{TEXTS[0]} 2").any(axis=1).tolist() == [False, False, True]


def test_a_layer_keeps_its_shapes(run, tmp_path):
    gpd.GeoDataFrame({"text": TEXTS}, geometry=gpd.points_from_xy([1, 2, 3], [4, 5, 6]), crs=4326).to_file(
        file := tmp_path / "texts.geojson"
    )
    run("locate", CITY, file, "--out", tmp_path / "out.csv")
    assert read(tmp_path / "out.csv")["geometry"].tolist() == ["POINT (1 4)", "POINT (2 5)", "POINT (3 6)"]


@pytest.mark.parametrize("answer", [geotext.locate_texts, geotext.classify_texts])
def test_a_frame_keeps_its_index_and_types(saltmere, answer):
    given = pd.DataFrame({"text": TEXTS, "stars": [1.5, 2, None]}, index=[7, 0, 3])
    table = answer(saltmere, given)
    pd.testing.assert_frame_equal(table[list(given)], given)
    assert table["id"].tolist() == ["7", "0", "3"]
    assert answer(saltmere, TEXTS)["text"].tolist() == TEXTS


@pytest.mark.parametrize(
    ("name", "tab", "file"), [("locate", "Many texts", "positions.csv"), ("classify", "Many posts", "classes.csv")]
)
def test_the_page_lets_the_text_be_chosen_and_agrees_with_the_command(run, view, tmp_path, name, tab, file):
    given = pd.DataFrame({"n": [0, 1, 2], "text": "the very same words", "remark": TEXTS})
    given.to_csv(texts := tmp_path / "texts.csv", index=False)
    page = view(name, {"corpus": CITY, "tab": tab}).upload("A table with a column of texts", texts)
    guessed = read(page.download(file))
    chosen = read(page.set("The text is in", ["remark"]).set("The ids are in", "n").download(file))
    run(name, CITY, texts, "--texts-column", "remark", "--texts-id", "n", "--out", tmp_path / "out.csv")
    pd.testing.assert_frame_equal(chosen, read(tmp_path / "out.csv"))
    assert (guessed.iloc[:, 2].nunique(), chosen.iloc[:, 2].nunique()) == (1, 3)
    assert chosen["id"].tolist() == chosen["n"].tolist() == ["0", "1", "2"]


def test_an_empty_text_in_a_single_column_keeps_its_row(run, tmp_path):
    pd.DataFrame({"text": [*TEXTS, ""]}).to_csv(file := tmp_path / "texts.csv", index=False)
    run("locate", CITY, file, "--out", tmp_path / "out.parquet")
    assert pd.read_parquet(tmp_path / "out.parquet")["text"].tolist() == [*TEXTS, ""]
