"""Reads JSON, JSON Lines and GeoJSON. Nested fields become columns with dotted names."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

import geopandas as gpd
import pandas as pd
import shapely

from geotext.corpus import limits
from geotext.errors import InputError

_BETWEEN_VALUES = re.compile(r"[\s\x1e]*")
_ARCHIVE_PREFIX = re.compile(r"window\.YTD\.[\w.]+\s*=")
_GEOMETRIES = {"Point", "MultiPoint", "LineString", "MultiLineString", "Polygon", "MultiPolygon", "GeometryCollection"}
_WRAPPERS = ("features", "data", "results", "records", "items", "rows", "statuses", "tweets", "posts")


def read(name: str, text: str) -> pd.DataFrame:
    """Return JSON text as a DataFrame of text, or as a GeoDataFrame if it holds GeoJSON."""
    columns: dict[str, list[str]] = {}
    shapes: list[str | None] = []
    crs = "EPSG:4326"
    spatial = False
    for value in _values(name, text):
        if isinstance(value, dict) and isinstance(value.get("crs"), dict):
            crs = str(flatten(name, value["crs"]).get("properties.name", crs))
        for record in _records(value):
            shape = None
            if _geojson_type(record) in _GEOMETRIES:
                shape = record
                record = {}
            elif _geojson_type(record) == "Feature":
                properties = record["properties"] if isinstance(record.get("properties"), dict) else {}
                shape = record.get("geometry")
                record = {"id": record.get("id")} | properties
            spatial |= shape is not None
            for key, cell in flatten(name, _normalise_tweet(record)).items():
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


def _values(name: str, text: str) -> Iterator[Any]:
    """Yield the top-level values: one for JSON, and one a line for JSON Lines."""
    decoder = json.JSONDecoder(strict=False)
    prefix = _ARCHIVE_PREFIX.match(text)
    at = _skip_space(text, prefix.end() if prefix else 0)
    while at < len(text):
        try:
            value, at = decoder.raw_decode(text, at)
        except json.JSONDecodeError as error:
            problem = f"not valid JSON ({error.msg}); the file may be incomplete"
            raise InputError(f"{name}, line {error.lineno}: {problem}.") from None
        except RecursionError:
            raise _too_deep(name) from None
        except ValueError:
            raise InputError(f"{name} holds a number that is too long to read.") from None
        yield value
        at = _skip_space(text, at)


def _skip_space(text: str, at: int) -> int:
    space = _BETWEEN_VALUES.match(text, at)
    return space.end() if space else at


def _records(value: Any) -> Iterable[dict[str, Any]]:
    """Return the rows in a value: itself, or the list that it wraps, as a page of an API's results does."""
    if isinstance(value, dict):
        lists = [
            key for key, inner in value.items() if inner and isinstance(inner, list) and isinstance(inner[0], dict)
        ]
        only_list = lists if not any(isinstance(inner, str) for inner in value.values()) and len(lists) == 1 else []
        wrapper = next((key for key in (*_WRAPPERS, *only_list) if isinstance(value.get(key), list | dict)), None)
        if wrapper is not None and "text" not in value:
            value = value[wrapper]
    items = value if isinstance(value, list) else [value]
    return (item if isinstance(item, dict) else {"text": item} for item in items)


def _normalise_tweet(record: dict[str, Any]) -> dict[str, Any]:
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
