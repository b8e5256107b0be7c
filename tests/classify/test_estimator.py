"""PostClassifier works as a scikit-learn user expects."""

import os
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import geotext
from geotext.classify.estimator import PostClassifier

STREETS = ("Oak", "Elm", "Ash", "Vane", "Mill", "High")
TEXTS = [text for street in STREETS for text in (f"a car crash on {street} Street", f"a nice song about {street}")]
LABELS = ["crash", "none"] * len(STREETS)


@pytest.mark.parametrize("classes", [("crash", "none"), (10, 2), (True, False), ("YES", "yes"), ("", "x")])
def test_labels_come_back_as_they_were_given(classes):
    labels = list(classes) * len(STREETS)
    model = PostClassifier().fit(TEXTS, labels)
    assert model.classes_.tolist() == sorted(classes)
    assert model.predict(TEXTS).tolist() == labels
    assert model.predict(TEXTS).dtype == np.array(labels).dtype
    assert cross_val_score(model, TEXTS, labels, cv=2, scoring="roc_auc", error_score="raise").tolist() == [1, 1]


@pytest.mark.parametrize(
    "texts",
    [
        np.array(TEXTS),
        np.array(TEXTS)[:, None],
        pd.Series(TEXTS, index=range(12, 0, -1)),
        pd.Series(TEXTS, index=["same"] * 12),
        pd.Series(TEXTS, dtype="category", index=pd.MultiIndex.from_product([STREETS, [1, 2]])),
        pd.DataFrame({"x": TEXTS}),
        pd.DataFrame({"text": TEXTS, "lat": 40.0, "lon": 9.0}, index=range(5, 17)),
    ],
)
def test_texts_and_labels_are_paired_by_position(texts):
    labels = pd.Series(LABELS, index=range(3, 15), dtype="category")
    expected = PostClassifier().fit(TEXTS, LABELS).predict_proba(TEXTS)
    assert (PostClassifier().fit(texts, labels).predict_proba(texts) == expected).all()
    assert cross_val_score(PostClassifier(), texts, labels, cv=2, error_score="raise").tolist() == [1, 1]


def test_the_values_of_a_column_are_texts():
    """scikit-learn cannot split an Arrow array into folds, so it is not among the cases above."""
    values = pd.Series(TEXTS).array
    assert PostClassifier().fit(values, LABELS).predict(values).tolist() == LABELS


def test_labelled_data_needs_no_y(tmp_path):
    frame = pd.DataFrame({"text": [*TEXTS, "no one has labelled this"], "label": [*LABELS, ""]})
    frame.to_csv(tmp_path / "posts.csv", index=False)
    for data in (frame, tmp_path / "posts.csv", str(tmp_path / "posts.csv"), geotext.read(frame)):
        model = PostClassifier().fit(data)
        assert model.classes_.tolist() == ["crash", "none"]
        assert model.predict(data)[:-1].tolist() == LABELS
        assert model.score(data) == 1
    assert model.score(frame.assign(label=frame["label"].str.upper())) == 1


def test_in_a_pipeline_and_a_grid_search():
    pipeline = make_pipeline(FunctionTransformer(lambda frame: frame["body"]), PostClassifier())
    search = GridSearchCV(pipeline, {"postclassifier__embeddings": [False]}, cv=2, error_score="raise")
    posts = pd.DataFrame({"body": TEXTS, "likes": 1})
    assert search.fit(posts, LABELS).best_score_ == 1
    assert search.predict(posts).tolist() == LABELS


def test_a_pickled_model_predicts_the_same_in_a_new_process():
    model = PostClassifier().fit(TEXTS, LABELS)
    program = (
        "import pickle, sys; model, texts = pickle.load(sys.stdin.buffer); "
        "pickle.dump(model.predict_proba(texts), sys.stdout.buffer)"
    )
    sent = pickle.dumps((model, TEXTS))
    child = subprocess.run([sys.executable, "-c", program], input=sent, capture_output=True, check=True)
    assert (pickle.loads(child.stdout) == model.predict_proba(TEXTS)).all()


def test_a_clone_is_not_fitted():
    with pytest.raises(NotFittedError):
        clone(PostClassifier().fit(TEXTS, LABELS)).predict(TEXTS)


@pytest.mark.parametrize(
    ("labels", "message"),
    [(None, "need their labels"), (LABELS[1:], "11 labels"), ([np.nan, *LABELS[1:]], "lacks 1"), ([1] * 12, "two")],
)
def test_unusable_labels_are_one_message(labels, message):
    with pytest.raises(geotext.GeotextError, match=message):
        PostClassifier().fit(TEXTS, labels)


@settings(max_examples=20)
@given(
    st.lists(st.tuples(st.sampled_from(["", "!", "a b", "火事", "crash on Main St"]), st.integers(0, 3)), max_size=9)
)
def test_any_texts_and_labels(rows):
    texts, labels = zip(("x", 7), ("y", 8), *rows, strict=True)
    model = clone(PostClassifier()).fit(texts, labels, unlabelled=texts * 50)
    assert model.predict_proba(texts).sum(axis=1) == pytest.approx(1)
    assert set(model.predict(texts)) <= set(labels)


@pytest.mark.skipif(not os.environ.get("GEOTEXT_TEST_DOWNLOADS"), reason="GEOTEXT_TEST_DOWNLOADS is not set")
def test_embeddings_know_words_that_training_did_not():
    texts = ["my puppy barks", "a kitten purrs", "the hound howls", "bread and cheese", "pasta with sauce", "hot soup"]
    model = PostClassifier(embeddings=True).fit(texts, ["pet"] * 3 + ["food"] * 3)
    assert model.predict(["dog", "sandwich"]).tolist() == ["pet", "food"]
