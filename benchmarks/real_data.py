"""The real cities, in the folder that GEOTEXT_REAL_DATA names, and the clocks of the benchmarks."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import psutil

import geotext
from geotext.corpus.model import Corpus
from geotext.text.stream import keys

# The listings whose name lists are fullest, and come with a list of doubtful names.
CITIES = ("washington-dc", "seattle", "montreal", "new-york", "boston", "vancouver", "amsterdam", "valencia")
OTHER_CITIES = (
    *("antwerp", "beijing", "berlin", "columbus", "dublin", "hong-kong", "manchester", "melbourne", "munich"),
    *("new-orleans", "ottawa", "quebec", "rotterdam", "san-diego", "singapore", "stockholm", "thessaloniki"),
    *("victoria", "zurich"),
)
OTHER_TEXTS = (
    *("medellin-ads", "cleveland-ads", "boston-reports", "budapest-reports", "dresden-photos", "edinburgh-survey"),
)


def root() -> Path:
    given = os.environ.get("GEOTEXT_REAL_DATA") or sys.exit("Set GEOTEXT_REAL_DATA to the folder that holds cities/.")
    return Path(given).resolve()


def folder(city: str) -> Path:
    return root() / ("texts" if city in OTHER_TEXTS else "cities") / city


def doubtful_keys(city: str) -> list[str]:
    """The names that count neither for nor against a ranking."""
    file = folder(city) / "neutral.txt"
    return keys(file.read_text(encoding="utf-8").splitlines() if file.exists() else [])


def run(*arguments: object, workspace: str | Path) -> tuple[float, float]:
    """The seconds and the peak megabytes of one command, in a process of its own."""
    command = [sys.executable, "-m", "geotext", *map(str, arguments), f"--workspace={workspace}"]
    began, peak = time.perf_counter(), 0
    process = psutil.Popen(command, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, process.memory_info().rss)
        time.sleep(0.01)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return time.perf_counter() - began, peak / 1e6


def best_time(work: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def peak_mb(pid: int) -> float:
    """Or, where the system does not keep the peak, what the process holds now."""
    status = Path(f"/proc/{pid}/status")
    if status.exists():
        return int(status.read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6
    return float(psutil.Process(pid).memory_info().rss / 1e6)


def read(city: str, file: str | None = None) -> Corpus:
    file = file or ("texts.csv.gz" if city in OTHER_TEXTS else "listings.csv.gz")
    return geotext.read(folder(city) / file, references=sorted(folder(city).glob("reference/*.geojson")))
