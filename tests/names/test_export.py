"""Which names each format holds."""

from dataclasses import replace

import geopandas as gpd
import pandas as pd
import pytest

import geotext
from geotext.names import export
from geotext.names.mapping.gazetteer import Gazetteer
from geotext.service.analyses import names

CITY = "example-saltmere"


def read(path):
    return gpd.read_parquet(path) if path.suffix == ".parquet" else gpd.read_file(path)


@pytest.mark.parametrize(("method", "threshold"), names.THRESHOLDS.items())
def test_spatial_formats_hold_the_map_and_a_csv_every_candidate(run, tmp_path, method, threshold):
    every = geotext.find_names(geotext.load(CITY), method=method, min_score=0)
    mapped = every.loc[(every["score"] >= threshold) & every.geometry.notna(), "term"].tolist()
    assert 0 < len(mapped) < len(every)
    assert geotext.find_names(geotext.load(CITY), method=method)["term"].tolist() == mapped
    for suffix in (".geojson", ".gpkg", ".parquet"):
        said = run("names", CITY, "--method", method, "--out", out := tmp_path / f"names{suffix}").output
        assert read(out)["term"].tolist() == mapped
        assert "--min-score 0" in said
    run("names", CITY, "--method", method, "--out", tmp_path / "names.csv")
    run("names", CITY, "--method", method, "--min-score", 0, "--out", tmp_path / "all.gpkg")
    assert len(pd.read_csv(tmp_path / "names.csv")) == len(read(tmp_path / "all.gpkg")) == len(every)


@pytest.mark.parametrize(
    ("method", "address", "file"),
    [("default", {}, "neighbourhoods.geojson"), ("paper", {"method": "The paper's forest"}, "paper-names.geojson")],
)
def test_the_pages_download_is_the_same(view, method, address, file):
    downloaded = gpd.read_file(view("names", {"corpus": CITY} | address).download(file))
    assert downloaded["term"].tolist() == geotext.find_names(geotext.load(CITY), method=method)["term"].tolist()


def test_a_name_without_a_footprint_is_on_the_map_only_if_accepted(saltmere):
    gazetteer = saltmere.reviewed_names()
    accepted, unreviewed = gazetteer.find("fenwick"), gazetteer.find("quillmoor")
    table = gazetteer.names.copy()
    table.loc[accepted, "status"] = "accepted"
    unplaced = replace(gazetteer, names=table, corrections={accepted: "", unreviewed: ""})
    layer = export.names_table(unplaced, min_score=0.25)
    shown = export.on_the_map(layer).set_index("term")
    assert shown.geometry["Fenwick"] is None
    assert "Quillmoor" in set(layer["term"]) - set(shown.index)


@pytest.mark.parametrize("cause", ["no score is high enough", "no name has a footprint"])
def test_an_empty_map_is_a_valid_file(run, tmp_path, monkeypatch, cause):
    if cause == "no name has a footprint":
        monkeypatch.setattr(Gazetteer, "footprint", lambda *_: None)
        monkeypatch.setattr(Gazetteer, "points", lambda *_: {})
    else:
        monkeypatch.setitem(names.THRESHOLDS, "default", 2.0)
    geotext.load(CITY).corpus.to_frame().head(600).to_csv(source := tmp_path / "texts.csv", index=False)
    for suffix in (".geojson", ".gpkg", ".gpkg", ".parquet"):  # the second GeoPackage replaces a layer
        assert "No name is on the map" in run("names", source, "--out", out := tmp_path / f"names{suffix}").output
        assert len(read(out)) == 0
        assert suffix == ".geojson" or list(read(out))[:3] == ["term", "score", "variants"]
