"""The other ways to start: `streamlit run app.py`, and a wheel outside the checkout."""

import subprocess
import sys

import psutil
from playwright.sync_api import expect

from benchmarks.browser import Server, map_of
from geotext.resources import ROOT
from geotext.workspace.result_store import code_version


def assert_private(server):
    assert [c.laddr.ip for c in psutil.Process(server.process.pid).net_connections() if c.status == "LISTEN"] == [
        "127.0.0.1"
    ]


def test_streamlit_run_from_another_folder(page, tmp_path):
    command = [sys.executable, "-m", "streamlit", "run", ROOT / "app.py", "--server.headless=true", "--server.port"]
    with Server(tmp_path / "workspace", command, tmp_path) as server:
        page.goto(f"{server.url}/terms?term=Ropery")
        expect(map_of(page).locator(".legend")).to_contain_text("Ropery")
        assert_private(server)


def test_a_wheel_runs_outside_the_checkout(page, tmp_path, inputs, monkeypatch):
    site = tmp_path / "site"
    subprocess.run(
        [
            sys.executable,
            "-m",
            "pip",
            "install",
            "-q",
            "--no-deps",
            "--no-index",
            "--no-build-isolation",
            "--target",
            site,
            ROOT,
        ],
        check=True,
    )
    monkeypatch.setenv("PYTHONPATH", str(site))
    for stray in ("_bundle/data/.DS_Store", "_bundle/data/models/notes.txt", "._earth.py", "earth (1).py"):
        (site / "geotext" / stray).write_text("stray")
    script = (
        "from geotext.names.detection import scoring; from geotext.names.paper import random_forest; "
        "scoring.shipped_model(); random_forest.shipped_forest(); print(random_forest.FOREST_FILE); "
        "from geotext.workspace.result_store import code_version; print(code_version())"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert str(site) in printed
    assert code_version() in printed  # or a worker from the wheel would be refused by a client from the checkout
    with Server(
        tmp_path / "workspace", [sys.executable, site / "bin/geotext", "serve", "--no-browser", "--port"], tmp_path
    ) as server:
        page.goto(f"{server.url}/load")
        page.locator("input[type=file]").first.set_input_files(inputs / "clean.csv")
        expect(map_of(page).locator("canvas[data-points='40']")).to_have_count(2)
        assert_private(server)
