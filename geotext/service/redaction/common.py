"""The tests of the five-author rule that several subjects share."""

from dataclasses import replace

import numpy as np
import pandas as pd

from geotext.arrays import Floats, Ints
from geotext.service.analyses import (
    documents,
    terms,
)
from geotext.service.analyses.documents import indexed
from geotext.service.cache import cached
from geotext.service.view import View
from geotext.spatial.anonymity import KAnonymity
from geotext.spatial.surface import Surface
from geotext.text.stream import keys


def anonymity_of(view: View) -> KAnonymity:
    """Return the test of five authors and five positions, by the authors that the file gives."""
    return indexed(view).anonymity


def every_nth(view: View, most: int) -> Ints:
    """Return an even sample of the documents."""
    return np.arange(0, len(indexed(view)), len(indexed(view)) // most + 1)


@cached(documents_only=True)
def safe_keys(view: View) -> set[str]:
    """The keys of the indexed phrases that enough authors use."""
    return set(terms.widely_used(view)["key"].tolist())


def are_safe(view: View, phrases: pd.Series) -> np.ndarray:
    """A mask of the phrases, as they are written, that enough authors use."""
    safe = safe_keys(view)
    return np.array([key in safe for key in keys(phrases.tolist())], bool)


@cached(documents_only=True)
def safe_extents(view: View) -> dict[int, Floats]:
    """The box that enough authors reach in each settlement that has enough, or else in the largest."""
    space, anonymity = indexed(view).space, anonymity_of(view)
    rows = [own.documents for own in documents.settlements(view).each]
    safe = {number: own for number, own in enumerate(rows) if anonymity.is_safe(own)} or {0: rows[0]}
    return {
        number: KAnonymity(replace(space, xy=space.xy[own]), anonymity.author_ids[own]).safe_extent()
        for number, own in safe.items()
    }


def on_safe_grid(view: View, surface: Surface) -> Surface:
    """Resample a surface whose grid begins a fixed distance from the outermost document, and so would locate it."""
    extents = safe_extents(view)
    if not surface.others:  # one grid covers all the settlements
        corners = np.vstack(list(extents.values()))
        extents = {0: np.array([corners.min(axis=0), corners.max(axis=0)])}
    return surface.resampled_over(extents)


def is_safe_term(view: View, text: str) -> bool:
    """Return whether enough authors use a phrase."""
    return anonymity_of(view).is_safe(terms.find(view, text).documents)
