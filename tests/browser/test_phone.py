"""The dashboard and the report on a phone's screen."""

import pytest
from playwright.sync_api import expect

import geotext
from benchmarks.browser import map_of, offline_context, settle

WIDTH, HEIGHT = 390, 760


@pytest.fixture
def phone(browser):
    with offline_context(browser, touch=True, viewport={"width": WIDTH, "height": HEIGHT}) as context:
        yield context.new_page()


def tap_label(page, holder, name):
    label = holder.locator(".name", has_text=name).first
    expect(label).to_be_visible()
    page.wait_for_timeout(500)
    label.scroll_into_view_if_needed()
    box = label.bounding_box()
    page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


@pytest.mark.parametrize("path", ["", "names"])
def test_the_answer_to_a_tap_is_in_view(phone, server, path):
    phone.goto(f"{server.url}/{path}?corpus=example-saltmere")
    tap_label(phone, map_of(phone), "Fenwick")
    expect(phone.locator(".st-key-answer")).to_contain_text("At the spot you clicked")
    expect(phone.locator(".st-key-answer")).to_be_in_viewport(ratio=0.95)


def test_a_legend_folds_away(phone, server):
    phone.goto(f"{server.url}/?corpus=example-saltmere")
    row = map_of(phone).get_by_text("claimed by many")
    for state in (expect(row).to_be_visible, expect(row).to_be_hidden):
        map_of(phone).get_by_role("button", name="Legend").tap()
        state()
    assert "spot" not in phone.url


def test_the_menu_closes_after_a_choice(phone, server):
    phone.goto(f"{server.url}/?corpus=example-saltmere")
    expect(phone.locator("h1")).to_be_visible()
    for title, heading in (("Terms", "word"), ("Names", "neighbourhoods")):
        phone.get_by_test_id("stExpandSidebarButton").tap()
        phone.get_by_test_id("stSidebarNavLink").filter(has_text=title).tap()
        expect(phone.locator("h1")).to_contain_text(heading)
        expect(phone.get_by_test_id("stSidebarNavLink").first).not_to_be_in_viewport()


def test_review_has_the_name_its_map_and_the_verdicts_on_one_screen(phone, server):
    phone.goto(f"{server.url}/review?corpus=example-saltmere")
    expect(map_of(phone).locator(".legend")).to_be_visible()
    settle(phone)
    name, drawn, verdicts = (phone.locator(own).bounding_box() for own in (".heading", "iframe", ".st-key-verdicts"))
    assert name["y"] < drawn["y"] < verdicts["y"]
    for part in (".heading", "iframe", ".st-key-verdicts"):
        expect(phone.locator(part)).to_be_in_viewport(ratio=0.95)


def test_a_tap_in_the_report_opens_the_names_card(phone, saltmere, tmp_path):
    geotext.write_report(saltmere, file := tmp_path / "report.html")
    phone.goto(file.as_uri())
    phone.locator("#map").scroll_into_view_if_needed()
    tap_label(phone, phone.locator("#map"), "Fenwick")
    expect(phone.locator("#about h3")).to_have_text("Fenwick")
    expect(phone.locator("#about h3")).to_be_in_viewport(ratio=1)
    phone.get_by_role("button", name="Back to all the names").tap()
    phone.locator("#map").scroll_into_view_if_needed()
    area, tips = phone.locator("#map").bounding_box(), []
    for across in range(20, int(area["width"]), 30):
        phone.mouse.move(area["x"] + across, area["y"] + area["height"] / 2)
        tips += phone.locator(".leaflet-tooltip").evaluate_all("all => all.map(tip => tip.getBoundingClientRect())")
    assert len(tips) > 3
    assert all(tip["x"] >= area["x"] and tip["x"] + tip["width"] <= area["x"] + area["width"] for tip in tips)
