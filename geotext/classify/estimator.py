"""The default classifier as a scikit-learn estimator."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import accuracy_score
from sklearn.utils.validation import check_is_fitted, column_or_1d

from geotext.classify.default import SelfTrainingSVM
from geotext.classify.labelled_texts import LabelledTexts, check_class_count
from geotext.corpus import query_texts
from geotext.corpus.inputs import CorpusLike
from geotext.corpus.query_texts import TextInput
from geotext.corpus.texts import join_fields
from geotext.errors import InputError


class PostClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Classifies short texts, such as posts that may report an incident, so that a model carries to other cities.

    The features are lemmas, their pairs, and the same with each word replaced by its kind, such as a vehicle or a
    place. A linear SVM learns each class against the rest, with both sides weighing alike.

    `X` is a list, array or Series of texts, or a DataFrame, a path or a corpus whose column of text is guessed. Texts
    and labels are paired by position, whatever their index.

    Parameters
    ----------
    embeddings
        Whether to add MiniLM's sentence vectors. This needs the `embeddings` extra, and downloads 90 MB once.

    Attributes
    ----------
    classes_
        The labels, sorted, in the order of the columns of `predict_proba`.
    model_
        The trained model, whose classes are positions in `classes_`.

    Examples
    --------
    >>> texts = ["a car crash", "a bad crash", "a nice day", "such a nice song"]
    >>> model = PostClassifier().fit(texts, ["crash", "crash", "none", "none"])
    >>> model.predict(["Another crash", "Nice weather"]).tolist()
    ['crash', 'none']

    Without `y`, the labels come from the data.

    >>> import geotext
    >>> model = PostClassifier().fit(geotext.load("example-tarnholm"))
    >>> model.score(geotext.load("example-saltmere")) > 0.9
    True
    """

    def __init__(self, embeddings: bool = False) -> None:
        self.embeddings = embeddings

    def fit(
        self,
        X: TextInput | CorpusLike,  # noqa: N803
        y: ArrayLike | None = None,
        unlabelled: TextInput | CorpusLike | None = None,
    ) -> Self:
        """Learn the classes, and return the estimator.

        Parameters
        ----------
        X
            The texts. Without `y`, a DataFrame, a path or a corpus that has labels; its unlabelled rows are left out.
        y
            A label for each text: strings, integers or booleans, of 2 to 50 classes.
        unlabelled
            Texts from where the model will be used. Given 20 or more, it adapts to them, which another event
            or topic needs.
        """
        texts, labels = _texts_and_labels(X, y)
        classes, class_ids = np.unique(labels, return_inverse=True)
        check_class_count(len(classes))
        others = None if unlabelled is None else _texts(unlabelled)
        self.model_ = SelfTrainingSVM.train(texts, class_ids, unlabelled=others, embedded=self.embeddings)
        self.classes_ = classes
        self.labels_from_x_ = y is None
        return self

    def predict_proba(self, X: TextInput | CorpusLike) -> np.ndarray:  # noqa: N803
        """Return the probabilities, with a row per text and a column for each of `classes_`."""
        check_is_fitted(self)
        return self.model_.probabilities(_texts(X))[0]

    def predict(self, X: TextInput | CorpusLike) -> np.ndarray:  # noqa: N803
        """Return each text's likeliest label."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[likeliest])

    def score(
        self,
        X: TextInput | CorpusLike,  # noqa: N803
        y: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> float:
        """Return the share of texts that get the right label.

        Without `y`, the labels are those of `X`. Labels that were read from an `X`, here or by `fit`, are text, and
        are compared whatever their case.
        """
        texts, labels = _texts_and_labels(X, y)
        predicted = self.predict(texts)
        if y is None or self.labels_from_x_:
            labels, predicted = _folded(labels), _folded(predicted)
        return float(accuracy_score(labels, predicted, sample_weight=sample_weight))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.one_d_array = True
        tags.target_tags.required = False
        return tags


def _texts(data: Any) -> pd.Series:
    """Return a text for every row, numbered from 0."""
    if isinstance(data, np.ndarray | pd.DataFrame) and data.shape[1:] == (1,):
        # A lone column is the text. Guessing could refuse it in one fold and accept it in the next.
        data = np.asarray(data)[:, 0]
    elif isinstance(data, np.ndarray) and data.ndim != 1:
        raise InputError(f"An array of texts must have one column, and this one has the shape {data.shape}.")
    return join_fields(query_texts.read(data).texts)


def _texts_and_labels(data: Any, y: ArrayLike | None) -> tuple[pd.Series, np.ndarray]:
    if y is None:
        if isinstance(data, pd.Series | np.ndarray | list | tuple):
            raise InputError("Texts need their labels as y. Only a DataFrame, a path or a corpus brings its own.")
        labelled = LabelledTexts.of_corpus(data)
        return labelled.texts, labelled.labels
    if missing := int(pd.isna(np.asarray(y, object)).sum()):
        raise InputError(f"Every text needs a label, and y lacks {missing:,}.")
    texts, labels = _texts(data), column_or_1d(y)
    if len(texts) != len(labels):
        raise InputError(f"There are {len(texts):,} texts and {len(labels):,} labels.")
    return texts, labels


def _folded(labels: np.ndarray) -> np.ndarray:
    return np.array([str(label).casefold() for label in labels])
