"""A map redraws only what has changed, and a review turns to the next name's map without waiting for the server."""

import shapely
from playwright.sync_api import expect

from benchmarks.browser import Server, boxes_at_rest, map_of, settle
from geotext.views import layers
from geotext.workspace.database import Workspace

OUTLINES = "frame => [...frame.querySelectorAll('path')].map((path) => path.getAttribute('d')).join()"
SHOW = "(_, ahead) => { geotext.kinds.ahead(ahead).addTo(map); geotext.showAhead(); }"
SECOND_KEY = """() => {
    for (const [key, code, keyCode] of [['a', 'KeyA', 65], ['α', 'KeyA', 65], ['&', 'Digit1', 49]]) {
        for (const type of ['keydown', 'keyup']) {
            document.body.dispatchEvent(new KeyboardEvent(type, { key, code, keyCode, bubbles: true }));
        }
    }
}"""


def test_a_click_leaves_the_city_drawn_and_moves_only_its_ring(page, server):
    page.goto(f"{server.url}/?corpus=example-saltmere")
    city, shapes, ring = (
        map_of(page).locator(".leaflet-container"),
        ".leaflet-z400-pane path",
        ".leaflet-z500-pane path",
    )
    boxes_at_rest(page, map_of(page).locator(".name"))
    settle(page)
    count = map_of(page).locator(shapes).evaluate_all("all => all.map((path) => { path.dataset.old = 1; }).length")
    for x in (300, 400):
        city.click(position={"x": x, "y": 300})
        settle(page)
        (box,) = boxes_at_rest(page, map_of(page).locator(ring))
        assert abs(box["x"] + box["width"] / 2 - city.bounding_box()["x"] - x) < 3
    assert map_of(page).locator(shapes).count() == map_of(page).locator(f"{shapes}[data-old]").count() == count > 0


def test_the_next_map_is_shown_ahead_and_a_wrong_guess_is_put_right(page, tmp_path):
    def outlines():
        settle(page)
        boxes_at_rest(page, map_of(page).locator(".leaflet-z400-pane path"))
        return map_of(page).locator(".leaflet-z400-pane").evaluate(OUTLINES)

    def show_ahead():
        map_of(page).locator("body").evaluate("() => geotext.showAhead()")

    with Server(tmp_path / "ahead") as server:
        page.goto(f"{server.url}/review")
        outlines()
        map_of(page).locator("body").evaluate("() => { map.setZoom(15, { animate: false }); }")
        first, name = outlines(), page.locator(".heading").inner_text()
        show_ahead()
        guessed = outlines()
        assert guessed != first
        page.get_by_label("Note").fill("This runs the page again, on the same name")
        page.keyboard.press("Enter")
        assert outlines() == first

        assert map_of(page).locator("body").evaluate("() => map.getZoom()") == 15

        # A second key, on any keyboard, pressed at the sight of the next map, must not reach the last name's buttons.
        with Workspace.at(server.workspace).transaction(writing=True):  # so the server has to wait
            page.keyboard.press("s")
            expect(page.locator("body")).to_have_attribute("data-turning", "")
            assert map_of(page).locator(".leaflet-z400-pane").evaluate(OUTLINES) != first
            assert page.locator(".heading").inner_text() == name
            page.evaluate(SECOND_KEY)
        expect(page.locator(".heading")).not_to_have_text(name)
        assert outlines() == guessed
        expect(page.get_by_text(f"Saved: skipped {name}.")).to_be_visible()
        expect(page.get_by_text("0 decided")).to_be_visible()
        page.keyboard.press("a")
        expect(page.get_by_text("1 decided")).to_be_visible()


def test_a_layer_that_stays_does_not_end_up_beneath_one_that_it_was_above(page, server):
    page.goto(f"{server.url}/?corpus=example-saltmere")
    boxes_at_rest(page, map_of(page).locator(".name"))
    settle(page)
    drawn = {
        colour: layers.shapes([(shapely.box(0, 0, 1, 1), layers.Style(line=colour), "")], z=450)
        for colour in ("red", "blue")
    }
    for order in (["red"], ["blue", "red"], ["red", "blue"]):
        map_of(page).locator("body").evaluate(SHOW, layers.ahead([drawn[colour] for colour in order]).spec)
        paths = map_of(page).locator(".leaflet-z450-pane path")
        assert paths.evaluate_all("all => all.map((path) => path.getAttribute('stroke'))") == order
