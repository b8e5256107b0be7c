import shutil
import subprocess
import sys
from pathlib import Path

import geopandas as gpd
import pandas as pd
import pytest

from geotext.spatial.predictors import PREDICTORS

ROOT = Path(__file__).parents[2]
CITY = "example-saltmere"


def test_terms(run, tmp_path):
    run("terms", CITY, "--min-count", 100, "--where", "room_type=Entire home", "--out", tmp_path / "terms.parquet")
    table = pd.read_parquet(tmp_path / "terms.parquet")
    assert {"term", "documents", *PREDICTORS} <= set(table)
    assert 100 <= table["documents"].min() < table["documents"].max() < 2400


@pytest.mark.parametrize(("method", "suffix"), [("default", ".gpkg"), ("paper", ".geojson")])
def test_names(run, tmp_path, method, suffix):
    run("names", CITY, "--method", method, "--min-score", 0, "--out", tmp_path / f"names{suffix}")
    table = gpd.read_file(tmp_path / f"names{suffix}")
    assert list(table)[:3] == ["term", "score", "variants"]
    assert table["score"].is_monotonic_decreasing
    assert table.head(10).is_valid.all()


def test_compare_and_official(run, tmp_path):
    assert "1 new" in run("compare", CITY, "--at", "2025-01-01", "--out", tmp_path / "change.gpkg").output
    assert list(gpd.read_file(tmp_path / "change.gpkg"))[:2] == ["term", "change"]
    run("official", CITY, "--out", tmp_path / "lines.csv")
    assert pd.read_csv(tmp_path / "lines.csv").at[0, "area"] == "Saint Aldric"


def test_evaluate_prints_the_papers_figures_beside_ours(run, tmp_path):
    output = run("evaluate", "names", CITY, "--splits", 1, "--out", tmp_path / "tables").output
    assert "0.807" in output
    assert "craigslist" in output
    assert len(pd.read_csv(tmp_path / "tables/correlations.csv")) == 25


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("names nowhere --out n.csv", "neither a stored corpus nor a file"),
        ("names clean.csv --out n.txt", ".gpkg"),
        ("export clean.csv --out no/such/folder.csv", "Cannot write"),
        ("export clean.csv --out clean.csv", "overwrite"),
        ("export clean.csv --text nothing --out n.csv", "no column 'nothing'"),
        ("export clean.csv --where nothing=1 --out n.csv", "no column 'nothing'"),
        ("export clean.csv --crs nonsense --out n.csv", "not a known CRS"),
        ("export example-saltmere --text title --out n.csv", "do not apply"),
        ("import missing.csv --name x", "Cannot open"),
        ("import . --name x", "no Parquet files"),
        ("import clean.csv --name example-saltmere", "example"),
        ("remove nothing", "no stored corpus"),
        ("evaluate names clean.csv", "--reference"),
        ("compare clean.csv --out n.csv", "--at"),
    ],
)
def test_a_mistake_is_one_message(run, inputs, tmp_path, monkeypatch, command, message):
    monkeypatch.chdir(tmp_path)
    shutil.copy(inputs / "clean.csv", tmp_path)
    assert message in run(*command.split()).error


def test_help_loads_no_heavy_library():
    script = "import sys, geotext.cli; geotext.cli.build_parser(); sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_time(run, tmp_path):
    run("time", CITY, "--out", tmp_path / "time.csv")
    table = pd.read_csv(tmp_path / "time.csv")
    assert list(table)[:7] == ["term", "pattern", "c_m", "amplitude_m", "period_days", "phase", "p_value"]
    assert "SIN-MEDIAN" in run("evaluate", "time", CITY, "--cell", 2000, "--at", "2025-06-01", "--out", tmp_path).output
    assert pd.read_csv(tmp_path / "setup.csv").at[0, "places_from"] == "a grid of 2,000 m"


@pytest.mark.parametrize("method", ["default", "dcs"])
def test_locate_answers_every_row(run, tmp_path, method):
    texts = pd.DataFrame({"id": ["9007199254740993", "b", "b"], "text": ["A flat in Fenwick", "", "=1+1"]})
    texts.assign(latitude="").to_csv(tmp_path / "texts.csv", index=False)
    assert not run("locate", CITY, tmp_path / "texts.csv", "--method", method, "--out", tmp_path / "out.csv").error
    table = pd.read_csv(tmp_path / "out.csv", dtype={"id": str})
    assert list(table)[:4] == ["id", "latitude", "longitude", "radius80_m"]
    assert table["id"].tolist() == texts["id"].tolist()
    assert table["latitude"].between(-31.5, -31.3).all()
    assert "overwrite" in run("locate", CITY, tmp_path / "texts.csv", "--out", tmp_path / "texts.csv").error
