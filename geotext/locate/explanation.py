"""Where one text is from and why: its probability surface, likely neighbourhoods and deciding terms."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import shapely

from geotext.arrays import Floats, weighted_quantile
from geotext.corpus import query_texts
from geotext.locate.default import COVERAGE, DefaultLocator
from geotext.locate.prediction import to_latitude_longitude
from geotext.spatial.density import Grid, kde
from geotext.spatial.surface import Surface
from geotext.text.stream import tokenise

REGION_PROBABILITIES = (COVERAGE, 0.5, 0.2)
_MIN_NEIGHBOURHOOD_PROBABILITY = 0.02
_MAX_NEIGHBOURHOODS = 5


@dataclass(frozen=True, eq=False)
class LocationExplanation:
    """One text's predicted position, and the evidence for it.

    Attributes
    ----------
    latitude, longitude, xy
        The point, in degrees and on the corpus's plane.
    radius80_m
        Four in five such texts are from within this distance of the point.
    informative
        False if the text says little about place. Tables of predictions call this `telling`.
    surface
        The probability per km². Its regions hold the truth with each of `REGION_PROBABILITIES`.
    neighbourhoods
        The likeliest named areas: `term` and `probability`.
    reasons
        The terms that decided: `term`, its `share` of the pull towards the point, and its number of `authors`.
    """

    latitude: float
    longitude: float
    radius80_m: float
    informative: bool
    xy: Floats
    surface: Surface
    neighbourhoods: pd.DataFrame
    reasons: pd.DataFrame


def explain_location(
    locator: DefaultLocator, text: str, zones: pd.DataFrame | None = None, *, widely_used_only: bool = False
) -> LocationExplanation:
    """Locate one text by the default method, and return the evidence too.

    Parameters
    ----------
    locator
        The fitted default locator.
    text
        The text to locate.
    zones
        Named areas: a `term`, and a `zone` on the locator's plane. Without them no neighbourhoods are listed.
    widely_used_only
        Ignore the terms that few authors use, or that are used at one site, since those could point to a home.

    Returns
    -------
    The point, its radius, the probability surface, the likeliest neighbourhoods and the deciding terms.

    Examples
    --------
    >>> import geotext
    >>> from geotext.locate.prediction import fit_locator
    >>> locator = fit_locator(geotext.load("example-saltmere"))
    >>> explain_location(locator, "A sunny loft in Copper Quay").reasons["term"].iloc[0]
    'Copper Quay'
    """
    matrices = locator.term_matrices(tokenise(query_texts.read([text]).texts))
    if widely_used_only:
        matrices = matrices.keep_terms(locator.term_model.widely_used)
    probabilities = locator.probabilities(matrices)
    summary = locator.summarise(probabilities, locator.term_model.has_clue(matrices)).iloc[0]
    at_sites = probabilities[0].astype(float)
    xy = summary[["x", "y"]].to_numpy(float)
    latitude, longitude = to_latitude_longitude(locator.space, xy[None]).iloc[0]
    reasons = locator.deciding_terms(matrices, xy)
    return LocationExplanation(
        latitude=latitude,
        longitude=longitude,
        radius80_m=float(summary["radius80_m"]),
        informative=bool(summary["telling"]),
        xy=xy,
        surface=_probability_surface(locator, at_sites),
        neighbourhoods=_likeliest_zones(zones if summary["telling"] else None, locator.sites.xy, at_sites),
        reasons=reasons if summary["telling"] else reasons.head(0),
    )


def neighbourhoods_at(zones: pd.DataFrame, xy: Floats) -> pd.Series:
    """Return the `term` of the first `zone` that holds each point, or an empty string."""
    names = pd.Series("", index=range(len(xy)), dtype="str")
    for term, zone in zones[["term", "zone"]].to_numpy()[::-1]:
        names[shapely.contains_xy(zone, *xy.T)] = term
    return names


def example_phrase(locator: DefaultLocator) -> str:
    """Return a term that many authors use in one place, to show the locator with. It is empty if there is none."""
    model = locator.term_model
    two_word_bonus = np.where(locator.terms["key"].str.count(" ") == 1, 2, 1)
    name_bonus = np.where(locator.terms["term"].str.istitle(), 10, 1)
    strength = model.weight * model.authors.sum(axis=1) ** 0.4 * two_word_bonus * name_bonus
    strength = np.where(model.widely_used, strength, 0)
    if not strength.any():
        return ""
    return str(locator.terms["term"].iloc[int(np.argmax(strength))])


def _probability_surface(locator: DefaultLocator, probability: Floats) -> Surface:
    """Smooth the sites' probabilities onto a grid, and contour its calibrated highest-density regions."""
    sites = locator.sites
    bandwidth_m = 0.8 * sites.spacing_m
    grid = Grid.around(locator.space, xy=sites.xy, margin_m=4 * bandwidth_m, cell_m=bandwidth_m / 2, most=320)
    per_km2 = kde(grid, sites.xy, bandwidth_m, probability) * 1e6
    at_sites = per_km2[grid.nearest(sites.xy)]
    masses = [locator.region_mass * wanted / COVERAGE for wanted in REGION_PROBABILITIES]
    # Each contour is drawn a little lower, so that it encloses the site that sets its level.
    levels = [0.99 * weighted_quantile(at_sites, probability, 1 - mass) for mass in masses]
    return Surface.of("Probability per km²", grid, per_km2, levels)


def _likeliest_zones(zones: pd.DataFrame | None, site_xy: Floats, probability: Floats) -> pd.DataFrame:
    if zones is None:
        zones = pd.DataFrame(columns=["term", "zone"])
    inside = [probability[shapely.contains_xy(zone, *site_xy.T)].sum() for zone in zones["zone"]]
    table = pd.DataFrame({"term": zones["term"], "probability": inside})
    likely = table[table["probability"] >= _MIN_NEIGHBOURHOOD_PROBABILITY]
    return likely.sort_values("probability", ascending=False).head(_MAX_NEIGHBOURHOODS)
