"""The experiment of Schulz et al.: every feature group and learner, within each city and from each to each other."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import product

import numpy as np
import pandas as pd

from geotext.classify import comparison, trials, wordnet
from geotext.classify.default import Classifier
from geotext.classify.features import GROUPS, Features, needs_knowledge
from geotext.classify.knowledge import Concepts, Knowledge
from geotext.classify.learners import LEARNERS
from geotext.classify.posts import Posts
from geotext.classify.trials import ACROSS, FOLDS, WITHIN
from geotext.errors import UnsuitableCorpusError
from geotext.parallel import in_processes
from geotext.progress import listening, report
from geotext.result_tables import Tables, stack
from geotext.service import classifying
from geotext.service.access import Role
from geotext.service.classifying import Labelled
from geotext.service.study import Study
from geotext.workspace import result_store
from geotext.workspace.database import Workspace

PLAIN, DEFAULT, EMBEDDED = "Plain SVM", "Default", "Default with embeddings"
_LATEST = "latest transfer"
_QUICK_LEARNERS = ("svm", "bayes")
_Unit = tuple[str, str, int]  # the method, the scope, and the city that trains


def cities_of(studies: Mapping[str, Study]) -> dict[str, Labelled]:
    """Each corpus is a city. A single corpus is divided by its groups, if it has any."""
    for study in studies.values():
        study.require(Role.OWNER, "start the experiment")
    if len(studies) > 1 or (rows := study.corpus.documents.query("label != '' and group != ''"))["group"].nunique() < 2:
        return {title: classifying.labelled(study) for title, study in studies.items()}
    texts = study.corpus.text()
    return {group: Labelled.of(texts[own.index], own["label"]) for group, own in rows.groupby("group")}


def tasks(cities: Mapping[str, Labelled]) -> list[dict[str, Labelled]]:
    """The groups of cities whose labels match, such as the paper's two-class files apart from its four-class ones."""
    groups: list[dict[str, Labelled]] = []
    for title, city in sorted(cities.items(), key=lambda item: -len(item[1].classes)):
        matching = [group for group in groups if classifying.labels_match([*group.values(), city])]
        if matching:
            matching[0][title] = city
        else:
            groups.append({title: city})
    as_given = [{title: city for title, city in cities.items() if title in group} for group in groups]
    return sorted(as_given, key=lambda group: list(cities).index(next(iter(group))))


@dataclass(frozen=True, eq=False)
class Grid:
    """Each unit's result is kept in `workspace` as it comes, so that an interrupted run goes on where it stopped."""

    cities: Mapping[str, Labelled]
    knowledge: Knowledge | None
    workspace: Workspace | None = None
    quick: bool = False
    embedded: bool = False

    @property
    def fullest(self) -> str:
        return "+ALL" if self.knowledge else "+LOC+TIME"

    @cached_property
    def _all(self) -> Labelled:
        return Labelled.pooled(list(self.cities.values()))

    @cached_property
    def _city(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.cities)), [len(city.labels) for city in self.cities.values()])

    @cached_property
    def _posts(self) -> Posts:
        return Posts.of(self._all.texts)

    @cached_property
    def _concepts(self) -> list[Concepts]:
        return self.knowledge.look_up(self._all.texts.tolist()) if self.knowledge else []

    @property
    def _learners(self) -> Sequence[str]:
        return _QUICK_LEARNERS if self.quick else LEARNERS

    def _units(self) -> list[_Unit]:
        groups = ["Baseline", "+LOC+TIME", "+ALL"] if self.quick else list(GROUPS)
        groups = [group for group in groups if self.knowledge or not needs_knowledge(group)]
        cities, several = range(len(self.cities)), len(self.cities) > 1
        units = list(product([PLAIN, DEFAULT, *[EMBEDDED] * self.embedded, *groups], [ACROSS] * several, cities))
        if not (self.quick and several):
            foldable = [
                city for city in cities if pd.Series(self._all.labels[self._city == city]).value_counts().max() >= FOLDS
            ]
            units += product(groups, [WITHIN], foldable)
        if not units:
            raise UnsuitableCorpusError(f"This needs two labelled corpora, or one with {FOLDS} texts of one label.")
        return units

    def _address(self, unit: _Unit) -> tuple[str, object]:
        method, scope, city = unit
        source = self.knowledge.name if self.knowledge and method in GROUPS and needs_knowledge(method) else None
        digests = [city.digest for city in self.cities.values()]
        return digests[city], (method, scope, self._learners, source, digests if scope == ACROSS else None)

    def _work(self, units: Sequence[_Unit]) -> Iterator[Callable[[], Tables]]:
        features: dict[str, Features] = {}
        for method, scope, city in units:
            own, labels = np.flatnonzero(self._city == city), self._all.labels
            if method not in GROUPS:
                yield partial(_unabstracted, method, self._all, self._city, city)
                continue
            if method not in features:
                features = {method: Features.of(self._posts, method, self._concepts)}
            # Only the columns that the city knows travel to the worker.
            known = partial(features[method].take, columns=features[method].known(own))
            if scope == WITHIN:
                yield partial(trials.within, known(own), labels[own], self._learners)
            else:
                yield partial(trials.across, known(np.arange(len(labels))), labels, self._city, city, self._learners)

    def run(self) -> dict[str, pd.DataFrame]:
        units, concepts = self._units(), self._concepts
        found = ((unit, result_store.read(self.workspace, *self._address(unit))) for unit in units if self.workspace)
        done = {unit: result for unit, result in found if result}
        waiting = [unit for unit in units if unit not in done]
        report("Training and testing", 1 - len(waiting) / len(units))
        for count, result in enumerate(in_processes(self._work(waiting), alone=len(waiting) < 12), 1):
            done[waiting[count - 1]] = result
            if self.workspace:
                result_store.write(self.workspace, *self._address(waiting[count - 1]), result)
            report(done=1 - (len(waiting) - count) / len(units))
        tables = self._tables({unit: done[unit] for unit in units})
        return tables | ({"concepts": comparison.top_concepts(concepts, self._all.labels)} if concepts else {})

    def _tables(self, results: Mapping[_Unit, Tables]) -> dict[str, pd.DataFrame]:
        titles, scored, ruled = np.array(list(self.cities), object), [], []
        for (method, scope, city), result in results.items():
            tested = titles[result["scores"]["test"] if scope == ACROSS else city]
            scored.append(result["scores"].assign(scope=scope, method=method, train=titles[city], test=tested))
            if "rules" in result:
                ruled.append(result["rules"].assign(method=method, train=titles[city])[["train", "method", "rule"]])
        scores = pd.concat(scored, ignore_index=True)
        scores = scores[["scope", "train", "test", "method", "learner", "weighted_f1", "macro_f1"]]
        tokens = pd.Series(self._posts.prepared()).groupby(titles[self._city], sort=False)
        majority = {title: (city.labels == city.commonest).mean() for title, city in self.cities.items()}
        balance = comparison.class_balance(scores, self.fullest, pd.Series(majority))
        missing = ", ".join(filter(needs_knowledge, GROUPS))
        setup = {
            "cities": len(titles),
            "classes": ", ".join(sorted(set(self._all.labels))),
            "learners": ", ".join(self._learners),
            "knowledge": self.knowledge.name if self.knowledge else "",
            "notes": "" if self.knowledge else f"Not run: {missing}. {wordnet.MISSING}",
        }
        tables = {
            "setup": pd.DataFrame([setup]),
            "summary": comparison.summary(scores),
            "learners": comparison.wilcoxon(scores, self.fullest),
            **comparison.rank_tests(scores),
            "pairs": comparison.by_method(scores).query("scope == @ACROSS").drop(columns="scope"),
            "balance": balance,
            "balance_correlation": comparison.balance_correlation(balance),
            "overlap": comparison.token_overlap({title: set().union(*posts) for title, posts in tokens}),
            "rules": pd.concat(ruled, ignore_index=True) if ruled else pd.DataFrame(),
            "scores": scores,
        }
        return {name: table.reset_index(drop=True) for name, table in tables.items() if len(table)}


def _unabstracted(method: str, posts: Labelled, city: np.ndarray, trainer: int) -> Tables:
    """The scores of a method that is not the paper's. The default adapts to each city apart."""
    texts, labels, rows = posts.texts[city == trainer], posts.labels[city == trainer], []
    plain = trials.plain_svm(texts, labels, posts.texts) if method == PLAIN else None
    for other in np.unique(city[city != trainer]):
        asked = posts.texts[city == other]
        if plain is None:
            with listening(lambda *_: None):
                model = Classifier.train(texts, labels, unlabelled=asked, embedded=method == EMBEDDED)
                guess = model.predict(asked)["label"].to_numpy(object)
        else:
            guess = plain[city == other]
        rows.append({"learner": "svm", "test": other, **trials.score(posts.labels[city == other], guess)})
    return {"scores": pd.DataFrame(rows)}


def experiment(
    studies: Mapping[str, Study],
    *,
    knowledge: Knowledge | None = None,
    workspace: Workspace | None = None,
    quick: bool = False,
    embedded: bool = False,
) -> dict[str, pd.DataFrame]:
    """The tables, with a first column of `classes` if the corpora pose several tasks. WordNet is the usual source."""
    workspace = workspace or next((study.workspace for study in studies.values() if study.workspace), None)
    source = knowledge or wordnet.find()
    results = [Grid(cities, source, workspace, quick, embedded).run() for cities in tasks(cities_of(studies))]
    if len(results) == 1:
        return results[0]
    return stack({result["setup"].pop("classes")[0]: result for result in results}, "classes")


def publish(study: Study, result: Tables) -> None:
    """Makes this the summary that `latest` gives. It names no other corpus."""
    study.publish(_LATEST, {"summary": result["summary"]})


def latest(study: Study) -> pd.DataFrame:
    return study.published(_LATEST)["summary"]
