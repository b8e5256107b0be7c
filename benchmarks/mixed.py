"""Corpora of several cities or kinds of text, against each of them alone.

    python -m benchmarks.mixed [CASE...]

The shipped model has seen these cities, so the figures compare readings of a corpus and do not measure accuracy.
"""

import argparse
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import geopandas as gpd
import pandas as pd
import shapely

import geotext
from benchmarks import accuracy, real_data
from geotext.corpus.model import Corpus
from geotext.names.detection import ranker
from geotext.names.detection.scoring import RankingModel, score_phrases, shipped_model
from geotext.names.export import names_table
from geotext.names.mapping.gazetteer import Gazetteer
from geotext.names.spelling.spellings import Vocabulary
from geotext.names.thresholds import MIN_MAP_SCORE
from geotext.text.indexed import IndexedCorpus

_MARGIN_DEGREES = 0.02


@dataclass(frozen=True)
class Case:
    """A mixed corpus to `read`, the `cities` whose listings it holds, and any source that was `added` to them."""

    read: Callable[[], Corpus]
    cities: tuple[str, ...]
    added: Callable[[], Corpus] | None = None


def listings(city: str) -> Path:
    return real_data.folder(city) / "listings.csv.gz"


def reports() -> Path:
    return real_data.root() / "texts" / "boston-reports" / "texts.csv.gz"


def read_cities(*cities: str) -> Corpus:
    return geotext.read([listings(city) for city in cities])


def read_boston_as_one_file() -> Corpus:
    """Listings and reports in one table, which share the column `description` and have no column for the source."""
    columns = ["id", "name", "description", "neighborhood_overview", "host_id", "latitude", "longitude"]
    tables = [pd.read_csv(file, dtype=str, usecols=columns.__contains__) for file in (listings("boston"), reports())]
    return geotext.read(pd.concat(tables, ignore_index=True), text=columns[1:4], author="host_id")


def read_albany(*files: str) -> Corpus:
    return geotext.read([real_data.folder("albany") / f"{file}.csv.gz" for file in files], places=listings("albany"))


CASES = {
    "+".join(cities): Case(partial(read_cities, *cities), cities)
    for cities in (("washington-dc", "seattle"), ("amsterdam", "rotterdam", "antwerp"), ("new-york", "albany"))
} | {
    "boston+reports": Case(
        lambda: geotext.read([listings("boston"), reports()]), ("boston",), lambda: geotext.read(reports())
    ),
    "boston+reports-one-file": Case(read_boston_as_one_file, ("boston",)),
    "albany+reviews": Case(partial(read_albany, "listings", "reviews"), ("albany",), partial(read_albany, "reviews")),
}


def found_names(corpus: Corpus, model: RankingModel, *, divided: bool = True) -> tuple[gpd.GeoDataFrame, float]:
    """The likely names with their footprints, and the seconds that ranking took: by parts, or else as a whole."""
    began = time.perf_counter()
    indexed = IndexedCorpus.of(corpus).by_place()
    ranking = ranker.rank(indexed, model) if divided else score_phrases(indexed, model)
    seconds = time.perf_counter() - began
    gazetteer = Gazetteer.of(indexed, ranking, Vocabulary.of(indexed, ranking))
    return names_table(gazetteer, min_score=MIN_MAP_SCORE), seconds


def on_map_of(names: gpd.GeoDataFrame, city: Corpus) -> gpd.GeoDataFrame:
    """The names that have a place in a city, with that place alone."""
    positions = city.mapped().documents[["longitude", "latitude"]]
    box = shapely.box(*positions.min() - _MARGIN_DEGREES, *positions.max() + _MARGIN_DEGREES)
    here = names[names.intersects(box)]
    return here.set_geometry(here.intersection(box))


def measured(mapped: gpd.GeoDataFrame, before: gpd.GeoDataFrame) -> dict[str, float]:
    """The size of a map of one city, and how much it keeps of another."""
    plane = before.estimate_utm_crs() if len(before) else 3857
    now, then = (
        names.drop_duplicates("term").set_index("term").geometry.to_crs(plane).make_valid()
        for names in (mapped, before)
    )
    a, b = now.align(then, join="inner")
    return {
        "on_map": len(mapped),
        "kept": len(a),
        "median_km2": now.area.median() / 1e6,
        "overlap": (a.intersection(b).area / a.union(b).area).median(),
    }


def scored(names: gpd.GeoDataFrame, city: str) -> dict[str, float]:
    """A map's recall and precision by the city's lists. Albany's lacks the positions that scoring needs."""
    if names.empty or city == "albany":
        return {}
    figures = accuracy.scored(names, city, ".geojson")
    return {"recall": figures["map_recall"], "precision": figures["map_precision"]}


def compare(model: RankingModel, cases: Sequence[str] = tuple(CASES)) -> pd.DataFrame:
    """Return some rows for each city of each case: its listings `alone`, and `together` with the rest.

    The baseline, `undivided`, ranks the mixture as one body of text. `added alone` is of the added source by itself.

    `kept` counts the names on the map alone that are still there, and `overlap` is the median intersection over union
    of their two footprints. The scorer is given only the names that have a place in the city.
    """

    @cache
    def alone(city: str) -> tuple[Corpus, gpd.GeoDataFrame, dict[str, float]]:
        corpus = read_cities(city)
        names, seconds = found_names(corpus, model)
        mapped = on_map_of(names, corpus)
        return corpus, mapped, measured(mapped, mapped) | scored(mapped, city) | {"ranking_s": seconds}

    rows = {}
    for title in cases:
        print(f"{title}…", file=sys.stderr, flush=True)
        case = CASES[title]
        mixture = case.read()
        found = {"together": found_names(mixture, model), "undivided": found_names(mixture, model, divided=False)}
        if case.added:
            found["added alone"] = found_names(case.added(), model)
        for city in case.cities:
            corpus, before, rows[title, city, "alone"] = alone(city)
            for reading, (names, seconds) in found.items():
                mapped = on_map_of(names, corpus)
                figures = measured(mapped, before) | scored(mapped, city)
                rows[title, city, reading] = figures | {"ranking_s": seconds}
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis(["case", "city", "read"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(CASES))
    arguments = parser.parse_args()
    if unknown := [case for case in arguments.cases if case not in CASES]:
        parser.error(f"there is no case {unknown[0]}; choose from {', '.join(CASES)}")
    print(compare(shipped_model(), arguments.cases or tuple(CASES)).round(2).to_string())


if __name__ == "__main__":
    main()
