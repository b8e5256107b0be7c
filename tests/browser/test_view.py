"""The view across reloads, moves between pages and Back, and while commands change the workspace."""

import re
from dataclasses import replace
from urllib.parse import parse_qsl, urlsplit

import pandas as pd
import pytest
from playwright.sync_api import expect

import geotext
from benchmarks.browser import SHARE, Server, choose, go_to_page, map_of, offline_page, settle
from geotext.service.catalogue import Catalogue
from geotext.workspace.database import Workspace

ROOMS = "corpus=city&column=room_type&values=Private+room"


@pytest.fixture(scope="module")
def texts(saltmere):
    return saltmere.corpus.to_frame().join(saltmere.corpus.attributes).head(1200)


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory, texts, saltmere):
    catalogue = Catalogue(Workspace.at(tmp_path_factory.mktemp("view")))
    catalogue.store("city", replace(geotext.read(texts, text="text"), references=saltmere.corpus.references))
    for name in ("spare", "newest"):
        catalogue.store(name, geotext.read(texts.head(50), text="text"))
    with Server(catalogue.workspace.path) as started:
        yield started


@pytest.fixture
def scope(texts):
    return f"Narrowed to {(texts['room_type'] == 'Private room').sum()} of 1,200 texts: room_type is Private room."


def visit(page, url):
    page.goto(url)
    page.locator("h1").wait_for()
    settle(page)


def address(page):
    return dict(parse_qsl(urlsplit(page.url).query))


def banner(page):
    return page.locator(".notice", has_text="Narrowed to")


def type_term(page, term):
    page.locator(".st-key-term input").fill(term)
    page.get_by_role("option", name=term, exact=True).click()
    page.keyboard.press("Escape")
    expect(page.locator(".lead").last).to_contain_text(term)
    settle(page)


def test_a_filter_outlasts_a_reload_and_a_move_to_another_page(page, server, texts, scope):
    visit(page, f"{server.url}/?corpus=city")
    page.get_by_role("button", name="Narrow").click()
    choose(page, "By a column", "room_type")
    choose(page, "With the value", "Private room")
    expect(banner(page)).to_have_text(scope)
    page.reload()
    expect(banner(page)).to_have_text(scope)
    go_to_page(page, "Terms")
    expect(page.locator(".st-key-term")).to_be_visible()
    settle(page)
    expect(banner(page)).to_have_text(scope)
    assert page.url == f"{server.url}/terms?{ROOMS}"
    type_term(page, "Quillmoor")
    using = texts[(texts["room_type"] == "Private room") & texts["text"].str.contains("quillmoor", case=False)]
    expect(page.locator(".lead")).to_contain_text(f"its {using['author'].nunique()} authors")
    expect(banner(page)).to_have_text(scope)


def test_a_filter_that_was_taken_off_does_not_come_back(page, server, scope):
    visit(page, f"{server.url}/terms?corpus=city&column=room_type")
    page.get_by_role("button", name="Narrow").click()
    choose(page, "With the value", "Private room")
    expect(banner(page)).to_have_text(scope)
    page.locator("h1").click()
    expect(page.get_by_test_id("stPopoverBody")).to_be_hidden()
    page.get_by_role("button", name="Show the whole corpus").click()
    expect(banner(page)).to_have_count(0)
    settle(page)
    type_term(page, "Quillmoor")
    assert address(page) == {"corpus": "city", "term": "Quillmoor"}
    expect(banner(page)).to_have_count(0)


def test_one_back_undoes_one_step(page, server, scope):
    visit(page, f"{server.url}/?{ROOMS}")
    go_to_page(page, "Review")
    expect(page).to_have_url(re.compile("name="))
    settle(page)
    first = page.locator(".heading").inner_text()
    page.get_by_role("button", name="Show the whole corpus").click()
    expect(banner(page)).to_have_count(0)
    settle(page)
    choose(page, "Corpus", "spare")
    expect(page).to_have_url(re.compile("corpus=spare"))
    settle(page)
    page.go_back()
    expect(page.get_by_role("combobox", name="Corpus")).to_have_value("city")
    settle(page)
    expect(banner(page)).to_have_count(0)
    page.go_back()
    expect(banner(page)).to_have_text(scope)
    expect(page.locator(".heading")).to_have_text(first)
    settle(page)
    page.go_back()
    expect(page.get_by_role("heading", name="What people call their city")).to_be_visible()
    expect(banner(page)).to_have_text(scope)
    assert page.url == f"{server.url}/?{ROOMS}"


def test_back_undoes_a_click_on_a_map(page, server):
    visit(page, f"{server.url}/terms?corpus=city")
    expect(map_of(page).locator(".legend")).to_be_visible()
    map_of(page).locator(".leaflet-container").click()
    expect(page).to_have_url(re.compile("spot="))
    settle(page)
    page.go_back()
    expect(page.get_by_text("or click the map to see what is said there")).to_be_visible()
    assert page.url == f"{server.url}/terms?corpus=city"


def test_a_pages_choices_do_not_pass_to_the_next_page(page, server):
    experiment = page.get_by_role("tab", name="The paper's experiment")
    visit(page, f"{server.url}/names?corpus=city")
    go_to_page(page, "Terms")
    expect(page.locator(".lead")).to_contain_text("belongs to one area")
    settle(page)
    assert page.url == f"{server.url}/terms?corpus=city"
    page.go_back()
    experiment.click()
    expect(page.get_by_text("Turn on “Run”")).to_be_visible()
    settle(page)
    go_to_page(page, "Locate")
    expect(page.get_by_text("Best guess:")).to_be_visible()
    settle(page)
    assert page.url == f"{server.url}/locate?corpus=city"


@pytest.mark.parametrize("next_page", ["Terms", "Locate"])
def test_back_returns_to_the_tab_that_was_left(page, server, next_page):
    experiment = page.get_by_role("tab", name="The paper's experiment")
    visit(page, f"{server.url}/names?corpus=city")
    experiment.click()
    expect(page.get_by_text("Turn on “Run”")).to_be_visible()
    settle(page)
    left = address(page)
    go_to_page(page, next_page)
    expect(page).to_have_url(f"{server.url}/{next_page.lower()}?corpus=city")
    expect(map_of(page).locator(".legend")).to_be_visible()
    settle(page)
    page.go_back()
    expect(page.get_by_text("Turn on “Run”")).to_be_visible()
    settle(page)
    expect(experiment).to_have_attribute("aria-selected", "true")
    assert address(page) == left
    page.go_forward()
    expect(page).to_have_url(f"{server.url}/{next_page.lower()}?corpus=city")
    expect(map_of(page).locator(".legend")).to_be_visible()


def test_back_and_forward_give_each_page_its_own_value_of_a_shared_parameter(page, server):
    visit(page, f"{server.url}/names?corpus=city&tab=The+paper's+experiment")
    names = address(page)
    go_to_page(page, "Locate")
    expect(page.get_by_text("Best guess:")).to_be_visible()
    settle(page)
    page.get_by_role("tab", name="Many texts").click()
    expect(page.locator("input[type=file]")).to_be_attached()
    settle(page)
    for _ in range(2):
        page.go_back()
        expect(page.get_by_text("Turn on “Run”")).to_be_visible()
        settle(page)
        assert address(page) == names
        page.go_forward()
        expect(page.locator("input[type=file]")).to_be_attached()
        settle(page)
        assert address(page) == {"corpus": "city", "tab": "Many texts"}


def test_an_upload_outlasts_other_pages_and_then_opens_whole(page, server, texts, scope, tmp_path):
    texts.head(700).to_csv(file := tmp_path / "second.csv", index=False)
    visit(page, f"{server.url}/load?{ROOMS}")
    page.locator("input[type=file]").first.set_input_files(file)
    page.get_by_label("Name this corpus").fill("uploaded")
    page.keyboard.press("Enter")
    settle(page)
    go_to_page(page, "Share")
    expect(banner(page)).to_have_text(scope)
    go_to_page(page, "Load")
    expect(page.get_by_text("Using second.csv")).to_be_visible()
    expect(page.get_by_label("Name this corpus")).to_have_value("uploaded")
    settle(page)
    page.get_by_role("button", name="Load and find its names").click()
    expect(page.locator(".lead")).to_contain_text("In 700 texts")
    expect(banner(page)).to_have_count(0)
    assert address(page) == {"corpus": "uploaded"}


def test_uploaded_texts_and_their_answers_outlast_other_tabs_and_pages(page, server, tmp_path):
    asked = pd.DataFrame({"text": ["A flat in Quillmoor", "A room in Fenwick", "A loft in Ropery"]})
    asked.to_csv(file := tmp_path / "asked.csv", index=False)
    answered = page.get_by_text("3 of 3 texts say something about place")
    visit(page, f"{server.url}/locate?corpus=city&tab=Many+texts")
    page.locator("input[type=file]").set_input_files(file)
    expect(answered).to_be_visible()
    page.get_by_role("tab", name="One text").click()
    expect(page.get_by_text("Best guess:")).to_be_visible()
    page.get_by_role("tab", name="Many texts").click()
    expect(answered).to_be_visible()
    go_to_page(page, "Share")
    expect(page.get_by_role("button", name="Make the report")).to_be_visible()
    go_to_page(page, "Locate")
    page.get_by_role("tab", name="Many texts").click()
    expect(answered).to_be_visible()
    settle(page)
    for button in ("CSV", "This table as CSV"):
        with page.expect_download() as download:
            page.get_by_role("button", name=button, exact=True).click()
        assert pd.read_csv(download.value.path())["text"].tolist() == asked["text"].tolist()
    page.get_by_role("button", name="Remove", exact=True).click()
    expect(answered).to_have_count(0)


def test_the_address_of_review_opens_on_its_name_in_another_browser(page, browser, server):
    visit(page, f"{server.url}/review?corpus=city")
    choose(page, "Go to", "Quillmoor")
    expect(page.locator(".heading")).to_have_text("Quillmoor")
    with offline_page(browser) as other:
        other.goto(page.url)
        expect(other.locator(".heading")).to_have_text("Quillmoor")


def test_a_map_keeps_its_zoom_when_only_its_layers_change(page, server):
    visit(page, f"{server.url}/terms?{ROOMS}&term=Quillmoor")
    legend, scale = map_of(page).locator(".legend"), map_of(page).locator(".leaflet-control-scale-line").first
    expect(legend).to_contain_text("Quillmoor")
    whole_city = scale.get_attribute("style")
    map_of(page).get_by_role("button", name="Zoom in").click()
    expect(scale).not_to_have_attribute("style", whole_city)
    expect(map_of(page).locator(".leaflet-zoom-anim")).to_have_count(0)
    zoomed = scale.get_attribute("style")
    type_term(page, "Fenwick")
    expect(legend).to_contain_text("Fenwick")
    page.get_by_text("Density", exact=True).click()
    expect(legend).to_contain_text("Texts per km²")
    expect(scale).to_have_attribute("style", zoomed)


def test_a_link_made_by_command_works_at_once_and_after_the_corpus_is_replaced(page, run, saltmere, tmp_path):
    table, workspace = saltmere.corpus.to_frame(), tmp_path / "workspace"

    def store(size, *options):
        table.head(size).to_csv(file := tmp_path / "texts.csv", index=False)
        assert run("import", file, "--name", "town", *options).error is None

    def sees_progress_and_then_names(size):
        expect(page.locator(".lead")).to_have_text(re.compile(rf"In {size:,} texts .* people name \d+ neighbourhoods"))
        expect(map_of(page).locator(".name", has_text="Quillmoor")).to_be_visible()
        assert page.evaluate("window.sawProgress")

    page.add_init_script(
        """new MutationObserver(() => { window.sawProgress ||= !!document.querySelector("[data-testid=stProgress]"); })
           .observe(document, { childList: true, subtree: true });"""
    )
    with Server(workspace, SHARE) as shared:
        store(3000)
        page.goto(shared.url + run("links", "add", "town").output.split()[-1])
        sees_progress_and_then_names(3000)
        store(3500, "--replace")
        page.reload()
        sees_progress_and_then_names(3500)
        go_to_page(page, "Terms")
        expect(page.locator(".lead")).to_contain_text("belongs to one area")
