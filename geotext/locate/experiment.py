"""The experiment of Abbasi and Alesheikh (2023): every method on one split, with and without place names."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from geotext.corpus.inputs import CorpusLike
from geotext.errors import UnsuitableCorpusError
from geotext.locate import error_tables
from geotext.locate.default import DefaultLocator
from geotext.locate.methods import PAPER_METHODS
from geotext.locate.paper import bag_of_words
from geotext.locate.paper.models import PaperCorpus, PaperModels
from geotext.progress import report
from geotext.result_tables import Tables

KEPT, REMOVED = "kept", "removed"  # the values of the `place_names` column


def run_experiment(data: CorpusLike, *, place_names: Sequence[str]) -> Tables:
    """Compare the default, the paper's three methods and two baselines, on authors that they have not seen.

    A fifth of the corpus is held out, with each author and their near-copies on one side. The baselines are the
    median training position ("centre") and a random point in the training texts' bounding box ("random").

    Parameters
    ----------
    data
        Texts with positions: a DataFrame, a GeoDataFrame, a path or a corpus.
    place_names
        The distinct keys of the place names. Every method runs once with them "kept", and once with them "removed".

    Returns
    -------
    Tables by name. All but `setup` and `spaces` begin with the columns `place_names` and `method`.

    - `setup`: `training_texts`, `test_texts`, and `notes` on what could not be run.
    - `summary`: `texts`, `median_m` and `mean_m` with 95% intervals, `within_1km` and `inside_radius80`.
    - `curves`: the `error_m` within which each `share` of the texts is placed.
    - `answered`: the `median_m` when only the surest share of the texts is `answered`.
    - `spaces`: the paper's Table 4. It is absent if the paper's methods could not be run.
    - `errors`: each test `document`'s `error_m` and `radius80_m`.

    Examples
    --------
    >>> import geotext
    >>> listings = geotext.load("example-saltmere").corpus.to_frame().head(600)
    >>> summary = run_experiment(listings, place_names=["fenwick", "copper quay"])["summary"]
    >>> median_m = summary.set_index(["place_names", "method"])["median_m"]
    >>> bool(median_m["kept", "default"] < median_m["kept", "centre"])
    True
    """
    return compare_methods(PaperCorpus.of(data, place_names))


def compare_methods(corpus: PaperCorpus, models_of: Callable[[PaperCorpus], PaperModels] = PaperModels.of) -> Tables:
    """Return the tables of `run_experiment`. A caller that already has some models can supply them by `models_of`."""
    notes = [bag_of_words.tagger_note(corpus.language)]
    predictions: dict[tuple[str, str], pd.DataFrame] = {}
    spaces: Tables = {}
    for treatment, treated in ((KEPT, replace(corpus, place_names=())), (REMOVED, corpus)):
        predictions[treatment, "default"] = _default_predictions(treated)
        models = None
        for method in PAPER_METHODS:
            try:
                if models is None:
                    models = models_of(treated)
                predictions[treatment, method] = models.predict_test_texts(method)
            except UnsuitableCorpusError as error:
                notes.append(f"{method.upper()} was not run. {error}")
        for baseline, predicted in _baseline_predictions(corpus).items():
            predictions[treatment, baseline] = predicted
        if models is not None and treatment == REMOVED and (REMOVED, "lda") in predictions:
            report("Comparing the conceptual spaces")
            spaces["spaces"] = models.compare_spaces()
    errors = _errors(corpus, predictions)
    setup = {
        "training_texts": corpus.split.train.sum(),
        "test_texts": int(corpus.split.test.sum()),
        "notes": " ".join(dict.fromkeys(notes)).strip(),
    }
    return {
        "setup": pd.DataFrame([setup]),
        **error_tables.tables(errors),
        **spaces,
        "errors": errors[["place_names", "method", "document", "error_m", "radius80_m"]].reset_index(drop=True),
    }


def _default_predictions(corpus: PaperCorpus) -> pd.DataFrame:
    indexed, train = corpus.indexed, corpus.split.train
    locator = DefaultLocator.train(corpus.stream.take(train), indexed.space.take(train), indexed.author_ids[train])
    predicted = locator.predict(corpus.stream.take(corpus.split.test))
    return predicted.assign(confidence=-predicted["radius80_m"])


def _baseline_predictions(corpus: PaperCorpus) -> dict[str, pd.DataFrame]:
    training_xy = corpus.indexed.space.xy[corpus.split.train]
    count = int(corpus.split.test.sum())
    low, high = np.quantile(training_xy, [0.005, 0.995], axis=0)
    points = {
        "centre": np.tile(np.median(training_xy, axis=0), (count, 1)),
        "random": np.random.default_rng(0).uniform(low, high, (count, 2)),
    }
    return {name: pd.DataFrame(xy, columns=["x", "y"]) for name, xy in points.items()}


def _errors(corpus: PaperCorpus, predictions: dict[tuple[str, str], pd.DataFrame]) -> pd.DataFrame:
    """Stack the predictions, each with its `document`, its `group_id` in the split, and its `error_m`."""
    space, test = corpus.indexed.space, corpus.split.test
    with_errors = {
        key: predicted.assign(
            document=np.flatnonzero(test),
            group_id=corpus.split.group_ids[test],
            error_m=space.distance_m(predicted[["x", "y"]].to_numpy(), space.xy[test]),
        )
        for key, predicted in predictions.items()
    }
    return pd.concat(with_errors, names=["place_names", "method"]).reset_index(["place_names", "method"])
