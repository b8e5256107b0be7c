"""The dashboard and the report on a phone's screen."""

import re

import pytest
from playwright.sync_api import expect

import geotext
from benchmarks.browser import boxes_at_rest, map_of, middle, offline_context, settle

WIDTH, HEIGHT = 390, 760


@pytest.fixture
def phone(browser):
    with offline_context(browser, touch=True, viewport={"width": WIDTH, "height": HEIGHT}) as context:
        yield context.new_page()


def tap_label(page, holder, name):
    label = holder.locator(".name", has_text=name).first
    expect(label).to_be_visible()
    page.touchscreen.tap(*middle(boxes_at_rest(page, label)[0]))


def expect_readable(part):
    """The whole of it is on the screen, and nothing lies over its corners."""
    expect(part).to_be_in_viewport(ratio=0.95)
    boxes_at_rest(part.page, part)
    assert part.evaluate(
        """part => {
            const { left, right, top, bottom } = part.getBoundingClientRect();
            return [left + 5, right - 5].every((x) => [top + 5, bottom - 5].every((y) => {
                const [over] = document.elementsFromPoint(x, y);
                return !over || part.contains(over) || over.contains(part);
            }));
        }"""
    )


@pytest.mark.parametrize("path", ["", "names"])
def test_the_answer_to_a_tap_is_in_view(phone, server, path):
    phone.goto(f"{server.url}/{path}?corpus=example-saltmere")
    expect(map_of(phone).locator(".legend")).to_be_visible()
    settle(phone)
    phone.locator("iframe").first.scroll_into_view_if_needed()
    tap_label(phone, map_of(phone), "Fenwick")
    expect(phone.locator(".st-key-answer")).to_contain_text("At the spot you clicked")
    expect_readable(phone.locator(".st-key-answer"))


@pytest.mark.parametrize("path", ["terms", "names"])
def test_a_tap_on_a_row_brings_its_map_into_view(phone, server, path):
    phone.goto(f"{server.url}/{path}?corpus=example-saltmere")
    expect(map_of(phone).locator(".legend")).to_be_visible()
    settle(phone)
    phone.locator(".dvn-scroller").evaluate("table => table.scrollIntoView({ block: 'start' })")
    phone.locator(".dvn-scroller").tap(position={"x": 40, "y": 125})
    expect(phone).to_have_url(re.compile("(term|name)="))
    expect(phone.locator("iframe").first).to_be_in_viewport(ratio=0.95)


def test_a_legend_folds_away(phone, server):
    phone.goto(f"{server.url}/?corpus=example-saltmere")
    row = map_of(phone).get_by_text("claimed by many")
    for state in (expect(row).to_be_visible, expect(row).to_be_hidden):
        map_of(phone).get_by_role("button", name="Legend").tap()
        state()
    assert "spot" not in phone.url


@pytest.mark.parametrize("agent", ["Mozilla/5.0 (X11; Linux x86_64)", "Mozilla/5.0 (Linux; Android 14) Mobile"])
def test_the_menu_closes_after_a_choice(phone, server, agent):
    tools = phone.context.new_cdp_session(phone)
    tools.send("Emulation.setUserAgentOverride", {"userAgent": agent})
    tools.send("Emulation.setCPUThrottlingRate", {"rate": 4})  # so that the first tap comes before the page is whole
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
    parts = (".heading", "iframe", ".st-key-verdicts")
    name, drawn, verdicts = (boxes_at_rest(phone, phone.locator(own))[0] for own in parts)
    assert name["y"] < drawn["y"] < verdicts["y"]
    for part in parts:
        expect(phone.locator(part).first).to_be_in_viewport(ratio=0.95)
    phone.get_by_role("button", name="Skip").tap()
    expect(phone.get_by_text("Saved: skipped")).to_be_in_viewport(ratio=1)
    settle(phone)
    phone.get_by_role("button", name="Draw it").tap()
    expect(phone.get_by_role("button", name="Save the outline")).to_be_in_viewport(ratio=0.95)
    expect(phone.locator("iframe").first).to_be_in_viewport(ratio=0.95)


def test_a_tap_in_the_report_opens_the_names_card(phone, saltmere, tmp_path):
    geotext.write_report(saltmere, file := tmp_path / "report.html")
    phone.goto(file.as_uri())
    phone.locator("#map").scroll_into_view_if_needed()
    labels = phone.locator("#map .name.major").all_text_contents()
    assert len(labels) > 8
    for label in labels[:: len(labels) // 4]:
        tap_label(phone, phone.locator("#map"), re.compile(f"^{label}$".replace("\n", r"\s")))
        expect(phone.locator("#about h3")).to_have_text(label)
        expect(phone.locator("#about h3")).to_be_in_viewport(ratio=1)
        phone.get_by_role("button", name="Back to all the names").tap()
        phone.locator("#map").scroll_into_view_if_needed()
    area, tips = phone.locator("#map").bounding_box(), []
    for across in range(20, int(area["width"]), 30):
        phone.mouse.move(area["x"] + across, area["y"] + area["height"] / 2)
        # Found and measured in one step, since a tip that is fading may be gone by a second.
        tips += phone.evaluate("[...document.querySelectorAll('.leaflet-tooltip')].map(t => t.getBoundingClientRect())")
    assert len(tips) > 3
    assert all(tip["x"] >= area["x"] and tip["x"] + tip["width"] <= area["x"] + area["width"] for tip in tips)
