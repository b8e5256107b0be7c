"""Which spellings fold, in a town where each of nine districts is called by some of them."""

import numpy as np
import pandas as pd
import pytest

import geotext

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
def spellings():
    random = np.random.default_rng(0)
    district = random.integers(9, size=1_500)
    texts = [
        ". ".join([random.choice(CLAIMS).format(random.choice(DISTRICTS[own])), *random.choice(FILLERS, 3)])
        for own in district
    ]
    latitude, longitude = 0.012 * (np.array(np.divmod(district, 3)) + random.random((2, len(district))))
    found = geotext.find_names(pd.DataFrame({"text": texts, "latitude": 48 + latitude, "longitude": 11 + longitude}))
    return [{term, *variants.split("|")} for term, variants in zip(found["term"], found["variants"], strict=True)]


@pytest.mark.parametrize("district", DISTRICTS, ids=lambda district: district[0])
def test_each_district_is_one_name(spellings, district):
    (own,) = [name for name in spellings if name & set(district)]
    assert own & {spelling for other in DISTRICTS for spelling in other} == set(district)


def test_the_city_is_no_neighbourhood(spellings):
    assert len(spellings) == len(DISTRICTS)
