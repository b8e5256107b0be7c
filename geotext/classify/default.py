"""The default classifier: words with their kinds beside them, adapted to the city that it is asked about."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import optimize, sparse, special
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from geotext.arrays import Floats, Ints
from geotext.classify import embeddings, lexicon, location_tagger
from geotext.classify.features import bigrams, count
from geotext.classify.posts import LOC, Posts
from geotext.progress import report
from geotext.text.scanner import SENTENCE

LEAST_TO_ADAPT, _MOST_TO_ADAPT = 100, 3000
_ROUNDS, _GUESS_WEIGHT = 2, 0.25
_C = 0.2
_EMBEDDING_WEIGHT = 0.7
_NAME_ZIPF = 4.6  # a rarer word with a capital is taken for a name
_BATCH = 20_000
_MOST_EXPLAINED = 120


def describe(texts: pd.Series) -> Iterator[list[str]]:
    """Each post's lemmas and their pairs, the same with kinds in place of words, and the kinds that occur together."""
    posts = Posts.of(texts.str.replace(r"@\w+", " ǂuser ", regex=True))
    stream = posts.stream
    kinds = [[lexicon.KINDS.get(w) or (LOC if w in lexicon.PLACES else w) for w in own] for own in posts.lemmas]
    word, capital = stream.word.tolist(), (stream.capital & (stream.gap < SENTENCE)).tolist()
    for first, last in posts.bounds:
        plain = [lemma for at in range(first, last) for lemma in posts.lemmas[word[at]]]
        abstract = [
            "NAME" if capital[at] and not kind.isupper() and location_tagger.zipf(kind) < _NAME_ZIPF else kind
            for at in range(first, last)
            for kind in kinds[word[at]]
        ]
        together = combinations(sorted({kind for kind in abstract if kind.isupper()}), 2)
        yield [*plain, *bigrams(plain), *abstract, *bigrams(abstract), *(f"{a}&{b}" for a, b in together)]


@dataclass(frozen=True, eq=False)
class Classifier:
    """`weights` has a column per class, and a row for each feature, each dimension of any embedding, and the bias."""

    classes: np.ndarray
    counter: CountVectorizer
    embedded: bool
    weights: Floats
    temperature: float

    @classmethod
    def train(
        cls, texts: pd.Series, labels: np.ndarray, *, unlabelled: pd.Series | None = None, embedded: bool = False
    ) -> "Classifier":
        """With enough `unlabelled` texts from where it will be used, it also learns from its own guesses about them."""
        report("Learning the classes")
        classes, truth = np.unique(labels, return_inverse=True)
        if unlabelled is not None and len(unlabelled) >= LEAST_TO_ADAPT:
            # Sorted, so that the order of a file's rows changes nothing.
            distinct = unlabelled.sort_values()
            texts = pd.concat([texts, distinct.iloc[:: len(distinct) // _MOST_TO_ADAPT + 1]])
        counts, names = count(describe(texts), binary=True)
        known = counts.sum(axis=0) >= 2
        counter = CountVectorizer(analyzer=list, binary=True, dtype=np.float32, vocabulary=[*names[known], ""])
        counts = sparse.hstack([counts[:, known], sparse.csr_array((len(texts), 1))], format="csr")
        posts = _join(counts, texts, embedded=embedded)
        labelled, others = posts[: len(truth)], posts[len(truth) :]
        weights = _fit(labelled, truth, len(classes))
        for _ in range(_ROUNDS if others.shape[0] else 0):
            guesses = (others @ weights).argmax(axis=1)
            trust = np.append(np.ones(len(truth)), np.full(len(guesses), _GUESS_WEIGHT))
            weights = _fit(posts, np.append(truth, guesses), len(classes), trust)
        return cls(classes, counter, embedded, weights, _temperature(labelled, truth, len(classes)))

    def scores(self, texts: pd.Series) -> Floats:
        parts = []
        for first in range(0, len(texts), _BATCH):
            report("Classifying", first / len(texts))
            batch = texts.iloc[first : first + _BATCH]
            parts.append(_join(self.counter.transform(describe(batch)), batch, embedded=self.embedded) @ self.weights)
        return np.asarray(np.vstack(parts) / self.temperature)

    def probabilities(self, texts: pd.Series) -> Floats:
        return np.asarray(special.softmax(self.scores(texts), axis=1))

    def predict(self, texts: pd.Series) -> pd.DataFrame:
        """Each text's `label` and its `probability`."""
        chance = self.probabilities(texts)
        labels = pd.array(self.classes[chance.argmax(axis=1)], dtype="str")
        return pd.DataFrame({"label": labels, "probability": chance.max(axis=1).round(4)})

    def deciding_words(self, text: str, most: int = 6) -> pd.DataFrame:
        """Each `word` without which the class would be less sure, and its `share` of that."""
        words = list(dict.fromkeys(re.findall(r"\w+(?:['’-]\w+)*", re.sub(r"https?:\S*", "", text))))[:_MOST_EXPLAINED]
        without = [re.sub(rf"\b{re.escape(word)}\b", " ", text) for word in words]
        scores = self.scores(pd.Series([text, *without], dtype="str"))
        second, best = np.argsort(scores[0])[-2:]
        lead = scores[:, best] - scores[:, second]
        table = pd.DataFrame({"word": words, "share": lead[0] - lead[1:]}).query("share > 0").nlargest(most, "share")
        return table.assign(share=table["share"] / table["share"].sum())


def _join(counts: sparse.csr_array, texts: pd.Series, *, embedded: bool) -> sparse.csr_array:
    meaning = [sparse.csr_array(_EMBEDDING_WEIGHT * embeddings.embed(texts.tolist()))] if embedded else []
    posts = sparse.csr_array(sparse.hstack([normalize(counts), *meaning, np.ones((len(texts), 1))]), dtype=float)
    posts.indices, posts.indptr = posts.indices.astype(np.int32), posts.indptr.astype(np.int32)
    return posts


def _fit(posts: sparse.csr_array, truth: Ints, classes: int, trust: Floats | float = 1.0) -> Floats:
    """A linear SVM for each class against the rest, with both sides weighing alike, whatever the city's balance."""
    weights = np.zeros((posts.shape[1], classes))
    for label in range(classes == 2, classes):
        own = truth == label
        if 0 < own.mean() < 1:
            balance = np.where(own, 0.5 / own.mean(), 0.5 / (1 - own.mean())) * trust
            model = LinearSVC(C=_C, dual=True, tol=0.01, fit_intercept=False, max_iter=10_000, random_state=0)
            weights[:, label] = model.fit(posts, own, sample_weight=balance).coef_[0]
    if classes == 2:
        weights[:, 0] = -weights[:, 1]
    return weights


def _temperature(posts: sparse.csr_array, truth: Ints, classes: int) -> float:
    """What turns scores into probabilities, by a third of the posts that a model of the rest has not seen."""
    held = np.random.default_rng(0).random(len(truth)) < 1 / 3
    scores = posts[held] @ _fit(posts[~held], truth[~held], classes)

    def loss(log_temperature: float) -> float:
        chance = special.log_softmax(scores / np.exp(log_temperature), axis=1)
        return float(log_temperature**2 - chance[np.arange(len(chance)), truth[held]].sum())

    return float(np.exp(optimize.minimize_scalar(loss, bounds=(-3, 2), method="bounded").x))
