import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.browser import map_of, settle


@pytest.mark.parametrize(("path", "key"), [("terms", "term"), ("time", "word")])
@pytest.mark.parametrize("typed", ["regat", "regatta"])
def test_enter_takes_what_was_typed(page, server, path, key, typed):
    page.goto(f"{server.url}/{path}?corpus=example-saltmere&{key}=Fenwick")
    box = page.locator(f".st-key-{key} input")
    box.wait_for()
    settle(page)
    box.click()
    box.press_sequentially(typed)
    expect(page.get_by_role("option", name="regatta", exact=True)).to_be_visible()
    box.press("Enter")
    page.wait_for_url(f"**{key}={typed}")


def test_a_located_text_is_linked_to_its_dot(page, server, tmp_path):
    pd.DataFrame({"text": ["A sunny loft in Copper Quay", "Towels are provided."]}).to_csv(tmp_path / "texts.csv")
    page.goto(f"{server.url}/locate?corpus=example-saltmere&tab=Many+texts")
    page.locator("input[type=file]").set_input_files(tmp_path / "texts.csv")
    expect(map_of(page).locator(".legend")).to_contain_text("a located text")
    settle(page)
    map_of(page).locator(".leaflet-container").click()
    expect(map_of(page).locator(".legend")).to_contain_text("the chosen text")
    expect(page.locator(".sentence")).to_contain_text("A sunny loft in Copper Quay")
    settle(page)
    page.locator(".dvn-scroller").click(position={"x": 30, "y": 88})
    expect(page.locator(".sentence")).to_contain_text("says nothing about place")
    settle(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="This table as CSV").click()
    assert pd.read_csv(download.value.path())["latitude"].isna().tolist() == [False, True]


def test_a_key_labels_a_post_and_another_takes_it_back(page, server):
    page.goto(f"{server.url}/classify?corpus=example-saltmere&tab=Teach+it&from=example-tarnholm")
    expect(page.get_by_role("button", name="Skip")).to_be_visible()
    settle(page)
    post = page.locator(".sentence").inner_text()
    page.keyboard.press("2")
    expect(page.locator(".lead")).to_contain_text("You have labelled 1.")
    expect(page.locator(".sentence")).not_to_have_text(post, use_inner_text=True)
    settle(page)
    page.keyboard.press("u")
    expect(page.locator(".lead")).to_contain_text("You have labelled 0.")
    expect(page.locator(".sentence")).to_have_text(post, use_inner_text=True)
