"""The four papers' experiments, each of which returns the tables that its command prints."""

from collections.abc import Mapping

import pandas as pd

from geotext.api.reading import view_of
from geotext.classify.knowledge import KnowledgeSource
from geotext.corpus.inputs import CorpusLike
from geotext.errors import InputError
from geotext.result_tables import Tables
from geotext.service.analyses import classify, documents, name_lists, temporal, topics
from geotext.service.view import View


def evaluate_names(cities: Mapping[str, CorpusLike], *, splits: int = 100, trees: int = 500) -> Tables:
    """Rerun the experiment of McKenzie et al. (2018), as `geotext evaluate names` does.

    Parameters
    ----------
    cities
        Corpora with name lists, by title. The first trains the forest that the others test.
    splits
        How many random half splits to average over.
    trees
        How many trees each forest has.

    Returns
    -------
    Tables by name. `forest` has each model's best `threshold`, `f`, `precision` and `recall` beside the paper's.
    `splits` sets the paper's split by phrase beside one by name, which tests only names that the forest has not seen.
    The others are `cities`, `predictors`, `correlations`, `thresholds`, `importance`, `scores`, `false_positives`,
    `misses`, `transfer` if there are several cities, and `bias` if a list has polygons.

    Examples
    --------
    >>> import geotext
    >>> city = geotext.load("example-saltmere")
    >>> geotext.evaluate_names({"Saltmere": city}, splits=1, trees=20)["forest"]["model"].tolist()
    ['common names', 'common and secondary names', 'random labels']
    """
    (title, home), *others = _views(cities).items()
    return _copies(name_lists.experiment(home, tuple(others), title=title, splits=splits, trees=trees))


def evaluate_time(
    data: CorpusLike,
    *,
    places_from: str | None = None,
    cell_m: float | None = None,
    at: str | pd.Timestamp | None = None,
) -> Tables:
    """Rerun the geotagging experiment of Han et al. (2016), as `geotext evaluate time` does.

    Parameters
    ----------
    data
        A DataFrame, a GeoDataFrame in any CRS, a path or a corpus, with dates.
    places_from
        What the places to choose among are: a column, the title of a list of polygons, or "grid".
    cell_m
        The width of the grid's cells.
    at
        The date from which texts are tested. By default the last quarter of them are.

    Returns
    -------
    Tables by name: `setup`; `accuracy`, by `method` and number of `words`; and McNemar's tests, as `significance`.

    Examples
    --------
    >>> import geotext
    >>> city = geotext.load("example-saltmere")
    >>> list(geotext.evaluate_time(city)["accuracy"])
    ['words', 'method', 'accuracy', 'median_error_m', 'mean_error_m']
    """
    split = None if at is None else pd.Timestamp(at)
    return _copies(temporal.experiment(view_of(data), places_from=places_from, cell_m=cell_m, at=split))


def evaluate_locate(data: CorpusLike) -> Tables:
    """Rerun the experiment of Abbasi and Alesheikh (2023), as `geotext evaluate locate` does.

    The default, the paper's three methods and two baselines are tested on authors that they have not seen, both with
    the names of places and without.

    Parameters
    ----------
    data
        A DataFrame, a GeoDataFrame in any CRS, a path or a corpus, with texts of ten words or more.

    Returns
    -------
    Tables by name. `summary` has each method's `median_m` and `mean_m` with 95% intervals. The others are `setup`,
    `curves`, `answered`, `spaces`, and each test text's `errors`.

    Examples
    --------
    >>> import geotext
    >>> city = geotext.load("example-saltmere")
    >>> sorted(set(geotext.evaluate_locate(city)["summary"]["method"]))
    ['centre', 'dcs', 'default', 'lda', 'random', 'rcs']
    """
    view = view_of(data)
    return {name: documents.with_ids(view, table) for name, table in topics.experiment(view).items()}


def evaluate_classify(
    cities: Mapping[str, CorpusLike],
    *,
    quick: bool = False,
    knowledge: KnowledgeSource | None = None,
    embeddings: bool = False,
) -> Tables:
    """Rerun the experiment of Schulz et al., as `geotext evaluate classify` does.

    Parameters
    ----------
    cities
        Labelled corpora, by title. A single one is divided by its groups, if it has any.
    quick
        Whether to run only three feature groups and two learners.
    knowledge
        The source of types and categories, such as a `DBpedia`. By default WordNet, if it is installed.
    embeddings
        Whether to also test the default with a language model.

    Returns
    -------
    Tables by name. `scores` has the `weighted_f1` and `macro_f1` of each `method` and `learner`, for each pair of
    cities, and `summary` sums them up. The others hold the paper's tests and analyses.

    Examples
    --------
    >>> import geotext
    >>> city = geotext.load("example-saltmere")
    >>> posts = city.corpus.to_frame().query("label != ''")
    >>> halves = {"First": posts.iloc[:150], "Second": posts.iloc[150:300]}
    >>> "Default" in set(geotext.evaluate_classify(halves, quick=True)["summary"]["method"])
    True
    """
    return classify.experiment(_views(cities), knowledge=knowledge, quick=quick, embeddings=embeddings)


def _views(cities: Mapping[str, CorpusLike]) -> dict[str, View]:
    if not isinstance(cities, Mapping) or not cities:
        raise InputError('Give one corpus or more by title, such as {"Washington": corpus}.')
    return {title: view_of(data) for title, data in cities.items()}


def _copies(tables: Tables) -> Tables:
    """The cache keeps the originals, which a caller must not be able to change."""
    return {name: table.copy() for name, table in tables.items()}
