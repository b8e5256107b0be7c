"""Trains the default classifier on labelled texts, and applies it to texts, to a corpus, or to another city."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from geotext.classify.default import SelfTrainingSVM
from geotext.classify.labelled_texts import LabelledTexts, check_labels, pool
from geotext.corpus import query_texts
from geotext.corpus.inputs import CorpusLike
from geotext.corpus.query_texts import QueryTexts, TextInput
from geotext.corpus.texts import join_fields

type Taught = Sequence[tuple[str, str]]
TrainingData = CorpusLike | LabelledTexts | Sequence[CorpusLike | LabelledTexts]


def classify_texts(
    labelled: TrainingData,
    texts: TextInput | QueryTexts,
    *,
    embeddings: bool = False,
    adapt: bool = True,
    taught: Taught = (),
) -> pd.DataFrame:
    """Learn the classes of labelled texts, and return the likeliest class of each of some other texts.

    The features are lemmas, their pairs, and the same with each word replaced by its kind, such as a vehicle or a
    place. A linear SVM learns each class against the rest.

    Parameters
    ----------
    labelled
        A DataFrame, a path or a corpus with labels, or a list of them whose labels match. It needs no positions.
    texts
        A list or Series of texts, a DataFrame or a path.
    embeddings
        Whether to add MiniLM's sentence vectors. This needs the `embeddings` extra, and downloads 90 MB once.
    adapt
        Whether to adapt to `texts`, if there are 20 or more.
    taught
        The labels that the user has given to some of `texts`, as pairs of a text and its label.

    Returns
    -------
    A row per text, under its own index: `id`, `label`, `probability`, whether it is `familiar`, and then its own
    columns.

    Examples
    --------
    >>> labelled = pd.DataFrame({"text": ["a car crash", "a bad crash", "a nice day", "such a nice song"]})
    >>> labelled["label"] = ["crash", "crash", "none", "none"]
    >>> classify_texts(labelled, ["Another crash", "Nice weather"])["label"].tolist()
    ['crash', 'none']
    """
    queries = texts if isinstance(texts, QueryTexts) else query_texts.read(texts)
    answers = train_and_predict(
        _pooled(labelled), join_fields(queries.texts), embeddings=embeddings, adapt=adapt, taught=taught
    )
    return queries.with_answers(answers)


def find_mistakes(cities: Mapping[str, LabelledTexts], train: str, test: str) -> pd.DataFrame:
    """Train on one city, and return every post of another, with the surest mistakes first.

    The columns are the predicted `label`, its `probability`, the `text`, the `truth`, and whether it is `right`.
    """
    training, tested = cities[train], cities[test]
    check_labels({train: training, test: tested})
    table = train_and_predict(training, tested.texts)
    table = table.assign(text=tested.texts, truth=tested.labels)
    table["right"] = table["label"].str.casefold() == table["truth"].str.casefold()
    return table.sort_values(["right", "probability"], ascending=[True, False], kind="stable")


def _pooled(labelled: TrainingData) -> LabelledTexts:
    if isinstance(labelled, Sequence) and not isinstance(labelled, str):
        return pool(labelled)
    return LabelledTexts.of_corpus(labelled)


def train_classifier(
    training: LabelledTexts, unlabelled: pd.Series | None = None, *, embeddings: bool = False, taught: Taught = ()
) -> SelfTrainingSVM:
    """Return the model of some labelled texts, adapted to any `unlabelled` ones, of which some may be `taught`."""
    given = _labels_by_text(training.labels, taught)
    return SelfTrainingSVM.train(
        training.texts,
        training.labels,
        unlabelled=unlabelled,
        taught=(pd.Series(list(given), dtype="str"), np.array(list(given.values()), object)) if given else None,
        embedded=embeddings,
    )


def train_and_predict(
    training: LabelledTexts, texts: pd.Series, *, embeddings: bool = False, adapt: bool = True, taught: Taught = ()
) -> pd.DataFrame:
    """Return `SelfTrainingSVM.predict` of some texts, by a model that has been trained for them."""
    return predict(
        train_classifier(training, texts if adapt else None, embeddings=embeddings, taught=taught), texts, taught
    )


def predict(model: SelfTrainingSVM, texts: pd.Series, taught: Taught) -> pd.DataFrame:
    """Return the model's answers, in which the texts that were `taught` keep the label that they were given."""
    table, given = model.predict(texts), _labels_by_text(model.classes, taught)
    is_taught = texts.isin(given).to_numpy()
    table.loc[is_taught, "label"] = texts[is_taught].map(given).to_numpy(object)
    table.loc[is_taught, ["probability", "familiar"]] = [1.0, True]
    return table


def _labels_by_text(labels: np.ndarray, taught: Taught) -> dict[str, str]:
    """Spell the taught labels as the training labels are. One that is not among them is of some other task."""
    spelling = {label.casefold(): label for label in set(labels)}
    return {text: spelling[label.casefold()] for text, label in sorted(taught) if label.casefold() in spelling}
