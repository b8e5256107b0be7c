"""Themes count what they should, and are stored."""

import numpy as np
import pandas as pd
import pytest

import geotext
from geotext.errors import InputError, NotAllowedError
from geotext.places.tagged import TaggedCorpus
from geotext.places.themes import Theme, find_theme
from geotext.service import themes
from geotext.service.access import Access, Role
from geotext.service.analyses import places
from geotext.service.results import Results
from geotext.text.indexed import IndexedCorpus
from geotext.views import place_wording

from .conftest import GERMAN, prose, write

SAID = {
    "The street is quiet": True,
    "It is not far from quiet parks": True,
    "The flat is not only quiet but bright": True,
    "There is no lift, and the street is quiet": True,
    "It is not big but quiet": True,
    "A walk under the trees": True,
    "The street is not quiet": False,
    "The street isn’t very quiet at night": False,
    "This is not a quiet area": False,
    "It is neither bright nor quiet": False,
    "The square is far from quiet": False,
    "I wouldn't call it quiet": False,
    "Die Wohnung ist sehr ruhig und hat einen Garten": True,
    "Das Zimmer liegt in einer ruhigen Straße": True,
    "Die Straße ist leider nicht besonders ruhig": False,
    "El barrio es muy tranquilo y tiene muchos parques": True,
    "La calle no es tranquila por la noche": False,
    "No es una zona tranquila para dormir": False,
    "It is nowhere near quiet": False,
    "Notre appartement est à deux pas du calme jardin": True,
    "Le quartier est vivant mais pas très calme le soir": False,
}


def test_a_denied_word_does_not_count():
    frame = pd.DataFrame({"text": list(SAID), "lat": 48.0, "lon": 11.0, "author": range(len(SAID))})
    tagged = TaggedCorpus.of(IndexedCorpus.of(frame))
    found = find_theme(tagged, Theme.of("Quiet", "quiet, tree, ruhig, tranquilo, calme, serene"))
    assert dict(zip(SAID, found.use.tolist(), strict=True)) == SAID
    assert found.unused == ("serene",)


def test_shares_are_shrunk_and_thin_areas_marked(town, wards):
    uses = write(town, "so calm", "W11", 0.6, 0.1)
    write(town, "not calm", "W22", 0.6)
    keep = (town["ward"] != "W33") | town.index.isin(town.index[(town["ward"] == "W33") & uses][:6])
    shares = geotext.theme_shares(town[keep].drop(columns="ward"), {"Quiet": ["quiet", "calm"]}, areas=wards)
    shares = shares.set_index("area")
    for ward in ("W11", "W22"):
        assert shares.at[ward, "raw_share"] == pytest.approx(uses[town["ward"] == ward].mean())
    assert 0.45 < shares.at["W11", "share"] < shares.at["W11", "raw_share"]
    assert shares.index[shares["thin"]].tolist() == ["W33"]
    assert shares.at["W33", "share"] < 0.7 < shares.at["W33", "raw_share"]
    assert shares.at["W01", "code"] == "001"


def test_a_theme_is_a_share_of_those_who_write_its_language(town, wards):
    write(town, "quiet", "", elsewhere=0.4)
    random = np.random.default_rng(0)
    is_german = random.random(len(town)) < np.where(town["ward"] == "W11", 0.7, 0.1)
    town.loc[is_german, "text"] = [prose(random, GERMAN) for _ in range(is_german.sum())]
    shares = geotext.theme_shares(town.drop(columns="ward"), {"Quiet": "quiet"}, areas=wards).set_index("area")
    assert shares.at["W11", "area_authors"] == ((town["ward"] == "W11") & ~is_german).sum()


def test_suggestions_are_words_used_in_the_same_way(town, catalogue):
    for word in ("quiet", "tranquil"):
        write(town, f"a wonderfully {word} little corner", "", elsewhere=0.1)
    catalogue.store("town", geotext.read(town, text="text"))
    assert places.suggestions(catalogue.open("town"), Theme.of("Quiet", "quiet"))[0] == "tranquil"


def test_themes_are_stored_outlast_an_import_and_reach_viewers(town, catalogue, run, tmp_path):
    write(town, "calm", "W11", 0.6, 0.1)
    town.to_csv(file := tmp_path / "town.csv", index=False)
    run("import", file, "--name", "town", "--text", "text")
    out = tmp_path / "themes.csv"
    assert "no stored theme" in run("themes", "town", "--area-column", "ward", "--out", out).error
    done = run("themes", "town", "--area-column", "ward", "--theme", "Quiet=calm, silent", "--save", "--out", out)
    assert "No text uses these words of Quiet: silent" in done.output
    run("import", file, "--name", "town", "--text", "text", "--replace")
    viewer = Results(catalogue.open("town"), Access(Role.VIEWER, "town"))
    assert viewer.get(places.stored_themes) == [Theme("Quiet", ("calm", "silent"))]
    assert pd.read_csv(out).nlargest(1, "share")["area"].tolist() == ["W11"]
    for change in (lambda: themes.remove(viewer, "Quiet"), lambda: themes.share_columns(viewer, ["ward"])):
        with pytest.raises(NotAllowedError):
            change()
    with pytest.raises(InputError, match="authors cannot be shared"):
        themes.share_columns(Results(viewer.view), ["author"])


def test_a_theme_is_edited_saved_and_removed_on_the_page(view, catalogue):
    page = view("places", {"corpus": "example-saltmere", "tab": "Themes"})
    page.set("Name", "*Green* <b>").set("Its words, with commas between", "garden, park").click("Save the theme")
    stored = catalogue.open("example-saltmere")
    assert places.stored_themes(stored) == [Theme("*Green* <b>", ("garden", "park"))]
    assert page.texts("lead")[0].startswith("*Green* <b> is mentioned by")
    page.click("Remove")
    assert places.stored_themes(stored) == []
    assert page.widget("Its words, with commas between").value == "garden, park"


def test_authors_who_write_everywhere_make_no_area_stand_out(town, catalogue):
    town["author"] = [f"a{n}" for n in np.random.default_rng(0).integers(0, 200, len(town))]
    write(town, "quiet", "", elsewhere=0.15)
    catalogue.store("town", geotext.read(town, text="text"))
    found = places.theme_shares(catalogue.open("town"), places.AreaQuery(column="ward"), Theme.of("Quiet", "quiet"))
    assert found.overall > 0.6 > 0.3 > found.areas["share"].max()
    assert place_wording.theme(found).endswith("No area stands out.")
