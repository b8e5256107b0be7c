"""Tells a file's format by how it begins, so that one which is not understood is never read as lines of text."""

import re

from geotext.errors import InputError

READABLE = "CSV, Excel, JSON, Parquet, GeoJSON, GeoPackage, KML, GPX or a zipped shapefile"
# By suffix, the start of each format that GDAL reads for us. It picks its driver by content, and some drivers fetch
# other files, so only these contents reach it.
_MAGIC_BYTES = {".gpkg": b"SQLite format 3", ".shp": b"\0\0\x27\x0a", ".fgb": b"fgb"}
_XML_ROOTS = {"kml": ".kml", "gpx": ".gpx", "FeatureCollection": ".gml", "rss": ".rss", "feed": ".rss"}
_POINTS_ELSEWHERE = re.compile(rb"(?i)<OGR(?:VRT|WFS)|WFS_Capabilities")
GDAL_SUFFIXES = {*_MAGIC_BYTES, *_XML_ROOTS.values()}

_XML_ROOT = re.compile(rb"(?s)(?:\xef\xbb\xbf)?\s*+(?:<[?!].*?>\s*+)*+<(?:[\w.-]+:)?([A-Za-z][\w.-]*)")
_JSON_START = re.compile(rb"""(?:\xef\xbb\xbf)?\s*(?:\[\s*){0,2}(?:\{\s*"[^"]*"\s*:|\[\s*["\d-][^\]]*\]\s*,\s*\[)""")
_OTHERS = {
    rb"%PDF-": "a PDF",
    rb"\{\\rtf": "an RTF document",
    rb"\xd0\xcf\x11\xe0": "an old Word or Excel file",
    rb"SQLite format 3": "an SQLite database",
    rb"\$FL[23]@": "an SPSS file",
    rb"<stata_dta>": "a Stata file",
    rb"ARROW1|FEA1": "an Arrow or Feather file",
    rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|(?s:.{257})ustar": "an archive other than zip or gzip",
    rb"\x89PNG|\xff\xd8\xff|II\*\0|MM\0\*": "a picture",
    rb"(?i)!table\s+!version|version \d+\s+charset ": "a MapInfo file",
    rb"(?im)(?:\s|--.*$)*+(?:INSERT INTO|CREATE TABLE|DROP TABLE) \S+\s*(?:\(|VALUES|NOT|EXISTS)": "an SQL script",
    rb"BEGIN:V(?:CALENDAR|CARD)": "a calendar or an address book",
    rb"(?i)(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html|table)\b": "a web page",
}


def gdal_suffix(data: bytes) -> str | None:
    """Return the usual suffix of the GDAL format that some bytes are in, or None."""
    if _POINTS_ELSEWHERE.search(data[:4000]):
        return None
    if root := _XML_ROOT.match(data[:4000]):
        return _XML_ROOTS.get(root[1].decode())
    return next((suffix for suffix, start in _MAGIC_BYTES.items() if data.startswith(start)), None)


def is_json(data: bytes) -> bool:
    """Return whether some bytes begin as JSON records do."""
    return bool(_JSON_START.match(data[:4000]))


def refuse_others(name: str, data: bytes) -> None:
    """Raise an error that names the format, if the file is in one that geotext knows but does not read."""
    head = data[:4000]
    for start, what in _OTHERS.items():
        if re.match(start, head):
            raise refusal(name, what)
    root = _XML_ROOT.match(head)
    if root and (
        b"<?xml" in head[:10]
        or (data[-200:].rstrip().endswith(b"</" + root[1] + b">") and _is_one_element(root[1], data))
    ):
        raise refusal(name, f"XML of the kind <{root[1].decode()}>")


def _is_one_element(tag: bytes, data: bytes) -> bool:
    """Texts that are each wrapped in a tag, such as <p>, are not one XML document."""
    return data.count(b"</" + tag + b">") == 1


def refusal(name: str, what: str) -> InputError:
    """Return the error for a file in a format that is not read."""
    return InputError(f"{name} is {what}, which geotext does not read. Save it as {READABLE}.")
