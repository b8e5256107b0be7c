"""The real cities, in the folder that GEOTEXT_REAL_DATA names."""

import os
import sys
from pathlib import Path

import geotext
from geotext.corpus.model import Corpus

DESIGN_CITIES = ("washington-dc", "seattle", "montreal", "new-york")
HELD_BACK_CITIES = ("boston", "vancouver", "amsterdam", "valencia")
CITIES = DESIGN_CITIES + HELD_BACK_CITIES


def folder(city: str) -> Path:
    root = os.environ.get("GEOTEXT_REAL_DATA") or sys.exit("Set GEOTEXT_REAL_DATA to the folder that holds cities/.")
    return Path(root).resolve() / "cities" / city


def read(city: str, file: str = "listings.csv.gz") -> Corpus:
    return geotext.read(folder(city) / file, references=sorted(folder(city).glob("reference/*.geojson")))
