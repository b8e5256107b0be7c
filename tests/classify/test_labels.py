"""Corpora whose labels do not match are neither pooled nor tested on one another."""

import pytest

import geotext


@pytest.fixture(autouse=True)
def corpora(catalogue, saltmere):
    posts = saltmere.corpus.to_frame().query("label != ''")[["text", "label"]]
    usual = posts["label"].mode()[0]
    catalogue.store("kinds", geotext.read(posts))
    catalogue.store("yes or no", geotext.read(posts.assign(label=posts["label"].where(posts["label"] == usual, "YES"))))
    catalogue.store("no fires", geotext.read(posts.query("label != 'fire'").assign(label=posts["label"].str.upper())))


def test_learning_from_several(run, tmp_path):
    command = ["classify", "kinds", "kinds", "--out", tmp_path / "out.csv", "--also"]
    error = run(*command, "yes or no").error
    assert "do not match" in error
    assert "yes or no has YES" in error
    assert run(*command, "no fires").error is None


@pytest.mark.parametrize("tab", ["Mistakes", "The paper's experiment"])
def test_the_page_refuses(view, tab):
    page = view("classify", {"corpus": "kinds", "tab": tab, "cities": ["kinds", "yes or no"]})
    assert "do not match" in page.text
    assert "wrong" not in page.text


def test_a_city_may_lack_a_class(view):
    assert (
        "The default gets"
        in view("classify", {"corpus": "kinds", "tab": "Mistakes", "cities": ["kinds", "no fires"]}).text
    )
