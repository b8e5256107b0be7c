"""Which spellings fold, in a town where each of nine districts is called by some of them."""

import numpy as np
import pandas as pd
import pytest

import geotext
from geotext.names.finding import find_gazetteer
from geotext.names.spelling.string_similarity import misspelt
from geotext.review import decisions, overrides

DISTRICTS = [
    ["Glockenbach", "Glockenbachviertel"],
    ["Pasing", "Pasing", "Pasinger"],
    ["Altstadt", "Old Town"],
    ["Sai Kung", "Saikung"],
    ["Zaidía", "Saïdia"],
    ["Moosach", "Moosach", "Karlstedt Moosach"],
    ["Sendling"],
    ["Mendling"],
    ["Giesing"],
]
CLAIMS = ["Die Wohnung liegt in {}", "Wir wohnen mitten in {} und es ist ruhig", "Our flat is in {}", "Zimmer in {}"]
FILLERS = ["Es gibt ein Bad", "Willkommen in Karlstedt", "The room is clean", "Man kann Karlstedt gut sehen", "Danke"]


@pytest.fixture(scope="module")
def town():
    random = np.random.default_rng(0)
    district = random.integers(9, size=1_500)
    texts = [
        ". ".join([random.choice(CLAIMS).format(random.choice(DISTRICTS[own])), *random.choice(FILLERS, 3)])
        for own in district
    ]
    latitude, longitude = 0.012 * (np.array(np.divmod(district, 3)) + random.random((2, len(district))))
    return pd.DataFrame({"text": texts, "latitude": 48 + latitude, "longitude": 11 + longitude})


@pytest.fixture(scope="module")
def spellings(town):
    found = geotext.find_names(town)
    return [{term, *variants.split("|")} for term, variants in zip(found["term"], found["variants"], strict=True)]


@pytest.mark.parametrize("district", DISTRICTS, ids=lambda district: district[0])
def test_each_district_is_one_name(spellings, district):
    (own,) = [name for name in spellings if name & set(district)]
    assert own & {spelling for other in DISTRICTS for spelling in other} == set(district)


def test_the_city_is_no_neighbourhood(spellings):
    assert len(spellings) == len(DISTRICTS)


@pytest.mark.parametrize(
    ("other", "is_typo"), [("westerparc", True), ("westrpark", True), ("westerkerk", False), ("westermarkt", False)]
)
def test_another_kind_of_place_is_no_typo(other, is_typo):
    assert misspelt(("westerpark",), (other,)) == is_typo


@pytest.mark.parametrize(("category", "status"), [("landmark", "not reviewed"), ("other", "rejected")])
def test_rejecting_a_landmark_leaves_the_district_that_is_named_after_it(town, category, status):
    row = ["d1", "2025-03-31T14:05:00+00:00", "Ana", "reject", "Glockenbach", category, "", False, ""]
    gazetteer = overrides.apply_log(town, pd.DataFrame([row], columns=decisions.COLUMNS))
    assert gazetteer.names.at[gazetteer.find("glockenbach"), "status"] == "rejected"
    assert gazetteer.names.at[gazetteer.find("glockenbachviertel"), "status"] == status


def test_budapests_districts_stay_apart_and_its_reports_claim_them(real_data):
    gazetteer = find_gazetteer(real_data / "texts/budapest-reports/texts.csv.gz")
    districts = {gazetteer.find(f"{number} kerulet") for number in ("i", "ii", "vii", "viii", "xi", "xviii", "xxiii")}
    assert len(districts) == 7
    assert all(gazetteer.footprint(name) or gazetteer.points(name) for name in districts)
    assert gazetteer.footprint(gazetteer.find("xi kerulet")).authors > 20
