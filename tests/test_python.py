"""Python works as a user of geopandas expects: any frame, path or corpus gives the command's answer."""

import inspect
import subprocess
import sys
from importlib.metadata import version

import geopandas as gpd
import pandas as pd
import pytest

import geotext

TEXTS = ["A loft in Fenwick", "Two cars collided on Vane Street"]
ANALYSES = {
    "term_statistics": lambda data: geotext.term_statistics(data, min_count=40),
    "find_names": lambda data: geotext.find_names(data, min_score=0.5).drop(columns="geometry"),
    "compare": lambda data: geotext.compare(data, at="2025-01-01")[["term", "change", "claimants_after"]],
    "words_in_time": lambda data: geotext.words_in_time(data)[["term", "pattern", "authors"]],
    "word_series": lambda data: geotext.word_series(data, "Fenwick"),
    "locate_texts": lambda data: geotext.locate_texts(data, TEXTS),
    "explain_location": lambda data: geotext.explain_location(data, TEXTS[0]).neighbourhoods,
    "classify_texts": lambda data: geotext.classify_texts(data, TEXTS),
    "geo_indicativeness": lambda data: geotext.geo_indicativeness(data, kind="words")[["words", "entropy"]],
}


@pytest.fixture(scope="module")
def frame(saltmere):
    return saltmere.corpus.to_frame().tail(900).reset_index(drop=True)


@pytest.fixture(scope="module")
def forms(frame, tmp_path_factory):
    points = gpd.points_from_xy(frame["longitude"], frame["latitude"], crs=4326)
    layer = gpd.GeoDataFrame(frame.drop(columns=["latitude", "longitude"]), geometry=points)
    frame.to_parquet(path := tmp_path_factory.mktemp("forms") / "texts.parquet")
    return {"frame": frame, "Mercator": layer.to_crs(3857), "path": path, "text of a path": str(path)}


@pytest.mark.parametrize("name", ANALYSES)
def test_each_analysis_takes_a_frame_a_layer_a_path_or_a_corpus(name, frame, forms):
    expected = ANALYSES[name](geotext.read(frame))
    assert len(expected)
    for form, data in forms.items():
        pd.testing.assert_frame_equal(ANALYSES[name](data), expected, rtol=1e-3, obj=form)


def test_a_frame_is_set_against_any_official_areas(frame, saltmere, tmp_path):
    districts = saltmere.corpus.references["Official districts"]
    expected = geotext.against_official(geotext.read(frame, references=districts))
    districts.to_file(path := tmp_path / "districts.gpkg")
    for reference in (districts.to_crs(3857), path, str(path)):
        found = geotext.against_official(frame, reference=reference)
        pd.testing.assert_frame_equal(found.drop(columns="geometry"), expected.drop(columns="geometry"))
    with pytest.raises(geotext.GeotextError, match="no list with polygons named 'Wards'"):
        geotext.against_official(saltmere, reference="Wards")


def test_a_loaded_corpus_follows_its_decisions_when_narrowed_and_in_an_estimator(frame, catalogue, run, tmp_path):
    catalogue.store("city", geotext.read(frame))
    city = geotext.load("city")
    recent = city.narrow(geotext.Narrowing(since=pd.Timestamp("2024-03-01")))
    assert "Fenwick" in set(geotext.find_names(recent, min_score=0.25)["term"])
    (tmp_path / "decisions.csv").write_text("action,term\nreject,Fenwick\n")
    run("annotations", "import", "city", tmp_path / "decisions.csv")
    run("names", "city", "--since", "2024-03-01", "--min-score", 0.25, "--out", tmp_path / "names.csv")
    terms = geotext.find_names(recent, min_score=0.25)["term"].tolist()
    assert terms == pd.read_csv(tmp_path / "names.csv")["term"].tolist()
    assert "Fenwick" not in {*terms, *geotext.NameFinder().fit(city).names_["term"]}


def test_changing_a_result_does_not_change_the_next(saltmere):
    for analysis in (
        lambda: geotext.term_statistics(saltmere),
        lambda: geotext.find_names(saltmere, min_score=0.5),
        lambda: geotext.words_in_time(saltmere),
        lambda: geotext.word_series(saltmere, "regatta"),
        lambda: geotext.against_official(saltmere),
        lambda: geotext.explain_location(saltmere, TEXTS[0]).reasons,
    ):
        first = analysis()
        expected = first.copy()
        del first[first.columns[0]]
        pd.testing.assert_frame_equal(analysis(), expected)


def test_what_is_not_data_is_refused_by_name():
    with pytest.raises(TypeError, match="not dict"):
        geotext.find_names({"text": ["A loft"]})


def test_the_package_shows_what_it_has(run):
    assert {"find_names", "TextLocator", "read", "__version__"} <= set(dir(geotext))
    assert {"text", "crs", "day_first", "references"} <= set(inspect.signature(geotext.read).parameters)
    assert geotext.__version__ == version("geotext-dashboard")
    assert run("--version").output == f"geotext {geotext.__version__}\n"


def test_using_the_package_does_not_import_streamlit():
    script = "import sys, geotext; [getattr(geotext, name) for name in dir(geotext)]; print('streamlit' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "False\n"
