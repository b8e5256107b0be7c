"""Words in time: planted patterns, the fit beside scipy's, and the real dated files."""

import json
import sys
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import wordfreq
from scipy import optimize

import geotext
from benchmarks import planted, real_data
from geotext.arrays import Floats
from geotext.parallel import map_parts, shards
from geotext.service.study import Study
from geotext.temporal import paper, periodicity, sinusoids


def patterns() -> None:
    """The thresholds were set on seeds 0 to 5."""
    marked = []
    for seed in range(100, 120):
        documents, truth = planted.invent(seed)
        marked.append(planted.marks(geotext.words_in_time(geotext.read(documents)), truth))
    table = pd.concat(marked)
    print(table.groupby("kind")[["right", "period_right", "falsely_recurring"]].mean().round(3))
    print(len(table), "words:", table[["right", "period_right", "falsely_recurring"]].mean().round(4).to_dict())


def sinusoid(t: Floats, c: float, amplitude: float, omega: float, phase: float) -> Floats:
    return c + amplitude * np.sin(omega * t + phase)


def fits(words: int = 43_000, windows: int = 262, compared: int = 500) -> None:
    """As many series, as long, as the paper had. scipy fits a sample, from the paper's starting values."""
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


def real() -> None:
    albany = real_data.folder("albany")
    files = {
        "Boston 311": (real_data.root() / "dated/boston-311.csv.gz", {}),
        "OpenStreetMap notes": (real_data.root() / "dated/osm-notes.parquet", {}),
        "Albany reviews": (albany / "reviews.csv.gz", {"places": albany / "listings.csv.gz"}),
    }
    languages = wordfreq.available_languages("small")
    common = {word for language in languages for word in wordfreq.top_n_list(language, 100 if language == "en" else 30)}
    for title, (file, options) in files.items():
        with tempfile.TemporaryDirectory() as folder:
            flags = [f"--{name}={value}" for name, value in options.items()]
            stored = real_data.run("import", file, "--name=dated", *flags, workspace=folder)
            tabled = real_data.run("time", "dated", "--out", Path(folder, "words.parquet"), workspace=folder)
            words = pd.read_parquet(Path(folder, "words.parquet"))
        study = Study(geotext.read(file, **options))
        by_paper = geotext.words_in_time(study, method="sin-mean")["c_m"]
        print(
            f"\n{title}: {stored[0] + tabled[0]:.1f} s, {max(stored[1], tabled[1]):.0f} MB;",
            json.dumps(words["pattern"].value_counts().to_dict()),
        )
        print("Impossible C:", (~words["c_m"].between(0, study.space.diameter_m)).sum(), "of", len(words), end="; ")
        print("SIN-MEAN:", (~by_paper.between(0, study.space.diameter_m)).sum(), "of", len(by_paper))
        print("Common words among the 50 most local:", sorted(common & set(words["term"].head(50).str.lower())))
        tables = geotext.evaluate_time(study)
        print(
            tables["setup"].to_string(),
            tables["accuracy"].groupby("method")["accuracy"].agg(["mean", "max"]).round(3),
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
    for part in sys.argv[1:] or ["patterns", "fits", "real"]:
        {"patterns": patterns, "fits": fits, "real": real}[part]()
