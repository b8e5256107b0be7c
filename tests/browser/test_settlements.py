"""Jumping between the settlements of one corpus."""

import pandas as pd
from playwright.sync_api import expect

import geotext
from benchmarks.browser import map_of
from geotext.service.catalogue import Catalogue
from geotext.workspace.database import Workspace


def jump_between_towns(surface):
    buttons = surface.locator(".jumps button")
    expect(buttons).to_have_count(2)
    expect(buttons.first).to_contain_text("Around")
    for number, term in ((1, "Kirkwater"), (0, "Old Wharf")):
        buttons.nth(number).click()
        expect(buttons.nth(number)).to_have_attribute("aria-pressed", "true")
        expect(buttons.nth(1 - number)).to_have_attribute("aria-pressed", "false")
        expect(surface.locator(".name:visible", has_text=term)).to_be_in_viewport()


def test_the_dashboard_and_the_report_jump_between_towns(page, server, towns, tmp_path):
    corpus = geotext.read(pd.concat(towns, ignore_index=True), text="text")
    Catalogue(Workspace.at(server.workspace)).store("towns", corpus)
    page.goto(f"{server.url}/?corpus=towns")
    jump_between_towns(map_of(page))
    geotext.write_report(corpus, tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    jump_between_towns(page.locator("#map"))
