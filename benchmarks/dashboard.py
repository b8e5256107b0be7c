"""What a user waits for, timed in Chromium: python -m benchmarks.dashboard"""

import os
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from unittest.mock import patch

import psutil
from playwright.sync_api import Browser, Page

from benchmarks import real_data
from benchmarks.browser import Server, chromium, map_of, offline_page, settle
from geotext.service import preparing
from geotext.service.analyses import terms
from geotext.service.catalogue import Catalogue
from geotext.workspace.database import Workspace

PAGES = ("terms", "names", "places", "review", "compare", "time", "locate", "classify", "share", "load")
# From the user's action until the script has ended and the map has stopped changing.
_WATCH = """() => {
    const app = document.querySelector('[data-testid=stApp]'), seen = {};
    for (const kind of ['pointerdown', 'keydown', 'click'])
        for (const view of [window, ...Array.from(document.querySelectorAll('iframe'), (f) => f.contentWindow)])
            view.addEventListener(kind, () => { seen.began ??= performance.now(); }, true);
    new MutationObserver(() => {
        seen.ended = app.dataset.testScriptState === 'notRunning' ? performance.now() : undefined;
    }).observe(app, {attributeFilter: ['data-test-script-state']});
    for (const frame of document.querySelectorAll('iframe[title*=st_folium]'))
        new MutationObserver((changes) => {
            seen.drawn = performance.now();
            if (changes.some(({target}) => target.closest?.('.leaflet-z400-pane, .leaflet-z450-pane')))
                seen.subjectDrawn = seen.drawn;
        }).observe(frame.contentDocument, {childList: true, subtree: true});
    window.seen = seen;
}"""
_WAITED_MS = """() => {
    const last = Math.max(seen.ended, seen.drawn ?? 0);
    return performance.now() - last > 400 && last - seen.began;
}"""
# Until the last change to the shapes and dots. The labels of other names may be brought up to date later.
_DRAWN_S = "() => (seen.subjectDrawn - seen.began) / 1000"


def _timed(page: Page, act: Callable[[], object]) -> float:
    map_of(page).locator(".leaflet-container").wait_for()
    settle(page)
    page.evaluate(_WATCH)
    act()
    return float(page.wait_for_function(_WAITED_MS, polling=100).json_value()) / 1000


def _open(page: Page, url: str) -> float:
    start = time.perf_counter()
    page.goto(url)
    page.locator("h1").wait_for()
    page.locator("[data-testid=stApp][data-test-script-state=notRunning]").wait_for()
    if page.get_by_test_id("stException").count():
        raise RuntimeError(page.get_by_test_id("stException").inner_text())
    return time.perf_counter() - start


def _choose(page: Page, key: str, phrase: str) -> float:
    box = page.locator(f".st-key-{key} input")
    box.fill(phrase)
    option = page.get_by_role("option").filter(has_text=phrase).first
    option.wait_for()
    waited = _timed(page, partial(option.dispatch_event, "click"))
    _timed(page, partial(box.press, "Backspace"))
    page.keyboard.press("Escape")
    return waited


def _next_option(page: Page, label: str, number: int) -> float:
    page.get_by_role("combobox", name=label).click()
    option = page.get_by_role("option").nth(number)
    option.wait_for()
    return _timed(page, partial(option.dispatch_event, "click"))


def _clicks(page: Page, address: Callable[[str], str], phrases: list[str]) -> Iterator[tuple[str, list[float]]]:
    def spots() -> list[float]:
        click = map_of(page).locator(".leaflet-container").click
        return [_timed(page, partial(click, position={"x": 300 + 25 * n, "y": 220 + 25 * n})) for n in range(4)]

    def typed(text: str, label: str = "") -> float:
        page.get_by_role("textbox", name=label).first.fill(text)
        return _timed(page, partial(page.keyboard.press, "Enter"))

    _open(page, address(""))
    yield "a spot's names", spots()
    _open(page, address("terms"))
    yield "a term", [_choose(page, "term", phrase) for phrase in phrases]
    yield "a term's surface", [_timed(page, page.get_by_role("radio", name=n).click) for n in ("Density", "Share of")]
    yield "a spot's terms", spots()
    _open(page, address("names"))
    table = page.locator(".dvn-scroller")
    yield "a name", [_timed(page, partial(table.click, position={"x": 40, "y": 55 + 35 * n})) for n in range(4)]
    _open(page, address("places"))
    yield "an area's portrait", [_next_option(page, "Area, or click the map", n) for n in range(1, 7)]
    _open(page, f"{address('places')}&tab=Themes")
    yield "a theme", [typed(words, "Its words") for words in ("sunny, bright", "loft", "family, kids", "cozy, small")]
    _open(page, address("review"))
    decisions = [(_timed(page, partial(page.keyboard.press, key)), page.evaluate(_DRAWN_S)) for key in "a1a2au"]
    yield "a decision", [whole for whole, _ in decisions]
    yield "the next card's map", [painted for _, painted in decisions[:-1]]  # the last key was Undo
    _open(page, address("time"))
    if page.locator(".st-key-word").count():
        yield "a word in time", [_choose(page, "word", phrase.split()[0]) for phrase in phrases[::2]]
    _open(page, address("locate"))
    yield "a text's place", [typed(f"A room near {phrase}") for phrase in phrases[:4]]


def measure(browser: Browser, workspace: Path, name: str) -> Iterator[tuple[str, str]]:
    """Launch, pages and clicks, for a stored corpus whose main results are kept."""
    view = Catalogue(Workspace.at(workspace)).open(name)
    phrases = [*terms.most_local(view)["term"][1:5], *terms.phrases(view).nlargest(2, "documents")["term"]]
    page, start = offline_page(browser), time.perf_counter()
    page.set_default_timeout(600_000)
    with Server(workspace) as server:
        address = f"{server.url}/{{}}?corpus={name}".format
        page.goto(address(""))
        has_names = "No neighbourhood name" not in page.locator(".lead").first.inner_text()
        map_of(page).locator(".name" if has_names else "canvas").first.wait_for(state="attached")
        yield "launch to a painted map", f"{time.perf_counter() - start:.1f} s"
        for path in PAGES:
            yield f"/{path}", ", ".join(f"{_open(page, address(path)):.1f} s" for _ in range(2))
        for title, times in _clicks(page, address, phrases):
            yield f"click: {title}", f"{statistics.median(times):.2f} s, {max(times):.2f} s"
        yield "the server's memory", f"{real_data.peak_mb(server.process.pid):,.0f} MB"
    page.close()


def file_to_names(browser: Browser, folder: Path) -> None:
    with Server(folder) as server:
        page = offline_page(browser)
        page.goto(f"{server.url}/load")
        upload = page.locator("input[type=file]").first
        upload.wait_for(state="attached")
        start = time.perf_counter()
        upload.set_input_files(real_data.folder("washington-dc") / "listings.csv.gz")
        page.get_by_role("button", name="Load and find its names").click()
        map_of(page).locator(".name", has_text="Petworth").wait_for()
        elapsed, peak = time.perf_counter() - start, real_data.peak_mb(server.process.pid)
        print(f"Washington, file to names on screen: {elapsed:.1f} s, {peak:.0f} MB")


def first_launch(browser: Browser, folder: Path) -> None:
    """With no kernel compiled and no result kept."""
    page, start = offline_page(browser), time.perf_counter()
    with patch.dict(os.environ, NUMBA_CACHE_DIR=str(folder / "kernels")), Server(folder) as server:
        page.goto(server.url)
        for title, selector in {"a painted map": "canvas", "its names": ".name"}.items():
            map_of(page).locator(selector).first.wait_for(state="attached")
            print(f"The first launch, to {title}: {time.perf_counter() - start:.1f} s")
        settle(page)
        psutil.wait_procs(psutil.Process(server.process.pid).children())
        print(f"The first launch, until the other pages are compiled: {time.perf_counter() - start:.0f} s")


def main() -> None:
    with chromium() as browser, tempfile.TemporaryDirectory() as folder:
        catalogue = Catalogue(Workspace.at(folder))
        for city in ("washington-dc", "new-york"):
            catalogue.store(city, real_data.read(city))
            preparing.main_results(catalogue.open(city))
            for work, figure in measure(browser, Path(folder), city):
                print(f"{city:14} {work:28} {figure}", flush=True)
        file_to_names(browser, Path(folder, "empty"))  # last, so that the kernels are compiled
        first_launch(browser, Path(folder, "first"))


if __name__ == "__main__":
    main()
