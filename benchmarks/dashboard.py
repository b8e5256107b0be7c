"""What a user waits for, timed in Chromium: python -m benchmarks.dashboard"""

import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import psutil
from playwright.sync_api import Browser, Page

from benchmarks import real_data
from benchmarks.browser import Server, chromium, map_of, offline_page, settle
from benchmarks.speed import tenfold
from geotext.corpus.model import Corpus
from geotext.service import names, terms
from geotext.service.library import Library
from geotext.workspace.database import Workspace

_PAINTED = """(wanted) => {
    const map = document.querySelector('iframe[title*=st_folium]')?.contentDocument;
    return map?.querySelector('.legend')?.textContent.includes(wanted)
        && map.querySelectorAll('canvas[data-points]').length > 1;
}"""
_HEADING = "(old) => (document.querySelector('.heading')?.textContent ?? old) !== old"


def timed(page: Page, act: Callable[[], object], done: str, argument: str) -> float:
    start = time.perf_counter()
    act()
    page.wait_for_function(done, arg=argument, polling="raf")
    elapsed = time.perf_counter() - start
    settle(page)
    page.wait_for_timeout(300)
    return elapsed


def summary(times: list[float]) -> str:
    return f"median {statistics.median(times):.2f} s, worst {max(times):.2f} s of {len(times)}"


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
        elapsed, process = time.perf_counter() - start, psutil.Process(server.process.pid)
        status = Path(f"/proc/{process.pid}/status")
        peak = (
            int(status.read_text().split("VmHWM:")[1].split()[0]) * 1024
            if status.exists()
            else process.memory_info().rss
        )
        print(f"Washington, file to names on screen: {elapsed:.1f} s, {peak / 1e6:.0f} MB")


def clicks(browser: Browser, folder: Path, title: str, corpus: Corpus) -> None:
    library = Library(Workspace.at(folder))
    library.store("city", corpus)
    study = library.open("city")
    names.ranking(study)
    phrases = [*terms.most_local(study)["term"][1:7], *terms.catalogue(study).nlargest(3, "documents")["term"]]
    with Server(folder) as server:
        page = offline_page(browser)
        page.goto(f"{server.url}/terms?corpus=city")
        page.wait_for_function(_PAINTED, arg="other")
        times = []
        for phrase in phrases:
            settle(page)
            page.locator(".st-key-term input").fill(phrase)
            option = page.get_by_role("option", name=phrase, exact=True)
            option.wait_for()
            times.append(timed(page, partial(option.dispatch_event, "click"), _PAINTED, phrase))
            page.locator(".st-key-term input").press("Backspace")
            page.wait_for_function("() => !location.search.includes('term=')")
        print(f"{title}, new term to painted map: {summary(times)}")

        page.goto(f"{server.url}/review?corpus=city")
        page.locator(".heading").wait_for()
        page.wait_for_timeout(2000)
        times = [
            timed(page, partial(page.keyboard.press, key), _HEADING, page.locator(".heading").inner_text())
            for key in "a1a2aa7a3a"
        ]
        print(f"{title}, decision to next candidate: {summary(times)}")
        page.get_by_role("tab", name="Retrain").click()
        settle(page)
        retrain = page.get_by_role("button", name="Retrain", exact=True)
        print(
            f"{title}, retraining: "
            f"{timed(page, retrain.click, '(s) => document.body.innerText.includes(s)', 'The last retraining'):.2f} s"
        )


def main() -> None:
    washington = real_data.read("washington-dc")
    corpora = {"Washington": washington, "New York": real_data.read("new-york"), "Washington x 10": tenfold(washington)}
    with chromium() as browser, tempfile.TemporaryDirectory() as folder:
        for title, corpus in corpora.items():
            clicks(browser, Path(folder, title), title, corpus)
        file_to_names(browser, Path(folder, "empty"))  # last, so that the kernels are compiled


if __name__ == "__main__":
    main()
