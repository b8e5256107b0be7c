"""Classifying posts with what labelled corpora teach, and the experiment of Schulz et al.

The library's modules are imported late, since they import scikit-learn.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import pandas as pd

from geotext.classify import class_counts
from geotext.classify.knowledge import KnowledgeSource
from geotext.classify.labelled_texts import LabelledTexts, check_labels, pool
from geotext.corpus.query_texts import QueryTexts
from geotext.corpus.texts import join_fields
from geotext.result_tables import Tables
from geotext.service import published
from geotext.service.analyses import documents, terms
from geotext.service.cache import cached
from geotext.service.view import View
from geotext.workspace import label_store, result_store
from geotext.workspace.database import Workspace

if TYPE_CHECKING:
    from geotext.classify.default import SelfTrainingSVM
    from geotext.classify.explanation import PostExplanation

_CLASSES, _TRANSFER = "classes", "transfer"
_QUEUE = 200


@dataclass(frozen=True, eq=False)
class ClassMap:
    """A classified corpus: its number of `texts`, and of the notable classes their `counts`, times and places."""

    texts: int
    counts: pd.Series
    over_time: pd.DataFrame
    distributions: dict[str, terms.Distribution]


@dataclass(frozen=True)
class WorkspaceUnits:
    """Keeps the experiment's units in a workspace, so that an interrupted run goes on where it stopped."""

    workspace: Workspace

    def read(self, fingerprint: str, key: object, /) -> Tables | None:
        return result_store.read(self.workspace, fingerprint, key)

    def write(self, fingerprint: str, key: object, tables: Tables, /) -> None:
        result_store.write(self.workspace, fingerprint, key, tables)


def explain(view: View, training: Sequence[View], text: str, *, embeddings: bool = False) -> PostExplanation:
    """Return one post's classes, the words that decided, and its places and times."""
    from geotext.classify import explanation, wordnet

    return explanation.explain_post(_classifier_for_few(view, training, embeddings), text, wordnet.find())


def _classifier_for_few(view: View, training: Sequence[View], embeddings: bool) -> SelfTrainingSVM:
    """Return the model for posts that are too few to adapt to: the one that classifies the view's own texts.

    If those are of another kind than the labelled ones, and none has been taught, they say nothing about a post.
    """
    known, taught = _pooled(training), taught_labels(view, training)
    if taught or all(corpus.name != view.name for corpus in training):
        adapted = _adapted_classifier(view, known, embeddings, taught)
        if taught or adapted.is_self_trained:
            return adapted
    return _classifier(training[0], known, embeddings)


def classify(
    view: View,
    training: Sequence[View],
    texts: QueryTexts,
    *,
    embeddings: bool = False,
    adapt: bool = True,
    taught_on: View | None = None,
) -> pd.DataFrame:
    """Return the rows that were asked about, each with its `label`, `probability` and whether it is `familiar`.

    The labels that the owner gave to the posts of `taught_on` count too. Texts that are too few to adapt to are
    taken to be like that corpus's.
    """
    from geotext.classify import default, prediction

    taught = () if taught_on is None else taught_labels(taught_on, training)
    if taught_on is not None and adapt and len(texts.texts) < default.MIN_TO_ADAPT:
        model = _classifier_for_few(taught_on, training, embeddings)
        return texts.with_answers(prediction.predict(model, join_fields(texts.texts), taught))
    return _classified(view, _pooled(training), texts, embeddings, adapt, taught)


def class_names(view: View, training: Sequence[View]) -> list[str]:
    """Return the labels that some corpora teach: first that of nothing in particular, and then the commonest first."""
    known = _pooled(training)
    return list(dict.fromkeys([known.background_label, *pd.Series(known.labels).value_counts().index]))


def taught_labels(view: View, training: Sequence[View]) -> tuple[tuple[str, str], ...]:
    """Return the text and label of each post that the owner has labelled for this task, the oldest first."""
    workspace = view.dataset.workspace
    stored = label_store.labels(workspace, view.name, task_of(view, training)) if workspace else {}
    texts = _texts_by_id(view) if stored else {}
    return tuple((texts[text_id], label) for text_id, label in stored.items() if text_id in texts)


def task_of(view: View, training: Sequence[View]) -> frozenset[str]:
    """Return what tells one task's labels from another's: its classes."""
    return frozenset(_pooled(training).classes)


@cached(documents_only=True)
def _texts_by_id(view: View) -> dict[str, str]:
    """Of the whole corpus, so that a filter takes no label away."""
    return {label_store.text_id(text): text for text in view.dataset.corpus.text()}


def least_sure(
    view: View, training: Sequence[View], taught: tuple[tuple[str, str], ...], *, embeddings: bool = False
) -> pd.DataFrame:
    """Return the `text`, `label` and `probability` of the posts that are most worth labelling, after `taught`."""
    from geotext.classify.active_learning import most_uncertain

    answers, texts = (
        _corpus_classes(view, _pooled(training), embeddings, taught)["classes"],
        documents.corpus(view).text(),
    )
    return answers.assign(text=texts).iloc[most_uncertain(texts, answers, _QUEUE)]


def learning_curve(view: View, training: Sequence[View]) -> pd.DataFrame:
    """Return how F1 grows as the view's own labels are revealed, the least sure first or at random."""
    return _learning_curve(view, _pooled(training), _labelled(view))["curve"]


@cached(documents_only=True, on_disk=True, optional=True)
def _learning_curve(view: View, known: LabelledTexts, own: LabelledTexts) -> Tables:
    from geotext.classify import active_learning

    check_labels({"What it learns from": known, view.name: own})
    return {"curve": active_learning.learning_curve(known, own)}


def classify_corpus(
    view: View, training: Sequence[View], *, embeddings: bool = False, background: str | None = None
) -> None:
    """Classify the view's own documents, and make that the result which `classes`, links and the report show.

    Every class is notable but the `background`, which by default is the first of `class_names`.
    """
    known = _pooled(training)
    taught = taught_labels(view, training)
    answers = _corpus_classes(view, known, embeddings, taught)["classes"]
    answers = answers.assign(taught=documents.corpus(view).text().isin(dict(taught)).to_numpy() if taught else False)
    mapped = answers[documents.corpus(view).is_mapped].reset_index(drop=True)
    notable = mapped["label"] != (known.background_label if background is None else background)
    published.save(view, _CLASSES, {"classes": mapped.assign(notable=notable)})


def unfamiliar_share(view: View) -> float:
    """Return the share of the classified documents that are unlike the texts that taught the model."""
    return round(float(1 - classes(view)["familiar"].mean()), 2)


def classes(view: View) -> pd.DataFrame:
    """Return each mapped document's `label` and `probability`, and whether its class is `notable`."""
    return published.read(view, _CLASSES)["classes"]


def class_map(view: View) -> ClassMap:
    """Return how many documents each notable class has, when they were written and where."""
    table = classes(view)
    notable = table[table["notable"]]
    return ClassMap(
        texts=len(table),
        counts=notable["label"].value_counts(),
        over_time=class_counts.counts_over_time(table, documents.indexed(view).corpus.documents["time"]),
        distributions={
            label: terms.Distribution(documents.positions(view, rows.index.to_numpy()))
            for label, rows in notable.groupby("label")
        },
    )


def surest_posts(view: View, per_class: int = 8) -> pd.DataFrame:
    """Return the `text`, `label` and `probability` of the posts most surely in each notable class."""
    guessed = classes(view).query("notable and not taught")
    rows = guessed.sort_values("probability", ascending=False).groupby("label").head(per_class)
    return rows.assign(text=documents.openings(view, rows.index.to_numpy()).to_numpy())


def classes_layer(view: View) -> pd.DataFrame:
    """Return each mapped document's class with its id, position and time."""
    table = classes(view)[["label", "probability", "familiar"]].reset_index(names="document")
    return documents.with_ids(view, table).assign(time=documents.indexed(view).corpus.documents["time"])


def city_titles(view: View, corpora: Sequence[View]) -> list[str]:
    """Return the names of the cities that some corpora hold: a corpus each, or the groups of a single one."""
    return list(_cities_of(corpora))


def mistakes(view: View, corpora: Sequence[View], train: str, test: str) -> pd.DataFrame:
    """Return the classes that one city's model gives to another's posts, the surest mistakes first."""
    cities = _cities_of(corpora)
    return _mistakes(view, (train, cities[train]), (test, cities[test]))


def run_and_publish_experiment(view: View, corpora: Sequence[View], *, quick: bool) -> Tables:
    """Return the `experiment` on corpora whose labels match. If the view's is one, links show its summary."""
    from geotext.classify import wordnet

    cities = _cities_of(corpora)
    check_labels(cities)
    tables = _compared(view, tuple(cities.items()), quick, wordnet.find() is not None)
    if any(corpus.name == view.name for corpus in corpora):
        published.save(view, _TRANSFER, {"summary": tables["summary"]})
    return tables


def published_summary(view: View) -> pd.DataFrame:
    """Return the summary of the owner's last `run_and_publish_experiment`. It names no other corpus."""
    return published.read(view, _TRANSFER)["summary"]


def experiment(
    corpora: Mapping[str, View],
    *,
    knowledge: KnowledgeSource | None = None,
    workspace: Workspace | None = None,
    quick: bool = False,
    embeddings: bool = False,
) -> Tables:
    """Return the tables of Schulz et al. The knowledge is WordNet unless given, and units are kept in `workspace`."""
    from geotext.classify import wordnet

    workspace = workspace or next((view.dataset.workspace for view in corpora.values() if view.dataset.workspace), None)
    return _evaluate(_cities(corpora), workspace, knowledge or wordnet.find(), quick=quick, embeddings=embeddings)


def _evaluate(
    cities: Mapping[str, LabelledTexts], workspace: Workspace | None, knowledge: KnowledgeSource | None, **options: bool
) -> Tables:
    from geotext.classify.experiment import evaluate_transfer

    store = WorkspaceUnits(workspace) if workspace else None
    return evaluate_transfer(cities, knowledge=knowledge, store=store, **options)


@cached(documents_only=True)
def _compared(view: View, cities: tuple[tuple[str, LabelledTexts], ...], quick: bool, with_wordnet: bool) -> Tables:
    from geotext.classify import wordnet

    return _evaluate(dict(cities), view.dataset.workspace, wordnet.find() if with_wordnet else None, quick=quick)


@cached(documents_only=True)
def _labelled(view: View) -> LabelledTexts:
    return LabelledTexts.of_corpus(documents.corpus(view))


def _pooled(training: Sequence[View]) -> LabelledTexts:
    return _pool(training[0], tuple(view.documents_only() for view in training))


@cached(documents_only=True)
def _pool(view: View, training: tuple[View, ...]) -> LabelledTexts:
    titles = [one.name or documents.corpus(one).documents["source"].iloc[0] for one in training]
    return pool([_labelled(one) for one in training], titles)


def _cities_of(corpora: Sequence[View]) -> dict[str, LabelledTexts]:
    return _cities({corpus.name: corpus for corpus in corpora})


def _cities(corpora: Mapping[str, View]) -> dict[str, LabelledTexts]:
    if len(corpora) == 1:
        ((title, view),) = corpora.items()
        return _groups(view, title)
    return {title: _labelled(view) for title, view in corpora.items()}


@cached(documents_only=True)
def _groups(view: View, title: str) -> dict[str, LabelledTexts]:
    from geotext.classify.experiment import split_into_cities

    return split_into_cities({title: documents.corpus(view)})


@cached(documents_only=True)
def _classifier(view: View, known: LabelledTexts, embeddings: bool) -> SelfTrainingSVM:
    from geotext.classify import prediction

    return prediction.train_classifier(known, embeddings=embeddings)


@cached(documents_only=True, size=2)
def _adapted_classifier(
    view: View, known: LabelledTexts, embeddings: bool, taught: tuple[tuple[str, str], ...]
) -> SelfTrainingSVM:
    from geotext.classify import prediction

    return prediction.train_classifier(known, documents.corpus(view).text(), embeddings=embeddings, taught=taught)


@cached(documents_only=True, size=2)
def _classified(
    view: View,
    known: LabelledTexts,
    texts: QueryTexts,
    embeddings: bool,
    adapt: bool,
    taught: tuple[tuple[str, str], ...],
) -> pd.DataFrame:
    from geotext.classify import prediction

    return prediction.classify_texts(known, texts, embeddings=embeddings, adapt=adapt, taught=taught)


@cached(documents_only=True)
def _corpus_classes(view: View, known: LabelledTexts, embeddings: bool, taught: tuple[tuple[str, str], ...]) -> Tables:
    """Only the untaught result is kept on disk, or each round of labels would leave a file."""
    return _classes_of(view, known, embeddings, taught) if taught else _untaught_classes(view, known, embeddings)


@cached(documents_only=True, on_disk=True, optional=True)
def _untaught_classes(view: View, known: LabelledTexts, embeddings: bool) -> Tables:
    return _classes_of(view, known, embeddings, ())


def _classes_of(view: View, known: LabelledTexts, embeddings: bool, taught: tuple[tuple[str, str], ...]) -> Tables:
    from geotext.classify import prediction

    texts = documents.corpus(view).text()
    return {"classes": prediction.train_and_predict(known, texts, embeddings=embeddings, taught=taught)}


@cached(documents_only=True)
def _mistakes(view: View, train: tuple[str, LabelledTexts], test: tuple[str, LabelledTexts]) -> pd.DataFrame:
    from geotext.classify import prediction

    return prediction.find_mistakes(dict([train, test]), train[0], test[0])
