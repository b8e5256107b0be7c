"""Every page and command gives a result or a plain explanation, whatever the corpus."""

import contextlib
import re
from itertools import product

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import geotext
from geotext.service.access import OWNER, Access, Role
from geotext.ui import shell

TITLES = {
    "overview": "call their city",
    "terms": "word",
    "names": "name?",
    "places": "each area",
    "review": "Is it",
    "compare": "differ",
    "time": "season",
    "locate": "text from",
    "classify": "incidents",
    "share": "Share",
    "load": "Load",
}
EXPERIMENT, PAPER = "The paper's experiment", "The paper's method needs"
NOT_THEIRS, NOT_YET = "A viewer may not", "has not been worked out yet"
OWNERS_TABS = ("Your own names", "Name your points")
# A page, its address, what it says of a small but sound corpus, and what it says to a viewer if that differs.
VIEWS = [
    ("overview", {"near": "Whitlock Station"}, r"name 19 neighbourhoods(?s:.*)Of the \d+ authors around it"),
    ("overview", {"spot": "-31.4,-21.7"}, r"Of the \d+ authors around it"),
    ("terms", {}, "belongs to one area"),
    ("terms", {"term": "flat", "show": "Share of local authors", "border": "true"}, "flat is not tied to a place"),
    ("terms", {"since": "2024-03-01", "until": "2025-03-01"}, "Narrowed to 504", "You see the whole"),
    ("names", {}, "19 names are on the map"),
    ("names", {"method": "The paper's forest"}, "The paper's forest sees only"),
    ("names", {"tab": OWNERS_TABS[0], "own_names": "Fenwick\nAtlantis"}, "On the map: 1 of your 2 names"),
    ("names", {"tab": OWNERS_TABS[1]}, "Upload a table of positions"),
    ("names", {"tab": "Against your lists"}, "Of the 19 names on most of your lists, 16 were found"),
    ("names", {"tab": "Who is left out"}, "No name was found for 3 of"),
    ("names", {"tab": EXPERIMENT}, "Turn on “Run”"),
    ("places", {"names": "true", "place": "Fenwick"}, "Fenwick stands out for “Fenwick”"),
    ("places", {"areas": "List: Official districts"}, "of 19 areas"),
    ("places", {"areas": "Draw a shape"}, "Tap or click the map"),
    ("places", {"tab": "Side by side", "names": "true"}, "Side by side, in"),
    ("places", {"tab": "Themes"}, "Quiet is mentioned by", "has not stored any theme"),
    ("places", {"tab": "Your numbers"}, "This needs a column of numbers"),
    ("review", {}, r"Used by \d+ authors"),
    ("review", {"tab": "All candidates"}, r"candidates\.csv"),
    ("review", {"tab": "Disputes"}, "No name has been judged by two"),
    ("review", {"tab": "Outlines"}, "Nobody has drawn"),
    ("review", {"tab": "Retrain"}, "Retraining also lets it learn"),
    ("review", {"tab": "History"}, "There are 0"),
    ("compare", {}, "officially called Saint Aldric"),
    ("compare", {"by": "By name"}, "spills over the official line"),
    ("compare", {"tab": "From the past"}, "Lantern Quarter is new"),
    ("time", {}, "is always local"),
    ("time", {"word": "the", "method": "Paper's SIN-MEDIAN"}, PAPER, NOT_YET),
    ("time", {"tab": EXPERIMENT}, PAPER, NOT_YET),
    ("locate", {"text": "a flat in Fenwick with a garden", "similar": "true"}, "most likely from Fenwick"),
    ("locate", {"tab": "Many texts"}, "Upload a table of texts", NOT_THEIRS),
    *(
        ("locate", {"tab": "Topics and directions", "kind": kind}, rf"of \d+ {kind.lower()} belong to")
        for kind in ("Topics", "Regions", "Directions")
    ),
    ("locate", {"tab": EXPERIMENT, "names": "Without place names"}, "Half of 200 unseen texts"),
    ("classify", {}, r"the model marks \d+ “crash”"),
    ("classify", {"tab": "One post"}, "crash is the likeliest class", NOT_THEIRS),
    ("classify", {"tab": "Many posts"}, "Upload a table of posts", NOT_THEIRS),
    ("classify", {"tab": "Teach it"}, "You have labelled 0", NOT_THEIRS),
    ("classify", {"tab": "Mistakes"}, "This needs two labelled corpora", NOT_THEIRS),
    ("classify", {"tab": EXPERIMENT}, "The paper's best feature group"),
    ("share", {}, r"One file that opens(?s:.*)names\.png"),
    ("share", {"tab": "Links"}, "There are no links yet"),
    ("load", {}, r"corpora\.csv"),
]
PAPERS_NAMES = "names --method paper --min-score 0"
NAMING = {"names", "official", "official --by-name", "compare --at 2025-01-01"}
COMMANDS = {"export", "terms", *NAMING, PAPERS_NAMES, "time", "time --method sin-mean", "topics --kind words"}
# The commands that must give a result. Each other must say what it needs.
ANSWERED = {
    "whole": COMMANDS - {"time --method sin-mean"},
    "one document": {"export"},
    "one point": {"export", "terms", "time"},
    "a line": {"export", "terms", *NAMING, PAPERS_NAMES, "time"},
    "one author, day and label": {"export", "terms", PAPERS_NAMES},
    "no frequent term": {"export"},
    "no words": {"export"},
    "no positions": {"export"},
    "the world": {"export", "terms", *NAMING, PAPERS_NAMES, "time"},
}
DEGENERATE = {
    "whole": lambda table: table,
    "one document": lambda table: table.head(1),
    "one point": lambda table: table.assign(latitude=-31.4, longitude=-21.7),
    "a line": lambda table: table.assign(latitude=-31.4),
    "one author, day and label": lambda table: table.assign(author="a", time="2024-01-01", label="x"),
    "no frequent term": lambda table: table.assign(text=[f"w{n}" for n in range(len(table))]),
    "no words": lambda table: table.assign(text="🏠 !"),
    "no positions": lambda table: table[["id", "text"]],
    "the world": lambda table: table.assign(
        latitude=(table["latitude"] + 31.4) * 1800, longitude=(table["longitude"] + 21.7) * 2500
    ),
}


@pytest.mark.parametrize("kind", DEGENERATE)
def test_every_page_and_command(kind, saltmere, catalogue, run, view, tmp_path, small_fits):
    corpus = geotext.read(
        DEGENERATE[kind](saltmere.corpus.to_frame().tail(1000 if kind == "whole" else 600)),
        references=saltmere.corpus.references if kind != "one document" else (),
    )
    catalogue.store("city", corpus)
    for access, (name, parameters, *expected) in product((OWNER, Access(Role.VIEWER, "city")), VIEWS):
        if not shell.is_for(name, access.role) or (parameters.get("tab") in OWNERS_TABS and not access.is_owner):
            continue
        page, where = view(name, parameters | {"corpus": "city"}, access), (access.role, name, parameters)
        assert TITLES[name] in page.app.title[0].value
        assert not page.texts("notice problem") or kind != "whole", where
        # Only the open tab is filled, and it holds an answer or says what is needed.
        filled = [tab for tab in page.app.tabs if tab.children]
        assert [tab.label for tab in filled] == [parameters.get("tab", tab.label) for tab in page.app.tabs[:1]], where
        assert page.texts("lead") or page.texts("notice") or page.downloads, where
        if kind == "whole":
            assert re.search(expected[0 if access.is_owner else -1], "\n".join([page.text, *page.downloads])), where
            tabs = {listed.get("tab") for other, listed, *_ in VIEWS if other == name}
            assert {tab.label for tab in page.app.tabs[1:]} <= tabs, "a tab is missing from VIEWS"
    for command in COMMANDS:
        out = tmp_path / f"{command}.gpkg"
        error = run(*command.split(), "city", "--out", out).error
        if command in ANSWERED[kind]:
            assert error is None, command
            assert len(gpd.read_file(out)), command
        else:
            assert re.search("need|No term is used|nothing to compare", error), command
            assert not out.exists()
    assert (run("report", "city", "--out", tmp_path / "report.html").error is None) == (kind != "no positions")


@pytest.mark.parametrize(
    ("name", "parameters", "expected"),
    [
        ("time", {"word": "the", "method": "Paper's SIN-MEDIAN"}, "the "),
        ("time", {"tab": EXPERIMENT}, "%"),
        ("classify", {"tab": "Mistakes"}, "The default gets"),
    ],
)
def test_the_views_that_need_more_texts(view, name, parameters, expected):
    page = view(name, parameters | {"corpus": "example-saltmere"})
    assert expected in page.texts("lead")[0]
    assert not page.texts("notice")


def test_a_page_outside_the_gate_admits_nobody(view):
    page = view("load", access=None)
    assert not page.app.title
    assert "Start the dashboard with" in page.text


WORDS = ["in Alder Heights", "near Old Wharf", "Alder", "flat", "the", "Fenwick neighbourhood", ".", "新宿"]


@settings(max_examples=25)
@given(
    st.integers(0, 10_000),
    st.sampled_from([1, 2, 5, 30, 120]),
    st.sampled_from([1, 3, 200]),
    st.sampled_from([0, 1e-7, 0.02, 25]),
    st.sampled_from([0, 0.02, 60]),
    st.booleans(),
)
def test_any_small_corpus(seed, size, authors, north, east, local):
    random = np.random.default_rng(seed)
    place = random.uniform(-1, 1, (size, 2))
    texts = [
        " ".join([*random.choice(WORDS, random.integers(1, 5)), "in Ropery" * int(local and x > 0.4)])
        for x in place[:, 1]
    ]
    table = pd.DataFrame(
        {
            "text": texts,
            "lat": 40 + north * place[:, 0],
            "lon": 10 + east * place[:, 1],
            "author": random.integers(0, authors, size),
        }
    )
    corpus = geotext.read(table.assign(date=random.choice(["2024-01-01", "2025-06-01"], size)))
    with contextlib.suppress(geotext.GeotextError):
        assert geotext.term_statistics(corpus, border=True)["locality"].between(0, 1).all()
    with contextlib.suppress(geotext.GeotextError):
        names = geotext.find_names(corpus, min_score=0)
        assert names["score"].between(0, 1).all()
        assert names.geometry.dropna().is_valid.all()
    with contextlib.suppress(geotext.GeotextError):
        assert geotext.compare(corpus, at="2025-01-01")["q_value"].between(0, 1).all()
