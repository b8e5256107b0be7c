"""Many texts are classified in batches, which changes no answer and can be stopped."""

from concurrent.futures import CancelledError

import numpy as np
import pandas as pd
import pytest

from geotext.classify import default, embeddings
from geotext.classify.post_features import PostFeatures
from geotext.progress import listening, report

TEXTS = pd.Series(["a car crash", "a bad crash", "a nice day", "such a nice song"] * 5, dtype="str")
LABELS = np.array(["crash", "crash", "none", "none"] * 5, object)


def test_a_post_has_its_lemmas_their_kinds_and_the_pairs_of_each():
    features = PostFeatures.of(pd.Series(["cars near Quillmoor", "", "songs"], dtype="str"))
    first, empty, last = (set(features.names[row > 0]) for row in features.marks.toarray())
    (vehicle,) = (name for name in first if name.isupper() and name.isalpha() and name != "NAME")
    assert first == {
        *("car", "near", "quillmoor", "car near", "near quillmoor"),
        *(vehicle, "NAME", f"{vehicle} near", "near NAME", "&".join(sorted([vehicle, "NAME"]))),
    }
    assert (empty, last, features.word_counts.tolist()) == (set(), {"song"}, [3, 0, 1])


def test_batches_give_the_answers_of_the_whole(monkeypatch):
    model = default.SelfTrainingSVM.train(TEXTS, LABELS)
    whole = model.predict(TEXTS)
    monkeypatch.setattr(default, "_BATCH", 3)
    pd.testing.assert_frame_equal(model.predict(TEXTS), whole)


def test_a_stop_reaches_the_language_model_in_the_first_of_many_batches(monkeypatch):
    def embed(texts):
        report("Embedding")
        return np.ones((len(texts), 2))

    def stop(step, _):
        if step == "Embedding":
            raise CancelledError

    monkeypatch.setattr(embeddings, "embed", embed)
    model = default.SelfTrainingSVM.train(TEXTS, LABELS, embedded=True)
    monkeypatch.setattr(default, "_BATCH", 3)
    with listening(stop), pytest.raises(CancelledError):
        model.predict(TEXTS)
