"""Fitting a locator by any method, and the table of positions that it gives for many texts."""

from collections.abc import Sequence
from typing import Protocol

import pandas as pd

from geotext.arrays import Floats
from geotext.corpus import query_texts
from geotext.corpus.inputs import CorpusLike
from geotext.corpus.query_texts import QueryTexts, TextInput
from geotext.earth import wrap
from geotext.locate.default import DefaultLocator
from geotext.locate.methods import Method, check_method
from geotext.spatial.space import Space
from geotext.text.indexed import IndexedCorpus
from geotext.text.stream import TokenStream, tokenise


class Locator(Protocol):
    """A fitted model, of any method, that places texts on the plane of its `space`."""

    @property
    def space(self) -> Space:
        """The space of the training texts."""

    def predict(self, stream: TokenStream) -> pd.DataFrame:
        """Return a row per text, with at least `x`, `y` and `radius80_m`."""


def fit_locator(data: CorpusLike, method: Method = "default", *, place_names: Sequence[str] = ()) -> Locator:
    """Fit a model that says where a text is from.

    Parameters
    ----------
    data
        Texts with positions: a DataFrame, a GeoDataFrame, a path or a corpus.
    method
        "default", or one of the methods of Abbasi and Alesheikh (2023): "lda" (topics), "rcs" (regions of a
        conceptual space) or "dcs" (directions in it). Those learn from four fifths of the corpus, and measure
        their one radius on the rest.
    place_names
        The distinct keys of the phrases that the paper's methods take out of every text. The default keeps them.

    Returns
    -------
    The fitted model, for `predict_positions`. It can be pickled.

    Examples
    --------
    >>> import geotext
    >>> locator = fit_locator(geotext.load("example-saltmere"))
    >>> predict_positions(locator, ["A sunny loft in Copper Quay", "Towels are provided."])["telling"].tolist()
    [True, False]
    """
    check_method(method)
    indexed = IndexedCorpus.of(data)
    if method == "default":
        return DefaultLocator.train(indexed.stream, indexed.space, indexed.author_ids)
    from geotext.locate.paper.models import PaperCorpus, PaperModels  # slow to import

    return PaperModels.of(PaperCorpus.of(indexed, place_names)).locator(method)


def predict_positions(locator: Locator, texts: QueryTexts | TextInput) -> pd.DataFrame:
    """Return a row per text, with its most likely position.

    Parameters
    ----------
    locator
        The result of `fit_locator`.
    texts
        A list or Series of texts, a DataFrame or a file.

    Returns
    -------
    `id`, `latitude`, `longitude` and `radius80_m`, within which four in five such texts lie, and then the input's
    own columns. The default method adds `telling`, which is False for a text that says little about place.
    """
    query = texts if isinstance(texts, QueryTexts) else query_texts.read(texts)
    predicted = locator.predict(tokenise(query.texts))
    degrees = to_latitude_longitude(locator.space, predicted[["x", "y"]].to_numpy())
    return query.with_answers(degrees.round(6).join(predicted.drop(columns=["x", "y"]).round(1)))


def to_latitude_longitude(space: Space, xy: Floats) -> pd.DataFrame:
    """Return the `latitude` and `longitude` (from -180 to 180) of points of the space's plane."""
    longitude, latitude = space.to_lonlat(xy).T
    return pd.DataFrame({"latitude": latitude, "longitude": wrap(longitude)})
