"""Locating and classifying texts."""

import copy
from collections.abc import Sequence

import pandas as pd

from geotext.api.reading import StoredCorpus, view_of
from geotext.corpus import query_texts
from geotext.corpus.inputs import CorpusLike
from geotext.corpus.query_texts import TextInput
from geotext.errors import InputError
from geotext.locate import methods
from geotext.locate.explanation import LocationExplanation
from geotext.service.analyses import (
    classify,
    documents,
    locate,
    topics,
)


def locate_texts(data: CorpusLike, texts: TextInput, *, method: methods.Method = "default") -> pd.DataFrame:
    """Return where each text is likely to be from, as `geotext locate` does.

    Parameters
    ----------
    data
        A DataFrame, a GeoDataFrame in any CRS, a path or a corpus, to learn from.
    texts
        A list, an array, a Series, a DataFrame, a file or a corpus.
    method
        "default", or the "lda", "rcs" or "dcs" of Abbasi and Alesheikh (2023).

    Returns
    -------
    A row per text: `id`, `latitude`, `longitude`, the `radius80_m` within which four texts in five lie, whether it is
    `telling` (by the default method), and then the texts' own columns.

    Examples
    --------
    >>> import geotext
    >>> city = geotext.load("example-saltmere")
    >>> geotext.locate_texts(city, ["A loft in Fenwick", "A flat"])["telling"].tolist()
    [True, False]
    """
    return locate.positions(view_of(data), query_texts.read(texts), method)


def explain_location(data: CorpusLike, text: str) -> LocationExplanation:
    """Return where one text is likely to be from, and why.

    Parameters
    ----------
    data
        A DataFrame, a GeoDataFrame in any CRS, a path or a corpus, to learn from.
    text
        The text to locate.

    Returns
    -------
    An object with `latitude`, `longitude`, `radius80_m`, the probability `surface`, the likeliest `neighbourhoods`
    (`term`, `probability`) and the words that decided, as `reasons` (`term`, `share`, `authors`).

    Examples
    --------
    >>> import geotext
    >>> city = geotext.load("example-saltmere")
    >>> geotext.explain_location(city, "A loft in Fenwick").neighbourhoods["term"].iloc[0]
    'Fenwick'
    """
    if not isinstance(text, str):
        raise TypeError(f"Expected one text, not {type(text).__name__}. `locate_texts` takes many.")
    return copy.deepcopy(locate.explain(view_of(data), text))


def similar_texts(data: CorpusLike, text: str, *, most: int = 8) -> pd.DataFrame:
    """Return the documents most like a text, away from where it is likely to be from.

    Likeness is measured in the conceptual space of Abbasi and Alesheikh (2023), without the names of places.

    Parameters
    ----------
    data
        A DataFrame, a GeoDataFrame in any CRS, a path or a corpus.
    text
        The text to match.
    most
        How many documents to return, one for each author.

    Returns
    -------
    A row per document, the most alike first: `similarity`, `distance_m`, `id`, `latitude` and `longitude`.

    Examples
    --------
    >>> import geotext
    >>> city = geotext.load("example-saltmere")
    >>> len(geotext.similar_texts(city, "In Fenwick. A studio with fresh linen and towels for guests.", most=3))
    3
    """
    view = view_of(data)
    return documents.with_ids(view, locate.similar_texts(view, text, most))


def geo_indicativeness(data: CorpusLike, *, kind: methods.Kind = "topics") -> pd.DataFrame:
    """Return how far each topic belongs to one part of the map, as `geotext topics` does.

    The measures are the entropy and Moran's I over a grid of 1 km, after Abbasi and Alesheikh (2023).

    Parameters
    ----------
    data
        A DataFrame, a GeoDataFrame in any CRS, a path or a corpus.
    kind
        "topics", "regions", "directions" or "words".

    Returns
    -------
    A row for each, the most clustered first: `words`, `entropy`, `moran_i`, `p_value`, `q_value` and `geo_indicative`.
    Regions and directions add the `id` and position of a typical text.

    Examples
    --------
    >>> import geotext
    >>> city = geotext.load("example-saltmere")
    >>> table = geotext.geo_indicativeness(city, kind="words")
    >>> table["moran_i"].is_monotonic_decreasing
    True
    """
    view = view_of(data)
    return documents.with_ids(view, topics.table(view, kind))


def classify_texts(
    labelled: CorpusLike | Sequence[CorpusLike], texts: TextInput, *, embeddings: bool = False, adapt: bool = True
) -> pd.DataFrame:
    """Return each text's class, as some labelled texts teach it and as `geotext classify` does.

    Parameters
    ----------
    labelled
        A DataFrame, a GeoDataFrame, a path or a corpus with a label column, or a list of those with the same labels.
    texts
        A list, an array, a Series, a DataFrame, a file or a corpus.
    embeddings
        Whether to also use a language model, which needs the extra named embeddings and downloads 90 MB once.
    adapt
        Whether to adapt to `texts`, if there are 20 or more. Without that it does not carry to another topic.

    Returns
    -------
    A row per text: `id`, `label`, `probability`, whether it is `familiar` (like the labelled texts), and then the
    texts' own columns. The labels that a stored corpus's posts were given on the page are learnt from, and kept.

    Examples
    --------
    >>> import geotext
    >>> city = geotext.load("example-saltmere")
    >>> geotext.classify_texts(city, ["Two cars collided on Vane Street, lane blocked"])["label"].tolist()
    ['crash']
    """
    training = [view_of(data) for data in (labelled if isinstance(labelled, list | tuple) else [labelled])]
    if not training:
        raise InputError("Give at least one labelled corpus to learn from.")
    stored = view_of(texts) if isinstance(texts, StoredCorpus) else None
    return classify.classify(
        training[0], training, query_texts.read(texts), embeddings=embeddings, adapt=adapt, taught_on=stored
    )
