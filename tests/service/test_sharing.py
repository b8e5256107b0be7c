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
from geotext.service import documents, links, locating, names, preparing, review, temporal, terms
from geotext.service.access import Access, Role
from geotext.service.review import Decision
from geotext.views.report import page
from geotext.workspace import sharing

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


def test_a_viewer_starts_no_long_work_and_sees_only_crowds(library, planted):
    library.store("city", planted)
    owner, viewer = library.open("city"), replace(library, access=Access(Role.VIEWER, "city")).open("city")
    for work in (names.city_map, terms.catalogue, temporal.table, locating.locator, terms.statistics):
        with pytest.raises(NotPreparedError):
            work(viewer)
    preparing.main_views(owner)
    review.decide(
        owner, "Owner", [Decision("add", LONE_NAME, note="a private note"), Decision("accept", "Fenwick", note="too")]
    )
    assert LONE_NAME in set(names.table(owner)["term"])
    assert {SECRET_WORD, "Philomena"} <= set(terms.statistics(owner)["term"])
    tables = (names.table(viewer), terms.statistics(viewer), terms.catalogue(viewer), temporal.table(viewer))
    for table in tables:
        assert table["term"].str.contains("Fenwick").any()
        assert not table["term"].str.contains(f"{SECRET_WORD}|Hermit|Philomena").any()
        assert "latitude" not in table
    assert set(tables[0]["note"]) == {""}
    for text in (SECRET_WORD, "Philomena", "never written"):
        assert terms.look_up(viewer, text).withheld
        assert not locating.answer(viewer, text).informative
    assert locating.answer(owner, "Philomena").informative


def test_the_report_holds_no_text_author_or_position(library, planted):
    library.store("city", planted)
    study = library.open("city")
    temporal.table(study)
    html = page.build(study, summary="My <b>own</b> words").decode()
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
        used = terms.look_up(study, entry["term"]).documents
        for part in shapely.get_parts([shapely.from_geojson(s["geometry"]) for s in entry["map"][0][0]["shapes"]]):
            assert shapely.contains_xy(part.buffer(2e-4), lon[used], lat[used]).sum() >= 5
    quoted = "We are in Fenwick"
    assert not any(entry["quotes"] for entry in data["entries"])
    assert quoted[:10] not in html
    assert quoted[:10] in page.build(study, excerpts=True).decode()


def test_links_are_hashed_revocable_and_go_with_their_corpus(library, planted):
    library.store("city", planted)
    secret = links.make(library, "city", Role.REVIEWER, name="First reviewer")
    assert secret.encode() not in (library.workspace.path / "workspace.sqlite").read_bytes()
    assert sharing.links(library.workspace, secret=secret[:-1]) == []
    (link,) = sharing.links(library.workspace, secret=secret)
    theirs = replace(library, access=links.access_of(library.workspace, link))
    study = theirs.open("city")
    review.decide(study, "First reviewer", [Decision("accept", "Fenwick")])
    for action in (
        lambda: review.decide(study, "Owner", [Decision("accept", "Fenwick")]),
        lambda: links.make(theirs, "city", Role.OWNER),
        lambda: links.revoke(theirs, link.id),
        lambda: links.every(theirs),
        lambda: page.build(study),
    ):
        with pytest.raises(NotAllowedError):
            action()
    links.revoke(library, link.id)
    for action in (
        lambda: review.decide(study, "First reviewer", [Decision("accept", "Ropery")]),
        lambda: documents.positions(study, np.arange(3)),
    ):
        with pytest.raises(NotAllowedError, match="no longer works"):
            action()
    links.make(library, "city", Role.VIEWER)
    library.remove("city")
    assert links.every(library) == []


def test_figures_and_geotiff(run, tmp_path, saltmere):
    for name, start in (("city.png", b"\x89PNG"), ("city.pdf", b"%PDF")):
        assert not run("map", "example-saltmere", "--title", r"$5 to $\9 {x}", "--out", tmp_path / name).error
        assert (tmp_path / name).read_bytes().startswith(start)
    run("map", "example-saltmere", "--term", "oysterbeds", "--out", tmp_path / "term.tif")
    used = saltmere.mapped.documents.iloc[terms.look_up(saltmere, "oysterbeds").documents]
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
