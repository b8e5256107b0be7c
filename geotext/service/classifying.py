"""Classifying posts with what labelled corpora teach."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from geotext.classify import wordnet
from geotext.classify.default import Classifier
from geotext.classify.posts import DATE, LOC, TIME, Posts
from geotext.corpus.header_detection import distinct
from geotext.corpus.query_texts import QueryTexts
from geotext.corpus.texts import join_fields
from geotext.errors import UnsuitableCorpusError
from geotext.service.access import Role
from geotext.service.study import Study

LATEST = "latest classes"
_MOST_CLASSES = 50


@dataclass(frozen=True, eq=False)
class Labelled:
    texts: pd.Series
    labels: np.ndarray

    @classmethod
    def of(cls, texts: pd.Series, labels: pd.Series) -> "Labelled":
        """The texts that have a label. Labels that differ only in case are one."""
        keep = (labels != "").to_numpy()
        spelling = {label.casefold(): label for label in labels[keep].value_counts(ascending=True).index}
        if len(spelling) < 2:
            raise UnsuitableCorpusError(
                "This needs texts with two labels or more. Load a corpus with a label column, or name one with --label."
            )
        if len(spelling) > _MOST_CLASSES:
            raise UnsuitableCorpusError(
                f"There are {len(spelling):,} labels, and the most is {_MOST_CLASSES}. Is it the right column?"
            )
        unified = labels[keep].str.casefold().map(spelling).to_numpy(object)
        return cls(texts[keep].reset_index(drop=True), unified)

    @classmethod
    def pooled(cls, parts: Sequence["Labelled"]) -> "Labelled":
        labels = pd.Series(np.concatenate([part.labels for part in parts]), dtype="str")
        return cls.of(pd.concat([part.texts for part in parts], ignore_index=True), labels)

    @cached_property
    def classes(self) -> frozenset[str]:
        """The labels, without their case."""
        return frozenset(label.casefold() for label in set(self.labels))

    @cached_property
    def digest(self) -> str:
        rows = pd.util.hash_pandas_object(pd.DataFrame({"text": self.texts, "label": self.labels}))
        return hashlib.sha256(rows.to_numpy().tobytes()).hexdigest()[:32]

    @property
    def commonest(self) -> str:
        return str(pd.Series(self.labels).mode()[0])


@dataclass(frozen=True, eq=False)
class Reading:
    """One post: its `pieces` with their kinds of mention, the paper's `tokens`, and WordNet's `categories` if any."""

    probabilities: pd.Series
    reasons: pd.DataFrame
    pieces: list[tuple[str, str]]
    tokens: list[str]
    categories: list[str]


def labels_match(corpora: Iterable[Labelled]) -> bool:
    """Whether one of them has every label of the others. A city may lack a class, but YES need not be a crash."""
    classes = [corpus.classes for corpus in corpora]
    return frozenset().union(*classes) in classes


def check_labels(corpora: Mapping[str, Labelled]) -> None:
    if not labels_match(corpora.values()):
        listed = "; ".join(f"{title} has {', '.join(sorted(set(own.labels)))}" for title, own in corpora.items())
        raise UnsuitableCorpusError(
            f"These corpora's labels do not match: {listed}. Choose corpora with the same labels, "
            "or give the classes the same names in the files."
        )


def labelled(study: Study) -> Labelled:
    return study.once("labelled", lambda: Labelled.of(study.corpus.text(), study.corpus.documents["label"]))


def _pool(teachers: Sequence[Study]) -> Labelled:
    teachers[0].require(Role.OWNER, "train a classifier")
    titles = distinct(teacher.name or teacher.corpus.documents["source"].iloc[0] for teacher in teachers)
    check_labels({title: labelled(teacher) for title, teacher in zip(titles, teachers, strict=True)})
    key = ("pooled", *(teacher.identity for teacher in teachers))
    return teachers[0].recent(key, lambda: Labelled.pooled([labelled(teacher) for teacher in teachers]))


def classifier(teachers: Sequence[Study], *, embedded: bool = False) -> Classifier:
    known = _pool(teachers)
    return teachers[0].recent(
        ("classifier", known.digest, embedded), lambda: Classifier.train(known.texts, known.labels, embedded=embedded)
    )


def classify(
    teachers: Sequence[Study], asked: QueryTexts, *, embedded: bool = False, adapt: bool = True
) -> pd.DataFrame:
    """The rows that were asked about, each with its `label` and `probability`."""
    return asked.with_answers(_predict(_pool(teachers), asked.texts, embedded=embedded, adapt=adapt))


def _predict(known: Labelled, texts: pd.DataFrame, *, embedded: bool, adapt: bool) -> pd.DataFrame:
    asked = join_fields(texts)
    model = Classifier.train(known.texts, known.labels, unlabelled=asked if adapt else None, embedded=embedded)
    return model.predict(asked)


def read(teachers: Sequence[Study], text: str, *, embedded: bool = False) -> Reading:
    model, posts = classifier(teachers, embedded=embedded), Posts.of(pd.Series([text]))
    source = wordnet.find()
    return Reading(
        pd.Series(model.probabilities(pd.Series([text]))[0], model.classes).sort_values(ascending=False),
        model.reasons(text),
        posts.marked(0),
        posts.prepared([LOC, DATE, TIME])[0],
        list(dict.fromkeys(source.look_up([text])[0].categories)) if source else [],
    )


def classes_of(study: Study, teachers: Sequence[Study], *, embedded: bool = False) -> pd.DataFrame:
    """For each mapped document: `label`, `probability`, and if it is `notable`, as all but the commonest class are.

    This becomes the result that links and the report show.
    """
    known = _pool(teachers)

    def compute() -> dict[str, pd.DataFrame]:
        table = _predict(known, study.mapped.texts.frame(), embedded=embedded, adapt=True)
        return {"classes": table.assign(notable=table["label"] != known.commonest)}

    return study.publish(LATEST, study.kept(("classes", known.digest, embedded), compute))["classes"]


def latest(study: Study) -> pd.DataFrame:
    """Without detail, a class that too few wrote is not notable."""
    classes = study.published(LATEST)["classes"]
    if study.access.detail:
        return classes
    label, labels = pd.factorize(classes["label"])
    return classes.assign(
        notable=classes["notable"] & study.anonymity.safe_groups(label, np.arange(len(label)), len(labels))[label]
    )


def timeline(study: Study, classes: pd.DataFrame) -> pd.DataFrame:
    """The number of notable `posts` of each `label` in each period, which is named by its first `date`."""
    times = study.mapped.documents["time"]
    dated = classes.assign(date=times)[classes["notable"] & times.notna()]
    days = (times.max() - times.min()).days if len(dated) else 0
    period = "D" if days < 90 else "W" if days < 400 else "M" if days < 4000 else "Y"
    dated = dated.assign(date=dated["date"].dt.to_period(period).dt.start_time)
    periods = dated.groupby(["label", "date"])
    counts = periods.size().reset_index(name="posts")
    if study.access.detail or counts.empty:
        return counts
    return counts[study.anonymity.safe_groups(periods.ngroup().to_numpy(), dated.index.to_numpy(), len(counts))]


def mistakes(cities: Mapping[str, Labelled], train: str, test: str) -> pd.DataFrame:
    """Every tested post's `text`, `truth`, `label` and `probability`, with the surest mistakes first."""
    teacher, tested = cities[train], cities[test]
    check_labels({train: teacher, test: tested})
    model = Classifier.train(teacher.texts, teacher.labels, unlabelled=tested.texts)
    table = model.predict(tested.texts).assign(text=tested.texts, truth=tested.labels)
    table["right"] = table["label"].str.casefold() == table["truth"].str.casefold()
    return table.sort_values(["right", "probability"], ascending=[True, False], kind="stable")
