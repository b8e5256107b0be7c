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
from geotext.result_tables import Tables
from geotext.service import published
from geotext.service.analyses import documents, terms
from geotext.service.cache import cached
from geotext.service.view import View
from geotext.workspace import result_store
from geotext.workspace.database import Workspace

if TYPE_CHECKING:
    from geotext.classify.default import SelfTrainingSVM
    from geotext.classify.explanation import PostExplanation

_CLASSES, _TRANSFER = "classes", "transfer"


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

    return explanation.explain_post(_classifier(training[0], _pooled(training), embeddings), text, wordnet.find())


def classify(
    view: View, training: Sequence[View], texts: QueryTexts, *, embeddings: bool = False, adapt: bool = True
) -> pd.DataFrame:
    """Return the rows that were asked about, each with its `label` and `probability`."""
    return _classified(view, _pooled(training), texts, embeddings, adapt)


def classify_corpus(view: View, training: Sequence[View], *, embeddings: bool = False) -> None:
    """Classify the view's own documents, and make that the result which `classes`, links and the report show."""
    published.save(view, _CLASSES, _corpus_classes(view, _pooled(training), embeddings))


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
    rows = classes(view).query("notable").sort_values("probability", ascending=False).groupby("label").head(per_class)
    return rows.assign(text=documents.openings(view, rows.index.to_numpy()).to_numpy())


def classes_layer(view: View) -> pd.DataFrame:
    """Return each mapped document's class with its id, position and time."""
    table = classes(view)[["label", "probability"]].reset_index(names="document")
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
    from geotext.classify.default import SelfTrainingSVM

    return SelfTrainingSVM.train(known.texts, known.labels, embedded=embeddings)


@cached(documents_only=True, size=2)
def _classified(view: View, known: LabelledTexts, texts: QueryTexts, embeddings: bool, adapt: bool) -> pd.DataFrame:
    from geotext.classify import prediction

    return prediction.classify_texts(known, texts, embeddings=embeddings, adapt=adapt)


@cached(documents_only=True, on_disk=True, optional=True)
def _corpus_classes(view: View, known: LabelledTexts, embeddings: bool) -> Tables:
    from geotext.classify import prediction

    return {"classes": prediction.classify_corpus(known, documents.indexed(view), embeddings=embeddings)}


@cached(documents_only=True)
def _mistakes(view: View, train: tuple[str, LabelledTexts], test: tuple[str, LabelledTexts]) -> pd.DataFrame:
    from geotext.classify import prediction

    return prediction.find_mistakes(dict([train, test]), train[0], test[0])
