"""The documents themselves: counts, positions, sentences and exports."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import shapely

from geotext.arrays import Floats, Ints
from geotext.demo import cities
from geotext.earth import wrap
from geotext.names.mapping.footprints import authors_near
from geotext.service.access import Role
from geotext.service.study import Study
from geotext.spatial.contours import contour_polygons
from geotext.spatial.density import Grid, default_bandwidth_m
from geotext.spatial.locality import author_weights
from geotext.spatial.space import Space
from geotext.text.excerpts import excerpts
from geotext.text.scanner import PAUSE

MOST_POINTS = 50_000
_BACKDROP_POINTS = 20_000  # fewer, since they travel again with every click
_MOST_VALUES = 200


@dataclass(frozen=True, eq=False)
class Backdrop:
    """What a map shows under its layers, in degrees. `view` is west, south, east, north.

    Those who may not see the `points` get the `peopled` area in their place.
    """

    space: Space
    view: tuple[float, float, float, float]
    points: Floats
    peopled: shapely.Geometry | None
    boundary: shapely.Geometry | None
    streets: tuple[shapely.Geometry, shapely.Geometry] | None


@dataclass(frozen=True)
class Summary:
    documents: int
    authors: int
    period: tuple[pd.Timestamp, pd.Timestamp] | None
    set_aside: dict[str, int]


def summary(study: Study) -> Summary:
    def build() -> Summary:
        corpus, times = study.corpus, study.corpus.documents["time"]
        period = (times.min(), times.max()) if corpus.has("time") else None
        return Summary(len(corpus), _authors(study)[0], period, corpus.set_aside["reason"].value_counts().to_dict())

    return study.once("summary", build)


def backdrop(study: Study) -> Backdrop:
    shows_points = study.access.detail

    def build() -> Backdrop:
        space, example = study.space, cities.generate(study.name) if study.name in cities.EXAMPLES else None
        degrees = _degrees(study, slice(None, None, len(space) // _BACKDROP_POINTS + 1))
        boundary = None if space.boundary is None else space.shape_in_degrees(space.boundary)
        if example and boundary is not None:
            low, high = np.reshape(boundary.bounds, (2, 2))
        else:
            # The first view leaves out outlying villages, so that the city itself fills it.
            distance = np.hypot(*(degrees - np.median(degrees, axis=0)).T)
            bulk = degrees[distance <= 1.6 * np.quantile(distance, 0.93)]
            low, high = np.quantile(bulk, [0.003, 0.997], axis=0) + np.array([[-0.002], [0.002]])
            if not shows_points:  # the edges would be those of the outermost few
                low, high = np.floor(low * 100) / 100, np.ceil(high * 100) / 100
        view = (float(low[0]), float(low[1]), float(high[0]), float(high[1]))
        return Backdrop(
            space,
            view,
            degrees if shows_points else degrees[:0],
            None if shows_points else _peopled(study),
            boundary,
            (example.lanes, example.roads) if example else None,
        )

    return study.once(("backdrop", shows_points), build)


def _peopled(study: Study) -> shapely.Geometry:
    space, bandwidth_m = study.space, 0.6 * default_bandwidth_m(study.space)
    grid = Grid.around(space, margin_m=3 * bandwidth_m, cell_m=bandwidth_m / 2)
    shape = contour_polygons(
        grid, authors_near(grid, bandwidth_m, space.xy, author_weights(study.mapped.author_ids)), 0.8
    )
    sample = np.arange(0, len(space), len(space) // MOST_POINTS + 1)
    return space.shape_in_degrees(study.anonymity.safe_parts(shape, sample))


def positions(study: Study, documents: Ints) -> Floats:
    """Longitude and latitude, thinned evenly if there are more than a map can show."""
    study.access.require_detail("see exact positions")
    return _degrees(study, documents[:: len(documents) // MOST_POINTS + 1])


def _degrees(study: Study, documents: Ints | slice) -> Floats:
    longitude, latitude = (study.mapped.documents[axis].to_numpy()[documents] for axis in ("longitude", "latitude"))
    return np.column_stack([wrap(longitude, study.space.meridian), latitude])


def sentences(
    study: Study,
    keys: Sequence[str],
    documents: Ints,
    *,
    across: int = PAUSE,
    weights: Floats | float = 0.0,
    most: int = 60,
) -> pd.DataFrame:
    """From documents that use the keys: `id`, `before`, `match`, `after`. One an author, heaviest first."""
    study.access.require_detail("read the texts")
    shuffled = np.random.default_rng(0).random(len(documents)) - weights
    ordered = documents[np.argsort(shuffled)]
    chosen = ordered[~pd.Series(study.mapped.author_ids[ordered]).duplicated()][:most]
    table = excerpts(study.mapped.texts.rows(chosen), keys, across=across)
    table["document"] = chosen[table["document"]]
    return table.assign(id=study.mapped.stable_ids(table["document"].to_numpy()))


def quote(study: Study, documents: Ints, *, most_characters: int = 400) -> pd.DataFrame:
    """Some documents' `id`, `latitude`, `longitude`, and the start of their `text`."""
    study.access.require_detail("read the texts")
    text = study.mapped.text(documents).str.replace("\n", " · ")
    text = text.where(text.str.len() <= most_characters, text.str[:most_characters] + "…")
    rows = study.mapped.documents.iloc[documents].reset_index(drop=True)
    return rows[["id", "latitude", "longitude"]].assign(text=text)


def with_ids(study: Study, table: pd.DataFrame) -> pd.DataFrame:
    """A copy in which each `document` number has become the document's id and position."""
    table = table.reset_index(drop=True)
    if "document" not in table:
        return table
    study.require(Role.OWNER, "export documents")
    return table.join(quote(study, table.pop("document").to_numpy(), most_characters=0).drop(columns="text"))


def export(study: Study, *, everything: bool = False) -> pd.DataFrame:
    """The documents as read; with `everything`, also their source and the file's other columns."""
    study.require(Role.OWNER, "export documents")
    table = study.corpus.to_frame()
    return study.corpus.with_attributes(table.join(study.corpus.documents["source"])) if everything else table


def set_aside(study: Study) -> pd.DataFrame:
    study.require(Role.OWNER, "export documents")
    return study.corpus.set_aside


def categories(study: Study) -> dict[str, list[str]]:
    """The columns with few enough values to narrow by, and their values, commonest first."""
    study.require(Role.OWNER, "narrow a corpus by its columns or authors")

    def build() -> dict[str, list[str]]:
        counts = {
            name: study.corpus.column(name).value_counts()
            for name in ("label", "group", "source", *study.corpus.attributes)
        }
        return {
            name: [v for v in values.index if v] for name, values in counts.items() if 1 < len(values) <= _MOST_VALUES
        }

    return study.once("categories", build)


def authors(study: Study) -> pd.Series:
    """The most prolific authors' numbers of documents."""
    study.require(Role.OWNER, "see authors")
    return _authors(study)[1]


def _authors(study: Study) -> tuple[int, pd.Series]:
    def build() -> tuple[int, pd.Series]:
        counts = study.corpus.documents["author"].value_counts(sort=False)
        counts = counts[counts.index != ""]
        return len(counts), counts.nlargest(_MOST_VALUES)

    return study.once("authors", build)
