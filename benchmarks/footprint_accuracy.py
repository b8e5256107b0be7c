"""Scores footprints in folds, each with parameters that were fitted to other cities' outlines."""

from collections.abc import Mapping
from dataclasses import replace

import geopandas as gpd
import pandas as pd

from benchmarks import footprint_training
from benchmarks.build_models import FOLD_OF, FOLDS
from benchmarks.footprint_training import DRAWN_CITY
from geotext.names.export import names_table
from geotext.names.mapping.footprint_model import FootprintModel
from geotext.names.mapping.gazetteer import Gazetteer
from geotext.names.thresholds import MIN_MAP_SCORE

_THIN_CLAIMANTS = 5
_OVERLAP_BANDS = (0, 0.3, 0.4, 0.5, 1)


class FootprintFolds:
    """The footprint models of all the folds, from each corpus's names as a model that never saw it found them."""

    def __init__(self, gazetteers: Mapping[str, Gazetteer]) -> None:
        self._gazetteers = gazetteers
        self._examples = [
            example
            for name, gazetteer in gazetteers.items()
            for example in footprint_training.outlined_names(name, gazetteer, FOLD_OF[name], len(FOLDS))
        ]
        self._models = [
            footprint_training.fit([example for example in self._examples if example.fold != fold])
            for fold in range(len(FOLDS))
        ]

    def layer(self, name: str) -> gpd.GeoDataFrame:
        """A corpus's names with their footprints. In the city with drawings, each strip has its own fold's."""
        gazetteer = self._gazetteers[name]
        if name != DRAWN_CITY:
            return _layer(gazetteer, self._models[FOLD_OF[name]])
        strips = pd.Series([footprint_training.strip_of(gazetteer, row, len(FOLDS)) for row in gazetteer.names.index])
        return pd.concat(_layer(gazetteer, own)[strips == fold] for fold, own in enumerate(self._models)).sort_index()

    def layer_without_drawings(self) -> gpd.GeoDataFrame:
        """The layer of the city with drawings, by a model that has seen only other cities' published lines."""
        model = footprint_training.fit([example for example in self._examples if example.corpus != DRAWN_CITY])
        return _layer(self._gazetteers[DRAWN_CITY], model)

    def calibration(self) -> pd.DataFrame:
        """The mean overlap that footprints had, by bands of what was expected of them."""
        rows = [
            (place.expected_overlap, overlap)
            for fold, model in enumerate(self._models)
            for place, overlap in footprint_training.measured([e for e in self._examples if e.fold == fold], model)
        ]
        table = pd.DataFrame(rows, columns=["expected", "overlap"])
        bands = table.groupby(pd.cut(table["expected"], _OVERLAP_BANDS))
        return bands.agg(names=("overlap", "size"), expected=("expected", "mean"), overlap=("overlap", "mean"))


def thin_share(layer: gpd.GeoDataFrame) -> float:
    """The share of the map's footprint area that is held by names with few claimants."""
    on_map = layer[layer["score"] >= MIN_MAP_SCORE]
    return float(on_map.loc[on_map["claimants"] <= _THIN_CLAIMANTS, "area_km2"].sum() / on_map["area_km2"].sum())


def _layer(gazetteer: Gazetteer, model: FootprintModel) -> gpd.GeoDataFrame:
    estimator = replace(gazetteer.estimator, model=model)
    return names_table(Gazetteer(gazetteer.indexed, gazetteer.names, gazetteer.claims, estimator))
