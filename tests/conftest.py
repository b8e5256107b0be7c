import os

# Before numpy loads. With a test process on each core, these libraries' own threads only wait for one another.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import html
import io
import re
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pytest
import streamlit as st
import streamlit_folium
from hypothesis import HealthCheck, settings
from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.testing.v1 import AppTest
from streamlit.util import calc_hash

from geotext.api.reading import StoredCorpus
from geotext.cli import main
from geotext.demo import cities
from geotext.service.access import OWNER
from geotext.service.analyses import documents
from geotext.service.catalogue import Catalogue
from geotext.service.view import View
from geotext.ui.server import gate
from geotext.workspace.database import Workspace

settings.register_profile(
    "quick", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.register_profile(
    "thorough", database=None, deadline=None, max_examples=1000, suppress_health_check=list(HealthCheck)
)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture(autouse=True)
def catalogue(tmp_path, monkeypatch):
    """Every test has an empty workspace of its own, and never the user's."""
    monkeypatch.setenv("GEOTEXT_WORKSPACE", str(tmp_path / "workspace"))
    return Catalogue(Workspace.at())


@pytest.fixture(scope="session")
def inputs():
    return Path(__file__).parent / "inputs"


@pytest.fixture(scope="session")
def real_data():
    if not os.environ.get("GEOTEXT_REAL_DATA"):
        pytest.skip("GEOTEXT_REAL_DATA is not set")
    return Path(os.environ["GEOTEXT_REAL_DATA"]).resolve()


class SharedCity(StoredCorpus):
    """A corpus whose results all tests share, with short cuts to its index."""

    def __init__(self, corpus):
        self.view = View.of(corpus)
        self.indexed = documents.indexed(self.view)
        self.mapped, self.space = self.indexed.corpus, self.indexed.space
        super().__init__(self.view)


@pytest.fixture(scope="session")
def saltmere():
    return SharedCity(cities.generate("example-saltmere").corpus)


@pytest.fixture(scope="session")
def towns():
    """The listings of two towns an ocean apart, the larger first. Each has a Fenwick."""
    columns = ["text", "latitude", "longitude", "author"]
    return [
        cities.generate(name)
        .corpus.to_frame()[columns]
        .head(size)
        .assign(
            text=lambda table: table["text"].str.replace("Skerry", "Fenwick"),
            author=lambda table, name=name: name + table["author"],
        )
        for name, size in (("example-saltmere", 1500), ("example-tarnholm", 1100))
    ]


@pytest.fixture(scope="session")
def complaints(towns):
    """Six thousand unsigned reports from the first of `towns`, which never name a neighbourhood."""
    random = np.random.default_rng(0)
    positions = towns[0][["latitude", "longitude"]].sample(6000, replace=True, random_state=0, ignore_index=True)
    things = ["Rubbish", "A mattress", "Broken glass", "A dead tree", "A pothole", "Graffiti", "An abandoned car"]
    places = ["on the pavement", "by the bus stop", "outside my gate", "at the crossing", "blocking the drain"]
    pleas = ["Please remove it.", "Reported twice already.", "Send somebody today!", "It is dangerous.", "Thanks."]
    # Each has a number, since unsigned copies of one text count as one author.
    texts = [f"{n}. {random.choice(things)} {random.choice(places)}. {random.choice(pleas)}" for n in positions.index]
    return (positions + random.normal(0, 0.001, positions.shape)).assign(text=texts)


@pytest.fixture(scope="session")
def naming_complaints(complaints):
    """The complaints, of which forty in one spot name it, so that they have something to rank."""
    nearest = (complaints[["latitude", "longitude"]] - [-31.4, -21.695]).pow(2).sum(axis=1).nsmallest(40).index
    text = complaints["text"]
    return complaints.assign(text=text.mask(text.index.isin(nearest), text + " We are in Fenwick."))


@pytest.fixture
def small_fits(monkeypatch):
    """For tests of what surrounds the papers' models, which then learn from less."""
    monkeypatch.setattr("geotext.locate.paper.topics._MAX_FITTED", 300)
    monkeypatch.setattr("geotext.locate.paper.concepts._MAX_FITTED", 600)
    monkeypatch.setattr("geotext.locate.paper.concepts._MAX_REGIONS", 6)
    monkeypatch.setattr("geotext.locate.paper.models.DIMENSIONS", (5,))


@dataclass
class Outcome:
    error: str | None
    output: str


@pytest.fixture
def run(capsys):
    """Runs a command. `error` is its message if it exits non-zero; a traceback fails the test."""

    def command(*arguments):
        try:
            main([str(argument) for argument in arguments])
        except SystemExit as stop:
            return Outcome(str(stop.code) if stop.code else None, capsys.readouterr().out)
        return Outcome(None, capsys.readouterr().out)

    return command


class Page:
    """A page that runs without a browser. `app` has its widgets, and `layers` describes its last map."""

    def __init__(self, name, parameters, access, monkeypatch):
        self.app = AppTest.from_string("from geotext.ui.shell import main\nmain()", default_timeout=120)
        self.app.query_params.update(parameters)
        self.app._page_hash = calc_hash(name)  # switch_page only knows pages beside its own script
        self._access, self._monkeypatch = access, monkeypatch

    def run(self):
        self.downloads, self.layers = {}, []
        with self._monkeypatch.context() as patch:
            if self._access is not None:
                patch.setattr(gate, "visitor", lambda: self._access)
            # AppTest would read every installed package's metadata at each run.
            patch.setattr(BidiComponentManager, "discover_and_register_components", lambda *_, **__: None)
            patch.setattr(st, "download_button", lambda _, data, file, *__, **___: self.downloads.update({file: data}))
            patch.setattr("geotext.ui.widgets.maps.st_folium", partial(self._note_map, streamlit_folium.st_folium))
            self.app.run()
        assert not self.app.exception, (self.app.exception[0].value, self.app.exception[0].stack_trace)
        return self

    def _note_map(self, draw, base, *, key, feature_group_to_add, **options):
        self.layers = [layer.spec for layer in feature_group_to_add._children.values()]
        return draw(base, key=key, feature_group_to_add=feature_group_to_add, **options)

    def texts(self, kind=""):
        """The words of each block of text, or of one kind such as "lead" or "notice"."""
        blocks = (element.proto.body for element in self.app.get("html"))
        return [html.unescape(re.sub("<[^>]*>", "", body)) for body in blocks if body.startswith(f'<div class="{kind}')]

    @property
    def text(self):
        return "\n".join(self.texts())

    def widget(self, label):
        return next(node for node in self.app.main if getattr(node, "label", None) == label and hasattr(node, "id"))

    def set(self, label, value):
        self.widget(label).set_value(value)
        return self.run()

    def click(self, label):
        return self.set(label, True)

    def upload(self, label, path):
        self.widget(label).upload(path.name, path.read_bytes())
        return self.run()

    def download(self, file):
        data = self.downloads[file]
        return io.BytesIO(data() if callable(data) else data)


@pytest.fixture
def view(monkeypatch):
    """Opens a page at an address: as the owner, with another's access, or with None as one who passed no gate."""
    return lambda name, parameters=(), access=OWNER: Page(name, parameters, access, monkeypatch).run()
