import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.tokenize import RegexpTokenizer

from geotext.corpus.texts import Texts
from geotext.text.excerpts import excerpts
from geotext.text.stream import keys, tokenise


def texts(*rows):
    return pd.DataFrame({"text": pd.array(rows, dtype="str")})


@pytest.mark.parametrize(
    ("written", "key"),
    [
        ("Côte-des-Neiges", "cote des neiges"),
        ("l’Esplanade d'Orsay", "l esplanade d orsay"),
        ("Hell's Kitchen", "hells kitchen"),
        ("#CapitolHill", "capitol hill"),
        ("Washington D.C. 1.5 km", "washington dc 1.5 km"),
        ("see https://example.org/a.b now", "see now"),
        ("ΛΑΔΆΔΙΚΑ Λαδάδικα ΟΔΟΣ οδός", "λαδαδικα λαδαδικα οδοσ οδοσ"),
        ("علي‌آباد علیآباد ۱۲", "علیاباد علیاباد 12"),
        ("新宿駅からのアパート", "新 宿 駅 からの アパート"),
        ("Straße STRASSE Cafe\u0301", "strasse strasse cafe"),
        ("किताब", "किताब"),
    ],
)
def test_words(written, key):
    assert keys([written]) == [key]


@given(st.lists(st.text("abcXYZéÖλд0 ,!-\n(🏠", max_size=40), min_size=1, max_size=5))
def test_plain_words_are_cut_as_nltk_cuts_them(rows):
    stream = tokenise(texts(*rows))
    assert [stream.spellings[s] for s in stream.spelling] == RegexpTokenizer(r"\w+").tokenize(" ".join(rows))


@given(
    st.lists(st.tuples(st.text(max_size=30) | st.text("a.'#D: 1http"), st.text(max_size=30)), min_size=1, max_size=5)
)
def test_every_token_points_at_its_own_text(rows):
    table = pd.DataFrame(rows, dtype="str")
    stream = tokenise(table)
    for token, field in enumerate(stream.field(np.arange(len(stream)))):
        assert (
            rows[stream.document[token]][field]
            .encode()[stream.offset[token] :]
            .startswith(stream.spellings[stream.spelling[token]].encode())
        )


@pytest.mark.parametrize(
    ("written", "uses"),
    [
        ("old town", 1),
        ("Old-Town", 1),
        ("old. Town", 0),
        ("old\ntown", 0),
        ("old, town", 0),
        ("old - town", 0),
        ("old 🏠 town", 0),
    ],
)
def test_phrases_stop_at_punctuation(written, uses):
    assert len(tokenise(texts(written)).find("old town")) == uses


def test_an_abbreviation_does_not_end_a_sentence_but_a_field_does():
    stream = tokenise(pd.DataFrame({"title": ["in Mt. Pleasant", "Mt"], "body": ["", "Pleasant"]}))
    assert len(stream.find("mt pleasant")) == 1


def test_partitions_merge_into_the_same_stream(saltmere, monkeypatch):
    whole = tokenise(saltmere.corpus.texts)
    monkeypatch.setattr("geotext.corpus.texts.BLOCK_BYTES", 7_000)
    monkeypatch.setattr("geotext.corpus.texts.PARTITION_BYTES", (20_000, 20_000))
    divided = Texts.of(saltmere.corpus.texts.frame())
    assert len(divided.partitions()) > 10
    pieces = tokenise(divided)
    assert pieces.spellings == whole.spellings
    for name in ("spelling", "word", "gap", "offset", "indptr"):
        np.testing.assert_array_equal(getattr(pieces, name), getattr(whole, name))


def test_an_excerpt_is_the_sentence_as_written():
    table = texts("Très calme. Près du Vieux-Port, à pied! Autre chose.")
    found = excerpts(table, ["port", "vieux port"])
    assert found.iloc[0].tolist() == [0, "Près du ", "Vieux-Port", ", à pied"]


def test_a_missing_phrase_has_no_words():
    assert keys(["Old Town", None, float("nan"), "Fenwick"]) == ["old town", "", "", "fenwick"]
