"""Where a name applies in one settlement: the share of the local authors who claim it, and its polygons."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
import shapely
from scipy import ndimage, sparse

from geotext.arrays import Floats, Ints, weighted_quantile
from geotext.names.detection.claims import CLAIM_THRESHOLD
from geotext.names.mapping.footprint_model import FootprintModel
from geotext.names.mapping.local_claims import HEARTLAND, PRIOR_AUTHORS, LocalClaims, Rival, authors_near
from geotext.spatial.contours import contour_polygons
from geotext.spatial.density import Grid, default_bandwidth_m
from geotext.spatial.space import Space

CORE_SHARE = 0.4  # of a footprint's area
MIN_CLAIMANTS = 3
_MIN_SURE_CLAIMANTS = 2
_NON_CLAIMANT_WEIGHT = 0.1  # an author who claims no name is weak evidence against each
_NOISE_MARGIN = 3
_MIN_CLAIMED = 2.0  # authors' worth of claims within a footprint
_MIN_CLAIMED_SHARE = 0.12  # of the mentions within the footprint
_CONVINCING_CLAIMS = 5.0  # however many more only mention it, as they do downtown
_DISTANT_MENTION_WEIGHT = 0.5  # where few claims are sure, the mentions from all over the city count against it too
_MIN_SHARE_INSIDE = 0.3  # of all the name's claims
_MIN_HEARTLAND_SHARE = 0.04
_REACH_BANDWIDTHS = 2.5  # how far a footprint may lie from the nearest claim
_FULL_REACH_CLAIMS = 14  # with fewer it must keep closer to them
_EMPTY_BANDWIDTHS = 1.75  # and from the nearest text of any sort
_MIN_PART_SHARE = 0.1  # of a footprint's claims, for each of its separate parts
_MAX_STEPS = 32  # from the middle of a grid to its edge
_MAX_USUAL_M = 400  # a sprawling corpus does not make a few claims speak for more ground
_RIVAL_NEIGHBOURS = 40
_RIVAL_SAMPLE = 200


@dataclass(frozen=True, eq=False)
class Place:
    """Where a name applies in the `settlement` of this number.

    Attributes
    ----------
    grid, bandwidth_m, share
        The share of the local authors who claim the name.
    outer, core, band
        The footprint, its surest part, and the ground along its edge that may or may not belong to it.
    authors
        How many claim the name from within `outer`.
    expected_overlap, evidence
        Its likely intersection over union with an outline that people would draw, and what that was told from.
    drawn_by, agreement
        How many reviewers drew it, or 0 if it was estimated, and the median overlap of two of their outlines. `share`
        is then the share of them who drew each spot in, and there is no `expected_overlap`.
    """

    grid: Grid
    bandwidth_m: float
    share: Floats
    outer: shapely.Geometry
    core: shapely.Geometry
    band: shapely.Geometry
    authors: int
    expected_overlap: float
    evidence: Floats = field(default_factory=lambda: np.empty(0))
    drawn_by: int = 0
    agreement: float = np.nan
    settlement: int = 0


def denominator_weights(weights: Floats, claiming: Floats) -> Floats:
    """Return each document's weight in the denominator of every share, given how strongly it claims any name."""
    return weights * (_NON_CLAIMANT_WEIGHT + (1 - _NON_CLAIMANT_WEIGHT) * claiming)


def clip(shape: shapely.Geometry, space: Space) -> shapely.Geometry:
    """Return a shape cut to a space's boundary, unless that would remove most of it."""
    # A name on the far side of the line, within the buffer, is left whole.
    clipped = shape if space.boundary is None else shape.intersection(space.boundary).buffer(0)
    return clipped if clipped.area > 0.3 * shape.area else shape


@dataclass(frozen=True, eq=False)
class PlaceEstimator:
    """Draws places on one `space`, given each document's author, weight and strongest claim to any name (0 to 1).

    `claims` has a row per document and a column for each of the names that compete for ground, which have `scores`.
    """

    space: Space
    author_ids: Ints
    weights: Floats
    claiming: Floats
    claims: sparse.csr_array
    scores: Floats
    model: FootprintModel

    def place(self, documents: Ints, claim: Floats) -> Place | None:
        """Return a place from the documents that use a name, or None if too few claimants agree on a place."""
        sure = self._witnesses(documents[claim >= CLAIM_THRESHOLD])
        if sure < _MIN_SURE_CLAIMANTS or (local := self.local_claims(documents, claim)) is None:
            return None
        grid = local.grid
        unbounded = self.model.depth(local.features())
        depth = self._near_claims(local, unbounded)
        inside = depth[local.nodes] > 0
        authors, claimed = self._witnesses(local.documents[inside]), local.weights[inside].sum()
        if authors < MIN_CLAIMANTS or claimed < _MIN_CLAIMED or local.in_heartland(local.share) < _MIN_HEARTLAND_SHARE:
            return None
        mentioned = (depth > 0)[grid.nearest(self.space.xy[documents])] @ self.weights[documents]
        if sure < MIN_CLAIMANTS:
            mentioned = np.maximum(mentioned, _DISTANT_MENTION_WEIGHT * self.weights[documents].sum())
        share_inside, claimed_share = claimed / (claim @ self.weights[documents]), claimed / mentioned
        # Where nearly everyone who uses a name only mentions it, it is some other place, such as the next city.
        if share_inside < _MIN_SHARE_INSIDE or (claimed_share < _MIN_CLAIMED_SHARE and claimed < _CONVINCING_CLAIMS):
            return None
        evidence = np.array([claimed**-0.5, claimed_share, share_inside])
        overlap = self.model.expected_overlap(evidence)
        # The band is as wide as makes its inner edge overlap its outer one by just so much.
        surely, possibly = _levels(depth, [overlap**0.5, overlap**-0.5])
        band = clip(contour_polygons(grid, depth, possibly, below=surely + 1e-9), self.space)
        # By the bounded depth, a thin name's core would be a disc around each claim.
        deepest = np.minimum(depth, unbounded - np.quantile(unbounded[depth > 0], 1 - CORE_SHARE))
        outer, core = (clip(contour_polygons(grid, surface, 0), self.space) for surface in (depth, deepest))
        if outer.is_empty:
            return None
        return Place(grid, local.bandwidth_m, local.share, outer, core, band, authors, overlap, evidence)

    def point(self, documents: Ints, claim: Floats) -> Floats | None:
        """Return the middle of a name's sure claims, or None if it has none or most of them lie far from there."""
        documents = documents[(claim >= CLAIM_THRESHOLD) & (self.weights[documents] > 0)]
        if not len(documents):
            return None
        xy, weights = self.space.xy[documents], self.weights[documents]
        middle = np.array([weighted_quantile(axis, weights) for axis in xy.T])
        distance_m = self.space.distance_m(xy, middle[None])
        is_near = distance_m <= self.space.scale_m / 2
        return middle if weights @ is_near > 0.5 * weights.sum() else None

    def local_claims(self, documents: Ints, claim: Floats) -> LocalClaims | None:
        """Choose a bandwidth and a grid for a name, and gather the claims on it. None if too few claim it."""
        space = self.space
        is_claim = claim * self.weights[documents] > 0
        documents, claim = documents[is_claim], claim[is_claim]
        if self._witnesses(documents) < MIN_CLAIMANTS:
            return None
        xy, weights = space.xy[documents], claim * self.weights[documents]
        weights = weights * self._above_noise(xy, weights)
        if weights.sum() < 1:
            return None
        centre = np.array([[weighted_quantile(axis, weights) for axis in xy.T]])
        spread_m = weighted_quantile(space.distance_m(xy, centre), weights)
        bandwidth_m = self._bandwidth_m(centre, spread_m, weights.sum())
        margin_m = 3.5 * (max(spread_m, bandwidth_m) + bandwidth_m)
        # The centre has a claim's coordinates, so it is put on a node: between two, rounding would decide the result.
        steps = min(round(3 * margin_m / bandwidth_m), _MAX_STEPS)
        west, south = (centre[0] - margin_m).tolist()
        grid = Grid(west, south, margin_m / steps, 2 * steps + 1, 2 * steps + 1, space.planar)
        on_grid = (np.abs(xy - centre) < margin_m).all(axis=1) & (weights > 0)
        if not on_grid.any():
            return None
        near = space.in_square(centre[0], margin_m)
        own_weights, own_claim = (np.bincount(documents, own, len(space))[near] for own in (weights, claim))
        near_xy = space.xy.take(near, axis=0)
        documents, weights = documents[on_grid], weights[on_grid]
        return LocalClaims(
            grid,
            bandwidth_m,
            documents,
            xy[on_grid],
            weights,
            weights / np.maximum(self._names_claimed[documents], 1) ** 2,
            near_xy,
            authors_near(grid, bandwidth_m, near_xy, np.maximum(self._denominator_weights[near], own_weights)),
            self._rivals(near, near_xy, self.weights[near] * (1 - own_claim)),
        )

    def _witnesses(self, documents: Ints) -> int:
        """Return the lesser of the documents' numbers of authors and of positions."""
        return min(len(pd.unique(ids[documents])) for ids in (self.author_ids, self.space.position_ids))

    def _near_claims(self, local: LocalClaims, depth: Floats) -> Floats:
        """Return the depth, lowered below 0 far from any claim, over empty ground, and on parts with few claims."""
        grid = local.grid
        reach = _REACH_BANDWIDTHS * min(float(local.weights.sum()) / _FULL_REACH_CLAIMS, 1) ** 0.5
        for xy, bandwidths in ((local.xy, reach), (local.texts_xy, _EMPTY_BANDWIDTHS)):
            is_empty = np.ones(depth.shape, bool)
            is_empty[grid.nearest(xy)] = False
            gap = ndimage.distance_transform_edt(is_empty) * grid.cell_m / local.bandwidth_m
            depth = np.minimum(depth, 6 * (bandwidths - gap))
        depth = ndimage.gaussian_filter(depth, 0.6)
        parts, count = ndimage.label(depth > 0)
        part = parts[local.nodes]
        mass = np.bincount(part, local.weights, count + 1)
        is_minor = mass < _MIN_PART_SHARE * mass[1:].sum()
        for number in np.flatnonzero(~is_minor):
            is_minor[number] = self._witnesses(local.documents[part == number]) < MIN_CLAIMANTS
        is_minor[0] = False
        return np.where(is_minor[parts], -depth, depth)

    def _rivals(self, near: Ints, xy: Floats, weights: Floats) -> list[Rival]:
        """Return the names that some documents claim. Those that claim the name itself have no weight."""
        claims = self.claims[near].tocsc()
        rivals = []
        for name in np.flatnonzero(weights @ claims >= 1):
            own = slice(*claims.indptr[name : name + 2])
            rows = claims.indices[own]
            scaled = claims.data[own] * weights[rows] / self._heartland_shares[name]
            rivals.append(Rival(xy[rows], scaled, self.scores[name]))
        return rivals

    @cached_property
    def _heartland_shares(self) -> Floats:
        """For each column of `claims`, the share of its claimants' neighbours who claim it too, where that is high."""
        claims, shares = self.claims.tocsc(), np.ones(len(self.scores))
        for name in np.flatnonzero(np.diff(claims.indptr)):
            own = slice(*claims.indptr[name : name + 2])
            weights = np.bincount(claims.indices[own], claims.data[own], len(self.space)) * self.weights
            sample = claims.indices[own][:: (own.stop - own.start) // _RIVAL_SAMPLE + 1]
            nearest = self.space.nearest(self.space.xy[sample], _RIVAL_NEIGHBOURS)
            local = weights[nearest].sum(axis=1) / (self._denominator_weights[nearest].sum(axis=1) + 0.1)
            shares[name] = max(weighted_quantile(local, weights[sample], HEARTLAND), 0.01)
        return shares

    @cached_property
    def _names_claimed(self) -> Floats:
        return np.asarray(self.claims.sum(axis=1))

    @cached_property
    def _denominator_weights(self) -> Floats:
        return denominator_weights(self.weights, self.claiming)

    def _above_noise(self, xy: Floats, weights: Floats) -> Floats:
        """Return a factor for each claim, which falls to 0 where claims are no commoner than across most of the city.

        Everyone mentions downtown, and a few of those mentions, everywhere, read like claims.
        """
        grid, bandwidth_m, everyone = self._corpus_density
        share = authors_near(grid, bandwidth_m, xy, weights) / (everyone + PRIOR_AUTHORS)
        populated = everyone > 0.5
        noise = weighted_quantile(share[populated], everyone[populated], 0.35) if populated.any() else 0
        # A name that most of a small town claims is its own background, so the limit has a ceiling.
        noise_limit = min(_NOISE_MARGIN * noise, 0.3)
        return np.clip((share[grid.nearest(xy)] - noise_limit) / (0.5 * noise_limit + 1e-9), 0, 1)

    @cached_property
    def _corpus_density(self) -> tuple[Grid, float, Floats]:
        space = self.space
        bandwidth_m = 1.5 * default_bandwidth_m(space)
        grid = Grid.around(space, margin_m=bandwidth_m, cell_m=bandwidth_m / 1.5, most=128)
        return grid, bandwidth_m, authors_near(grid, bandwidth_m, space.xy, self._denominator_weights)

    def _bandwidth_m(self, centre: Floats, spread_m: float, claimants: float) -> float:
        """Return a bandwidth in proportion to the name's size, and wider where authors are few.

        The gaps between authors widen it only so far, or a handful of claims in the country would cover a town.
        """
        space = self.space
        usual_m = default_bandwidth_m(space)
        nearest = space.nearest(centre, 800)[0]
        claimants_within = np.cumsum(self.weights[nearest] * self.claiming[nearest])
        twentieth = min(np.searchsorted(claimants_within, 20), len(nearest) - 1)
        sparse_m = 0.25 * space.distance_m(space.xy[nearest[[twentieth]]], centre)[0]
        wanted_m = max(0.4 * spread_m * (claimants / 30) ** -0.25, sparse_m)
        widest_m = min(3 * usual_m, 0.5 * claimants**0.5 * (min(usual_m, _MAX_USUAL_M) if space.planar else usual_m))
        return float(np.clip(0.85 * wanted_m, (0.2 if space.planar else 0.01) * usual_m, widest_m))


def _levels(depth: Floats, areas: list[float]) -> list[float]:
    """Return the depths beyond which lies so many times the footprint's area."""
    cells = np.minimum(np.multiply(areas, np.count_nonzero(depth > 0)).astype(int), depth.size - 1)
    return list(np.sort(depth, axis=None)[::-1][cells].tolist())
