"""Finds the records in a JSON value: in a list, in an envelope, by column, by index or as rows of arrays."""

import json
import re
from collections.abc import Iterator
from typing import Any

from geotext.corpus import header_detection
from geotext.corpus.column_names import KNOWN, NAMES, field_name
from geotext.corpus.options import ReadOptions

type Record = dict[str, Any]
_WRAPPERS = ("features", "data", "results", "records", "items", "rows", "statuses", "tweets", "posts")
_HEADER_KEYS = ("columns", "fields", "headers", "header")
_BODIES = set(NAMES["body"])
_MAX_ENVELOPES = 5
_SAMPLE = 20
_DECIMAL = re.compile(r"-?\d+\.\d+")


def find(name: str, value: Any, options: ReadOptions, *, is_whole_file: bool) -> list[Record]:
    """Return the rows in a value. One that is a line of JSON Lines is itself a row, unless it is a page of results."""
    if isinstance(value, list):
        return _from_list(name, value, {}, options)
    if not isinstance(value, dict):
        return [{"text": value}]
    if isinstance(value.get("text"), str) or value.get("type") == "Feature":
        return [value]
    if is_whole_file and (records := _from_dict(value)):
        return records
    found = [
        (key, rows)
        for key, rows in _tables(name, value, options, is_whole_file)
        if _outranks(key, rows, value, is_whole_file)
    ]
    if not found:
        return [value]
    return max(found, key=lambda table: (table[0] in _WRAPPERS, _has_body(table[1]), len(table[1])))[1]


def _tables(
    name: str, envelope: Record, options: ReadOptions, by_key: bool, depth: int = 0
) -> Iterator[tuple[str, list[Record]]]:
    """Yield each thing in an envelope that could be a table, with its key. With `by_key`, a dict could be one too."""
    for key, inner in envelope.items():
        if key == "layers" and isinstance(inner, list):  # as in an ArcGIS feature collection
            yield from _tables(name, {str(n): layer for n, layer in enumerate(inner)}, options, by_key, depth + 1)
        elif isinstance(inner, list) and key not in _HEADER_KEYS:
            if key in _WRAPPERS or (inner and isinstance(inner[0], dict | list) and key != "coordinates"):
                yield key, _from_list(name, inner, envelope, options)
        elif isinstance(inner, dict) and depth < _MAX_ENVELOPES:
            if by_key and (records := _from_dict(inner)):
                yield key, records
            elif key == "data" and _has_body([inner]):
                yield key, [inner]  # one tweet of a stream
            else:
                yield from _tables(name, inner, options, by_key, depth + 1)


def _outranks(key: str, rows: list[Record], envelope: Record, is_whole_file: bool) -> bool:
    """Return whether some rows are the data, and not a detail of the envelope, such as its attachments."""
    if not is_whole_file and _usual_keys([envelope]) & {*NAMES["lat"], *NAMES["position"]}:
        return False
    if _has_body([envelope]):
        return (key in _WRAPPERS and _has_body(rows)) or (is_whole_file and len(rows) > 1)
    return is_whole_file or (isinstance(envelope.get(key), list | dict) and key in _WRAPPERS) or _has_body(rows)


def _from_list(name: str, items: list[Any], envelope: Record, options: ReadOptions) -> list[Record]:
    if not items or not all(isinstance(item, list) for item in items):
        return [item if isinstance(item, dict) else {"text": item} for item in items]
    if all(isinstance(cell, dict) for page in items for cell in page):
        return [record for page in items for record in page]
    if header := _header(envelope, len(items[0])):
        return [dict(zip(header, map(_socrata_position, row), strict=False)) for row in items]
    rows = ([_cell(value) for value in row] for row in items)
    return list(header_detection.table(name, rows, options).to_dict("records"))


def _socrata_position(cell: Any) -> Any:
    """Socrata's location is an array of an address, a latitude, a longitude, a geocoder's reply and a flag."""
    match cell:
        case [str() | None, str(latitude), str(longitude), _, bool()] if _DECIMAL.fullmatch(latitude):
            return f"{latitude}, {longitude}"
        case [str() | None, None, None, _, bool()]:
            return None
    return cell


def _cell(value: Any) -> str:
    return "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _header(envelope: Record, width: int, depth: int = 0) -> list[str]:
    """Return the names that an envelope, or its metadata, gives to the cells of rows of arrays."""
    for key, inner in envelope.items():
        if key in _HEADER_KEYS and isinstance(inner, list) and len(inner) == width:
            names = (own.get("name", own.get("id", "")) if isinstance(own, dict) else own for own in inner)
            return header_detection.unique_names(names)
        if isinstance(inner, dict) and depth < _MAX_ENVELOPES and (header := _header(inner, width, depth + 1)):
            return header
    return []


def _from_dict(table: Record) -> list[Record]:
    """Return the records of a dict of columns, or of a dict of records by their index. Any other dict has none."""
    inner = list(table.values())
    if not inner:
        return []
    if all(isinstance(own, list) for own in inner):
        is_columns = len({len(own) for own in inner}) == 1 and any(own and isinstance(own[0], str) for own in inner)
        if not is_columns or table.keys() & {*_HEADER_KEYS} or table.keys() <= {*_WRAPPERS}:
            return []
        return [dict(zip(table, row, strict=True)) for row in zip(*inner, strict=True)]
    if not all(isinstance(own, dict) for own in inner):
        return []
    if _is_by_column(table):
        return [{column: cells[index] for column, cells in table.items()} | {"index": index} for index in inner[0]]
    shared = set.intersection(*(set(own) for own in inner[:_SAMPLE]))
    if not shared or (len(inner) == 1 and not next(iter(table)).isdecimal()):
        return []
    return [{"index": index} | record for index, record in table.items()]


def _is_by_column(table: Record) -> bool:
    first, *others = table.values()
    if not first or any(own.keys() != first.keys() for own in others):
        return False
    if all(map(str.isdecimal, first)) != all(map(str.isdecimal, table)):
        return all(map(str.isdecimal, first))
    outer, inner = (len(_usual_keys([own])) for own in (table, first))
    return bool(others) and (outer, len(first)) > (inner, len(table))


def _usual_keys(records: list[Record]) -> set[str]:
    return {field_name(key) for record in records[:_SAMPLE] for key in list(record)[:200]} & KNOWN


def _has_body(records: list[Record]) -> bool:
    """Return whether some records have text under a usual name, also one level down."""
    for record in records[:_SAMPLE]:
        for key, value in record.items():
            cells = {f"{key}.{own}": cell for own, cell in value.items()} if isinstance(value, dict) else {key: value}
            if any(isinstance(cell, str) and field_name(own) in _BODIES for own, cell in cells.items()):
                return True
    return False
