"""The experiment of Schulz et al.: every feature group and learner, within each city and from each to each other."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple, Protocol

import numpy as np
import pandas as pd

from geotext.arrays import Ints
from geotext.classify import score_tables, validation, wordnet
from geotext.classify.default import SelfTrainingSVM
from geotext.classify.features import GROUPS, FeatureCounts, needs_knowledge
from geotext.classify.knowledge import Concepts, KnowledgeSource
from geotext.classify.labelled_texts import LabelledTexts, labels_match
from geotext.classify.learners import LEARNERS
from geotext.classify.preprocessing import TokenisedPosts
from geotext.classify.validation import ACROSS, FOLDS, WITHIN
from geotext.corpus.inputs import CorpusLike, as_corpus
from geotext.errors import InputError, UnsuitableCorpusError
from geotext.parallel import in_processes
from geotext.progress import listening, report
from geotext.result_tables import Tables, stack

PLAIN = "Plain SVM"
DEFAULT = "Default"
EMBEDDED = "Default with embeddings"
_QUICK_GROUPS = ("Baseline", "+LOC+TIME", "+ALL")
_QUICK_LEARNERS = ("svm", "bayes")
_MIN_UNITS_FOR_PROCESSES = 12


class UnitStore(Protocol):
    """Keeps the experiment's finished units, so that an interrupted run goes on where it stopped.

    `fingerprint` is the digest of the training city's texts and labels. `key` is a tuple of everything else that the
    result depends on, whose repr is the same in every process.
    """

    def read(self, fingerprint: str, key: object, /) -> Tables | None:
        """Return what was written under the fingerprint and key, or None."""

    def write(self, fingerprint: str, key: object, tables: Tables, /) -> None:
        """Keep the tables."""


def evaluate_transfer(
    corpora: Mapping[str, CorpusLike | LabelledTexts],
    *,
    knowledge: KnowledgeSource | None = None,
    quick: bool = False,
    embeddings: bool = False,
    store: UnitStore | None = None,
) -> Tables:
    """Return the paper's tables on how well a classifier trained in one city does in another.

    Ten feature groups and five learners are tested in stratified ten-fold within each city, and from each city to
    each other. A plain SVM and geotext's default are tested from city to city beside them.

    Parameters
    ----------
    corpora
        By the city's name, a DataFrame, a path or a corpus with labels. A single one is divided by its groups, if it
        has any. Cities whose labels match form one task.
    knowledge
        The source of types and categories: `wordnet.find()` or a `DBpedia`. Without one, the feature groups that need
        it are not run, and `setup` says so.
    quick
        Whether to run only three feature groups and two learners and, given several cities, only from city to city.
        The full experiment takes minutes a city.
    embeddings
        Whether also to test the default with MiniLM's sentence vectors.
    store
        Where to keep each unit of work as it ends, and to find those of an earlier run.

    Returns
    -------
    Tables by name, less any that are empty. With several tasks, each table's first column is the task's `classes`.

    - `scores`: `scope` ("within" or "across"), `train`, `test`, `method`, `learner`, `weighted_f1` and `macro_f1`.
    - `pairs` and `summary`: the same by pair of cities, and by method.
    - `friedman`, `ranks` and `nemenyi`: whether the feature groups differ.
    - `learners`: Wilcoxon's test of the fullest group against the baseline, for each learner.
    - `balance`, `balance_correlation` and `overlap`: transfer against class balance, and the tokens that cities share.
    - `concepts` and `rules`: the commonest types and categories, and RIPPER's rules in words.
    - `setup`: what was run.

    References
    ----------
    Schulz, Guckelsberger and Janssen, on semantic abstraction for classifying incident tweets; see docs/schulz.md.

    Examples
    --------
    >>> import geotext
    >>> cities = {name: geotext.load(f"example-{name}").corpus.to_frame() for name in ("saltmere", "tarnholm")}
    >>> cities = {name: posts.query("label != ''").head(60) for name, posts in cities.items()}
    >>> evaluate_transfer(cities, quick=True)["summary"]["method"].tolist()
    ['Plain SVM', 'Default', 'Baseline', '+LOC+TIME']
    """
    tasks = group_into_tasks(split_into_cities(corpora))
    results = [TransferExperiment(cities, knowledge, store, quick, embeddings).run() for cities in tasks]
    if len(results) == 1:
        return results[0]
    by_classes = {}
    for tables in results:
        classes = tables["setup"].pop("classes")[0]
        by_classes[classes] = tables
    return stack(by_classes, "classes")


def split_into_cities(corpora: Mapping[str, CorpusLike | LabelledTexts]) -> dict[str, LabelledTexts]:
    """Return each city's labelled texts. A corpus is a city, but a single corpus is divided by its groups, if any."""
    if not corpora:
        raise InputError("This needs a labelled corpus.")
    title, first = next(iter(corpora.items()))
    if len(corpora) > 1 or isinstance(first, LabelledTexts):
        return {name: LabelledTexts.of_corpus(data) for name, data in corpora.items()}
    corpus = as_corpus(first)
    grouped = corpus.documents.query("label != '' and group != ''")
    if grouped["group"].nunique() < 2:
        return {title: LabelledTexts.of_corpus(corpus)}
    texts = corpus.text()
    return {group: LabelledTexts.of(texts[rows.index], rows["label"]) for group, rows in grouped.groupby("group")}


def group_into_tasks(cities: Mapping[str, LabelledTexts]) -> list[dict[str, LabelledTexts]]:
    """Return the sets of cities whose labels match, such as the paper's two-class files and its four-class ones."""
    task_of: dict[str, int] = {}
    tasks: list[list[LabelledTexts]] = []
    # The most classes first, so that a city that lacks a class finds the task that has it.
    for title, city in sorted(cities.items(), key=lambda item: -len(item[1].classes)):
        matching = [number for number, task in enumerate(tasks) if labels_match([*task, city])]
        if matching:
            task_of[title] = matching[0]
            tasks[matching[0]].append(city)
        else:
            task_of[title] = len(tasks)
            tasks.append([city])
    in_given_order: dict[int, dict[str, LabelledTexts]] = {}
    for title, city in cities.items():
        in_given_order.setdefault(task_of[title], {})[title] = city
    return list(in_given_order.values())


class _Unit(NamedTuple):
    """One piece of work: a method, trained on the city of this number, and tested in that scope."""

    method: str
    scope: str
    city: int


@dataclass(frozen=True, eq=False)
class TransferExperiment:
    """The experiment on one task's cities. `evaluate_transfer` describes the settings and the tables."""

    cities: Mapping[str, LabelledTexts]
    knowledge: KnowledgeSource | None
    store: UnitStore | None = None
    quick: bool = False
    embeddings: bool = False

    def run(self) -> Tables:
        """Run the units that the store lacks, and return the tables."""
        units = self._units()
        concepts = self._concepts  # before the step below is reported, since the source reports steps of its own
        done = self._read_kept(units)
        waiting = [unit for unit in units if unit not in done]
        report("Training and testing", 1 - len(waiting) / len(units))
        results = in_processes(self._jobs(waiting), alone=len(waiting) < _MIN_UNITS_FOR_PROCESSES)
        for unit, result in zip(waiting, results, strict=True):
            done[unit] = result
            if self.store is not None:
                self.store.write(*self._store_key(unit), result)
            report(done=1 - (len(units) - len(done)) / len(units))
        tables = self._tables({unit: done[unit] for unit in units})
        if concepts:
            tables["concepts"] = score_tables.top_concepts(concepts, self._pooled.labels)
        return tables

    @cached_property
    def _pooled(self) -> LabelledTexts:
        return LabelledTexts.concat(self.cities.values())

    @cached_property
    def _city_ids(self) -> Ints:
        """The number of each pooled post's city."""
        return np.repeat(np.arange(len(self.cities)), [len(city.labels) for city in self.cities.values()])

    @cached_property
    def _posts(self) -> TokenisedPosts:
        return TokenisedPosts.of(self._pooled.texts)

    @cached_property
    def _concepts(self) -> list[Concepts]:
        return self.knowledge.look_up(self._pooled.texts.tolist()) if self.knowledge else []

    @property
    def _learners(self) -> Sequence[str]:
        return _QUICK_LEARNERS if self.quick else LEARNERS

    def _units(self) -> list[_Unit]:
        wanted = _QUICK_GROUPS if self.quick else GROUPS
        groups = [group for group in wanted if self.knowledge or not needs_knowledge(group)]
        cities = range(len(self.cities))
        units = []
        if len(cities) > 1:
            methods = [PLAIN, DEFAULT, EMBEDDED] if self.embeddings else [PLAIN, DEFAULT]
            units += [_Unit(method, ACROSS, city) for method in [*methods, *groups] for city in cities]
        if len(cities) == 1 or not self.quick:
            large_enough = [city for city in cities if self._largest_class(city) >= FOLDS]
            units += [_Unit(group, WITHIN, city) for group in groups for city in large_enough]
        if not units:
            raise UnsuitableCorpusError(f"This needs two labelled corpora, or one with {FOLDS} texts of one label.")
        return units

    def _largest_class(self, city: int) -> int:
        return int(pd.Series(self._pooled.labels[self._city_ids == city]).value_counts().max())

    def _store_key(self, unit: _Unit) -> tuple[str, object]:
        source = None
        if self.knowledge and unit.method in GROUPS and needs_knowledge(unit.method):
            source = self.knowledge.key
        digests = tuple(city.digest for city in self.cities.values())
        tested_on = digests if unit.scope == ACROSS else None
        return digests[unit.city], (unit.method, unit.scope, self._learners, source, tested_on)

    def _read_kept(self, units: Sequence[_Unit]) -> dict[_Unit, Tables]:
        if self.store is None:
            return {}
        kept = {unit: self.store.read(*self._store_key(unit)) for unit in units}
        return {unit: tables for unit, tables in kept.items() if tables}

    def _jobs(self, units: Sequence[_Unit]) -> Iterator[Callable[[], Tables]]:
        """Yield a call for each unit. Only one feature group's counts are held at a time."""
        labels, city_ids = self._pooled.labels, self._city_ids
        counted_group = None
        for method, scope, city in units:
            if method not in GROUPS:
                yield partial(_score_other_method, method, self._pooled, city_ids, city)
                continue
            if method != counted_group:
                features = FeatureCounts.of(self._posts, method, self._concepts)
                counted_group = method
            rows = np.flatnonzero(city_ids == city)
            # Only the columns that the city knows travel to the worker.
            columns = features.known_columns(rows)
            if scope == WITHIN:
                yield partial(validation.within_city, features.take(rows, columns), labels[rows], self._learners)
            else:
                every_city = features.take(np.arange(len(labels)), columns)
                yield partial(validation.across_cities, every_city, labels, city_ids, city, self._learners)

    def _tables(self, results: Mapping[_Unit, Tables]) -> Tables:
        titles = np.array(list(self.cities), object)
        unit_scores, unit_rules = [], []
        for (method, scope, city), result in results.items():
            tested = titles[result["scores"]["test"] if scope == ACROSS else city]
            unit_scores.append(result["scores"].assign(scope=scope, method=method, train=titles[city], test=tested))
            if "rules" in result:
                rules = result["rules"].assign(method=method, train=titles[city])
                unit_rules.append(rules[["train", "method", "rule"]])
        scores = pd.concat(unit_scores, ignore_index=True)
        scores = scores[["scope", "train", "test", "method", "learner", "weighted_f1", "macro_f1"]]
        fullest_group = "+ALL" if self.knowledge else "+LOC+TIME"
        tokens = pd.Series(self._posts.paper_tokens()).groupby(titles[self._city_ids], sort=False)
        majority = {title: (city.labels == city.majority_label).mean() for title, city in self.cities.items()}
        balance = score_tables.class_balance(scores, fullest_group, pd.Series(majority))
        tables = {
            "setup": self._setup(),
            "summary": score_tables.summary(scores),
            "learners": score_tables.wilcoxon(scores, fullest_group),
            **score_tables.rank_tests(scores),
            "pairs": score_tables.mean_over_learners(scores).query("scope == @ACROSS").drop(columns="scope"),
            "balance": balance,
            "balance_correlation": score_tables.balance_correlation(balance),
            "overlap": score_tables.token_overlap({title: set().union(*posts) for title, posts in tokens}),
            "rules": pd.concat(unit_rules, ignore_index=True) if unit_rules else pd.DataFrame(),
            "scores": scores,
        }
        return {name: table.reset_index(drop=True) for name, table in tables.items() if len(table)}

    def _setup(self) -> pd.DataFrame:
        not_run = ", ".join(filter(needs_knowledge, GROUPS))
        setup = {
            "cities": len(self.cities),
            "classes": ", ".join(sorted(set(self._pooled.labels))),
            "learners": ", ".join(self._learners),
            "knowledge": self.knowledge.name if self.knowledge else "",
            "notes": "" if self.knowledge else f"Not run: {not_run}. {wordnet.MISSING}",
        }
        return pd.DataFrame([setup])


def _score_other_method(method: str, posts: LabelledTexts, city_ids: Ints, training_city: int) -> Tables:
    """Score the plain SVM or the default on each other city. The default adapts to each city apart."""
    texts = posts.texts[city_ids == training_city]
    labels = posts.labels[city_ids == training_city]
    plain = validation.plain_svm(texts, labels, posts.texts) if method == PLAIN else None
    rows = []
    for city in np.unique(city_ids[city_ids != training_city]):
        tested = city_ids == city
        if plain is None:
            with listening(lambda *_: None):  # or its steps would replace the experiment's progress
                model = SelfTrainingSVM.train(
                    texts, labels, unlabelled=posts.texts[tested], embedded=method == EMBEDDED
                )
                predicted = model.predict(posts.texts[tested])["label"].to_numpy(object)
        else:
            predicted = plain[tested]
        rows.append({"learner": "svm", "test": city, **validation.f1_scores(posts.labels[tested], predicted)})
    return {"scores": pd.DataFrame(rows)}
