"""Drawing by touch, and a first view that hides nothing."""

import shapely
from playwright.sync_api import expect

import geotext
from benchmarks.browser import Server, boxes_at_rest, map_of, offline_context, settle


def test_a_reviewer_draws_by_touch_sees_the_result_and_undoes_it(browser, tmp_path):
    def fenwick():
        stored = geotext.load("example-saltmere", workspace=tmp_path)
        return geotext.find_names(stored).set_index("term").loc["Fenwick"]

    with Server(tmp_path) as server, offline_context(browser, touch=True) as context:
        page = context.new_page()
        page.goto(f"{server.url}/review?name=fenwick")
        page.get_by_role("button", name="Draw it").tap()
        canvas, corners = map_of(page).locator(".leaflet-container.drawing"), map_of(page).locator(".corner")
        canvas.wait_for()
        settle(page)
        for count, (x, y) in enumerate([(150, 150), (350, 150), (250, 250), (350, 350), (150, 350)], 1):
            canvas.tap(position={"x": x, "y": y})
            expect(corners).to_have_count(count)
            settle(page)
        corners.nth(2).tap()
        expect(corners).to_have_count(4)
        expect(page.get_by_text("Your outline covers")).to_be_visible()
        assert fenwick()["shape_source"] == "estimated"
        settle(page)
        page.get_by_role("button", name="Save the outline").tap()
        expect(page.get_by_text("A reviewer drew its footprint")).to_be_visible()
        expect(corners).to_have_count(0)
        assert shapely.get_num_coordinates(fenwick()["geometry"]) == 5
        settle(page)
        page.get_by_role("button", name="Undo").tap()
        expect(page.get_by_text("Undone: drew an outline of Fenwick.")).to_be_visible()
        assert fenwick()["shape_source"] == "estimated"


def test_w_previews_a_click_and_stays_to_show_the_result(page, tmp_path):
    with Server(tmp_path) as server:
        page.goto(f"{server.url}/review?name=fenwick")
        expect(map_of(page).locator(".legend")).to_be_visible()
        settle(page)
        map_of(page).locator(".leaflet-container").click(position={"x": 270, "y": 250})
        expect(map_of(page).locator(".name", has_text="would be")).to_be_visible()
        settle(page)
        page.keyboard.press("w")
        expect(page.get_by_text("placed by a reviewer")).to_be_visible()
        expect(page.locator(".heading")).to_have_text("Fenwick")
        settle(page)
        page.keyboard.press("s")
        expect(page.locator(".heading")).not_to_have_text("Fenwick")


def test_munich_opens_whole_with_its_most_claimed_names_clear_of_the_legend(page, real_data, catalogue):
    catalogue.store("munich", munich := geotext.read(real_data / "cities/munich/listings.csv.gz"))
    with Server(catalogue.workspace.path) as server:
        page.goto(f"{server.url}/?corpus=munich")
        for name in geotext.find_names(munich).nlargest(8, "claimants")["term"]:
            expect(map_of(page).locator(".name", has_text=name).first).to_be_visible()
        settle(page)
        parts = (".leaflet-container", ".legend.strip", "path.leaflet-interactive")
        (frame,), (legend,), shapes = (boxes_at_rest(page, map_of(page).locator(part)) for part in parts)
        for box in shapes[1:]:
            assert frame["y"] < box["y"] and box["y"] + box["height"] < legend["y"]
            assert frame["x"] < box["x"] and box["x"] + box["width"] < frame["x"] + frame["width"]
