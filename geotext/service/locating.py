"""Where a text is from."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
import pandas as pd
import shapely

from geotext.arrays import Floats, weighted_quantile
from geotext.corpus import query_texts
from geotext.earth import wrap
from geotext.errors import InputError
from geotext.locate.default import COVERAGE, DefaultLocator
from geotext.service import names
from geotext.service.access import Role
from geotext.service.study import Study
from geotext.service.surfaces import Surface
from geotext.spatial.density import Grid, kde
from geotext.spatial.space import Space
from geotext.text.stream import tokenise

Method = Literal["default", "lda", "rcs", "dcs"]
Kind = Literal["topics", "regions", "directions", "words"]
BANDS = (0.8, 0.5, 0.2)


@dataclass(frozen=True, eq=False)
class Answer:
    """For one text. `surface` is its probability per km², whose regions hold each of `BANDS` of it.

    `neighbourhoods` has a `term` and its `probability`, and `reasons` a `term`, its `share` and its `authors`.
    """

    latitude: float
    longitude: float
    radius80_m: float
    telling: bool
    xy: Floats
    surface: Surface
    neighbourhoods: pd.DataFrame
    reasons: pd.DataFrame


def locator(study: Study) -> DefaultLocator:
    def train() -> dict[str, pd.DataFrame]:
        return DefaultLocator.train(study.stream, study.space, study.indexed.author_ids).to_tables()

    return study.once("locator", lambda: DefaultLocator.from_tables(study.space, study.kept("locator tables", train)))


def in_degrees(space: Space, xy: Floats) -> pd.DataFrame:
    longitude, latitude = space.degrees(xy).T
    return pd.DataFrame({"latitude": latitude, "longitude": wrap(longitude)})


def locate(study: Study, asked: query_texts.QueryTexts, method: Method = "default") -> pd.DataFrame:
    """The rows that were asked about, each with its position and radius."""
    study.require(Role.OWNER, "locate a file of texts")
    stream = tokenise(asked.texts)
    if method == "default":
        found = locator(study).predict(stream)
    elif method in get_args(Method):
        from geotext.service import signatures  # slow to import

        found = signatures.locate(study, stream, method)
    else:
        raise InputError(f"The method must be 'default', 'lda', 'rcs' or 'dcs', not {method!r}.")
    table = in_degrees(study.space, found[["x", "y"]].to_numpy()).round(6).join(found.drop(columns=["x", "y"]).round(1))
    return asked.with_answers(table)


def prepare(study: Study) -> None:
    """All the slow work that the first `answer` would wait for."""
    locator(study)
    names.city_map(study)
    answer(study, example(study))


def example(study: Study) -> str:
    """A phrase to open with, made of a term that many authors use in one place."""
    model = locator(study)
    authors = model.clues.authors.sum(axis=1)
    strength = (
        model.clues.weight * authors**0.4 * model.clues.widely_used * model.terms["key"].str.count(" ").eq(1).add(1)
    )
    return str(model.terms["term"].iloc[int(np.argmax(strength))]) if strength.any() else ""


def answer(study: Study, text: str) -> Answer:
    drawn = names.city_map(study)
    return study.recent(("answer", text, drawn), lambda: _answer(study, text, drawn.areas))


def _answer(study: Study, text: str, areas: pd.DataFrame) -> Answer:
    model = locator(study)
    sites, mentions = model.sites, model.mentions(tokenise(query_texts.read([text]).texts))
    if not study.access.detail:
        mentions = mentions.only(model.clues.widely_used)
    chance = model.chances(mentions)
    row, chance = model.summarise(chance).iloc[0], chance[0].astype(float)
    xy, bandwidth_m = row[["x", "y"]].to_numpy(float), 0.8 * sites.spacing_m
    grid = Grid.around(study.space, xy=sites.xy, margin_m=4 * bandwidth_m, cell_m=bandwidth_m / 2, most=320)
    density = kde(grid, sites.xy, bandwidth_m, chance) * 1e6
    at_sites = density[grid.nearest(sites.xy)]
    levels = [weighted_quantile(at_sites, chance, 1 - model.region_mass * band / COVERAGE) for band in BANDS]
    surface = Surface.of("Probability per km²", grid, density, [0.99 * level for level in levels])
    named = pd.DataFrame(
        {
            "term": areas["term"],
            "probability": [chance[shapely.contains_xy(zone, *sites.xy.T)].sum() for zone in areas["zone"]],
        }
    )
    latitude, longitude = in_degrees(study.space, xy[None]).iloc[0]
    return Answer(
        latitude=latitude,
        longitude=longitude,
        radius80_m=float(row["radius80_m"]),
        telling=bool(row["telling"]),
        xy=xy,
        surface=surface.shown(study, np.arange(0, len(study.space), len(study.space) // 20_000 + 1)),
        neighbourhoods=named[named["probability"] >= 0.02].sort_values("probability", ascending=False).head(5),
        reasons=model.reasons(mentions, xy).head(8 if row["telling"] else 0),
    )
