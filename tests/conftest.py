import os

# Before numpy loads. With a test process on each core, these libraries' own threads only wait for one another.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from geotext.cli import main
from geotext.demo import cities
from geotext.service.library import Library
from geotext.service.study import Study
from geotext.workspace.database import Workspace

settings.register_profile(
    "quick", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.register_profile(
    "thorough", database=None, deadline=None, max_examples=1000, suppress_health_check=list(HealthCheck)
)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture(autouse=True)
def library(tmp_path, monkeypatch):
    """Every test has an empty workspace of its own, and never the user's."""
    monkeypatch.setenv("GEOTEXT_WORKSPACE", str(tmp_path / "workspace"))
    return Library(Workspace.at())


@pytest.fixture(scope="session")
def inputs():
    return Path(__file__).parent / "inputs"


@pytest.fixture(scope="session")
def real_data():
    if not os.environ.get("GEOTEXT_REAL_DATA"):
        pytest.skip("GEOTEXT_REAL_DATA is not set")
    return Path(os.environ["GEOTEXT_REAL_DATA"]).resolve()


@pytest.fixture(scope="session")
def saltmere():
    return Study(cities.generate("example-saltmere").corpus)


@pytest.fixture
def small_fits(monkeypatch):
    """For tests of what surrounds the papers' models, which then learn from less."""
    monkeypatch.setattr("geotext.locate.topics._MOST_FITTED", 300)
    monkeypatch.setattr("geotext.locate.concepts._MOST_FITTED", 600)
    monkeypatch.setattr("geotext.locate.concepts._MOST_REGIONS", 6)
    monkeypatch.setattr("geotext.locate.paper.DIMENSIONS", (5,))


@dataclass
class Outcome:
    error: str | None
    output: str


@pytest.fixture
def run(capsys):
    """Runs a command. `error` is its message if it exits non-zero; a traceback fails the test."""

    def command(*arguments):
        try:
            main([str(argument) for argument in arguments])
        except SystemExit as stop:
            return Outcome(str(stop.code) if stop.code else None, capsys.readouterr().out)
        return Outcome(None, capsys.readouterr().out)

    return command
