"""Every page, tab and download as a viewer gets it once the owner has opened them all, and the report."""

import base64
import html
import json
import re
from base64 import b64decode
from dataclasses import replace

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import rasterio
import shapely
import streamlit_folium
from streamlit.testing.v1.element_tree import Block

from geotext.corpus.narrowing import Narrowing
from geotext.resources import ROOT
from geotext.service import redaction, report
from geotext.service.analyses import name_lists, temporal, topics
from geotext.service.results import Results
from geotext.ui import shell
from geotext.views import figures, wording
from geotext.views.layers import Layer
from geotext.views.report import page as report_page

from .planted import CITY, DIVIDE, OF_THE_OTHER_CORPUS, OTHER, REVIEWER, TOWER, VIEWER, WITH_EXCERPTS

pytestmark = [
    pytest.mark.usefixtures("planted_workspace"),
    pytest.mark.filterwarnings("ignore:.*non conformant file extension", "ignore:Some inputs do not have OOB scores"),
]

EXPERIMENT, FOREST = "The paper's experiment", "The paper's forest"
SPOT = "{:.3f},{:.3f}".format(*TOWER)
RARE_NAME, POSITION, FEW, REFUSED = "four authors' name", "position", "small count", None
# A page, its address, and some kinds of secret that the owner sees there, or `REFUSED` if a viewer is turned away.
VIEWS = [
    ("overview", {"spot": SPOT}, {RARE_NAME, POSITION, "author", "attribute", "row set aside", "other corpus"}),
    ("overview", {"near": "oysterbeds"}, {RARE_NAME}),
    ("terms", {"term": "oysterbeds", "spot": SPOT}, {"one address's word", "text", "isolated author's place"}),
    ("terms", {"term": "balcony", "show": "Share of local authors"}, {"one author's word"}),
    ("names", {"spot": SPOT}, {RARE_NAME, "note", "rare spelling"}),
    ("names", {"name": "fenwick"}, {"note", "rare spelling", "text"}),
    ("names", {"name": "old wharf"}, {"note"}),
    ("names", {"method": FOREST}, {"one author's word"}),
    ("names", {"tab": "Against your lists"}, {RARE_NAME, FEW}),
    ("names", {"tab": "Against your lists", "method": FOREST}, {FEW}),
    ("names", {"tab": "Who is left out"}, {FEW}),
    ("names", {"tab": EXPERIMENT, "run": "true"}, {"one author's word"}),
    ("places", {"place": "Fenwick", "names": "true"}, {RARE_NAME, "attribute", "text"}),
    ("places", {"areas": "Column: label", "hold": "floor"}, {"rare class"}),
    ("places", {"tab": "Side by side", "names": "true"}, {FEW, "text"}),
    ("places", {"tab": "Themes", "areas": "List: Districts"}, {FEW, "text"}),
    ("places", {"tab": "Your numbers", "period": "Year"}, {RARE_NAME, FEW}),
    ("compare", {}, {FEW}),
    ("compare", {"by": "By name"}, {RARE_NAME}),
    ("compare", {"tab": "From the past", "with": OTHER, "name": "Juniper Reach"}, {RARE_NAME, "other corpus"}),
    ("compare", {"tab": "From the past", "at": f"{DIVIDE:%Y-%m-%d}"}, {RARE_NAME, FEW}),
    ("time", {"word": "oysterbeds"}, {"one address's word"}),
    ("time", {"word": "the", "method": "Paper's SIN-MEAN"}, set()),
    ("time", {"tab": EXPERIMENT}, set()),
    ("locate", {"text": "by the oysterbeds", "similar": "true"}, {POSITION}),
    ("locate", {"tab": "Many texts"}, REFUSED),
    ("locate", {"tab": "Topics and directions"}, {"one author's word"}),
    ("locate", {"tab": "Topics and directions", "kind": "Regions"}, {"one author's word", "text"}),
    ("locate", {"tab": "Topics and directions", "kind": "Directions"}, {"text"}),
    ("locate", {"tab": "Topics and directions", "kind": "Words", "item": "tapestry"}, {"one author's word"}),
    ("locate", {"tab": EXPERIMENT}, {"text"}),
    ("classify", {"from": [CITY, OTHER]}, {"rare class", "document id", "text"}),
    ("classify", {"tab": "One post"}, REFUSED),
    ("classify", {"tab": "Many posts"}, REFUSED),
    ("classify", {"tab": "Teach it"}, REFUSED),
    ("classify", {"tab": "Mistakes"}, REFUSED),
    ("classify", {"tab": EXPERIMENT}, {"other corpus"}),
    ("review", {}, REFUSED),
    ("share", {}, REFUSED),
    ("load", {}, REFUSED),
]
REVIEW_TABS = ["One at a time", "All candidates", "Disputes", "Outlines", "Retrain", "History"]


def label(value):
    return "-".join(map(str, value.values())) if isinstance(value, dict) else value if isinstance(value, str) else ""


def unpack(value):
    """Return JSON with its shapes and Plotly's packed arrays decoded."""
    if isinstance(value, list):
        return [unpack(item) for item in value]
    if not isinstance(value, dict):
        return value
    if "bdata" in value:
        return np.frombuffer(base64.b64decode(value["bdata"]), value["dtype"])
    if value.get("hovertemplate", "").startswith("%{y} uses"):
        return {"uses": unpack(value["y"])}
    return {
        key: shapely.from_geojson(item) if key == "geometry" else unpack(item)
        for key, item in value.items()
        if key != "template"
    }


def layer_contents(spec, raw):
    numbers = np.frombuffer(raw[: len(raw) // 8 * 8], "<f4").astype(float)
    return {"spec": unpack(spec), "points": numbers.reshape(-1, 2)}


def file_contents(name, data):
    if name.endswith(".csv"):
        return pd.read_csv(data)
    if name.endswith((".geojson", ".gpkg")):
        return gpd.read_file(data)
    if name.endswith(".tif"):
        with rasterio.open(data) as image:
            return {"bands": image.descriptions, "extent": shapely.box(*image.bounds), "tags": image.tags()}
    assert name.endswith((".png", ".pdf", ".svg")), f"{name} cannot be searched for secrets"
    return None  # its layers were noted as it was drawn


@pytest.fixture
def drawn(monkeypatch):
    """What each map and figure is given to draw. Nothing is painted."""
    found = []

    def note(layers):
        for layer in (layer for layer in layers if isinstance(layer, Layer)):
            packed = (
                layer.spec["layers"] if layer.spec["kind"] == "ahead" else [(layer.spec_base64, layer.points_base64)]
            )
            found.extend(layer_contents(json.loads(b64decode(spec)), b64decode(raw)) for spec, raw in packed)

    def note_map(base, *, feature_group_to_add, **_):
        note([*base._children.values(), *feature_group_to_add._children.values()])

    def note_figure(layers, **options):
        note(layers)
        found.append(options)
        return b""

    monkeypatch.setattr(streamlit_folium, "st_folium", note_map)
    monkeypatch.setattr(figures, "render", note_figure)
    return found


@pytest.fixture
def visit(view, drawn, monkeypatch):
    """Opens a page, and returns it with all that it sends: words, choices, tables, plots, maps and files."""
    for experiment in (name_lists.experiment, redaction.REDACTED[name_lists.experiment]):
        monkeypatch.setitem(experiment.__kwdefaults__, "trees", 20)

    def open_page(name, parameters, *access):
        drawn.clear()
        page = view(name, {"corpus": CITY} | parameters, *access)
        sent = {file: file_contents(file, page.download(file)) for file in page.downloads}
        sent["words"] = [html.unescape(re.sub("<[^>]*>", "", element.proto.body)) for element in page.app.get("html")]
        sent["quotes"] = page.texts("sentences")
        sent["tables"] = [table.value for table in page.app.dataframe]
        sent["plots"] = [unpack(json.loads(plot.proto.spec)) for plot in page.app.get("plotly_chart")]
        others = [node for node in page.app._tree if not isinstance(node, Block) and node.type != "plotly_chart"]
        sent["elements"] = [line for node in others if node.type != "dataframe" for line in str(node.proto).split("\n")]
        return page, sent | {"maps": list(drawn)}

    return open_page


def test_every_page_is_listed():
    assert {name for name, *_ in VIEWS} == {path.stem for path in (ROOT / "pages").glob("*.py")}


@pytest.mark.parametrize(("name", "parameters", "owner_sees"), VIEWS, ids=label)
def test_a_viewer_is_sent_no_secret(visit, detector, name, parameters, owner_sees):
    if owner_sees is not REFUSED:
        assert owner_sees <= detector.find(visit(name, parameters)[1]).keys()
    page, sent = visit(name, parameters, VIEWER)
    assert detector.find(sent) == {}
    listed = {address.get("tab") for other, address, _ in VIEWS if other == name}
    assert {tab.label for tab in page.app.tabs[1:]} <= listed, "a tab is missing from VIEWS"
    if owner_sees is REFUSED:
        assert "A viewer may not" in page.text
        assert not page.downloads
    else:
        # The planted corpora are unlike one another, and a viewer is warned of that too.
        is_warned = (name, parameters) == ("classify", {"from": [CITY, OTHER]})
        assert page.texts("notice") == [wording.unfamiliar(1, may_teach=False)] * is_warned
        assert page.texts("lead") or page.downloads


@pytest.mark.parametrize(
    ("name", "parameter"), [("names", "name"), ("terms", "term"), ("time", "word"), ("overview", "near")]
)
def test_asking_for_a_rare_name_is_like_asking_for_one_that_nobody_wrote(view, drawn, name, parameter):
    def answer(asked, *access):
        page = view(name, {"corpus": CITY, parameter: asked}, *access)
        return page.text.replace(asked, ""), sorted(page.downloads)

    assert answer("hermit hollow") != answer("unwritten words")
    assert answer("hermit hollow", VIEWER) == answer("unwritten words", VIEWER)


def test_what_a_viewer_is_sent_includes_every_kind_of_file_and_the_base_map(visit):
    _, sent = visit("terms", {"term": "oysterbeds"}, VIEWER)
    assert {"term.png", "term.pdf", "term.gpkg", "term.geojson", "term.tif", "terms.csv"} <= sent.keys()
    assert [layer["spec"]["kind"] for layer in sent["maps"][:3]] == ["focus", "shapes", "points"]
    assert len(sent["tables"]) == len(sent["plots"]) == 1


@pytest.mark.parametrize(
    "parameters",
    [{"corpus": OTHER}, {"author": "writer-1"}, {"column": "door_code", "values": "doorcode1"}],
    ids=label,
)
def test_an_address_gives_a_viewer_no_other_corpus_and_no_part_of_this_one(visit, parameters):
    (page, asked), (usual, plain) = (visit("overview", address, VIEWER) for address in (parameters, {}))
    assert page.texts("notice")
    assert page.texts("lead") == usual.texts("lead")
    assert asked["names.csv"].equals(plain["names.csv"])


@pytest.mark.parametrize(
    ("name", "parameters", "access"),
    [
        *(("review", {"tab": tab}, REVIEWER) for tab in REVIEW_TABS),
        *(
            (name, parameters, access)
            for access in (WITH_EXCERPTS, REVIEWER)
            for name, parameters in (
                ("overview", {}),
                ("names", {"name": "ropery"}),
                ("places", {"hold": "door_code"}),
                ("places", {"tab": "Your numbers"}),
                ("compare", {"tab": "From the past"}),
                ("classify", {}),
                ("classify", {"tab": EXPERIMENT}),
            )
        ),
    ],
    ids=label,
)
def test_excerpts_bring_no_author_and_nothing_of_the_other_corpus(visit, detector, name, parameters, access):
    assert shell.is_for(name, access.role)
    page, sent = visit(name, parameters, access)
    assert not page.texts("notice problem")
    assert not detector.find(sent).keys() & {"author", "attribute", "row set aside", *OF_THE_OTHER_CORPUS}
    if name == "review":
        assert [tab.label for tab in page.app.tabs] == [
            tab for tab in REVIEW_TABS if tab != "Retrain" or tab == parameters["tab"]
        ]


def test_the_files_on_share_are_a_viewers(visit, drawn, detector):
    _, sent = visit("share", {})
    files = {name: contents for name, contents in sent.items() if "." in name}
    assert {"names.png", "neighbourhoods.csv", "neighbourhoods.gpkg", "neighbourhoods.geojson"} <= files.keys()
    assert drawn
    assert detector.find([files, drawn]) == {}


def report_contents(view, drawn, **options):
    """Return what the report is made from, and its words, data and picture."""
    contents = report.collect(Results(view), **options)
    page = report_page.render(contents).decode()
    data = json.loads(re.search(r'id="data">(.*?)</script>', page, re.DOTALL)[1])
    maps = [data.pop(key) for key in ("ground", "city", "signposts")]
    maps += [part.pop("map") for part in (*data["entries"], *data["sections"])]
    layers = [layer_contents(spec, base64.b64decode(raw)) for packed in maps for spec, raw in packed]
    words = re.sub(r"<(script|style)\b.*?</\1>", "", page, flags=re.DOTALL)
    return contents, {"words": html.unescape(words), "data": unpack(data), "maps": layers, "picture": drawn}


def test_the_report_holds_no_secret(shared, drawn, detector):
    temporal.table(shared.city)
    topics.experiment(shared.city)
    contents, sent = report_contents(shared.city, drawn)
    assert [name for name, part in vars(contents).items() if part is None] == []
    assert detector.find([contents, sent]) == {}


def test_a_report_that_quotes_gains_only_texts(shared, drawn, detector, monkeypatch):
    monkeypatch.setattr(report, "_MAX_TERMS", 5)
    found = detector.find(report_contents(shared.city, drawn, excerpts=True)[1])
    assert "text" in found
    assert not found.keys() & {"author", "document id", POSITION, "note", "reviewer", *OF_THE_OTHER_CORPUS}


def test_a_report_on_one_author_gives_neither_name_nor_words_nor_door(shared, drawn, detector):
    author = detector.documents["author"].iloc[detector.using("zanzibarian")[0]]
    _, sent = report_contents(replace(shared.city, narrowing=Narrowing(column="author", values=(author,))), drawn)
    assert "Narrowed to 90 of" in sent["words"]
    assert detector.find(sent) == {}
