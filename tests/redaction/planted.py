"""An invented city with secrets planted in it, and a search for them in anything that a visitor is given."""

import dataclasses
import re
import zlib
from collections.abc import Mapping
from datetime import date
from functools import cached_property

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from pyproj import CRS
from scipy.spatial import KDTree

import geotext
from geotext.demo import cities
from geotext.places.themes import Theme
from geotext.review.decisions import Decision
from geotext.service.access import Access, Role

CITY, OTHER = "city", "confidential-snapshot"
VIEWER = Access(Role.VIEWER, CITY)
WITH_EXCERPTS = Access(Role.VIEWER, CITY, excerpts=True)
REVIEWER = Access(Role.REVIEWER, CITY, name="A colleague", link="link")

# Positions are a latitude and a longitude.
HERMIT = (-31.452713, -21.781937)  # the farthest south and the farthest west, kilometres from anyone else
TOWER = (-31.398317, -21.722459)  # one address, from which thirty authors write
CLICKED = (-31.413873, -21.693591)  # where a reviewer placed a name
DIVIDE = pd.Timestamp("2025-01-01")

THEME = Theme("Outdoors", ("balcony", "oysterbeds"))
COPIED = "A zanzibarian one with a tapestry on the wall, a tapestry in the hall, and a tapestry on the ceiling."
SECRETS = {
    "one author's word": "zanzibarian|tapestry",
    "one address's word": "philomena",
    "four authors' name": "hermit hollow",
    "rare spelling": "fenwyck",
    "isolated author's word": "quillfeather",
    "author": r"writer-\w+",
    "document id": r"record-\d+",
    "sentence": "under the (blue )?flowerpot|blue flowerpot",
    "note": "private remark",
    "reviewer": "ottoline",
    "clicked place": r"31\.413873|21\.693591",
    "rare class": "poltergeist",
    "attribute": "door.?code",
    "row set aside": "mislaid",
    "other corpus": OTHER,
    "other corpus's note": "classified aside",
    "other corpus's word": "xylophonist",
}
OF_THE_OTHER_CORPUS = {kind for kind in SECRETS if kind.startswith("other corpus")}
# Columns and fields that count authors or their texts.
COUNTS = re.compile(
    r"(footprint_|area_|first_|second_)?authors|(claimants|documents)(_before|_after)?|mentions|posts|texts|uses"
)


def example_rows():
    """Return a thousand listings and three hundred labelled posts, under ids that can be searched for."""
    table = cities.generate("example-saltmere").corpus.to_frame().tail(1300)
    return table.assign(author="writer-" + table["author"]).drop(columns=["id", "group"])


def centre_of(phrase):
    """Return the position in the middle of the example's uses of a phrase."""
    table = example_rows()
    return tuple(table.loc[table["text"].str.contains(phrase), ["latitude", "longitude"]].median().round(4))


def rows(text, count, *, authors, at, spread=0.001, label="", days=(0, 730)):
    """Return copies of a text, by authors in turn, scattered around a position and spread over some days."""
    random = np.random.default_rng(list(text.encode()))
    latitude, longitude = (np.array(at) + random.normal(0, spread, (count, 2))).round(6).T
    tag = f"{zlib.crc32(text.encode()):x}"
    return pd.DataFrame(
        {
            "text": text,
            "latitude": latitude,
            "longitude": longitude,
            "time": pd.Timestamp("2024-01-01") + pd.to_timedelta(np.linspace(*days, count).round(), "D"),
            "author": [f"writer-{tag}{number % authors}" for number in range(count)],
            "label": label,
        }
    )


def read(*tables):
    """Return the corpus of some tables, with the example's districts and a farm that only the hermit writes from."""
    table = pd.concat(tables, ignore_index=True)
    table = table.assign(
        id=[f"record-{row}" for row in table.index],
        door_code=[f"doorcode{n % 3}" for n in table.index],
        floor=table.index % 7 + 5 * table["text"].str.contains("balcony"),
    )
    districts = cities.generate("example-saltmere").corpus.references["Official districts"]
    farm = gpd.GeoDataFrame({"name": ["Lone Farm"]}, geometry=[shapely.Point(HERMIT[::-1]).buffer(0.004)], crs=4326)
    lists = {"Districts": pd.concat([districts, farm], ignore_index=True)}
    return geotext.read(table, references=lists, trust_positions=True)


def city():
    """Return the corpus that is shared."""
    fenwick, ropery = centre_of("in Fenwick"), centre_of("in Ropery")
    return read(
        example_rows(),
        rows(COPIED, 90, authors=1, at=ropery),
        rows("Thanks to Philomena, who has a sunny balcony.", 30, authors=30, at=TOWER, spread=0),
        rows("We are in Hermit Hollow.", 24, authors=4, at=fenwick),
        rows("We are in Fenwyck.", 6, authors=2, at=fenwick),
        rows(
            "The quillfeather house, Lone Farm. We are in Fenwick, by the oysterbeds.",
            3,
            authors=1,
            at=HERMIT,
            spread=0,
        ),
        rows("The key is under the blue flowerpot.", 1, authors=1, at=fenwick),
        rows("A poltergeist threw the plates.", 20, authors=2, at=ropery, label="poltergeist"),
        # Two names that many claim after `DIVIDE`. Before it, three authors claim one, and one address the other.
        rows("We are in Juniper Reach.", 30, authors=30, at=centre_of("in Tan Hill"), days=(400, 730)),
        rows("Our home is located in Juniper Reach.", 9, authors=3, at=centre_of("in Tan Hill"), days=(0, 300)),
        rows("We are in Steeple Green.", 30, authors=30, at=TOWER, days=(400, 730)),
        rows("Our home is located in Steeple Green.", 8, authors=8, at=TOWER, spread=0, days=(0, 300)),
        # Many mention this name, but all who claim it are at one address.
        rows("We are in Belfry Yard.", 6, authors=6, at=TOWER, spread=0),
        rows("A short walk to Belfry Yard.", 9, authors=9, at=TOWER, spread=0.004),
        rows("", 1, authors=1, at=fenwick).assign(text="", author="mislaid"),
    )


def other_corpus():
    """Return an earlier snapshot, which is not shared."""
    earlier = example_rows().tail(800).assign(time=lambda table: table["time"] - pd.Timedelta(days=800))
    return read(
        earlier, rows("We are in Xylophonist Row.", 12, authors=3, at=centre_of("in Ropery"), days=(-700, -100))
    )


DECISIONS = [
    Decision("add", "Hermit Hollow", note="A private remark on a rare name"),
    Decision("accept", "Fenwick", note="A private remark on a common name"),
    Decision("add", "Fenwyck"),
    Decision("merge", "Fenwyck", "Fenwick"),
    Decision("add", "Juniper Reach"),
    Decision("add", "Steeple Green"),
    Decision("add", "Belfry Yard"),
    Decision("wrong_area", "Old Wharf", "{}, {}".format(*CLICKED), note="A private remark on a place"),
]
OTHER_DECISIONS = [
    Decision("add", "Xylophonist Row", note="A classified aside"),
    Decision("accept", "Ropery", note="A classified aside"),
]


def leaves(value, path=""):
    """Yield the path and value of each string, number, numeric array and shape in a value. Unknown types fail."""
    if value is None or value is pd.NA or isinstance(value, bool | np.bool_ | date | pd.Timedelta):
        return
    if isinstance(value, str | int | float | np.number | shapely.Geometry):
        yield path, value
    elif isinstance(value, CRS):
        yield path, value.to_wkt()
    elif isinstance(value, KDTree):
        yield path, value.data
    elif isinstance(value, bytes):
        yield path, shapely.from_wkb(value)
    elif dataclasses.is_dataclass(value):
        yield from leaves(vars(value), path)
    elif isinstance(value, pd.DataFrame):
        yield from leaves(value.index.to_numpy(), f"{path}.index")
        yield from leaves({name: column.dropna().to_numpy() for name, column in value.items()}, path)
        for pair in (["longitude", "latitude"], ["x", "y"]):
            if set(pair) <= set(value):
                yield f"{path}.position", value[pair].to_numpy(float)
    elif isinstance(value, pd.Series):
        yield from leaves(value.to_dict(), path)
    elif isinstance(value, Mapping):
        for name, item in value.items():
            yield from leaves(name, f"{path}.key")
            yield from leaves(item, f"{path}.{name}")
    elif isinstance(value, np.ndarray) and value.dtype.kind in "biufMm":
        if value.dtype.kind in "iuf":
            yield path, value
    elif isinstance(value, list | tuple | set | np.ndarray):
        if isinstance(value, list | tuple) and len(value) == 2 and all(isinstance(item, float) for item in value):
            yield path, np.array([value, value[::-1]])
        for item in value:
            yield from leaves(item, path)
    elif type(value).__name__ != "Transformer":
        raise TypeError(f"{path} is a {type(value)}, which cannot be searched for secrets.")


class Detector:
    """Finds what a viewer must not get of one corpus."""

    def __init__(self, indexed):
        self.space, self.documents, self.texts = indexed.space, indexed.corpus.documents, indexed.corpus.text()
        self.degrees = self.documents[["longitude", "latitude"]].to_numpy()
        self._trees = ((KDTree(self.degrees), 3e-6), (KDTree(self.space.xy), 0.02))
        self._hermit = (shapely.Point(HERMIT[::-1]), shapely.Point(self.space.project(*np.array(HERMIT)[:, None])[0]))
        self._farm = self._hermit[0].buffer(0.004)

    @cached_property
    def _quotations(self):
        return {run for text in self.texts for run in _runs_of_words(text)}

    def are_enough(self, rows):
        """Return whether some documents have five authors and five positions. It shares no code with the product."""
        chosen = self.documents.iloc[rows]
        return chosen["author"].nunique() >= 5 and len(chosen[["latitude", "longitude"]].drop_duplicates()) >= 5

    def using(self, phrase):
        """Return the rows of the documents that have a phrase."""
        return np.flatnonzero(self.texts.str.contains(phrase, case=False, regex=False))

    def thin_parts(self, shape, rows=None):
        """Return the polygons of a shape, in degrees or on the plane, that hold too few of some documents."""
        rows = np.arange(len(self.degrees)) if rows is None else rows
        points, slack = (self.degrees, 2e-5) if _is_in_degrees(shape) else (self.space.xy, 2)
        parts = [part for part in shapely.get_parts(shape) if part.area > 0]
        return [p for p in parts if not self.are_enough(rows[shapely.contains_xy(p.buffer(slack), *points[rows].T)])]

    def find(self, value):
        """Return each kind of secret that is anywhere in a value, with one place where it is."""
        found, strings = {}, {}
        for path, leaf in leaves(value):
            if isinstance(leaf, str):
                strings.setdefault(path, set()).add(leaf)
            elif isinstance(leaf, shapely.Geometry):
                found |= dict.fromkeys(self._in_shape(leaf), path)
            else:
                found |= dict.fromkeys(self._in_numbers(path.rpartition(".")[2], np.asarray(leaf)), path)
        for path, held in strings.items():
            found |= {kind: f"{path}: {match}" for kind, match in self._in_strings(held)}
            if path.endswith((".match", ".quotes")):  # excerpts, which may be too short to be recognised
                found["text"] = path
        return found

    def _in_strings(self, strings):
        joined = "\n".join(strings)
        for kind, pattern in SECRETS.items():
            if match := re.search(pattern, joined, re.IGNORECASE):
                yield kind, match[0]
        for string in strings:
            if string.count(" ") >= 7 and (quoted := self._quotations.intersection(_runs_of_words(string))):
                yield "text", " ".join(min(quoted))

    def _in_numbers(self, name, numbers):
        is_row_numbers = name == "documents" and numbers.dtype == np.int32 and numbers.ndim == 1
        if COUNTS.fullmatch(name) and not is_row_numbers and ((numbers > 0) & (numbers < 5)).any():
            yield "small count"
        if name in ("document", "centre", "prototype_from_hot_spot_m"):
            yield "one document"
        if name == "xy":
            numbers = numbers.reshape(-1, 2)
        if numbers.ndim == 2 and numbers.shape[1] in (2, 3) and self._are_positions(numbers[:, :2]):
            yield "position"

    def _in_shape(self, shape):
        if shape.is_empty or shape.envelope.equals_exact(self._farm.envelope, 1e-4):
            return
        if shape.intersects(self._hermit[0 if _is_in_degrees(shape) else 1]):
            yield "isolated author's place"
        corners = np.unique(shapely.get_coordinates(shape), axis=0)
        if self._are_positions(corners, share=0.5):
            yield "position"

    def _are_positions(self, points, share=0.0):
        points = points[np.isfinite(points).all(axis=1)]
        return len(points) and any((tree.query(points)[0] < reach).mean() > share for tree, reach in self._trees)


def _is_in_degrees(shape):
    return shapely.box(-23, -33, -20, -30).contains(shape.envelope)


def _runs_of_words(text):
    words = re.findall(r"\w+", text.lower())
    return {tuple(words[start : start + 8]) for start in range(len(words) - 7)}
