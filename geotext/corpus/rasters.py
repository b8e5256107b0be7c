"""Writes a surface as a GeoTIFF."""

import numpy as np
from pyproj import CRS

from geotext.arrays import Floats


def to_bytes(values: Floats, south_west: tuple[float, float], cell_m: float, crs: CRS | None, meaning: str) -> bytes:
    """Return a GeoTIFF of one band, described as `meaning`.

    The rows of `values` run from south to north, and the first cell is centred on `south_west`.
    """
    import rasterio  # slow to import

    rows, columns = values.shape
    transform = rasterio.Affine(
        cell_m, 0, south_west[0] - cell_m / 2, 0, -cell_m, south_west[1] + (rows - 0.5) * cell_m
    )
    with rasterio.MemoryFile() as file:
        options = {"dtype": "float32", "nodata": np.nan, "compress": "deflate"}
        with file.open(
            driver="GTiff", width=columns, height=rows, count=1, crs=crs, transform=transform, **options
        ) as image:
            image.write(values[::-1].astype(np.float32), 1)
            image.set_band_description(1, meaning)
        return bytes(file.read())
