"""Writes surfaces as a GeoTIFF."""

import io
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple
from xml.etree import ElementTree

import numpy as np
from pyproj import CRS

from geotext.arrays import Floats

# TIFF tags, of the GeoTIFF standard and of GDAL.
_PIXEL_SCALE, _TIEPOINT, _KEY_DIRECTORY, _KEY_DOUBLES = 33550, 33922, 34735, 34736
_GDAL_METADATA, _GDAL_NODATA = 42112, 42113
_USER_DEFINED = 32767
_PROJECTIONS = {"Azimuthal Equidistant": 12, "Equidistant Cylindrical": 17}  # those that a `Space` has
type _Tag = tuple[int, str, int, Any, bool]


class Image(NamedTuple):
    """`bands` on one grid, by description. Rows run from south to north; the first cell is centred on `south_west`."""

    bands: Mapping[str, Floats]
    south_west: tuple[float, float]
    cell_m: float


def to_bytes(images: Sequence[Image], crs: CRS | None, record: Mapping[str, str]) -> bytes:
    """Return a GeoTIFF with a `record` as its metadata. GDAL and QGIS show each of several images as a subdataset."""
    from tifffile import TiffWriter  # slow to import

    with TiffWriter(file := io.BytesIO()) as tiff:
        for bands, (west, south), cell_m in images:
            values = np.array(list(bands.values()), np.float32)[:, ::-1]
            corner = (west - cell_m / 2, south + (values.shape[1] - 0.5) * cell_m)
            tags: list[_Tag] = [
                (_PIXEL_SCALE, "d", 3, (cell_m, cell_m, 0), True),
                (_TIEPOINT, "d", 6, (0, 0, 0, *corner, 0), True),
                (_GDAL_METADATA, "s", 0, _metadata(list(bands), record), True),
                (_GDAL_NODATA, "s", 0, "nan", True),
                *(_projection_tags(crs) if crs else ()),
            ]
            layout: dict[str, Any] = {
                "photometric": "minisblack",
                "planarconfig": "separate" if len(bands) > 1 else None,
            }
            tiff.write(values, compression="deflate", extratags=tags, metadata=None, software=False, **layout)
    return file.getvalue()


def _metadata(descriptions: Sequence[str], record: Mapping[str, str]) -> bytes:
    """GDAL unescapes each value once more after it has parsed the XML."""
    root = ElementTree.Element("GDALMetadata")
    items = [({"name": name}, value) for name, value in record.items()]
    items += [
        ({"name": "DESCRIPTION", "sample": str(n), "role": "description"}, own) for n, own in enumerate(descriptions)
    ]
    for attributes, value in items:
        ElementTree.SubElement(root, "Item", attributes).text = value.replace("&", "&amp;")
    return ElementTree.tostring(root, "unicode").encode()


def _projection_tags(crs: CRS) -> list[_Tag]:
    assert crs.coordinate_operation and crs.ellipsoid
    parameters = {own.name: float(own.value) for own in crs.coordinate_operation.params}
    method = next(code for name, code in _PROJECTIONS.items() if name in crs.coordinate_operation.method_name)
    is_sphere = not crs.ellipsoid.inverse_flattening
    codes = {
        1024: 1,  # the model is projected
        1025: 1,  # a pixel is an area
        2048: _USER_DEFINED if is_sphere else 4326,  # the geographic CRS
        2054: 9102,  # degrees
        3072: _USER_DEFINED,  # the projected CRS
        3074: _USER_DEFINED,  # the projection
        3075: method,
        3076: 9001,  # metres
    }
    numbers = {
        2057: crs.ellipsoid.semi_major_metre,
        2058: crs.ellipsoid.semi_minor_metre,
        3088: parameters["Longitude of natural origin"],
        3089: parameters.get("Latitude of natural origin", 0),
    }
    keys = [(key, 0, 1, code) for key, code in codes.items()]
    keys += [(key, _KEY_DOUBLES, 1, place) for place, key in enumerate(numbers)]
    directory = np.ravel([(1, 1, 0, len(keys)), *sorted(keys)]).tolist()
    return [
        (_KEY_DIRECTORY, "H", len(directory), directory, True),
        (_KEY_DOUBLES, "d", len(numbers), list(numbers.values()), True),
    ]
