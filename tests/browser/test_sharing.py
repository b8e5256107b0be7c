"""A shared server, on loopback."""

import http.client
import re
import sys

import pandas as pd
import pytest
from playwright.sync_api import expect

import geotext
from benchmarks.browser import SERVE, SHARE, Server, map_of, offline_context, offline_page, settle
from geotext.resources import ROOT
from geotext.review.decisions import Decision
from geotext.service import links, preparing, recording
from geotext.service.access import Role
from geotext.service.analyses import decisions
from geotext.service.catalogue import Catalogue
from geotext.service.results import Results
from geotext.workspace.database import Workspace

CITY = "example-saltmere"
PAGES = {
    "": Role.VIEWER,
    "terms": Role.VIEWER,
    "names": Role.VIEWER,
    "places": Role.VIEWER,
    "compare": Role.VIEWER,
    "time": Role.VIEWER,
    "locate": Role.VIEWER,
    "classify": Role.VIEWER,
    "review": Role.REVIEWER,
    "share": Role.OWNER,
    "load": Role.OWNER,
}
AWKWARD = "{{ 6*7 }} ![view](http://localhost:9/view.png) **bold** <img src=http://localhost:9/view.png> </script>"


@pytest.fixture(scope="module")
def catalogue(tmp_path_factory):
    catalogue = Catalogue(Workspace.at(tmp_path_factory.mktemp("shared")))
    preparing.main_results(catalogue.open(CITY))
    return catalogue


@pytest.fixture(scope="module")
def shared(browser, catalogue):
    with Server(catalogue.workspace.path, SHARE) as server:
        yield server


def join(page, server, catalogue, role, corpus=CITY, **options):
    page.goto(server.url + links.path(secret := links.create(catalogue, corpus, role, name="Tester", **options)))
    expect(page.get_by_role("heading", name="What people call their city")).to_be_visible()
    assert secret not in page.url
    return links.list_all(catalogue)[-1].id


def visit(page, url):
    page.goto(url)
    page.locator("h1, .notice").first.wait_for()
    settle(page)
    assert page.get_by_test_id("stException").count() == 0


def status(server, path, method="GET", **headers):
    connection = http.client.HTTPConnection("127.0.0.1", server.port)
    connection.request(method, path, headers={name.replace("_", "-"): value for name, value in headers.items()})
    return connection.getresponse().status


def test_no_secret_and_a_wrong_one(page, shared):
    socket = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec_WebSocket_Version": "13"}
    assert status(shared, "/_stcore/stream", Sec_WebSocket_Key="dGhlIHNhbXBsZSBub25jZQ==", **socket) == 403
    for path in (*PAGES, "media/x", "_stcore/metrics", "component/x"):
        assert status(shared, f"/{path}", x_geotext_visitor="owner") == 403
    page.goto(f"{shared.url}/terms?corpus={CITY}")
    expect(page.get_by_role("heading")).to_have_text("This dashboard opens by a link")
    page.goto(shared.url + links.path("wrong"))
    expect(page.get_by_text("This link does not work")).to_be_visible()


@pytest.mark.parametrize("role", Role)
def test_each_role_on_each_page(page, shared, catalogue, role):
    join(page, shared, catalogue, role)
    for path, needed in PAGES.items():
        # By the menu, which is quicker than a deep link. Classify is in a reviewer's only once the owner has used it.
        if role > needed == Role.VIEWER and (path != "classify" or role is Role.OWNER):
            page.get_by_role("navigation").get_by_role("link", name=path or "Overview").click()
            expect(page).to_have_url(re.compile(rf"/{path}\?corpus"))
            settle(page)
        else:
            visit(page, f"{shared.url}/{path}?corpus={CITY}")
        refused = page.get_by_role("alert").filter(has_text="may not open this page")
        assert (refused.count(), page.locator("h1").count()) == ((0, 1) if role >= needed else (1, 0)), path
        if path == "terms":
            expect(map_of(page).locator(".legend")).to_be_visible()
            assert bool(map_of(page).locator("canvas:not([data-points='0'])").count()) == (role > Role.VIEWER)
            assert bool(page.locator(".sentence").count()) == (role > Role.VIEWER)
    if role < Role.OWNER:
        visit(page, f"{shared.url}/names?corpus=example-tarnholm&author=1")
        expect(map_of(page).locator(".name", has_text="Fenwick")).to_be_visible()
        expect(page.get_by_text("which only the owner can choose")).to_be_visible()
        visit(page, f"{shared.url}/locate?tab=The+paper's+experiment")
        expect(page.get_by_text("has not been worked out yet")).to_be_visible()
        visit(page, f"{shared.url}/locate?tab=Many+texts")
        expect(page.get_by_text("may not upload texts")).to_be_visible()
        cookie = "; ".join(f"{c['name']}={c['value']}" for c in page.context.cookies())
        assert status(shared, "/", Cookie=cookie) == 200
        assert status(shared, "/_stcore/upload_file/a/b", "PUT", Cookie=cookie) == 403


def test_a_viewer_on_a_phone_asks_about_a_street_and_downloads_aggregates(page, shared, catalogue):
    page.set_viewport_size({"width": 390, "height": 800})
    join(page, shared, catalogue, Role.VIEWER)
    page.get_by_placeholder("Type a street").fill("Orrin Lighthouse")
    page.keyboard.press("Enter")
    expect(page.locator(".share").first).to_contain_text("Kestrel Point")
    visit(page, f"{shared.url}/terms")
    with page.expect_download() as download:
        page.get_by_role("button", name="Every term's statistics").click()
    table = pd.read_csv(download.value.path())
    assert "latitude" not in table
    assert table["authors"].min() >= 5


def test_revoking_ends_an_open_tab(page, shared, catalogue):
    link = join(page, shared, catalogue, Role.REVIEWER)
    visit(page, f"{shared.url}/review?reviewer=Owner")
    expect(map_of(page).locator(".legend")).to_be_visible()
    page.keyboard.press("a")
    expect(page.get_by_text("Saved: accepted")).to_be_visible()
    settle(page)
    links.revoke(catalogue, link)
    page.keyboard.press("a")
    expect(page.get_by_role("alert")).to_contain_text("no longer works")
    assert decisions.history(catalogue.open(CITY))["reviewer"].tolist() == ["Tester"]
    assert page.reload().status == 403


def test_the_owner_makes_a_link_whose_views_restore_elsewhere(page, browser, shared, catalogue):
    join(page, shared, catalogue, Role.OWNER)
    visit(page, f"{shared.url}/share?tab=Links")
    page.get_by_text("Also show excerpts").click()
    settle(page)
    page.get_by_role("button", name="Make a link").click()
    secret = page.locator(".copyable").inner_text().partition("#")[2]
    visit(
        page, f"{shared.url}/terms?term=Ropery&term=Fenwick&show=Share+of+local+authors&bandwidth=smoothed+over+500+m"
    )
    map_of(page).locator(".leaflet-container").click()
    expect(page).to_have_url(re.compile("spot="))
    with Server(catalogue.workspace.path, SHARE) as fresh, offline_page(browser) as other:
        other.goto(fresh.url + links.path(secret))
        other.locator("[data-testid=stApp]").wait_for()
        other.goto(page.url.replace(shared.url, fresh.url))
        expect(map_of(other).locator(".legend")).to_contain_text(
            re.compile("Share of local authors, smoothed over 500 m.*Ropery")
        )
        expect(other.get_by_text("Most typical within")).to_be_visible()
        expect(other.locator(".sentence").first).to_be_visible()


def test_only_the_dashboards_own_page_gets_a_socket_or_an_upload(server):
    socket = {
        "Connection": "Upgrade",
        "Upgrade": "websocket",
        "Sec_WebSocket_Version": "13",
        "Sec_WebSocket_Key": "dGhlIHNhbXBsZSBub25jZQ==",
    }
    assert status(server, "/_stcore/stream", Origin=server.url, **socket) == 101
    # All are on loopback, which Streamlit would admit without asking any outside service.
    for origin in ("http://127.0.0.1:9", f"http://localhost:{server.port}", "http://127.0.0.1"):
        assert status(server, "/_stcore/stream", Origin=origin, **socket) == 403
        for path, method in (("/_stcore/upload_file/a/b", "OPTIONS"), ("/_stcore/health", "GET"), ("/join", "GET")):
            assert status(server, path, method, Origin=origin) == 403


def test_a_second_link_does_not_end_the_first(browser, shared, catalogue):
    context = offline_context(browser)
    owner, reviewer, viewer = (context.new_page() for _ in range(3))
    for tab, role in ((reviewer, Role.REVIEWER), (owner, Role.OWNER), (viewer, Role.VIEWER)):
        join(tab, shared, catalogue, role, "example-tarnholm" if role is Role.VIEWER else CITY)
    for tab, pages in ((owner, ["Review", "Share", "Load"]), (reviewer, ["Review"]), (viewer, [])):
        tab.bring_to_front()
        tab.get_by_role("link", name="Terms").click()
        expect(tab).to_have_url(re.compile(r"/terms\?.*as=k"))
        tab.reload()
        menu = tab.get_by_test_id("stTopNavLink")
        expect(menu.filter(has_text="Locate")).to_be_visible()
        expect(menu.filter(has_text=re.compile("Review|Share|Load"))).to_have_text([re.compile(own) for own in pages])
    context.close()


def test_a_private_server_admits_no_proxy_or_other_name(server):
    assert status(server, "/") == 200
    assert status(server, "/", X_Forwarded_For="203.0.113.9") == status(server, "/", Host="example.org") == 403


def test_streamlit_on_another_address_is_closed_and_public_is_a_choice(page, catalogue, tmp_path):
    # Not one of the machine's network addresses, yet not a name that the gate takes for loopback either.
    command = [sys.executable, "-m", "streamlit", "run", ROOT / "app.py", "--server.headless=true"]
    with Server(tmp_path / "closed", [*command, "--server.address=127.1", "--server.port"]) as server:
        assert status(server, "/") == 403
    with Server(catalogue.workspace.path, [*SERVE[:-1], f"--public={CITY}", "--address=127.0.0.1", "--port"]) as server:
        visit(page, f"{server.url}/review")
        expect(page.get_by_role("alert")).to_contain_text("A viewer may not")


def test_awkward_text_is_literal_on_every_page_and_in_the_report(page, shared, catalogue, inputs, saltmere, tmp_path):
    awkward = pd.read_csv(inputs / "awkward-text.csv", dtype=str, keep_default_na=False).iloc[:, 1].str[:-3].tolist()
    table = saltmere.corpus.to_frame().tail(900).reset_index(drop=True)
    table["text"] = [
        f"{text} {awkward[n % len(awkward)]} {AWKWARD}".replace("<", "&lt;") for n, text in enumerate(table["text"])
    ]
    table["label"] = table["label"].replace("crash", AWKWARD)
    name = "{{ 6*7 }} ![v](http://localhost:9/view.png)"
    catalogue.store(name, geotext.read(table))
    recording.decide(Results(catalogue.open(name)), "a", [Decision("rename", "Fenwick", AWKWARD, AWKWARD)])
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    join(page, shared, catalogue, Role.OWNER, name)
    literal = {"", "terms", "names", "locate", "classify"}
    for path in PAGES:
        query = "term=bold&name=fenwick&text=in+Fenwick"
        visit(page, f"{shared.url}/{path}?{query}&corpus={name}")
        if path in literal:
            expect(page.get_by_text("**bold**").first).to_be_attached()
    stored = geotext.load(name, workspace=catalogue.workspace.path)
    geotext.write_report(stored, file := tmp_path / "report.html", summary=AWKWARD, credit=AWKWARD, excerpts=True)
    page.goto(file.as_uri())
    expect(page.locator(".summary")).to_have_text(AWKWARD)
    page.get_by_label("Search").fill("6*7")
    page.keyboard.press("Enter")
    expect(page.locator("#about h3")).to_have_text(AWKWARD)
    assert not [url for url in requests if url.startswith("http://localhost:9")]


def test_the_report_works_with_the_network_off(page, shared, catalogue, tmp_path):
    join(page, shared, catalogue, Role.OWNER)
    visit(page, f"{shared.url}/share?corpus={CITY}")
    page.get_by_role("button", name="Make the report").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download it").click()
    download.value.save_as(file := tmp_path / "report.html")
    page.goto("about:blank")
    page.context.set_offline(True)
    page.set_viewport_size({"width": 390, "height": 800})
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(file.as_uri())
    expect(page.locator("#map .name", has_text="Westerholm")).to_be_visible()
    page.get_by_label("Search").fill("oysterb")
    page.locator("#found button").first.click()
    expect(page.locator("#map .legend")).to_contain_text("Texts per km²")
    expect(page.locator("#about svg")).to_contain_text("Ripley's L")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert [url for url in requests if not url.startswith("data:")] == [file.as_uri()]
    page.emulate_media(media="print")
    expect(page.get_by_alt_text("The map of names")).to_be_visible()
