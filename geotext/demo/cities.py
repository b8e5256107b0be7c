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
    """An invented city. Its corpus's boundary is the coast; `lanes` and `roads`, in degrees, stand in for map tiles."""

    corpus: Corpus
    lanes: shapely.Geometry
    roads: shapely.Geometry


@cache
def generate(name: str) -> ExampleCity:
    """Return the example city of this name, one of `EXAMPLES`. It is generated from a seed, and always the same."""
    city = EXAMPLES[name]
    random = np.random.default_rng(city["seed"])
    crs = earth.local_crs(*city["centre"])
    areas = listings.neighbourhoods(city)
    land = island.draw(areas[["x", "y"]].to_numpy() * 1000, random)
    table = listings.invent(city, land, random)
    table = pd.concat([table, posts.invent(city, land, table)], ignore_index=True)
    points = gpd.GeoDataFrame(
        table.drop(columns=["x", "y"]), geometry=gpd.points_from_xy(table["x"], table["y"]), crs=crs
    )
    income = [
        14_000 if area == city["underserved"] else round(random.normal(38_000, 6_000), -2) for area in areas["name"]
    ]
    titles = areas["official"].where(areas["official"] != "", areas["name"]).tolist()
    districts = gpd.GeoDataFrame({"name": titles, "median_income": income}, geometry=land.districts, crs=crs)
    districts = districts.dissolve("name", sort=False).reset_index()
    shapes = gpd.GeoSeries([land.coast, land.lanes, shapely.MultiLineString(land.roads)], crs=crs)
    coast, lanes, roads = shapes.to_crs(4326)
    corpus = reading.read([points], ReadOptions(references={"Official districts": districts}))
    return ExampleCity(replace(corpus, boundary=coast, invented=True), lanes, roads)
