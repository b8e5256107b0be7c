"""GeoTIFFs as GDAL reads them."""

import io

import numpy as np
import pytest
import rasterio
from rasterio import warp

from geotext.corpus import rasters
from geotext.spatial.space import Space

AWKWARD = 'B&amp;B <b> "φ" 北京 & co'


@pytest.mark.parametrize(
    ("latitude", "longitude"),
    [([52.5, 52.6], [13.3, 13.5]), ([-17.1, -16.9], [179.9, -179.9]), ([-33, 10, 60], [151, -70, 20])],
    ids=["a city", "across the antimeridian", "the world"],
)
@pytest.mark.parametrize("count", [1, 3])
def test_gdal_reads_the_place_the_values_and_the_words(latitude, longitude, count):
    space = Space.of(np.array(latitude, float), np.array(longitude, float))
    bands = {f"{AWKWARD} {n}": np.array([[n, 1, 2], [3, np.nan, 5]]) for n in range(count)}
    data = rasters.to_bytes([rasters.Image(bands, tuple(space.xy[0]), 100)], space.crs, {"filter": AWKWARD})
    with rasterio.open(io.BytesIO(data)) as image:
        x, y = image.xy(1, 0)
        assert np.ravel(warp.transform(image.crs, "EPSG:4326", [x], [y])) == pytest.approx([longitude[0], latitude[0]])
        np.testing.assert_array_equal(image.read(), np.array(list(bands.values()))[:, ::-1])
        assert (image.descriptions, image.tags()["filter"], image.res) == (tuple(bands), AWKWARD, (100, 100))
        assert np.isnan(image.nodata)
