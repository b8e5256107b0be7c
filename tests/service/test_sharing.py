import base64
import io
import json
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import rasterio
import shapely
from rasterio import warp

import geotext
from geotext.corpus import writing
from geotext.corpus.options import Upload
from geotext.errors import NotAllowedError, NotPreparedError
from geotext.review.decisions import Decision
from geotext.service import links, recording, report
from geotext.service.access import Access, Role
from geotext.service.analyses import documents, locate, names, temporal, terms, topics
from geotext.service.results import Results
from geotext.workspace import link_store

SECRET_WORD, LONE_NAME = "zanzibarian", "Hermit Hollow"


@pytest.fixture(scope="module")
def planted(saltmere):
    """One author repeats a word, four claim a name, and thirty write of one address."""
    table = saltmere.corpus.to_frame().head(1500)
    spot = table.iloc[0][["latitude", "longitude"]].to_dict()
    extra = [
        *(
            {"text": f"A {SECRET_WORD} flat {n}", "author": "loner", "latitude": spot["latitude"] + n / 1e5}
            for n in range(30)
        ),
        *(
            {"text": f"We are in {LONE_NAME}, flat {n}", "author": f"h{n % 4}", "latitude": spot["latitude"] + n / 1e4}
            for n in range(24)
        ),
        *({"text": f"Thanks to Philomena {n}", "author": f"guest{n}"} for n in range(30)),
    ]
    extra = pd.DataFrame([spot | {"id": f"x{n}", "time": table["time"][n]} | row for n, row in enumerate(extra)])
    return geotext.read(pd.concat([table, extra], ignore_index=True), trust_positions=True)


def html_of(name, folder, **options):
    geotext.write_report(geotext.load(name), folder / "report.html", **options)
    return (folder / "report.html").read_text(encoding="utf-8")


def test_a_viewer_starts_no_optional_work_and_sees_only_what_many_write(catalogue, planted):
    catalogue.store("city", planted)
    viewer = Results(catalogue.open("city"), Access(Role.VIEWER, "city"))
    for analysis, *arguments in (
        (names.candidates, "paper"),
        (topics.table, "words"),
        (topics.experiment,),
        (temporal.experiment,),
        (temporal.table, "sin-mean"),
    ):
        with pytest.raises(NotPreparedError):
            viewer.get(analysis, *arguments)
    made = [Decision("add", LONE_NAME, note="a private note"), Decision("accept", "Fenwick", note="too")]
    recording.decide(Results(viewer.view), "Owner", made)
    viewer = viewer.refreshed()
    owner = Results(viewer.view)
    tables = [viewer.get(analysis) for analysis in (names.layer, terms.statistics, terms.most_local, temporal.table)]
    assert LONE_NAME in set(owner.get(names.layer)["term"])
    assert {SECRET_WORD, "Philomena"} <= set(owner.get(terms.statistics)["term"])
    for table in tables:
        assert table["term"].str.contains("Fenwick").any()
        assert not table["term"].str.contains(f"{SECRET_WORD}|Hermit|Philomena").any()
        assert "latitude" not in table
    assert set(tables[0]["note"]) == {""}
    for text in (SECRET_WORD, "Philomena", "never written"):
        assert viewer.get(terms.find, text).withheld
        assert not viewer.get(locate.explain, text).informative
    assert owner.get(locate.explain, "Philomena").informative


def test_the_report_holds_no_text_author_or_position(catalogue, planted, tmp_path):
    catalogue.store("city", planted)
    view = catalogue.open("city")
    assert "Words in time" not in html_of("city", tmp_path)
    temporal.table(view)
    html = html_of("city", tmp_path, summary="My <b>own</b> words")
    data = json.loads(re.search(r'id="data">(.*?)</script>', html, re.DOTALL)[1])
    assert "My &lt;b&gt;own&lt;/b&gt; words" in html
    assert "Words in time" in html
    assert "Can a text be placed" not in html
    assert {"Fenwick", "oysterbeds"} <= {entry["term"] for entry in data["entries"]}
    assert not re.search(f"{SECRET_WORD}|Hermit|Philomena|loner", re.sub(r"base64,[^\"]*", "", html))
    layers = [*data["ground"], *data["city"], *(layer for entry in data["entries"] for layer in entry["map"])]
    assert not any(base64.b64decode(raw) for _, raw in layers)
    lon, lat = planted.documents[["longitude", "latitude"]].to_numpy().T
    for entry in data["entries"][-20:]:
        used = terms.find(view, entry["term"]).documents
        for part in shapely.get_parts([shapely.from_geojson(s["geometry"]) for s in entry["map"][0][0]["shapes"]]):
            assert shapely.contains_xy(part.buffer(2e-4), lon[used], lat[used]).sum() >= 5
    quoted = "We are in Fenwick"
    assert not any(entry["quotes"] for entry in data["entries"])
    assert quoted[:10] not in html
    assert quoted[:10] in html_of("city", tmp_path, excerpts=True)


def test_links_are_hashed_revocable_and_go_with_their_corpus(catalogue, planted):
    catalogue.store("city", planted)
    secret = links.create(catalogue, "city", Role.REVIEWER, name="First reviewer")
    assert secret.encode() not in (catalogue.workspace.path / "workspace.sqlite").read_bytes()
    assert link_store.links(catalogue.workspace, secret=secret[:-1]) == []
    (link,) = link_store.links(catalogue.workspace, secret=secret)
    theirs = replace(catalogue, access=links.access_of(catalogue.workspace, link))
    results = Results(theirs.open("city"), theirs.access)
    recording.decide(results, "First reviewer", [Decision("accept", "Fenwick")])
    for action in (
        lambda: recording.decide(results, "Owner", [Decision("accept", "Fenwick")]),
        lambda: links.create(theirs, "city", Role.OWNER),
        lambda: links.revoke(theirs, link.id),
        lambda: links.list_all(theirs),
        lambda: report.collect(results),
    ):
        with pytest.raises(NotAllowedError):
            action()
    links.revoke(catalogue, link.id)
    for action in (
        lambda: recording.decide(results, "First reviewer", [Decision("accept", "Ropery")]),
        lambda: results.get(documents.positions, np.arange(3)),
    ):
        with pytest.raises(NotAllowedError, match="no longer works"):
            action()
    links.create(catalogue, "city", Role.VIEWER)
    catalogue.remove("city")
    assert links.list_all(catalogue) == []


def test_figures_and_geotiff(run, tmp_path, saltmere):
    for name, start in (("city.png", b"\x89PNG"), ("city.pdf", b"%PDF")):
        assert not run("map", "example-saltmere", "--title", r"$5 to $\9 {x}", "--out", tmp_path / name).error
        assert (tmp_path / name).read_bytes().startswith(start)
    run("map", "example-saltmere", "--term", "oysterbeds", "--out", tmp_path / "term.tif")
    used = saltmere.mapped.documents.iloc[terms.find(saltmere.view, "oysterbeds").documents]
    with rasterio.open(tmp_path / "term.tif") as image:
        values = image.read(1)
        x, y = image.xy(*np.unravel_index(values.argmax(), values.shape))
        (longitude,), (latitude,) = warp.transform(image.crs, "EPSG:4326", [x], [y])
        assert values.sum() * image.res[0] ** 2 / 1e6 == pytest.approx(len(used), rel=0.01)
    assert (latitude, longitude) == pytest.approx(tuple(used[["latitude", "longitude"]].median()), abs=0.003)


def test_a_formula_stays_text_and_comes_back():
    texts = ["=1+2", "+x", "@a b", "-one", "'=kept", "plain"]
    data = writing.to_bytes(pd.DataFrame({"id": list("abcdef"), "text": texts}), ".csv")
    assert not pd.read_csv(io.BytesIO(data))["text"].str.match("[-=+@]").any()

    assert geotext.read(Upload("back.csv", data)).text().tolist() == texts
