"""A file that is read in batches gives what it would give if read whole."""

import gzip
import json

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import geotext
from geotext.corpus import large_files
from geotext.corpus.options import ReadOptions
from geotext.errors import InputError
from geotext.resources import ROOT

INPUTS = sorted(path for path in (ROOT / "tests/inputs").rglob("*.*") if path.name not in ("cases.json", "README.md"))


def outcome(path):
    try:
        return geotext.read(path)
    except InputError as error:
        return str(error)


def in_batches(monkeypatch):
    monkeypatch.setattr(large_files, "LARGE_BYTES", 0)
    monkeypatch.setattr(large_files, "_HEAD_BYTES", 5000)
    monkeypatch.setattr("geotext.corpus.header_detection._BATCH_CELLS", 1)
    monkeypatch.setattr("geotext.corpus.json_files._BATCH_CHARACTERS", 5000)
    monkeypatch.setattr("geotext.corpus.parquet_files._BATCH_BYTES", 5000)
    monkeypatch.setattr("geotext.corpus.texts.HELD_BYTES", 1)


def assert_alike(path, monkeypatch):
    whole = outcome(path)
    in_batches(monkeypatch)
    batched = outcome(path)
    if isinstance(whole, str):
        assert batched == whole
        return whole
    assert_frame_equal(batched.to_frame(), whole.to_frame())
    for table in ("documents", "attributes", "set_aside"):
        assert_frame_equal(getattr(batched, table), getattr(whole, table))
    assert (batched.columns, batched.notes, batched.inputs) == (whole.columns, whole.notes, whole.inputs)
    return batched


@pytest.mark.parametrize("path", INPUTS, ids=lambda path: path.name)
def test_files_as_people_save_them(path, monkeypatch):
    assert_alike(path, monkeypatch)


WRITERS = {
    "late.csv": lambda table, path: table.to_csv(path, index=False, encoding="cp1252"),
    "late.tsv": lambda table, path: table.to_csv(path, index=False, sep="\t", encoding="utf-16"),
    "late.csv.gz": lambda table, path: table.to_csv(path, index=False),
    "late.parquet": lambda table, path: table.to_parquet(path),
    "late.jsonl": lambda table, path: path.write_text("\n".join(row.dropna().to_json() for _, row in table.iterrows())),
}


@pytest.mark.parametrize("name", WRITERS)
def test_what_only_a_late_row_shows_holds_for_them_all(name, tmp_path, monkeypatch):
    table = pd.DataFrame({"text": [f"A bakery with a queue, number {n}" for n in range(400)], "date": "05/01/2024"})
    table.loc[333, ["text", "date", "remark"]] = [
        "Un café près de l'église, très fréquenté en été",
        "25/01/2024",
        "rare",
    ]
    table.loc[150:, ["lat", "lon"]] = [52.51, 13.4]
    table.loc[222, "text"] = ""
    WRITERS[name](table, path := tmp_path / name)
    corpus = assert_alike(path, monkeypatch)
    assert len(list(large_files.read(path, ReadOptions())[1].batches(["text"]))) > 1
    assert set(corpus.documents["time"].dt.month) == {1}
    assert corpus.text().str.contains("café près").sum() == (corpus.attributes["remark"] == "rare").sum() == 1
    assert corpus.set_aside["row"].iloc[-1] == 223 + ("sv" in name)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("cut.jsonl", b'{"text": "A bakery"}\n' * 900 + b'{"text": "A ba', "line 901"),
        ("cut.csv", b"id,text\n" + b"1,A bakery\n" * 900 + b'2,"A ba', "line 902"),
        ("cut.csv.gz", gzip.compress(b"id,text\n" + b"1,A bakery\n" * 900)[:-9], "incomplete"),
    ],
    ids=["jsonl", "csv", "gzip"],
)
def test_a_file_that_is_cut_short_is_refused_whole(name, content, message, tmp_path, monkeypatch):
    (path := tmp_path / name).write_bytes(content)
    assert message in assert_alike(path, monkeypatch)


def feature(number):
    point = {"type": "Point", "coordinates": [390_000 + number, 5_819_000]}
    return {"type": "Feature", "properties": {"text": f"A bakery, number {number}"}, "geometry": point}


def test_shapes_a_crs_and_indented_records_hold_across_batches(tmp_path, monkeypatch):
    crs = {"crs": {"type": "name", "properties": {"name": "EPSG:25833"}}}
    lines = [json.dumps(feature(n) | {"geometry": None}) for n in range(200)] + [json.dumps(feature(200) | crs)]
    lines += [json.dumps(feature(n), indent=1) for n in range(201, 400)]
    (path := tmp_path / "late.jsonl").write_text("\n".join(lines))
    assert assert_alike(path, monkeypatch).documents["latitude"].round(1).tolist() == [52.5] * 200


def test_a_few_positions_among_marks_for_none_are_found(tmp_path, monkeypatch):
    table = pd.DataFrame({"text": [f"A bakery with a queue, number {n}" for n in range(400)]})
    table.loc[[333, 334], ["lat", "lon"]] = [52.51, 13.4]
    table.to_csv(path := tmp_path / "sparse.csv", index=False, na_rep="NA")
    assert len(assert_alike(path, monkeypatch)) == 2
