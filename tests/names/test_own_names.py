"""Footprints for the user's own names."""

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely

import geotext
from geotext.errors import InputError, NotAllowedError, UnsuitableCorpusError
from geotext.names import own_names
from geotext.service.access import Access, Role
from geotext.service.analyses import own_names as own_results
from geotext.service.results import Results

CITY = "example-saltmere"
TAB = {"corpus": CITY, "tab": "Your own names"}


@pytest.fixture(autouse=True)
def no_ranker(monkeypatch):
    def refuse(*_):
        raise UnsuitableCorpusError("There are no names to find.")

    monkeypatch.setattr("geotext.names.detection.ranker.rank", refuse)


def counted(texts, names):
    """Return the result for texts by different authors, a little apart."""
    frame = pd.DataFrame({"text": texts, "lat": 40 + np.arange(len(texts)) / 1000, "lon": 10.0})
    return geotext.find_names(frame.assign(author=frame.index), names=names).set_index("term")


def test_footprints_cover_their_districts(saltmere):
    districts = saltmere.corpus.references["Official districts"].set_index("name").geometry
    found = geotext.find_names(saltmere, names=districts.index).set_index("term")
    assert found.index.tolist() == districts.index.tolist()
    for name in ("Fenwick", "Tanner Hill", "Old Wharf"):
        outer = found.geometry[name]
        assert (outer & districts[name]).area / (outer | districts[name]).area > 0.55
    assert (found["reason"] == "").equals(found.geometry.notna())
    core = geotext.find_names(saltmere, names=districts.index, shape="core").set_index("term").geometry["Fenwick"]
    assert 0 < core.area < found.geometry["Fenwick"].area


def test_each_missing_footprint_has_its_reason():
    texts = ["A flat in Lone End", *["Ten minutes from Farside"] * 5, *["A quiet room"] * 20]
    reasons = counted(texts, ["Nowhere", "lone end", "FARSIDE", "Far-Side", "???"])["reason"]
    assert reasons.to_dict() == {
        "Nowhere": own_names.NEVER_MENTIONED,
        "lone end": own_names.TOO_FEW_USE,
        "FARSIDE": own_names.TOO_FEW_CLAIM,
        "Far-Side": "counted under FARSIDE",
        "???": own_names.NEVER_MENTIONED,
    }


@pytest.mark.parametrize("name", ["Nowhere", "???"])
def test_a_list_of_which_nothing_is_mentioned(name):
    assert counted(["A quiet room"] * 5, [name])["reason"].tolist() == [own_names.NEVER_MENTIONED]


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["in Mt. Pleasant", "in Mount Pleasant", "#mountpleasant", "pleasant"], {"Mount Pleasant": 3}),
        (["in Sai Kung", "in Saikung"], {"Saikung": 2}),
        (["in North Bell", "in N Bell", "in Bell", "North Bell or Bell"], {"Bell": 2, "North Bell": 3}),
        (["in North Bell", "in Bell"], {"Bell": 2}),
        (["in Elephant & Castle", "in Elephant and Castle", "an elephant. Castle"], {"Elephant & Castle": 2}),
        (["in Shaw", "in Logan", "to the west"], {"Shaw, Logan/West": 2}),
        (["in Shaw", "in Logan"], {"Shaw, Logan": 1, "Logan": 1}),
        (["in Shaw, DC", "in Logan", "in DC"], {"Shaw, DC": 1, "Logan, DC": 1}),
        (["in Sector A", "plan B"], {"Sector A/B": 1}),
        (["in Foggy Bottom", "near GWU", "Foggy Bottom (GWU)"], {"Foggy Bottom (GWU)": 2}),
        (["in Mong Kok", "位於旺角", "太子站", "in Jordan"], {"Mong Kok (旺角)": 2, "太子\uff08Jordan\uff09": 2}),
        (["in Wan Chai", "位於灣仔", "北角", "天后"], {"Wan Chai 灣仔": 2, "北角、天后": 2}),
        (["in Cap Hill", "in Caphill East", "in CH"], {"Capitol Hill|Cap Hill, CH": 3}),
        (["in Shaw", "in Logan"], {"Shaw, Logan": 1, "Logan Circle|Logan": 1}),
        (["in LeDroit Park", "in Le Droit Park"], {"Le Droit Park": 2}),
        (["in LeDroit Park", "in Le Droit Park"], {"LeDroit Park": 2}),
        (["in Cap Hill", "in Capitol Hill", "in CH"], {"Capitol Hill|Cap Hill|CH": 2, "CH": 1}),
        (["位於尖沙咀中心", "尖沙咀東的公寓", "沙田"], {"尖沙咀": 1, "尖沙咀東": 1}),
        (["στο ΚΈΝΤΡΟ", "στο κεντρο"], {"Κέντρο": 2}),
    ],
)
def test_which_texts_count(texts, expected):
    assert counted(texts, list(expected))["documents"].tolist() == list(expected.values())


def test_texts_that_seldom_name_a_place_still_give_footprints():
    random = np.random.default_rng(0)
    latitude, longitude = 40 + random.random(8000) / 20, 10 + random.random(8000) / 20
    says = (latitude < 40.025) & (longitude < 10.025) & (random.random(8000) < 0.02)
    texts = np.where(says, "A pothole in Fenwick", "A pothole")
    frame = pd.DataFrame({"text": texts, "lat": latitude, "lon": longitude, "author": range(8000)})
    found = geotext.find_names(frame, names=["Fenwick"]).iloc[0]
    assert found["claimants"] == says.sum()
    planted = shapely.box(10, 40, 10.025, 40.025)
    assert (found.geometry & planted).area / (found.geometry | planted).area > 0.55


def test_chinese_names_get_footprints(saltmere):
    table = saltmere.corpus.to_frame()
    moved = table.assign(text=table["text"].str.replace(" ?Fenwick ?", "尖沙咀", regex=True))
    (outer,) = geotext.find_names(moved, names=["尖沙咀"]).geometry
    district = saltmere.corpus.references["Official districts"].set_index("name").geometry["Fenwick"]
    assert outer.contains(district.centroid)


@pytest.mark.parametrize("suffix", [".csv", ".gpkg", ".geojson", ".parquet"])
def test_the_commands_output_can_be_fed_back(run, tmp_path, suffix):
    (listed := tmp_path / "mine.txt").write_text("Tanner Hill | Tan Hill\n=Atlantis\nalder heights\n")
    said = run("names", CITY, "--names", listed, "--out", first := tmp_path / f"first{suffix}").output
    assert "no footprint for 1 of them" in said
    assert run("names", CITY, "--names", first, "--out", tmp_path / "second.gpkg").error is None
    second = gpd.read_file(tmp_path / "second.gpkg")
    assert second[["term", "variants", "also_counted"]].to_numpy().tolist() == [
        ["Tanner Hill", "Tan Hill", ""],
        ["=Atlantis", "", ""],
        ["alder heights", "", "Alder Hts"],
    ]
    assert second["area_km2"].equals(geotext.find_names(geotext.load(CITY), names=listed)["area_km2"])


def test_mistakes(run, saltmere, tmp_path):
    (listed := tmp_path / "mine.csv").write_text("Fenwick\n")
    assert "would overwrite" in run("names", CITY, "--names", listed, "--out", listed).error
    assert "Cannot open" in run("names", CITY, "--names", tmp_path / "no.txt", "--out", tmp_path / "n.csv").error
    for option in ("--method=paper", "--min-score=0"):
        assert "ranks nothing" in run("names", CITY, "--names", listed, option, "--out", tmp_path / "n.csv").error
    with pytest.raises(InputError, match="not ranked"):
        geotext.find_names(saltmere, names=["Fenwick"], min_score=0)


def test_an_excluded_text_counts_for_nothing_but_a_rejected_name_is_drawn(run, tmp_path):
    def fenwick():
        return geotext.find_names(geotext.load(CITY), names=["Fenwick"]).iloc[0]

    before, corpus = fenwick(), geotext.load(CITY).corpus
    (text,) = corpus.stable_ids(np.flatnonzero(corpus.text().str.contains("in Fenwick"))[:1])
    rows = {"action": ["reject", "exclude"], "term": "Fenwick", "value": ["", text]}
    pd.DataFrame(rows).to_csv(tmp_path / "decisions.csv", index=False)
    assert run("annotations", "import", CITY, tmp_path / "decisions.csv").error is None
    assert fenwick()["documents"] == before["documents"] - 1
    assert fenwick().geometry.is_valid


def test_the_page(view, tmp_path):
    (listed := tmp_path / "mine.txt").write_text("Fenwick\n<b>*Atlantis*</b>\n")
    page = view("names", TAB).upload("Or upload a list", listed).set("Type names, one to a line", "Old Wharf")
    assert "On the map: 2 of your 3 names" in page.text
    assert gpd.read_file(page.download("own-names.geojson"))["term"].tolist() == [
        "Fenwick",
        "<b>*Atlantis*</b>",
        "Old Wharf",
    ]
    typed = TAB | {"own_names": "Fenwick\n<b>*Atlantis*</b>"}
    assert "Its footprint covers" in view("names", typed | {"own_name": "Fenwick"}).text
    missing = view("names", typed | {"own_name": "<b>*Atlantis*</b>"})
    assert "<b>*Atlantis*</b> has no footprint: never mentioned." in missing.text


@pytest.mark.parametrize("role", [Role.VIEWER, Role.REVIEWER])
def test_only_the_owner_may_ask(view, saltmere, role):
    page = view("names", TAB | {"own_names": "Fenwick"}, Access(role, CITY))
    assert [tab.label for tab in page.app.tabs][:2] == ["Names", "Against your lists"]
    with pytest.raises(NotAllowedError):
        Results(saltmere.view, Access(role, saltmere.view.name)).get(own_results.table, ())
