"""A dashboard server and a Chromium to drive it, for the browser tests and benchmarks."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from playwright.sync_api import (
    Browser,
    BrowserContext,
    FrameLocator,
    Locator,
    Page,
    Route,
    ViewportSize,
    sync_playwright,
)

PATIENCE_MS = 120_000
_VIEWPORT = ViewportSize(width=1440, height=1000)
SERVE = (sys.executable, "-m", "geotext", "serve", "--no-browser", "--port")
SHARE = (*SERVE[:-1], "--share", "--address=127.0.0.1", "--port")
# A busy server may be slow even to say that a run has begun. Not every message has an answer, so the wait is bounded.
_NOTE_UNANSWERED = """{
  const send = WebSocket.prototype.send;
  window.unanswered = new Set();
  WebSocket.prototype.send = function (message) {
    const forget = (after) => setTimeout(() => unanswered.delete(message), after);
    unanswered.add(message);
    for (const type of ["message", "close"]) this.addEventListener(type, () => forget(100), { once: true });
    forget(10_000);
    send.call(this, message);
  };
}"""


class Server:
    def __init__(
        self,
        workspace: Path,
        command: Sequence[str] = SERVE,
        folder: Path | None = None,
    ) -> None:
        """The port is added to `command`, which runs in `folder`."""
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.workspace, self._command, self._folder = workspace, [*command, str(self.port)], folder

    def __enter__(self) -> Server:
        environment = os.environ | {"GEOTEXT_WORKSPACE": str(self.workspace)}
        self.process = subprocess.Popen(self._command, env=environment, cwd=self._folder, stdout=subprocess.DEVNULL)
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        for _ in range(1200):
            with suppress(OSError), direct.open(f"{self.url}/_stcore/health", timeout=5):
                return self
            if self.process.poll() is not None:
                break
            time.sleep(0.05)
        self.__exit__()
        raise RuntimeError("The server did not start.")

    def __exit__(self, *_: object) -> None:
        """Killed, not asked to stop: nothing that matters may depend on a clean exit."""
        self.process.kill()
        self.process.wait()


def chromium_path() -> str | None:
    return next(
        filter(
            None,
            map(shutil.which, (os.environ.get("GEOTEXT_CHROMIUM", "chromium"), "chromium-browser", "google-chrome")),
        ),
        None,
    )


@contextmanager
def chromium() -> Iterator[Browser]:
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path(), args=quiet)


def offline_page(browser: Browser, refused: list[str] | None = None) -> Page:
    """A page whose every request beyond loopback is aborted, and noted in `refused`."""
    page = browser.new_page(viewport=_VIEWPORT)
    _go_offline(page.context, [] if refused is None else refused)
    return page


def offline_context(browser: Browser, *, touch: bool = False, **options: Any) -> BrowserContext:
    """As `offline_page`, for several tabs that share their cookies."""
    options.setdefault("viewport", _VIEWPORT)
    context = browser.new_context(has_touch=touch, **options)
    _go_offline(context, [])
    return context


def _go_offline(context: BrowserContext, refused: list[str]) -> None:
    def refuse(route: Route) -> None:
        refused.append(route.request.url)
        route.abort()

    context.set_default_timeout(PATIENCE_MS)
    context.add_init_script(_NOTE_UNANSWERED)
    context.route(re.compile(r"^(?!https?://127\.0\.0\.1:\d+/|file:)"), refuse)


def map_of(page: Page) -> FrameLocator:
    return page.frame_locator("iframe[title*=st_folium]").first


def settle(page: Page) -> None:
    """Wait for the end of any run of the page that the last action has asked for."""
    page.wait_for_timeout(250)
    page.wait_for_function("() => !unanswered.size")
    page.locator("[data-testid=stApp][data-test-script-state=notRunning]").wait_for()


def go_to_page(page: Page, title: str) -> None:
    page.get_by_test_id("stTopNavLink").filter(has_text=title).click()


def choose(page: Page, label: str, option: str) -> None:
    """Pick an option from the list with this label."""
    box = page.get_by_role("combobox", name=label)
    box.click()
    box.fill(option)
    page.get_by_role("option", name=option, exact=True).click()


def boxes_at_rest(page: Page, elements: Locator) -> list[dict[str, float]]:
    """Return where elements are in the window, once they have stopped moving.

    A map replaces its labels whenever its frame or its legend changes size.
    """
    measure = """all => all.map((element) => {
        const { x, y, width, height } = element.getBoundingClientRect(), frame = frameElement?.getBoundingClientRect();
        return { x: x + (frame?.x ?? 0), y: y + (frame?.y ?? 0), width, height };
    })"""
    before, deadline = None, time.monotonic() + PATIENCE_MS / 1000
    while time.monotonic() < deadline:
        boxes: list[dict[str, float]] = elements.evaluate_all(measure)
        if boxes and boxes == before and all(box["width"] for box in boxes):
            return boxes
        before = boxes
        page.wait_for_timeout(400)
    raise TimeoutError(f"{elements} did not come to rest.")


def middle(box: dict[str, float]) -> tuple[float, float]:
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
