import numpy as np
import pandas as pd
import pytest

import geotext
from geotext.service.analyses import documents, terms
from geotext.service.view import View
from geotext.views import wording


def verdict(view, phrase):
    return wording.term_locality(terms.find(view, phrase), terms.l_curve(view, phrase))


@pytest.mark.parametrize(
    ("phrase", "said"),
    [
        ("KESTREL point", "belongs to one area"),
        ("wifi", "not tied to a place"),
        ("Gullwing Stays", "by 1 author"),
        ("zebra", "not used"),
        ("?!", "not used"),
    ],
)
def test_verdicts(saltmere, phrase, said):
    assert said in verdict(saltmere.view, phrase)


def test_only_a_local_term_leaves_the_envelope(saltmere):
    def above(phrase):
        curve = terms.l_curve(saltmere.view, phrase).iloc[1:40]
        return (curve["authors_l_m"] > curve["high_m"]).mean()

    assert above("Quillmoor") > 0.9
    assert above("piano") < 0.3


def test_the_most_local_terms_are_whole_phrases(saltmere):
    listed = set(terms.most_local(saltmere.view)["term"].head(60))
    assert "Kestrel Point" in listed
    assert not {"Kestrel", "in Kestrel Point"} & listed


def test_a_click_finds_what_is_said_there(saltmere):
    longitude, latitude = np.median(
        documents.positions(saltmere.view, terms.find(saltmere.view, "in Dunmarrow").documents), axis=0
    )
    assert terms.typical_at(saltmere.view, latitude, longitude).terms["term"].iloc[0] == "Dunmarrow"


def test_a_relative_surface_is_flat_where_the_raw_one_follows_the_corpus(saltmere):
    raw, relative = (terms.surface(saltmere.view, "a", 400, relative=flag).regions[2].area for flag in (False, True))
    assert relative > 2 * raw


def test_a_symbol_is_found_as_typed():
    texts = ["5★ loft", "5 beds, 5 stars", "★\ufe0f Café ★", "A 5 ★ room, 20€", "C++ (desk)", "C"]
    view = View.of(geotext.read(pd.DataFrame({"text": texts, "lat": np.linspace(38.9, 38.91, 6), "lon": -77.0})))
    found = {
        text: terms.find(view, text).documents.tolist() for text in ("★", "★\ufe0f", "5★", "5", "€", "c++", "(", "♥")
    }
    assert list(found.values()) == [[0, 2, 3], [0, 2, 3], [0, 3], [0, 1, 3], [3], [4], [4], []]
    assert sorted(terms.sentences(view, "5★")["match"]) == ["5 ★", "5★"]
