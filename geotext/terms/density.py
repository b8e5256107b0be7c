"""Surfaces of where some documents are: per km², or relative to where everyone writes."""

from dataclasses import dataclass

import numpy as np

from geotext.arrays import Floats, Ints, weighted_quantile
from geotext.spatial.density import Grid, default_bandwidth_m, kde, round_figure
from geotext.spatial.space import Space
from geotext.spatial.surface import Surface
from geotext.text.indexed import IndexedCorpus

SHARE_OF_AUTHORS, TEXTS_PER_KM2 = "Share of local authors", "Texts per km²"
_PRIOR_AUTHORS = 2  # imagined authors who do not use the term, so that a lone text is not a hot spot


@dataclass(frozen=True, eq=False)
class AuthorDensity:
    """All of a corpus's authors per square metre, smoothed over `bandwidth_m`, on the grid that its terms share."""

    bandwidth_m: float
    grid: Grid
    values: Floats

    @classmethod
    def of(cls, indexed: IndexedCorpus, bandwidth_m: float | None = None) -> "AuthorDensity":
        """Smooth the corpus's authors, by default over a distance that suits its size."""
        bandwidth_m = bandwidth_m or default_bandwidth_m(indexed.space)
        grid = Grid.around(indexed.space, margin_m=3 * bandwidth_m, cell_m=bandwidth_m / 3)
        return cls(bandwidth_m, grid, kde(grid, indexed.space.xy, bandwidth_m, indexed.weights))


def bandwidth_choices_m(space: Space) -> tuple[list[float], float]:
    """Return sensible bandwidths for a corpus, and the default among them."""
    default_m = default_bandwidth_m(space)
    return sorted({round_figure(default_m * factor) for factor in (0.33, 0.5, 0.7, 1, 1.4, 2, 3)}), default_m


def density_surface(
    indexed: IndexedCorpus, documents: Ints, everyone: AuthorDensity, *, relative: bool = False
) -> Surface:
    """Return the kernel density of some documents, with four contour bands.

    Parameters
    ----------
    indexed
        The corpus.
    documents
        The numbers of the documents, such as those that use a term.
    everyone
        The density of all authors, which also sets the grid and the bandwidth.
    relative
        Whether to give the share of the local authors who wrote one of the documents, rather than texts per km².

    Examples
    --------
    >>> import geotext
    >>> from geotext.terms.search import find_term
    >>> indexed = IndexedCorpus.of(geotext.load("example-saltmere"))
    >>> surface = density_surface(indexed, find_term(indexed, "Fenwick").documents, AuthorDensity.of(indexed))
    >>> list(surface.to_frame(indexed.space))
    ['measure', 'over', 'geometry']
    """
    grid, bandwidth_m = everyone.grid, everyone.bandwidth_m
    xy, weights = indexed.space.xy[documents], indexed.weights[documents]
    if relative:
        prior = _PRIOR_AUTHORS / (2 * np.pi * max(bandwidth_m, grid.cell_m / 2) ** 2)
        values = kde(grid, xy, bandwidth_m, weights) / (everyone.values + prior)
    else:
        values = kde(grid, xy, bandwidth_m) * 1e6
    top = weighted_quantile(values[grid.nearest(xy)], weights, 0.95)
    levels = [float(f"{top * step:.2g}") for step in (0.15, 0.35, 0.6, 0.85)]
    return Surface.of(SHARE_OF_AUTHORS if relative else TEXTS_PER_KM2, grid, values, levels)


def peak(space: Space, counts: Surface, shares: Surface) -> tuple[float, float] | None:
    """Return the latitude and longitude at the heart of a term's uses, from its density and its relative density.

    By numbers alone it would lean towards the crowded side, and by share alone towards the empty one.
    """
    strength = counts.values * shares.values
    if np.isnan(strength).all():
        return None
    longitude, latitude = space.to_lonlat(counts.grid.nodes[[np.nanargmax(strength)]])[0]
    return float(latitude), float(longitude)
