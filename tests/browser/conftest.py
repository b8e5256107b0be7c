import os
from urllib.parse import urlparse

import pytest
from playwright.sync_api import expect

from benchmarks.browser import PATIENCE_MS, Server, chromium, chromium_path, offline_page
from geotext.service import preparing

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def compiled_kernels(saltmere):
    """Fills numba's cache, which the servers share, so that no wait for a page is spent on the compiler.

    The wheel's test has a cache of its own, and so still starts cold.
    """
    preparing.main_results(saltmere.view)


@pytest.fixture(scope="package")
def browser(request):
    if chromium_path() is None:
        (pytest.fail if os.environ.get("GEOTEXT_REQUIRE_ALL") else pytest.skip)("Chromium is not on the PATH")
    request.getfixturevalue("compiled_kernels")  # only now, so that skipped tests compile nothing
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="package")
def server(browser, tmp_path_factory):
    """Tests add corpora to its workspace, and it opens on the newest, so an address must name the corpus."""
    with Server(tmp_path_factory.mktemp("workspace")) as started:
        yield started


@pytest.fixture
def page(browser):
    """Fails the test on a script error, a traceback, or a request for anything but map tiles."""
    refused, errors = [], []
    opened = offline_page(browser, refused)
    opened.on("pageerror", lambda error: errors.append(str(error)))
    yield opened
    assert opened.get_by_test_id("stException").count() == 0
    opened.close()
    assert {urlparse(url).hostname for url in refused} <= {"tile.openstreetmap.org"}
    assert set(errors) <= {"Event"}  # which is a file that failed to load, as one does when a test kills its server
