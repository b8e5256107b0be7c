"""Footprints for the user's own list of names. Of the reviewers' decisions, only those that exclude a text apply."""

import pandas as pd

from geotext.corpus.name_files import OwnName
from geotext.names import export, own_names
from geotext.names.mapping.gazetteer import Gazetteer
from geotext.names.mapping.name_map import NameMap
from geotext.names.thresholds import MIN_MAP_SCORE
from geotext.service.analyses import decisions, names, ranking
from geotext.service.analyses.decisions import HashableLog
from geotext.service.cache import cached
from geotext.service.view import View

OwnNames = tuple[OwnName, ...]


@cached(size=2)
def gazetteer(view: View, given: OwnNames) -> Gazetteer:
    """Return the given names with their claims."""
    indexed = ranking.indexed_for_names(view)
    state = decisions.replay(view, HashableLog.of(decisions.history(view)), ranking.bare_vocabulary(view))
    return own_names.own_gazetteer(indexed, given, excluded=indexed.corpus.has_stable_id(state.excluded))


@cached(size=2)
def city_map(view: View, given: OwnNames) -> NameMap:
    """Return the map of the given names."""
    return names.draw(gazetteer(view, given), MIN_MAP_SCORE)


@cached(size=2)
def table(view: View, given: OwnNames) -> pd.DataFrame:
    """Return a row per given name, with its counts and the `reason` if it has no footprint."""
    return own_names.own_table(gazetteer(view, given))


def layer(view: View, given: OwnNames, *, shape: export.Shape = "outer") -> pd.DataFrame:
    """Return the `table` with the footprints and their measures."""
    return own_names.own_layer(gazetteer(view, given), city_map(view, given), shape=shape)


def evidence(view: View, given: OwnNames, row: int) -> names.NameEvidence:
    """Return the evidence for one row of the `table`."""
    return names.evidence_in(view, gazetteer(view, given), row)


def sentences(view: View, given: OwnNames, row: int) -> pd.DataFrame:
    """Return sentences that use one row of the `table`."""
    return names.sentences_in(view, gazetteer(view, given), row)
