"""Writes surfaces as a GeoTIFF."""

import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from pyproj import CRS

from geotext.arrays import Floats


class Image(NamedTuple):
    """`bands` on one grid, by description. Rows run from south to north; the first cell is centred on `south_west`."""

    bands: Mapping[str, Floats]
    south_west: tuple[float, float]
    cell_m: float


def to_bytes(images: Sequence[Image], crs: CRS | None) -> bytes:
    """Return a GeoTIFF of some images. GDAL and QGIS show each as a subdataset, if there are several."""
    import rasterio  # slow to import

    options = {"driver": "GTiff", "crs": crs, "dtype": "float32", "nodata": np.nan, "compress": "deflate"}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "surfaces.tif")
        for bands, (west, south), cell_m in images:
            rows, columns = next(iter(bands.values())).shape
            transform = rasterio.Affine(cell_m, 0, west - cell_m / 2, 0, -cell_m, south + (rows - 0.5) * cell_m)
            size = {"width": columns, "height": rows, "count": len(bands), "transform": transform}
            appending = {"APPEND_SUBDATASET": "YES"} if path.exists() else {}
            with rasterio.open(path, "w", **size, **options, **appending) as image:
                for number, (description, values) in enumerate(bands.items(), 1):
                    image.write(values[::-1].astype(np.float32), number)
                    image.set_band_description(number, description)
        return path.read_bytes()
