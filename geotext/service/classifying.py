"""Classifying posts with what labelled corpora teach."""

from collections.abc import Sequence

import pandas as pd

from geotext.classify import class_counts, prediction, wordnet
from geotext.classify.default import SelfTrainingSVM
from geotext.classify.explanation import PostExplanation, explain_post
from geotext.classify.labelled import LabelledTexts, pool
from geotext.corpus.query_texts import QueryTexts
from geotext.service.access import Role
from geotext.service.study import Study

LATEST = "latest classes"
Labelled = LabelledTexts


def labelled(study: Study) -> LabelledTexts:
    return study.once("labelled", lambda: LabelledTexts.of_corpus(study.corpus))


def _pool(training: Sequence[Study]) -> LabelledTexts:
    training[0].require(Role.OWNER, "train a classifier")
    titles = [study.name or study.corpus.documents["source"].iloc[0] for study in training]
    key = ("pooled", *(study.identity for study in training))
    return training[0].recent(key, lambda: pool([labelled(study) for study in training], titles))


def classifier(training: Sequence[Study], *, embedded: bool = False) -> SelfTrainingSVM:
    known = _pool(training)
    return training[0].recent(
        ("classifier", known.digest, embedded),
        lambda: SelfTrainingSVM.train(known.texts, known.labels, embedded=embedded),
    )


def classify(
    training: Sequence[Study], asked: QueryTexts, *, embedded: bool = False, adapt: bool = True
) -> pd.DataFrame:
    return prediction.classify_texts(_pool(training), asked, embeddings=embedded, adapt=adapt)


def read(training: Sequence[Study], text: str, *, embedded: bool = False) -> PostExplanation:
    return explain_post(classifier(training, embedded=embedded), text, wordnet.find())


def classes_of(study: Study, training: Sequence[Study], *, embedded: bool = False) -> pd.DataFrame:
    """This becomes the result that links and the report show."""
    known = _pool(training)
    tables = study.kept(
        ("classes", known.digest, embedded),
        lambda: {"classes": prediction.classify_corpus(known, study.indexed, embeddings=embedded)},
    )
    return study.publish(LATEST, tables)["classes"]


def latest(study: Study) -> pd.DataFrame:
    classes = study.published(LATEST)["classes"]
    return classes if study.access.detail else class_counts.hide_rare_classes(classes, study.anonymity)


def timeline(study: Study, classes: pd.DataFrame) -> pd.DataFrame:
    anonymity = None if study.access.detail else study.anonymity
    return class_counts.counts_over_time(classes, study.mapped.documents["time"], anonymity)
