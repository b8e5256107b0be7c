"""Words in time: planted patterns, the fits beside scipy's, and the real dated files."""

import json
import resource
import shutil
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import wordfreq
from scipy import optimize

import geotext
from benchmarks import planted, real_data
from benchmarks.scipy_fit import fit_with_scipy, sinusoid
from geotext.arrays import shards
from geotext.parallel import map_parts
from geotext.temporal import paper, periodicity, sinusoids
from geotext.temporal.experiment import evaluate_geotagging
from geotext.temporal.least_squares import levenberg_marquardt
from geotext.temporal.timeline import Timeline
from geotext.temporal.words import count_words, words_in_time
from geotext.text.indexed import IndexedCorpus

# Runs the command line, with scipy fitting the paper's sinusoids if the first argument says so.
_COMMAND = """
import runpy, sys
if sys.argv.pop(1) == "scipy":
    from benchmarks.scipy_fit import fit_with_scipy
    from geotext.temporal import paper
    paper.levenberg_marquardt = fit_with_scipy
runpy.run_module("geotext", run_name="__main__")
"""


def patterns() -> None:
    """Print how many planted patterns are found. The thresholds were set on seeds 0 to 5."""
    marked = []
    for seed in range(100, 120):
        documents, truth = planted.invent(seed)
        marked.append(planted.check_patterns(words_in_time(documents), truth))
    table = pd.concat(marked)
    print(table.groupby("kind")[["right", "period_right", "falsely_recurring"]].mean().round(3))
    print(len(table), "words:", table[["right", "period_right", "falsely_recurring"]].mean().round(4).to_dict())


def fits(words: int = 43_000, windows: int = 262, compared: int = 500) -> None:
    """Time the default's fit on as many series, as long, as the paper had. scipy fits a sample of them."""
    random, t = np.random.default_rng(0), np.arange(windows, dtype=float)
    omega_bounds = (2 * np.pi / 160, 2 * np.pi / 28)
    noise = np.cumsum(random.normal(size=(words, windows + 14)), axis=1)
    omega, phase, amplitude = random.uniform([omega_bounds[0], 0, 0], [omega_bounds[1], 7, 8], (words, 3)).T[:, :, None]
    values = 30 + amplitude * np.sin(omega * t + phase) + noise[:, 14:] - noise[:, :-14]
    weights = ((t - random.integers(0, windows, (words, 1))) % windows >= random.integers(0, 80, (words, 1))) * 1.0
    bounds = periodicity.c_bounds(values, weights)
    sinusoids.fit(values[:9], weights[:9], bounds[:9], omega_bounds)

    began = time.perf_counter()
    ours = map_parts(
        lambda rows: sinusoids.fit(values[rows], weights[rows], bounds[rows], omega_bounds),
        shards(np.ones(words), 1_000),
    )[0]
    our_ms = (time.perf_counter() - began) / words * 1000

    starts, seconds, ratios = paper.starting_values(np.where(weights, values, np.nan)[:compared]), np.zeros(2), []
    for word, start in enumerate(starts):
        x, y = t[weights[word] > 0], values[word, weights[word] > 0]
        low, high = np.array([bounds[word], [-np.inf, np.inf], omega_bounds, [-np.inf, np.inf]]).T
        for i, limits in enumerate([(-np.inf, np.inf), (low, high)]):
            began = time.perf_counter()
            found = optimize.curve_fit(sinusoid, x, y, np.clip(start, low, high), bounds=limits, maxfev=50_000)[0]
            seconds[i] += time.perf_counter() - began
        own = (ours.c[word], ours.amplitude[word], ours.omega[word], ours.phase[word])
        ratios.append(((y - sinusoid(x, *own)) ** 2).sum() / ((y - sinusoid(x, *found)) ** 2).sum())
    free_ms, bounded_ms = seconds / compared * 1000
    print(
        f"A word: {our_ms:.4f} ms; curve_fit {bounded_ms:.2f} ms bounded ({bounded_ms / our_ms:.0f}x), "
        f"{free_ms:.2f} free ({free_ms / our_ms:.0f}x)"
    )
    print(
        f"Squared error over scipy's: at worst {max(ratios):.9f}; "
        f"lower by 1% for {np.mean(np.array(ratios) < 0.99):.0%}"
    )


def _dated_files() -> dict[str, tuple[Path, dict[str, Any]]]:
    """Return each real dated file, with its options for reading."""
    albany = real_data.folder("albany")
    return {
        "Boston 311": (real_data.root() / "dated/boston-311.csv.gz", {}),
        "OpenStreetMap notes": (real_data.root() / "dated/osm-notes.parquet", {}),
        "Albany reviews": (albany / "reviews.csv.gz", {"places": albany / "listings.csv.gz"}),
    }


def optimiser() -> None:
    """Compare the paper's fit by `levenberg_marquardt` and by scipy's `least_squares`, in CPU time, on real series."""
    for title, (file, options) in _dated_files().items():
        indexed = IndexedCorpus.of(geotext.read(file, **options))
        timeline, word_counts = Timeline.of_corpus(indexed), count_words(indexed)
        uses = timeline.in_time_order(word_counts.matrix)
        frequent = paper.is_frequent(timeline, uses)
        sampled = paper.sample_distances(timeline, uses[frequent], paper.word_seeds(word_counts.terms["key"][frequent]))
        values = np.vstack([sampled.mean_m, sampled.median_m])
        start = paper.starting_values(values)
        levenberg_marquardt(values[:1], start[:1])  # so that compiling is not timed
        print(f"{title}: {frequent.sum()} words, each with two series of {values.shape[1]} windows")
        c_m, errors = [], []
        for name, fit in (("ours", levenberg_marquardt), ("scipy", fit_with_scipy)):
            began = time.process_time()
            fitted = fit(values, start)
            word_ms = (time.process_time() - began) / frequent.sum() * 1000
            print(f"  {name}: {word_ms:.2f} ms a word")
            c_m.append(fitted[:, 0])
            curves = np.array([sinusoid(np.arange(float(values.shape[1])), *row[:4]) for row in fitted])
            errors.append(np.nansum((values - curves) ** 2, axis=1))
        ours, scipys = errors
        ours_lower, scipys_lower = np.mean(ours < 0.99 * scipys), np.mean(scipys * 1.01 < ours)
        print(f"  Error lower by 1%: ours for {ours_lower:.1%}, scipy's for {scipys_lower:.1%}")
        print(f"  C agrees within 0.1% for {np.isclose(c_m[0], c_m[1], rtol=1e-3).mean():.1%} of the series")
        for name, seconds in _command_cpu_seconds(file, options).items():
            print(f"  {name}: {seconds:.1f} s for geotext time --method sin-mean", flush=True)


def _command_cpu_seconds(file: Path, options: dict[str, Path], repeats: int = 3) -> dict[str, float]:
    """Return the command's least CPU time with each optimiser, on a stored corpus that has no results kept."""
    seconds: dict[str, list[float]] = {"ours": [], "scipy": []}
    with tempfile.TemporaryDirectory() as folder:
        stored = Path(folder, "stored")
        flags = [f"--{name}={value}" for name, value in options.items()]
        real_data.run("import", file, "--name=dated", *flags, workspace=stored)
        for repeat in range(repeats):
            for name, times in seconds.items():
                workspace = shutil.copytree(stored, Path(folder, f"{name}{repeat}"))
                command = [
                    "time",
                    "dated",
                    "--method=sin-mean",
                    f"--out={folder}/words.csv",
                    f"--workspace={workspace}",
                ]
                began = _children_cpu_seconds()
                subprocess.run([sys.executable, "-c", _COMMAND, name, *command], stdout=subprocess.DEVNULL, check=True)
                times.append(_children_cpu_seconds() - began)
    return {name: min(times) for name, times in seconds.items()}


def _children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def real() -> None:
    """Print the time, the sanity checks and the geotagging results of each real dated file."""
    languages = wordfreq.available_languages("small")
    common = {word for language in languages for word in wordfreq.top_n_list(language, 100 if language == "en" else 30)}
    for title, (file, options) in _dated_files().items():
        with tempfile.TemporaryDirectory() as folder:
            flags = [f"--{name}={value}" for name, value in options.items()]
            stored = real_data.run("import", file, "--name=dated", *flags, workspace=folder)
            tabled = real_data.run("time", "dated", "--out", Path(folder, "words.parquet"), workspace=folder)
            words = pd.read_parquet(Path(folder, "words.parquet"))
        indexed = IndexedCorpus.of(geotext.read(file, **options))
        by_paper = words_in_time(indexed, method="sin-mean")["c_m"]
        print(
            f"\n{title}: {stored[0] + tabled[0]:.1f} s, {max(stored[1], tabled[1]):.0f} MB;",
            json.dumps(words["pattern"].value_counts().to_dict()),
        )
        print("Impossible C:", (~words["c_m"].between(0, indexed.space.diameter_m)).sum(), "of", len(words), end="; ")
        print("SIN-MEAN:", (~by_paper.between(0, indexed.space.diameter_m)).sum(), "of", len(by_paper))
        print("Common words among the 50 most local:", sorted(common & set(words["term"].head(50).str.lower())))
        tables = evaluate_geotagging(indexed)
        print(
            tables["setup"].to_string(),
            tables["accuracy"].sort_values("accuracy").groupby("method").last().round(3).to_string(),
            sep="\n",
        )
        print(
            tables["significance"]
            .query("p_value < 0.05")
            .groupby(["method", "against"])["gain"]
            .agg(["size", "min", "max"])
            .round(3)
        )


if __name__ == "__main__":
    warnings.simplefilter("ignore", optimize.OptimizeWarning)
    parts = {"patterns": patterns, "fits": fits, "optimiser": optimiser, "real": real}
    for part in sys.argv[1:] or parts:
        parts[part]()
