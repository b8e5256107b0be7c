"""Past a limit the refusal is quick and clear, and any input at all gives a corpus or a message."""

import contextlib
import gzip
import json
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

import geotext
from geotext.corpus import limits, markup, positions, times, writing
from geotext.corpus.options import Upload
from geotext.errors import InputError

CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (1_500_000_000,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
from geotext.cli import main
main(sys.argv[1:])
"""


def write_bomb(path):
    path.write_bytes(gzip.compress(b"a,b\n" * 4_000_000) * 300)


def write_zip_bomb(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("rows.csv", b"a" * 100_000_000)


def write_parquet_bomb(path):
    repeated = pa.DictionaryArray.from_arrays(np.zeros(100_000, np.int32), ["word " * 200_000])
    pq.write_table(pa.table({"text": repeated}), path, store_schema=False)


def write_fixed_width_bomb(path):
    pq.write_table(pa.table({"text": pa.array([b"a" * 100_000] * 1000, pa.binary(100_000))}), path)


def write_huge(path):
    with path.open("wb") as file:
        file.truncate(limits.BYTES + 1)


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
@pytest.mark.parametrize(
    ("name", "write", "message"),
    [
        ("bomb.csv.gz", write_bomb, "more than 2 GB"),
        ("bomb.zip", write_zip_bomb, "unpacks to more than"),
        ("bomb.parquet", write_parquet_bomb, "more than 2 GB"),
        ("fixed.parquet", write_fixed_width_bomb, "unpacks to more than"),
        ("huge.csv", write_huge, "more than 2 GB"),
        ("deep.json", lambda path: path.write_text('{"a":' * 100_000), "nested"),
        ("wide.csv", lambda path: path.write_text(("x," * 50_000 + "\n") * 3), "columns"),
        ("keys.jsonl", lambda path: path.write_text("\n".join(f'{{"k{i}": 1}}' for i in range(100_000))), "columns"),
        (
            "long.csv",
            lambda path: path.write_text("id,text\n1," + "word " * 2_100_000),
            "limit of 10,000,000 characters",
        ),
        ("rows.parquet", lambda path: pd.DataFrame({"text": np.zeros(limits.ROWS + 1, bool)}).to_parquet(path), "rows"),
    ],
)
def test_refusal_under_a_cap_on_memory_and_time(tmp_path, name, write, message):
    write(tmp_path / name)
    done = subprocess.run(
        [sys.executable, "-c", CAPPED, "import", tmp_path / name, "--name", "x"], capture_output=True, text=True
    )
    assert done.returncode == 1
    assert message in done.stderr
    assert "Traceback" not in done.stderr


def usable_or_refused(name, data):
    with contextlib.suppress(InputError):
        table = geotext.read(Upload(name, data)).to_frame()
        assert (table["text"] != "").all()
        assert not (table[["latitude", "longitude"]].abs() > [90, 180]).any(axis=None)


HEADERS = st.sampled_from(
    [
        "id",
        "text",
        "lat",
        "lon",
        "date",
        "geometry",
        "user",
        "name",
        "",
        "reason",
        "created_at",
        "type",
        "coordinates",
        "data",
        "geo",
    ]
)
CELLS = st.one_of(
    st.text(max_size=12),
    st.floats().map(str),
    st.text("0123456789 -+.,/:°'\"NSEWTZ()<>&;", max_size=24),
    st.sampled_from(["38.9", "-77.1", "2024-01-05", "POINT (1 2)", "POINT EMPTY", "a quiet flat", "Point", "Feature"]),
)
JSON = st.recursive(
    CELLS | st.none() | st.integers() | st.floats(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(HEADERS, inner, max_size=5),
    max_leaves=15,
)


@given(st.lists(HEADERS, max_size=6), st.lists(st.lists(CELLS, max_size=6), max_size=5), st.sampled_from(",;\t"))
def test_any_table(header, rows, separator):
    usable_or_refused("file.csv", "\n".join(map(separator.join, [header, *rows])).encode())


@given(JSON)
def test_any_json(value):
    usable_or_refused("file.json", json.dumps(value).encode())


@given(
    st.sampled_from(
        ["clean.csv", "workbook.xlsx", "points.geojson", "projected-shapefile.zip", "posts.jsonl", "utf16.tsv"]
    ),
    st.floats(0, 1),
    st.binary(max_size=6),
    st.booleans(),
)
def test_any_damage(inputs, name, where, junk, cut):
    data = (inputs / name).read_bytes()
    at = int(where * len(data))
    usable_or_refused(name, data[:at] + junk + (b"" if cut else data[at + len(junk) :]))


@given(st.lists(CELLS, min_size=1, max_size=4))
def test_cell_parsers_take_anything(cells):
    values = pd.Series(cells, dtype="str")
    assert not np.isinf(positions.numbers(values)).any()
    assert (markup.strip(values).str.len() <= values.str.len()).all()
    with contextlib.suppress(InputError):
        assert times.read("file", values, day_first=None).dropna().dt.year.between(1000, 2200).all()


@given(st.lists(st.text("'=+-@ a1\",;\n", min_size=1).map(lambda text: text.strip() + "x"), min_size=1, max_size=5))
def test_csv_round_trip(texts):
    data = writing.to_bytes(pd.DataFrame({"id": range(len(texts)), "text": texts}), ".csv")
    assert geotext.read(Upload("file.csv", data)).text().tolist() == texts
