"""A row is named by the number that the user sees beside it."""

import json

import openpyxl
import pytest

import geotext

HEADER, GOOD, BAD = ["text", "lat", "lon"], ["A flat\nin two lines", "38.9", "-77.0"], ["No position", "", ""]
SHEET = [[], ["Listings of the year"], [], HEADER, GOOD, [], BAD, GOOD, HEADER, ["", "", ""], BAD]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_rows_set_aside_have_the_spreadsheets_numbers(tmp_path, suffix):
    file = tmp_path / f"rows{suffix}"
    if suffix == ".csv":
        file.write_text("".join(",".join(f'"{cell}"' for cell in row) + "\n" for row in SHEET))
    else:
        book = openpyxl.Workbook()
        for row in SHEET:
            book.active.append(row)
        book.save(file)
    assert geotext.read(file).set_aside["row"].tolist() == [7, 11]


def test_records_count_from_one(tmp_path):
    (file := tmp_path / "rows.json").write_text(
        json.dumps([dict(zip(HEADER, row, strict=True)) for row in (GOOD, BAD)])
    )
    assert geotext.read(file).set_aside["row"].tolist() == [2]


def test_a_ragged_text_to_answer_is_named_by_its_row(run, tmp_path):
    (file := tmp_path / "texts.csv").write_text("Posts\n\nid,text\n1,a flat\n2,a room\n3,a loft\n4,one, two\n")
    assert "Row 7 " in run("locate", "example-saltmere", file, "--out", tmp_path / "out.csv").error
