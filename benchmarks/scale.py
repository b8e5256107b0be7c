"""Times every command, Python entry point and page, first and again, at each size: python -m benchmarks.scale"""

import argparse
import multiprocessing
import subprocess
import tempfile
import time
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pandas as pd

import geotext
from benchmarks import dashboard, grown, real_data
from benchmarks.browser import chromium

NAME, TEACHER, DATE = "grown", "example-saltmere", "2023-07-01"
PARTS = ("core", "commands", "python", "pages")
_TEXTS = ["A quiet room near the park", "The bridge is closed"]


def commands(
    folder: Path, file: Path, extent: str, *, core: bool, skipped: Collection[str] = ()
) -> Iterator[tuple[str, str]]:
    """In this order, each using what earlier ones kept. The `core` is import, terms and names."""
    table, layer = f"--out={folder / 'out.parquet'}", f"--out={folder / 'out.gpkg'}"
    lists = sorted(real_data.folder(grown.CITY).glob("reference/*.geojson")) * (extent == "city")
    pd.DataFrame({"text": _TEXTS * 500}).to_csv(texts := folder / "texts.csv", index=False)
    runs: dict[str, list[object]] = {
        "import": [file, f"--name={NAME}", "--replace", *(f"--reference={path}" for path in lists)],
        "terms": [NAME, table],
        "names": [NAME, layer, "--min-score=0"],
    }
    if not core:
        runs = {
            "--help": [],
            "list": [],
            "export": [NAME, table],
            "time": [NAME, table],
            "describe": [NAME, table],
            "label": [NAME, file, table],
            "compare": [NAME, f"--at={DATE}", layer],
            **({"official": [NAME, layer]} if lists else {}),
            "locate": [NAME, texts, table],
            "topics": [NAME, table],
            "classify": [TEACHER, NAME, table],
            "map": [NAME, f"--out={folder / 'out.png'}"],
            "report": [NAME, f"--out={folder / 'out.html'}"],
            "evaluate time": [NAME],
            "evaluate locate": [NAME],
        }
    for command, arguments in runs.items():
        if command in skipped:
            continue
        keeps = command not in ("import", "--help", "list", "export", "label", "classify")
        try:
            figures = [real_data.run(*command.split(), *arguments, workspace=folder) for _ in range(1 + keeps)]
        except subprocess.CalledProcessError:
            yield f"geotext {command}", "refused"
        else:
            yield f"geotext {command}", "; ".join(f"{seconds:.2f} s, {mb:,.0f} MB" for seconds, mb in figures)


def in_python(folder: Path) -> list[tuple[str, str]]:
    """For a new process, with the commands' results on disk."""
    start, figures = time.perf_counter(), []
    city = geotext.load(NAME, workspace=folder)
    figures.append(("geotext.load", f"{time.perf_counter() - start:.2f} s"))
    word = geotext.term_statistics(city).nlargest(50, "documents")["term"].iloc[-1]
    calls: dict[str, Callable[[], object]] = {
        "term_statistics": lambda: geotext.term_statistics(city),
        "find_names": lambda: geotext.find_names(city, min_score=0),
        "against_official": lambda: geotext.against_official(city),
        "compare": lambda: geotext.compare(city, at=DATE),
        "words_in_time": lambda: geotext.words_in_time(city),
        "word_series": lambda: geotext.word_series(city, word),
        "locate_texts": lambda: geotext.locate_texts(city, _TEXTS),
        "explain_location": lambda: geotext.explain_location(city, _TEXTS[0]),
        "similar_texts": lambda: geotext.similar_texts(city, _TEXTS[0]),
        "geo_indicativeness": lambda: geotext.geo_indicativeness(city),
        "classify_texts": lambda: geotext.classify_texts(geotext.load(TEACHER, workspace=folder), _TEXTS),
    }
    for name, call in calls.items():
        try:
            figures.append((f"geotext.{name}", "; ".join(f"{real_data.best_time(call, 1):.2f} s" for _ in range(2))))
        except geotext.GeotextError:
            figures.append((f"geotext.{name}", "refused"))
    return figures


def measure(folder: Path, extent: str, size: int, parts: list[str], skipped: list[str]) -> Iterator[tuple[str, str]]:
    pd.concat(grown.batches(extent, size)).to_csv(file := folder / "grown.csv", index=False)
    yield from commands(folder, file, extent, core=True)
    if "commands" in parts:
        yield from commands(folder, file, extent, core=False, skipped=skipped)
    if "python" in parts:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
            yield from fresh.submit(in_python, folder).result()
    if "pages" in parts:
        with chromium() as browser:
            yield from dashboard.measure(browser, folder, NAME)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[500, 5_000, 50_000, 1_000_000])
    parser.add_argument("--extents", nargs="+", choices=grown.SEEDS, default=list(grown.SEEDS))
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS, help="the core is always run")
    parser.add_argument("--skip", nargs="+", default=[], metavar="COMMAND")
    arguments = parser.parse_args()
    for size in arguments.sizes:
        for extent in arguments.extents:
            with tempfile.TemporaryDirectory() as folder:
                for work, figure in measure(Path(folder), extent, size, arguments.parts, arguments.skip):
                    print(f"{size:>9,} {extent:6} {work:28} {figure}", flush=True)


if __name__ == "__main__":
    main()
