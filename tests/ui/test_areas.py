"""Figures about an official area are about that area, and all of it."""

from dataclasses import replace

import pandas as pd
import shapely

import geotext
from geotext.service.access import Access, Role


def test_two_areas_with_one_name_are_taken_together(catalogue, saltmere, view):
    districts = saltmere.corpus.references["Official districts"]
    twins = districts.assign(name=districts["name"].mask(districts.index < 2, "Twin Ward"))
    catalogue.store("city", replace(saltmere.corpus, references={"wards": twins}))
    positions = saltmere.corpus.documents[["longitude", "latitude"]].to_numpy().T
    inside = shapely.contains_xy(twins.head(2).union_all(), *positions).sum()
    assert f"Narrowed to {inside:,} of" in view("terms", {"corpus": "city", "area": "Twin Ward (wards)"}).text
    listed = pd.read_csv(view("names", {"corpus": "city", "tab": "Against your lists"}).download("listed-names.csv"))
    assert listed.set_index("name").at["Twin Ward", "documents"] == inside


def test_a_viewers_download_gives_each_area_its_own_names(catalogue, saltmere, view):
    districts = saltmere.corpus.references["Official districts"]
    first = saltmere.corpus.documents.iloc[0]
    lone = districts.head(1).assign(
        name="One Door", geometry=[shapely.Point(first.longitude, first.latitude).buffer(1e-5)]
    )
    catalogue.store(
        "city", replace(saltmere.corpus, references={"wards": pd.concat([lone, districts], ignore_index=True)})
    )
    geotext.find_names(geotext.load("city"))
    page = view("compare", {"corpus": "city"}, Access(Role.VIEWER, "city"))
    table = pd.read_csv(page.download("against-official.csv")).dropna(subset="top_name")
    assert "One Door" not in set(table["area"])
    assert len(table) > 10
    assert table["names_used"].str.extract(r"(.*?) \d+%")[0].tolist() == table["top_name"].tolist()
