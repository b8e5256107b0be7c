"""Invents labelled posts among an island's listings: crashes along its roads, fires, and chatter."""

import random
import tomllib
from typing import Any

import numpy as np
import pandas as pd
import shapely

from geotext.demo.island import Island
from geotext.demo.listings import DAYS, FIRST_DAY, fill_in
from geotext.resources import DATA

COUNT = 300
_FILE = tomllib.loads((DATA / "examples" / "posts.toml").read_text(encoding="utf-8"))


def invent(city: dict[str, Any], island: Island, listings: pd.DataFrame) -> pd.DataFrame:
    """Return a row per invented post, with the columns of `listings` and a `label`."""
    generator = np.random.default_rng([city["seed"], 2])
    choice = random.Random(city["seed"])
    label = generator.choice(["none", "crash", "fire"], COUNT, p=[0.55, 0.3, 0.15])
    xy = listings[["x", "y"]].to_numpy()[generator.integers(0, len(listings), COUNT)]
    xy += generator.normal(0, 10, (COUNT, 2))
    roads = np.array(island.roads, object)[generator.integers(0, 6, COUNT) * (len(island.roads) // 6)]
    on_a_road = shapely.get_coordinates(shapely.line_interpolate_point(roads, generator.random(COUNT), normalized=True))
    xy[label == "crash"] = on_a_road[label == "crash"]

    def nearest(kind: str, point: np.ndarray) -> list[str]:
        return [min(city[kind], key=lambda place: np.hypot(*(np.array(place[1:]) * 1000 - point)))[0]]

    texts = []
    for kind, point in zip(label, xy, strict=True):
        places = {
            "street": city["streets"],
            "landmark": nearest("landmarks", point),
            "station": nearest("stations", point),
        }
        sentence = choice.choice(_FILE["posts"][kind])
        texts.append(fill_in(sentence, _FILE[city["title"].lower()] | places, choice))
    return pd.DataFrame(
        {
            "title": "",
            "description": texts,
            "id": listings["id"].max() + 1 + np.arange(COUNT),
            "host_id": listings["host_id"].max() + 1 + np.arange(COUNT),
            "date": (FIRST_DAY + pd.to_timedelta(generator.integers(0, DAYS, COUNT), "D")).strftime("%Y-%m-%d"),
            "label": label,
            "x": xy[:, 0],
            "y": xy[:, 1],
        }
    )
