"""Accuracy and speed of locating: python -m benchmarks.locating accuracy | paper | speed"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

import geotext
from benchmarks import real_data, score
from geotext.locate.paper.models import PaperCorpus, PaperModels
from geotext.service.analyses import documents, locate
from geotext.service.view import View
from geotext.spatial.autocorrelation import moran

CITIES = ("washington-dc", "seattle", "montreal", "boston", "amsterdam")
# None of these had a part in the design. Every second one has its overviews emptied.
UNSEEN_CITIES = (
    "valencia", "vancouver", "ottawa", "manchester", "stockholm", "antwerp", "rotterdam", "victoria", "singapore",
    "thessaloniki",
)  # fmt: skip


def accuracy() -> None:
    rows = {}
    for number, city in enumerate(UNSEEN_CITIES):
        with tempfile.TemporaryDirectory() as name:
            folder, listings = Path(name), pd.read_csv(real_data.folder(city) / "listings.csv.gz", dtype=str)
            if number % 2:
                listings["neighborhood_overview"] = ""
            listings.to_csv(folder / "listings.csv.gz", index=False, compression={"method": "gzip", "compresslevel": 1})
            sizes = score.split(folder, folder)
            files = (folder / "train.csv", folder / "texts.csv", "--out", folder / "out.csv")
            real_data.run("locate", *files, workspace=folder)
            rows[city] = sizes | score.locate(folder / "out.csv", folder)
    table = pd.DataFrame(rows).T
    table["ratio"] = table["median_m"] / table["cell_classifier_median_m"]
    print(table.to_string(), table.mean().round(3).to_string(), sep="\n")
    print(f"inside the radius, all texts together: {np.average(table['inside_radius80'], weights=table['test']):.3f}")


def paper() -> None:
    summaries = {city: geotext.evaluate_locate(real_data.read(city))["summary"] for city in CITIES}
    table = pd.concat(summaries, names=["city"]).reset_index()
    for figure in ("median_m", "mean_m"):
        wide = table.pivot_table(figure, ["place_names", "method"], "city", sort=False)
        print(figure, wide.assign(mean=wide.mean(axis=1)).round().to_string(), sep="\n")


def speed() -> None:
    import esda
    import libpysal

    with tempfile.TemporaryDirectory() as name:
        (texts := Path(name, "texts.csv")).write_text("text\nNear the park\n")
        for file in ("cities/washington-dc/listings.csv.gz", "dated/boston-311.csv.gz", "dated/osm-notes.parquet"):
            spent = real_data.run("locate", real_data.root() / file, texts, "--out", f"{name}/out.csv", workspace=name)
            print("{}, from the file to an answer: {:.1f} s, {:,.0f} MB".format(file, *spent))
    view = View.of(real_data.read("washington-dc"))
    began = time.perf_counter()
    locate.locator(view)
    print(f"Washington, training alone: {time.perf_counter() - began:.1f} s")
    locate.explain(view, locate.example_phrase(view))
    waits = []
    for text in real_data.read("boston").text(slice(40)):
        began = time.perf_counter()
        locate.explain(view, text)
        waits.append(time.perf_counter() - began)
    print(f"one text, explained: median {np.median(waits) * 1e3:.0f} ms, worst {max(waits) * 1e3:.0f} ms")

    prepared = PaperModels.of(PaperCorpus.of(documents.indexed(view)))
    means, neighbours = prepared.cells.means((prepared.bags > 0).astype(float)), prepared.cells.neighbours
    moran(means[:, :2], neighbours)
    began = time.perf_counter()
    ours = moran(means, neighbours)["moran_i"]
    between = time.perf_counter()
    weights = libpysal.weights.WSP(neighbours).to_W(silence_warnings=True)
    theirs = [esda.Moran(column, weights, permutations=999).I for column in means.T]
    print(
        f"Moran's I of {len(ours)} words in {len(means)} cells: {between - began:.3f} s, "
        f"esda {time.perf_counter() - between:.1f} s; they differ by {np.abs(ours - theirs).max():.0e}"
    )


if __name__ == "__main__":
    if len(sys.argv) != 2 or sys.argv[1] not in ("accuracy", "paper", "speed"):
        sys.exit(__doc__)
    globals()[sys.argv[1]]()
