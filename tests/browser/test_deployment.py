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
from benchmarks.browser import SERVE, SHARE, Server, map_of, offline_context, settle
from geotext.resources import ROOT
from geotext.service import links
from geotext.service.access import Role
from geotext.service.catalogue import Catalogue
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
    with tile_server() as (tiles, referers):
        monkeypatch.setenv("GEOTEXT_TILES", tiles + "/{z}/{x}/{y}.png")
        with Server(catalogue.workspace.path, SHARE) as server:
            page.goto(server.url + links.path(secret))
            label = map_of(page).locator(".name", has_text="Fenwick")
            expect(label).to_be_visible()
            expect(map_of(page).locator(".leaflet-tile-loaded").first).to_be_attached()
            expect(map_of(page).get_by_role("link", name="OpenStreetMap")).to_be_in_viewport()
            page.wait_for_timeout(1000)
            # Where the tiles say that the name's label is, by the usual numbering of tiles.
            box, tile = label.bounding_box(), map_of(page).locator(".leaflet-tile-loaded").last
            (zoom, x, y), frame = map(int, re.findall(r"\d+", tile.get_attribute("src"))[-3:]), tile.bounding_box()
    across = (x + (box["x"] + box["width"] / 2 - frame["x"]) / frame["width"]) / 2**zoom
    down = (y + (box["y"] + box["height"] / 2 - frame["y"]) / frame["height"]) / 2**zoom
    place = {"lat": [math.degrees(math.atan(math.sinh(math.pi * (1 - 2 * down))))], "lon": [across * 360 - 180]}
    stored = geotext.load(CITY, workspace=catalogue.workspace.path)
    assert geotext.label_points(stored, pd.DataFrame(place))["name"].tolist() == ["Fenwick"]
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
                assert page.locator(".sentence").count() == 0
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


def test_the_report_prints_whole(page, saltmere, tmp_path):
    geotext.write_report(saltmere, file := tmp_path / "report.html")
    page.goto(file.as_uri())
    names = page.locator(".scrolls a").all_inner_texts()
    page.pdf(path=tmp_path / "report.pdf", format="A4")
    command = [program("pdftotext"), "-layout", tmp_path / "report.pdf", "-"]
    pages = subprocess.check_output(command, text=True).split("\f")[:-1]
    assert all(own.strip() for own in pages)
    assert len(names) > 15
    assert all(words in " ".join("".join(pages).split()) for words in (*names, "For a paper", "geotext report"))
    assert "Search for a name" not in pages[0]
    first_page = subprocess.check_output([program("pdfimages"), "-list", "-l", "1", tmp_path / "report.pdf"], text=True)
    assert " image " in first_page.split("---")[-1]
