"""Writes surfaces as a GeoTIFF."""

from collections.abc import Mapping

import numpy as np
from pyproj import CRS

from geotext.arrays import Floats


def to_bytes(bands: Mapping[str, Floats], south_west: tuple[float, float], cell_m: float, crs: CRS | None) -> bytes:
    """Return a GeoTIFF with a band for each array, described by its key.

    The arrays share one grid. Their rows run from south to north, and the first cell is centred on `south_west`.
    """
    import rasterio  # slow to import

    rows, columns = next(iter(bands.values())).shape
    transform = rasterio.Affine(
        cell_m, 0, south_west[0] - cell_m / 2, 0, -cell_m, south_west[1] + (rows - 0.5) * cell_m
    )
    with rasterio.MemoryFile() as file:
        options = {"dtype": "float32", "nodata": np.nan, "compress": "deflate"}
        with file.open(
            driver="GTiff", width=columns, height=rows, count=len(bands), crs=crs, transform=transform, **options
        ) as image:
            for number, (description, values) in enumerate(bands.items(), 1):
                image.write(values[::-1].astype(np.float32), number)
                image.set_band_description(number, description)
        return bytes(file.read())
