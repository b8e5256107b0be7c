"""Every page and command gives a result or a plain explanation, whatever the corpus."""

import contextlib
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.testing.v1 import AppTest
from streamlit.util import calc_hash

import geotext
from geotext.service.access import OWNER, Access, Role
from geotext.ui import gate, shell

TITLES = {
    "overview": "call their city",
    "terms": "word",
    "names": "name?",
    "review": "Is it",
    "compare": "differ",
    "time": "season",
    "locate": "text from",
    "classify": "incidents",
    "share": "Share",
    "load": "Load",
}
VIEWS = [
    ("overview", {"near": "Whitlock Station"}),
    ("overview", {"spot": "-31.4,-21.7"}),
    ("terms", {}),
    ("terms", {"term": "flat", "show": "Share of local authors", "border": "true"}),
    ("names", {}),
    ("names", {"method": "The paper's forest"}),
    *(("names", {"tab": tab}) for tab in ("Against your lists", "Who is left out", "The paper's experiment")),
    ("review", {}),
    *(("review", {"tab": tab}) for tab in ("All candidates", "Disputes", "Retrain", "History")),
    ("compare", {}),
    ("compare", {"by": "By name"}),
    ("compare", {"tab": "From the past"}),
    ("terms", {"since": "2024-03-01", "until": "2025-03-01"}),
    ("time", {}),
    ("time", {"word": "the", "method": "Paper's SIN-MEDIAN"}),
    ("time", {"tab": "The paper's experiment"}),
    ("locate", {"text": "a flat in Fenwick with a garden", "similar": "true"}),
    ("locate", {"tab": "Many texts"}),
    *(("locate", {"tab": "Topics and directions", "kind": kind}) for kind in ("Topics", "Regions", "Directions")),
    ("locate", {"tab": "The paper's experiment", "names": "Without place names"}),
    ("classify", {}),
    *(("classify", {"tab": tab}) for tab in ("One post", "Many posts", "Mistakes", "The paper's experiment")),
    ("share", {}),
    ("share", {"tab": "Links"}),
    ("load", {}),
]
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


@pytest.fixture(autouse=True)
def no_scan(monkeypatch):
    """AppTest would read every installed package's metadata at each run."""
    monkeypatch.setattr(BidiComponentManager, "discover_and_register_components", lambda *_, **__: None)


def view(page, parameters):
    app = AppTest.from_string("from geotext.ui.shell import main\nmain()", default_timeout=120)
    app.query_params.update(parameters)
    app._page_hash = calc_hash(page)  # switch_page only knows pages beside its own script
    return app.run()


@pytest.mark.parametrize("kind", DEGENERATE)
def test_every_page_and_command(kind, saltmere, library, run, tmp_path, monkeypatch, small_fits):
    corpus = geotext.read(
        DEGENERATE[kind](saltmere.corpus.to_frame().tail(1000 if kind == "whole" else 600)),
        references=saltmere.corpus.references if kind != "one document" else (),
    )
    library.store("city", corpus)
    for access, (page, parameters) in product((OWNER, Access(Role.VIEWER, "city")), VIEWS):
        if not shell.is_for(page, access.role):
            continue
        monkeypatch.setattr(gate, "visitor", lambda access=access: access)
        app = view(page, parameters | {"corpus": "city"})
        assert not app.exception, (page, parameters, app.exception[0].stack_trace, app.exception[0].value)
        assert TITLES[page] in app.title[0].value
        assert len(app.get("html")) > 1 or app.get("file_uploader"), (page, parameters)
        assert not any("notice problem" in element.proto.body for element in app.get("html")) or kind != "whole"
        assert dict(app.query_params).keys() >= parameters.keys() & {"tab"}
    for command in (
        "export",
        "terms",
        "names",
        "names --method paper",
        "official",
        "official --by-name",
        "compare --at 2025-01-01",
        "time",
        "time --method sin-mean",
        "topics --kind words",
    ):
        out = tmp_path / f"{command}.gpkg"
        assert (run(*command.split(), "city", "--out", out).error is None) == out.exists()
    assert (run("report", "city", "--out", tmp_path / "report.html").error is None) == (kind != "no positions")


def test_a_page_outside_the_gate_admits_nobody():
    app = view("load", {})
    assert not app.title
    assert any("Start the dashboard with" in element.proto.body for element in app.get("html"))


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
        names = geotext.find_names(corpus)
        assert names["score"].between(0, 1).all()
        assert names.geometry.dropna().is_valid.all()
    with contextlib.suppress(geotext.GeotextError):
        assert geotext.compare(corpus, at="2025-01-01")["q_value"].between(0, 1).all()
