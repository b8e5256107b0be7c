"""The example cities as corpora."""

import tomllib
from dataclasses import dataclass, replace
from functools import cache

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from geotext import earth
from geotext.corpus import reading
from geotext.corpus.model import Corpus
from geotext.corpus.options import ReadOptions
from geotext.demo import island, listings, posts
from geotext.resources import DATA

_FILE = tomllib.loads((DATA / "examples" / "cities.toml").read_text(encoding="utf-8"))
EXAMPLES = {f"example-{name}": city for name, city in _FILE.items()}


@dataclass(frozen=True, eq=False)
class ExampleCity:
    """The corpus's boundary is the coast. `lanes` and `roads`, in degrees, stand in for map tiles."""

    corpus: Corpus
    lanes: shapely.Geometry
    roads: shapely.Geometry


@cache
def generate(name: str) -> ExampleCity:
    city = EXAMPLES[name]
    random, crs = np.random.default_rng(city["seed"]), earth.local_crs(*city["centre"])
    land = island.draw(np.array([area[1:3] for area in city["neighbourhoods"]]) * 1000, random)
    table = listings.invent(city, land, random)
    table = pd.concat([table, posts.invent(city, land, table)], ignore_index=True)
    points = gpd.GeoDataFrame(
        table.drop(columns=["x", "y"]), geometry=gpd.points_from_xy(table["x"], table["y"]), crs=crs
    )
    income = [
        14_000 if area[0] == city["underserved"] else round(random.normal(38_000, 6_000), -2)
        for area in city["neighbourhoods"]
    ]
    titles = [area[5] or area[0] for area in city["neighbourhoods"]]
    districts = gpd.GeoDataFrame({"name": titles, "median_income": income}, geometry=land.districts, crs=crs)
    districts = districts.dissolve("name", sort=False).reset_index()
    coast, lanes, roads = gpd.GeoSeries([land.coast, land.lanes, shapely.MultiLineString(land.roads)], crs=crs).to_crs(
        4326
    )
    corpus = reading.read([points], ReadOptions(references={"Official districts": districts}))
    return ExampleCity(replace(corpus, boundary=coast, invented=True), lanes, roads)
