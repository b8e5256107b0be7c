"""Reads JSON, JSON Lines and GeoJSON. Nested fields become columns with dotted names."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

import geopandas as gpd
import pandas as pd
import shapely
from pyproj import CRS

from geotext.corpus import json_records, limits
from geotext.corpus.options import ReadOptions
from geotext.errors import InputError

_BETWEEN_VALUES = re.compile(r"[\s\x1e]*")
_ARCHIVE_PREFIX = re.compile(r"window\.YTD\.[\w.]+\s*=")
_GEOMETRIES = {"Point", "MultiPoint", "LineString", "MultiLineString", "Polygon", "MultiPolygon", "GeometryCollection"}
_TOPOLOGY = re.compile(r'"type"\s*:\s*"Topology"')
_LAST_EPSG_CODE = 32_767
_DEGREES = "EPSG:4326"
_BATCH_CHARACTERS = 8_000_000


def is_topojson(text: str) -> bool:
    """Return whether JSON text is TopoJSON, whose shapes GDAL must put together."""
    return bool(_TOPOLOGY.search(text[:1000] + text[-1000:])) and '"objects"' in text


def read(name: str, text: str, options: ReadOptions) -> pd.DataFrame:
    """Return JSON text as a DataFrame of text, or as a GeoDataFrame if it holds GeoJSON or Esri JSON."""
    return _table(name, _values(name, text), options, _DEGREES)


def batches(name: str, lines: Iterator[str], options: ReadOptions) -> Iterator[pd.DataFrame]:
    """Yield the tables of JSON Lines, some lines at a time."""
    crs: str | CRS = _DEGREES
    before = 0
    for batch in _whole_records(lines):
        table = _table(name, ((value, False) for value, _ in _values(name, "".join(batch), before)), options, crs)
        before, crs = before + len(batch), table.crs if isinstance(table, gpd.GeoDataFrame) else crs
        yield table


def _whole_records(lines: Iterator[str]) -> Iterator[list[str]]:
    """Yield runs of lines, each of which ends where a record does. The inner lines of one never begin with a brace."""
    batch, characters = list[str](), 0
    for line in lines:
        if characters > _BATCH_CHARACTERS and line.startswith("{"):
            yield batch
            batch, characters = [], 0
        batch.append(line)
        characters += len(line)
    yield batch


def _table(name: str, values: Iterable[tuple[Any, bool]], options: ReadOptions, crs: str | CRS) -> pd.DataFrame:
    columns: dict[str, list[str]] = {}
    shapes: list[str | None] = []
    spatial = False
    for value, is_whole_file in values:
        crs, boxes = _stated_crs(name, value) or crs, _place_boxes(value)
        for found in json_records.find(name, value, options, is_whole_file=is_whole_file):
            record, shape = _split_shape(found)
            spatial |= shape is not None
            for key, cell in flatten(name, _normalise_tweet(record, boxes)).items():
                column = columns.setdefault(key, [])
                column += [""] * (len(shapes) - len(column))
                column[len(shapes) :] = [cell]
            shapes.append(None if shape is None else json.dumps(shape))
            limits.check_shape(name, len(shapes), len(columns))
    frame = pd.DataFrame(
        {key: pd.array(cells + [""] * (len(shapes) - len(cells)), dtype="str") for key, cells in columns.items()},
        index=range(len(shapes)),
    )
    if not spatial:
        return frame
    return gpd.GeoDataFrame(frame, geometry=shapely.from_geojson(shapes, on_invalid="ignore"), crs=crs)


def flatten(name: str, record: dict[str, Any], prefix: str = "", depth: int = 0) -> dict[str, str]:
    """Return a nested record as text cells under dotted keys. `name` is the file's, for messages."""
    if depth > limits.NESTING:
        raise _too_deep(name)
    cells: dict[str, str] = {}
    for key, value in record.items():
        if isinstance(value, dict) and _geojson_type(value) not in _GEOMETRIES:
            cells |= flatten(name, value, f"{prefix}{key}.", depth + 1)
        elif value is not None and value == value:  # NaN is not equal to itself
            cell = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
            # JSON can hold half of an emoji, which UTF-8 cannot.
            cells[f"{prefix}{key}".encode(errors="ignore").decode()] = cell.encode(errors="ignore").decode()
    return cells


def _geojson_type(record: dict[str, Any]) -> str:
    """Return a record's GeoJSON type, or "" if it is not GeoJSON."""
    return str(record.get("type")) if record.keys() & {"coordinates", "geometries", "geometry", "properties"} else ""


def _too_deep(name: str) -> InputError:
    return InputError(f"{name} is nested more than {limits.NESTING} levels deep, which is the limit.")


def _values(name: str, text: str, lines_before: int = 0) -> Iterator[tuple[Any, bool]]:
    """Yield the top-level values, and whether each is the only one: JSON has one, and JSON Lines one a line."""
    decoder = json.JSONDecoder(strict=False)
    prefix = _ARCHIVE_PREFIX.match(text)
    at, is_first = _skip_space(text, prefix.end() if prefix else 0), True
    while at < len(text):
        try:
            value, at = decoder.raw_decode(text, at)
        except json.JSONDecodeError as error:
            problem = f"not valid JSON ({error.msg}); the file may be incomplete"
            raise InputError(f"{name}, line {lines_before + error.lineno}: {problem}.") from None
        except RecursionError:
            raise _too_deep(name) from None
        except ValueError:
            raise InputError(f"{name} holds a number that is too long to read.") from None
        at = _skip_space(text, at)
        yield value, is_first and at == len(text)
        is_first = False


def _skip_space(text: str, at: int) -> int:
    space = _BETWEEN_VALUES.match(text, at)
    return space.end() if space else at


def _stated_crs(name: str, value: Any) -> str | None:
    """Return the CRS that a GeoJSON or Esri JSON document states."""
    if not isinstance(value, dict):
        return None
    if isinstance(value.get("crs"), dict):
        return flatten(name, value["crs"]).get("properties.name")
    reference = value.get("spatialReference")
    if not isinstance(reference, dict):
        return None
    code = reference.get("latestWkid") or reference.get("wkid")
    # Esri's own codes begin where EPSG's end.
    return f"{'ESRI' if code > _LAST_EPSG_CODE else 'EPSG'}:{code}" if isinstance(code, int) else reference.get("wkt")


def _split_shape(record: dict[str, Any]) -> tuple[dict[str, Any], Any]:
    """Return a record's fields, and its GeoJSON geometry if it is a feature of GeoJSON or Esri JSON."""
    if _geojson_type(record) in _GEOMETRIES:
        return {}, record
    if _geojson_type(record) == "Feature":
        properties = record["properties"] if isinstance(record.get("properties"), dict) else {}
        return {"id": record.get("id")} | properties, record.get("geometry")
    if isinstance(record.get("attributes"), dict) and record.keys() <= {"attributes", "geometry", "centroid"}:
        return record["attributes"], _esri_shape(record.get("geometry"))
    if record.get("type") in ("way", "relation") and isinstance(record.get("center"), dict):
        # Overpass gives a way's middle apart from where it gives a node's position.
        return {key: value for key, value in record.items() if key != "center"} | record["center"], None
    return record, None


def _esri_shape(shape: Any) -> dict[str, Any] | None:
    """GDAL would drop the attributes that the file's list of fields leaves out, so Esri's shapes are read here."""
    if not isinstance(shape, dict):
        return None
    if "x" in shape:
        return {"type": "Point", "coordinates": [shape["x"], shape.get("y")]}
    for key, kind in (("points", "MultiPoint"), ("paths", "MultiLineString"), ("rings", "Polygon")):
        if key in shape:
            # Rings outside the first become polygons of their own when the shape is made valid.
            return {"type": kind, "coordinates": shape[key]}
    return None


def _place_boxes(value: Any) -> dict[str, Any]:
    """Return the bounding box of each place that a page of Twitter's API v2 includes, by its id."""
    with suppress(KeyError, TypeError):
        return {place["id"]: place["geo"]["bbox"] for place in value["includes"]["places"]}
    return {}


def _normalise_tweet(record: dict[str, Any], boxes: dict[str, Any]) -> dict[str, Any]:
    """Return an archived tweet with its whole text and one position. Other records pass unchanged."""
    if record.keys() == {"tweet"} and isinstance(record["tweet"], dict):
        record = record["tweet"]
    if "created_at" not in record or not record.keys() & {"user", "author_id", "id_str"}:
        return record
    record = dict(record)
    for holder, key in (
        (record, "full_text"),
        (record.get("extended_tweet"), "full_text"),
        (record.get("note_tweet"), "text"),
    ):
        if isinstance(holder, dict) and key in holder:
            record["text"] = holder.pop(key)
    geo = record.get("geo")
    if isinstance(geo, dict) and str(geo.get("place_id")) in boxes:
        record["place.bbox"] = boxes[geo["place_id"]]
    if isinstance(geo, dict) and isinstance(geo.get("coordinates"), dict):
        record["coordinates"] = record.pop("geo")["coordinates"]
    elif isinstance(geo, dict) and isinstance(geo.get("coordinates"), list):
        # Version 1.1's `geo` looks like GeoJSON but puts the latitude first.
        record["coordinates"] = {"type": "Point", "coordinates": record.pop("geo")["coordinates"][::-1]}
    point = record.get("coordinates")
    if isinstance(point, dict) and isinstance(point.get("coordinates"), list):
        # Personal archives write numbers as strings.
        record["coordinates"] = f"POINT ({' '.join(map(str, point['coordinates']))})"
    return record
