"""Maps, figures and surfaces of a corpus that has two towns."""

import pandas as pd
import pytest
import rasterio
from matplotlib.figure import Figure

import geotext


@pytest.fixture(autouse=True)
def stored(towns, catalogue):
    catalogue.store("towns", geotext.read(pd.concat(towns, ignore_index=True), text="text"))


def test_a_figure_has_a_panel_for_each_town(run, tmp_path, monkeypatch):
    figures = []
    monkeypatch.setattr(Figure, "savefig", lambda figure, *_, **__: figures.append(figure))
    assert run("map", "towns", "--out", tmp_path / "map.png").error is None
    first, second = figures[0].axes
    for axes, place, term in ((first, "31.4°S 21.7°W", "Old Wharf"), (second, "46.2°N 33.5°W", "Kirkwater")):
        assert axes.get_title("left").endswith(f"({place})")
        assert {term, "Fenwick"} <= {text.get_text() for text in axes.texts}
        assert abs(axes.get_xlim()[1] - axes.get_xlim()[0]) < 0.3
        assert not figures[0].legends[0].get_window_extent().overlaps(axes.bbox)


def test_a_surface_has_a_fine_image_for_each_town_that_uses_the_term(run, tmp_path):
    for term, count in (("Fenwick", 2), ("Kirkwater", 1)):
        path = tmp_path / f"{term}.tif"
        assert run("map", "towns", "--term", term, "--out", path).error is None
        with rasterio.open(path) as file:
            images = file.subdatasets or [path]
        assert len(images) == count
        for image in images:
            with rasterio.open(image) as file:
                assert file.res[0] < 150
                assert file.read(1).max() > 0


def test_a_names_map_jumps_only_to_the_towns_that_have_it(view):
    for key, settlements in (("fenwick", {"0", "1"}), ("kirkwater", {"1"})):
        layers = view("names", {"corpus": "towns", "name": key}).layers
        (focus,) = (layer for layer in layers if layer["kind"] == "focus")
        assert set(focus["jumps"]) == settlements
