"""The default on texts that are unlike those that taught it."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import geotext
from geotext.classify import active_learning
from geotext.classify.labelled_texts import LabelledTexts
from geotext.classify.learners import Ripper
from geotext.classify.prediction import train_and_predict
from geotext.corpus import query_texts
from geotext.service import teaching
from geotext.service.access import OWNER
from geotext.service.analyses import classify
from geotext.service.results import Results
from geotext.service.view import View

SMALL = ["the", "and", "in", "of", "to", "is", "for", "a"]
CHAT = ["lunch", "music", "homework", "puppy", "movie", "coffee", "birthday", "shopping", "football", "holiday"]
HARM = ["victims", "damage", "rescue", "donate", "warning", "shelter", "missing", "relief"]


def event(own_words, seed, size=600):
    """Half of the posts are about an event. All of those have its own words, and a word that any disaster has."""
    random, is_on = np.random.default_rng(seed), np.arange(size) % 2 == 0
    texts = []
    for on in is_on:
        words = [*random.choice(SMALL, 4), *random.choice(CHAT, 2), *([*own_words, random.choice(HARM)] * int(on))]
        texts.append(" ".join(random.permutation(words)))
    return LabelledTexts(pd.Series(texts, dtype="str"), np.where(is_on, "on-topic", "off-topic").astype(object))


@pytest.fixture(scope="module")
def flood():
    return event(["flood", "queensland", "bigwet"], 0)


def test_another_event_is_found_by_the_words_that_both_have(flood):
    tornado = event(["tornado", "oklahoma", "moore"], 1)
    right = {
        adapt: (train_and_predict(flood, tornado.texts, adapt=adapt)["label"] == tornado.labels).mean()
        for adapt in (True, False)
    }
    assert right[True] > 0.95 > 0.7 > right[False]


def test_a_class_that_is_absent_is_not_invented(flood):
    later = event(["flood"], 1)
    found = train_and_predict(flood, later.texts[later.labels == "off-topic"].reset_index(drop=True))
    assert set(found["label"]) == {"off-topic"}
    assert found["familiar"].mean() > 0.8


def test_a_few_dozen_posts_are_enough_to_adapt_to(flood):
    tornado = event(["tornado", "oklahoma", "moore"], 1, size=60)
    assert (train_and_predict(flood, tornado.texts)["label"] == tornado.labels).mean() > 0.9


def test_a_text_with_little_to_go_on_is_unsure(flood):
    texts = pd.Series([flood.texts[0], "", "Flood insurance", "Zimmer mit Aussicht über den Fluss"], dtype="str")
    found = train_and_predict(flood, texts)
    assert found["familiar"].tolist() == [True, False, False, False]
    assert found["probability"][0] > 0.9
    assert found["probability"][1:].max() < 0.65
    assert found["probability"][1] == pytest.approx(0.5, abs=0.01)


@pytest.mark.parametrize(
    ("labels", "background"),
    [
        ({"YES": 300, "NO": 280}, "NO"),
        ({"on-topic": 3, "off-topic": 2}, "off-topic"),
        ({"No parking": 2, "a": 3}, "a"),
        ({"1": 3, "-1": 2}, "-1"),
    ],
)
def test_the_background_is_the_class_that_says_so(labels, background):
    each = np.repeat(list(labels), list(labels.values())).astype(object)
    assert LabelledTexts(pd.Series(each, dtype="str"), each).background_label == background


def test_the_least_sure_come_first_once_each_and_scraps_last():
    texts = pd.Series(["ok", "a car hit the wall", "RT @ann: A car hit the wall!", "there is a fire in town"])
    answers = pd.DataFrame({"probability": [0.5, 0.6, 0.65, 0.9]})
    assert active_learning.most_uncertain(texts, answers, 9).tolist() == [1, 3, 0]


def test_labels_teach_a_task_that_shares_no_word(flood):
    new = event([], 1)
    new = LabelledTexts(new.texts.str.replace("|".join(HARM), "twister", regex=True), new.labels)
    curve = active_learning.learning_curve(flood, new).pivot_table("weighted_f1", "labels", "chosen")
    assert curve.index.tolist() == [0, 20, 50, 100]
    assert curve.loc[0].max() < 0.7 < 0.9 < curve.loc[100].min()


def test_a_label_is_kept_used_and_taken_back(catalogue, flood):
    for name, own in (("flood", flood), ("tornado", event(["tornado"], 1, 120))):
        catalogue.store(name, geotext.read(pd.DataFrame({"text": own.texts, "label": own.labels})))
    training, view = [catalogue.open("flood")], catalogue.open("tornado")
    results, post = Results(view, OWNER), view.dataset.corpus.text().iloc[1]
    teaching.label_post(results, training, post, "on-topic")
    assert classify.taught_labels(catalogue.open("tornado"), training) == ((post, "on-topic"),)
    more = pd.DataFrame({"text": flood.texts, "label": ["unclear", *flood.labels[1:]]})
    catalogue.store("more", geotext.read(more))
    narrowed = View.of(view.dataset, geotext.Narrowing(column="label", values=("on-topic",)))
    assert classify.taught_labels(narrowed, [catalogue.open("more")]) == ((post, "on-topic"),)
    found = train_and_predict(flood, pd.Series([post, "lunch"], dtype="str"), taught=[(post, "ON-TOPIC")])
    assert found.iloc[0].tolist() == ["on-topic", 1, True]
    teaching.label_post(results, training, post, None)
    assert classify.taught_labels(view, training) == ()


def test_rules_can_count():
    counts = np.tile([1, 2, 1, 3], 50)
    labels, posts = np.where(counts == 3, "alarm", "none"), sparse.csr_array(counts[:, None].astype(float))
    model = Ripper(np.array(["word:help"], object))
    model.fit(posts, labels)
    assert model.predict(posts).tolist() == labels.tolist()
    assert "at least 3 times" in model.rules_in_words()[0]


@pytest.mark.parametrize(("twister", "rest"), [("on-topic", "off-topic"), ("off-topic", "on-topic")])
def test_one_post_is_judged_by_what_was_taught(catalogue, flood, twister, rest):
    new = event([], 1, 120)
    texts = new.texts.str.replace("|".join(HARM), "twister", regex=True)
    catalogue.store("flood", geotext.read(pd.DataFrame({"text": flood.texts, "label": flood.labels})))
    catalogue.store("tornado", geotext.read(texts.to_frame("text")))
    training, view, post = [catalogue.open("flood")], catalogue.open("tornado"), "a twister in the coffee"
    for text in texts[:40]:
        teaching.label_post(Results(view, OWNER), training, text, twister if "twister" in text else rest)
    explanation = classify.explain(view, training, post)
    assert (explanation.probabilities.idxmax(), explanation.reasons["word"].iloc[0]) == (twister, "twister")


def test_no_texts_get_no_answers(flood):
    assert train_and_predict(flood, pd.Series([], dtype="str")).shape == (0, 3)


def test_a_rare_class_is_found_in_another_city(real_data):
    chicago, dublin = (
        LabelledTexts.of_corpus(next((real_data / "incidents/four-class").glob(f"{city}*")))
        for city in ("Chicago", "Dublin")
    )
    assert (chicago.labels == "shooting").sum() == 4
    found = train_and_predict(chicago, dublin.texts)["label"] == "shooting"
    assert 2 * (found & (dublin.labels == "shooting")).sum() > max(found.sum(), 8)


def test_one_post_is_judged_as_the_corpus_in_view_is_unless_that_is_of_another_kind(catalogue, flood):
    tornado = event(["tornado", "oklahoma", "moore"], 1)
    catalogue.store("flood", geotext.read(pd.DataFrame({"text": flood.texts, "label": flood.labels})))
    catalogue.store("tornado", geotext.read(tornado.texts.to_frame("text")))
    training, view = [catalogue.open("flood")], catalogue.open("tornado")
    answers = train_and_predict(flood, tornado.texts)
    for row in range(6):
        chances = classify.explain(view, training, tornado.texts[row]).probabilities
        assert (chances.idxmax(), chances.max()) == (
            tornado.labels[row],
            pytest.approx(answers["probability"][row], abs=1e-4),
        )
    few = classify.classify(view, training, query_texts.read(tornado.texts[:6]), taught_on=view)
    assert few[list(answers)].equals(answers[:6])
    listings, own = (
        classify.explain(catalogue.open(name), training, flood.texts[0]) for name in ("example-saltmere", "flood")
    )
    assert listings.familiar
    assert listings.probabilities.equals(own.probabilities)


@pytest.mark.parametrize("row", range(4))
def test_a_stray_label_changes_little(flood, row):
    labels, texts = flood.labels.copy(), event(["flood", "queensland"], 1, 19).texts
    labels[row] = "typo"
    clean, found = (train_and_predict(own, texts) for own in (flood, LabelledTexts(flood.texts, labels)))
    assert found["label"].equals(clean["label"])
    assert found["probability"].mean() > clean["probability"].mean() - 0.05
