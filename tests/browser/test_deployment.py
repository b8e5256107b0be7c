"""The dashboard among other programs, all on loopback: an HTTPS proxy, a tile server and a printer."""

import io
import math
import os
import re
import shutil
import socket
import subprocess
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect

import geotext
from benchmarks.browser import SERVE, SHARE, Server, boxes_at_rest, map_of, middle, offline_context, settle
from geotext.resources import ROOT
from geotext.service import links
from geotext.service.access import Role
from geotext.service.analyses import documents, names
from geotext.service.catalogue import Catalogue
from geotext.service.results import Results
from geotext.views import city_map
from geotext.workspace.database import Workspace

CITY = "city"


def program(name):
    return shutil.which(name) or (pytest.fail if os.environ.get("GEOTEXT_REQUIRE_ALL") else pytest.skip)(f"No {name}")


@pytest.fixture(scope="module")
def catalogue(saltmere, tmp_path_factory):
    """The example's texts as a stored corpus without dates, which has tiles under it as a real one does."""
    catalogue = Catalogue(Workspace.at(tmp_path_factory.mktemp("deployed")))
    catalogue.store(CITY, geotext.read(saltmere.corpus.to_frame().tail(1200).drop(columns="time")))
    return catalogue


@contextmanager
def caddy(server, folder):
    """Runs the manual's Caddyfile with its addresses moved to loopback, and a certificate of Caddy's own."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    recipe = re.search(r"```text\n(maps\.example\.org.*?)```", (ROOT / "docs/sharing.md").read_text("utf-8"), re.S)[1]
    site = recipe.replace("maps.example.org", f"https://127.0.0.1:{port}").replace(":8501", f":{server.port}")
    settings = (
        "admin off",
        "local_certs",
        "skip_install_trust",
        "auto_https disable_redirects",
        "default_bind 127.0.0.1",
    )
    (folder / "Caddyfile").write_text("{\n" + "\n".join(settings) + "\n}\n" + site)
    environment = os.environ | dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(folder))
    with subprocess.Popen(
        [program("caddy"), "run"], cwd=folder, env=environment, stderr=subprocess.PIPE, text=True
    ) as run:
        try:
            assert any("certificate obtained" in line for line in run.stderr)
            threading.Thread(target=run.stderr.read, daemon=True).start()
            yield f"https://127.0.0.1:{port}"
        finally:
            run.kill()


def test_behind_the_manuals_https_proxy(browser, catalogue, tmp_path):
    secret = links.create(catalogue, CITY, Role.REVIEWER, name="Tester")
    with (
        Server(catalogue.workspace.path, SHARE) as server,
        caddy(server, tmp_path) as url,
        offline_context(browser, ignore_https_errors=True) as context,
    ):
        page = context.new_page()
        assert page.goto(url).status == 403
        page.goto(url + links.path(secret))
        expect(map_of(page).locator(".name", has_text="Fenwick")).to_be_visible()
        assert page.url.startswith(url)
        assert [(own["secure"], own["httpOnly"]) for own in context.cookies() if "geotext" in own["name"]] == [
            (True, True)
        ]
        settle(page)
        with page.expect_download() as download:
            page.get_by_role("button", name="CSV", exact=True).click()
        assert "Fenwick" in set(pd.read_csv(download.value.path())["term"])
        page.get_by_test_id("stTopNavLink").filter(has_text="Review").click()
        page.get_by_role("button", name="A neighbourhood").first.click()
        expect(page.get_by_text("Saved: accepted")).to_be_visible()


@contextmanager
def tile_server():
    """Yields its address and the Referer of each request."""
    Image.new("RGB", (256, 256), "white").save(tile := io.BytesIO(), "PNG")
    referers = []

    class Tiles(BaseHTTPRequestHandler):
        def do_GET(self):
            referers.append(self.headers["Referer"])
            self.send_response(200)
            self.end_headers()
            self.wfile.write(tile.getvalue())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Tiles) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", referers
        server.shutdown()


def test_tiles_line_up_are_credited_and_get_a_referer(page, catalogue, monkeypatch):
    secret = links.create(catalogue, CITY, Role.VIEWER)
    shown = Results(catalogue.open(CITY)).for_the_public()
    first = city_map.city(shown.get(documents.projection), shown.get(names.city_map))[1].spec["labels"][0]
    with tile_server() as (tiles, referers):
        monkeypatch.setenv("GEOTEXT_TILES", tiles + "/{z}/{x}/{y}.png")
        with Server(catalogue.workspace.path, SHARE) as server:
            page.goto(server.url + links.path(secret))
            label = map_of(page).locator(".name").first
            expect(label).to_have_text(first["text"])
            expect(map_of(page).locator(".leaflet-tile-loaded").first).to_be_attached()
            expect(map_of(page).get_by_role("link", name="OpenStreetMap")).to_be_in_viewport()
            box, tile = boxes_at_rest(page, label)[0], map_of(page).locator(".leaflet-tile-loaded").last
            (zoom, x, y), frame = (
                map(int, re.findall(r"\d+", tile.get_attribute("src"))[-3:]),
                boxes_at_rest(page, tile)[0],
            )
    # The first label has no other to make way for, so it is drawn exactly at its position.
    latitude, longitude = first["at"]
    across = (longitude / 360 + 0.5) * 2**zoom - x
    down = (0.5 - math.asinh(math.tan(math.radians(latitude))) / math.tau) * 2**zoom - y
    on_tiles = (frame["x"] + across * frame["width"], frame["y"] + down * frame["height"])
    assert middle(box) == pytest.approx(on_tiles, abs=2)
    assert set(referers) == {f"{server.url}/"}


def test_a_public_dashboard_offers_only_what_it_can_show(page, catalogue):
    with Server(catalogue.workspace.path, [*SERVE[:-1], f"--public={CITY}", "--address=127.0.0.1", "--port"]) as server:
        page.goto(server.url)
        expect(map_of(page).locator(".name", has_text="Fenwick")).to_be_visible()
        menu = page.get_by_test_id("stTopNavLink")
        expect(menu).to_have_text([re.compile(f"{own}$") for own in ("Overview", "Terms", "Names", "Places", "Locate")])
        for title, tabs in (("Names", 1), ("Places", 2), ("Locate", 1)):
            menu.filter(has_text=title).click()
            expect(page).to_have_url(re.compile(title.lower()))
            settle(page)
            expect(page.get_by_role("tab")).to_have_count(tabs)
            for tab in page.get_by_role("tab").all():
                tab.click()
                settle(page)
                assert not re.search("may not|worked out|This needs", page.get_by_test_id("stMain").inner_text())
                assert page.locator(".sentence").count() == page.get_by_text("The paper's forest").count() == 0
        page.goto(f"{server.url}/time")
        expect(page.locator(".notice")).to_have_text("This needs dates, and the corpus has none.")


@pytest.mark.parametrize("event", ["download", "restart"])
def test_a_revoked_link_says_so(browser, catalogue, event):
    secret = links.create(catalogue, CITY, Role.VIEWER)
    server = Server(catalogue.workspace.path, SHARE)
    with offline_context(browser) as context:
        page = context.new_page()
        ended = page.get_by_role("heading", name="This link no longer works")
        with server:
            page.goto(server.url + links.path(secret))
            expect(map_of(page).locator(".name", has_text="Fenwick")).to_be_visible()
            settle(page)
            address = page.url
            links.revoke(catalogue, links.list_all(catalogue)[-1].id)
            if event == "download":
                page.get_by_role("button", name="CSV", exact=True).click()
                expect(ended).to_be_visible()
                return
        with server:
            expect(ended).to_be_visible()
            assert page.goto(address).status == 403
            expect(ended).to_be_visible()


def test_an_address_that_was_copied_from_anothers_tab_opens(browser, catalogue):
    links.create(catalogue, CITY, Role.REVIEWER, name="Tester")
    theirs = links.list_all(catalogue)[-1].id
    with Server(catalogue.workspace.path, SHARE) as server, offline_context(browser) as context:
        page = context.new_page()
        page.goto(server.url + links.path(links.create(catalogue, CITY, Role.VIEWER)))
        expect(page.locator("h1")).to_have_text("What people call their city")
        page.goto(f"{server.url}/names?corpus={CITY}&as={theirs}")
        expect(map_of(page).locator(".name", has_text="Fenwick")).to_be_visible()
        assert theirs not in page.url


def test_the_report_prints_whole(page, saltmere, tmp_path):
    geotext.write_report(saltmere, file := tmp_path / "report.html")
    page.goto(file.as_uri())
    terms = page.locator(".scrolls a").all_inner_texts()
    page.pdf(path=tmp_path / "report.pdf", format="A4")
    command = [program("pdftotext"), "-layout", tmp_path / "report.pdf", "-"]
    pages = subprocess.check_output(command, text=True).split("\f")[:-1]
    assert all(own.strip() for own in pages)
    assert len(terms) > 15
    assert all(words in " ".join("".join(pages).split()) for words in (*terms, "For a paper", "geotext report"))
    assert "Search for a name" not in pages[0]
    first_page = subprocess.check_output([program("pdfimages"), "-list", "-l", "1", tmp_path / "report.pdf"], text=True)
    widths = [int(line.split()[3]) for line in first_page.splitlines()[2:]]
    assert page.get_by_alt_text("The map of names").evaluate("picture => picture.naturalWidth") in widths
