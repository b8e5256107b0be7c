"""Features of where a phrase is used: how local it is, what shape it has, and how it is used where it gathers."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from geotext.arrays import Bools, Floats
from geotext.names.occurrences import Occurrences
from geotext.spatial.shape import shape_measures
from geotext.text.indexed import IndexedCorpus


def circle_features(indexed: IndexedCorpus, circles: pd.DataFrame, prefix: str) -> pd.DataFrame:
    """Return the features of the `circles` that `locality` gives."""
    neighbours = circles["corpus_share"] * indexed.weights.sum()
    columns = {
        "locality": circles["locality"],
        "excess": circles["share"] - circles["corpus_share"],
        "circle_share": circles["share"],
        "circle_corpus_share": circles["corpus_share"],
        "circle_radius_m": circles["radius_m"] if indexed.space.planar else np.nan,
        "circle_radius": circles["radius_m"] / indexed.space.scale_m,
        "prevalence": circles["share"] * circles["authors"] / (neighbours + 5),
    }
    return pd.DataFrame(columns).where(circles["authors"] > 0).add_prefix(prefix)


def in_circle(uses: Occurrences, circles: pd.DataFrame) -> Bools:
    """Return a mask of the uses that lie within their phrase's circle."""
    points, first = uses.indexed.space.points, uses.first_of_mention
    phrase = uses.phrase[first]
    offset = points[uses.document[first]] - points[circles["centre"].to_numpy()][phrase]
    inside = np.einsum("ij,ij->i", offset, offset) <= circles["radius_m"].to_numpy()[phrase] ** 2
    return np.asarray(inside[uses.mention_ids])


def home_features(uses: Occurrences, at_home: Bools, signs: Mapping[str, Bools | Floats], prefix: str) -> pd.DataFrame:
    """Return how common some `signs` are among the uses `at_home`, and what shape those uses make.

    Everyone mentions a famous name, so over all its uses it reads like a sight to visit. At home it reads like a name.
    """
    home = uses.take(at_home)
    columns = {name: home.mean(sign[at_home]) for name, sign in signs.items()}
    shape = shape_measures(uses.indexed.space, home.document_matrix, uses.indexed.author_ids)
    return pd.DataFrame({"authors": home.authors} | columns).join(shape).add_prefix(prefix)
