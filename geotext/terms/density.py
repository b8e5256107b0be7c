"""Surfaces of where some documents are: per km², or relative to where everyone writes."""

from dataclasses import dataclass

import numpy as np

from geotext.arrays import Ints, weighted_quantile
from geotext.spatial.density import default_bandwidth_m, kde, round_figure
from geotext.spatial.settlements import Settlements
from geotext.spatial.space import Space
from geotext.spatial.surface import Raster, Surface
from geotext.text.indexed import IndexedCorpus

SHARE_OF_AUTHORS, TEXTS_PER_KM2 = "Share of local authors", "Texts per km²"
_PRIOR_AUTHORS = 2  # imagined authors who do not use the term, so that a lone text is not a hot spot


@dataclass(frozen=True, eq=False)
class AuthorDensity:
    """All of a corpus's authors per square metre, smoothed over `bandwidth_m`, on the grids that its terms share.

    `rasters` has a grid and values for each of the `settlements`.
    """

    bandwidth_m: float
    settlements: Settlements
    rasters: tuple[Raster, ...]

    @classmethod
    def of(cls, indexed: IndexedCorpus, bandwidth_m: float | None = None) -> AuthorDensity:
        """Smooth the corpus's authors, by default over a distance that suits its largest settlement."""
        settlements = indexed.settlements
        bandwidth_m = bandwidth_m or default_bandwidth_m(settlements.largest.space)
        grids = [own.grid_on_whole(margin_m=3 * bandwidth_m, cell_m=bandwidth_m / 3) for own in settlements.each]
        rasters = tuple((grid, kde(grid, indexed.space.xy, bandwidth_m, indexed.weights)) for grid in grids)
        return cls(bandwidth_m, settlements, rasters)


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
        The density of all authors, which also sets the grids and the bandwidth.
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
    bandwidth_m, settlement = everyone.bandwidth_m, everyone.settlements.labels[documents]
    xy, weights = indexed.space.xy[documents], indexed.weights[documents]
    rasters, at_documents = [], np.zeros(len(documents))
    for number, (grid, authors) in enumerate(everyone.rasters):
        if relative:
            prior = _PRIOR_AUTHORS / (2 * np.pi * max(bandwidth_m, grid.cell_m / 2) ** 2)
            values = kde(grid, xy, bandwidth_m, weights) / (authors + prior)
        else:
            values = kde(grid, xy, bandwidth_m) * 1e6
        rasters.append((grid, values))
        at_documents[settlement == number] = values[grid.nearest(xy[settlement == number])]
    top = weighted_quantile(at_documents, weights, 0.95)
    levels = [float(f"{top * step:.2g}") for step in (0.15, 0.35, 0.6, 0.85)]
    return Surface.of(SHARE_OF_AUTHORS if relative else TEXTS_PER_KM2, *rasters[0], levels, rasters[1:])


def peak(space: Space, counts: Surface, shares: Surface) -> tuple[float, float] | None:
    """Return the latitude and longitude at the heart of a term's uses, from its density and its relative density.

    By numbers alone it would lean towards the crowded side, and by share alone towards the empty one.
    """
    tops = []
    for (grid, count), (_, share) in zip(counts.rasters, shares.rasters, strict=True):
        strength = count * share
        if not np.isnan(strength).all():
            tops.append((np.nanmax(strength), grid.nodes[[np.nanargmax(strength)]]))
    if not tops:
        return None
    longitude, latitude = space.to_lonlat(max(tops, key=lambda top: top[0])[1])[0]
    return float(latitude), float(longitude)
