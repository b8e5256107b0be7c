"""The files of tests/inputs, each with the outcome that cases.json gives it."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import geotext

CASES = json.loads((Path(__file__).parents[1] / "inputs" / "cases.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", CASES, ids=[" ".join([case["file"], *case["args"]]) for case in CASES])
def test_outcome(case, run, inputs, tmp_path, catalogue):
    outcome = run("import", inputs / case["file"], "--name", "case", *case["args"])
    if case["expect"] == "refused":
        assert case["message"] in outcome.error.lower()
        assert not catalogue.workspace.path.exists()
        return
    assert run("export", "case", "--out", tmp_path / "out.csv").error is None
    got, clean = (
        pd.read_csv(path, dtype=str, keep_default_na=False) for path in (tmp_path / "out.csv", inputs / "clean.csv")
    )
    assert list(got) == ["id", "text", "latitude", "longitude", "time", "author", "label", "group"]
    assert len(got) == case.get("rows", len(clean))
    if case["expect"] == "same":
        assert got["id"].tolist() == clean["id"].tolist()
        assert got["text"].str.split().tolist() == clean["text"].str.split().tolist()
        assert got["time"].tolist() == clean["date"].tolist()
        np.testing.assert_allclose(
            *(table[["latitude", "longitude"]].astype(float) for table in (got, clean)), atol=8e-6, rtol=0
        )


def test_bad_rows_are_counted_and_retrievable(run, inputs, tmp_path):
    assert "1 with no text" in run("import", inputs / "some-bad-rows.csv", "--name", "bad").output
    run("export", "bad", "--set-aside", "--out", tmp_path / "lost.csv")
    lost = pd.read_csv(tmp_path / "lost.csv")
    assert lost["id"].tolist() == [1, 2, 3, 4]
    assert lost["reason"].nunique() == 4


@pytest.mark.parametrize(("flag", "latitude"), [("swap", 38.94082), ("keep", -77.02447)])
def test_swapped_columns_can_go_either_way(inputs, flag, latitude):
    assert geotext.read(inputs / "swapped.csv", swap=flag == "swap").documents.at[0, "latitude"] == latitude


@pytest.mark.parametrize("suffix", [".csv", ".parquet", ".geojson", ".gpkg"])
def test_awkward_text_comes_back_unchanged_from_every_format(run, inputs, tmp_path, suffix):
    original = geotext.read(inputs / "awkward-text.csv").to_frame()
    assert {"NA", "=1+2 bedrooms 3", '1 < 2 and 3 > 2, still "cosy" 2'} <= set(original["text"])
    run("export", inputs / "awkward-text.csv", "--out", tmp_path / f"out{suffix}")
    pd.testing.assert_frame_equal(geotext.read(tmp_path / f"out{suffix}").to_frame(), original)


def test_no_exported_cell_is_a_formula(run, inputs, tmp_path):
    run("export", inputs / "awkward-text.csv", "--out", tmp_path / "out.csv")
    texts = pd.read_csv(tmp_path / "out.csv", keep_default_na=False)["text"]
    assert "'=1+2 bedrooms 3" in set(texts)
    assert not texts.str.match("[-=+@]").any()
