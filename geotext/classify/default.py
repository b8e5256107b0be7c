"""The default classifier: linear SVMs on words and their kinds, adapted to a new city by self-training."""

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
from geotext.classify.features import MIN_POSTS, bigrams, count_features
from geotext.classify.preprocessing import LOC, TokenisedPosts
from geotext.progress import report
from geotext.text.scanner import SENTENCE

MIN_TO_ADAPT = 100
_MAX_TO_ADAPT = 3000
_SELF_TRAINING_ROUNDS = 2
_PSEUDO_LABEL_WEIGHT = 0.25
_C = 0.2
_EMBEDDING_WEIGHT = 0.7
_NAME_ZIPF = 4.6  # a rarer word with a capital is taken for a name
_BATCH = 20_000
_MAX_WORDS_EXPLAINED = 120


def post_features(texts: pd.Series) -> Iterator[list[str]]:
    """Yield each post's features.

    They are its lemmas and their pairs, the same with kinds (a vehicle, a place, a name) in place of words, and the
    pairs of kinds that occur together. Kinds are in capitals.
    """
    posts = TokenisedPosts.of(texts.str.replace(r"@\w+", " ǂuser ", regex=True))
    stream = posts.stream
    kinds = [[_kind(lemma) for lemma in lemmas] for lemmas in posts.lemmas]
    word = stream.word.tolist()
    capital = (stream.capital & (stream.gap < SENTENCE)).tolist()
    for first, last in posts.bounds:
        plain = [lemma for at in range(first, last) for lemma in posts.lemmas[word[at]]]
        abstract = [
            "NAME" if capital[at] and not kind.isupper() and location_tagger.zipf(kind) < _NAME_ZIPF else kind
            for at in range(first, last)
            for kind in kinds[word[at]]
        ]
        together = combinations(sorted({kind for kind in abstract if kind.isupper()}), 2)
        yield [*plain, *bigrams(plain), *abstract, *bigrams(abstract), *(f"{a}&{b}" for a, b in together)]


def _kind(lemma: str) -> str:
    """Return the lemma's kind, or the lemma itself if it has none."""
    if lemma in lexicon.KINDS:
        return lexicon.KINDS[lemma]
    return LOC if lemma in lexicon.PLACES else lemma


@dataclass(frozen=True, eq=False)
class SelfTrainingSVM:
    """A trained model, whose scores divided by `temperature` give probabilities by softmax.

    `weights` has a column per class, and a row for each feature, each dimension of any embedding, and the bias.
    """

    classes: np.ndarray
    vectorizer: CountVectorizer
    embedded: bool
    weights: Floats
    temperature: float

    @classmethod
    def train(
        cls, texts: pd.Series, labels: np.ndarray, *, unlabelled: pd.Series | None = None, embedded: bool = False
    ) -> SelfTrainingSVM:
        """Return a model of the labelled texts.

        With enough `unlabelled` texts from where it will be used, it also learns from its own guesses about them.
        """
        report("Learning the classes")
        classes, class_ids = np.unique(labels, return_inverse=True)
        if unlabelled is not None and len(unlabelled) >= MIN_TO_ADAPT:
            # Sorted, so that the order of a file's rows changes nothing.
            ordered = unlabelled.sort_values()
            texts = pd.concat([texts, ordered.iloc[:: len(ordered) // _MAX_TO_ADAPT + 1]])
        counts, names = count_features(post_features(texts), binary=True)
        known = counts.sum(axis=0) >= MIN_POSTS
        # An empty feature is added, since the vectorizer refuses an empty vocabulary.
        vectorizer = CountVectorizer(analyzer=list, binary=True, dtype=np.float32, vocabulary=[*names[known], ""])
        counts = sparse.hstack([counts[:, known], sparse.csr_array((len(texts), 1))], format="csr")
        posts = _design_matrix(counts, texts, embedded=embedded)
        labelled, others = posts[: len(class_ids)], posts[len(class_ids) :]
        weights = _fit_svms(labelled, class_ids, len(classes))
        if others.shape[0]:
            post_weights = np.append(np.ones(len(class_ids)), np.full(others.shape[0], _PSEUDO_LABEL_WEIGHT))
            for _ in range(_SELF_TRAINING_ROUNDS):
                pseudo_labels = (others @ weights).argmax(axis=1)
                weights = _fit_svms(posts, np.append(class_ids, pseudo_labels), len(classes), post_weights)
        return cls(classes, vectorizer, embedded, weights, _fit_temperature(labelled, class_ids, len(classes)))

    def scores(self, texts: pd.Series) -> Floats:
        """Return the logits, by text and class."""
        parts = []
        for first in range(0, len(texts), _BATCH):
            report("Classifying", first / len(texts))
            batch = texts.iloc[first : first + _BATCH]
            counts = self.vectorizer.transform(post_features(batch))
            parts.append(_design_matrix(counts, batch, embedded=self.embedded) @ self.weights)
        return np.asarray(np.vstack(parts) / self.temperature)

    def probabilities(self, texts: pd.Series) -> Floats:
        """Return the probabilities, by text and class."""
        return np.asarray(special.softmax(self.scores(texts), axis=1))

    def predict(self, texts: pd.Series) -> pd.DataFrame:
        """Return each text's likeliest `label` and its `probability`."""
        probabilities = self.probabilities(texts)
        labels = pd.array(self.classes[probabilities.argmax(axis=1)], dtype="str")
        return pd.DataFrame({"label": labels, "probability": probabilities.max(axis=1).round(4)})

    def deciding_words(self, text: str, limit: int = 6) -> pd.DataFrame:
        """Return each `word` without which the likeliest class would lead by less, and its `share` of that loss."""
        without_links = re.sub(r"https?:\S*", "", text)
        words = list(dict.fromkeys(re.findall(r"\w+(?:['’-]\w+)*", without_links)))[:_MAX_WORDS_EXPLAINED]
        without = [re.sub(rf"\b{re.escape(word)}\b", " ", text) for word in words]
        scores = self.scores(pd.Series([text, *without], dtype="str"))
        second, best = np.argsort(scores[0])[-2:]
        margin = scores[:, best] - scores[:, second]
        table = pd.DataFrame({"word": words, "share": margin[0] - margin[1:]})
        table = table[table["share"] > 0].nlargest(limit, "share")
        return table.assign(share=table["share"] / table["share"].sum())


def _design_matrix(counts: sparse.csr_array, texts: pd.Series, *, embedded: bool) -> sparse.csr_array:
    """Return the normalised counts, any embeddings, and a column of ones for the bias."""
    vectors = [sparse.csr_array(_EMBEDDING_WEIGHT * embeddings.embed(texts.tolist()))] if embedded else []
    posts = sparse.csr_array(sparse.hstack([normalize(counts), *vectors, np.ones((len(texts), 1))]), dtype=float)
    # liblinear takes only 32-bit indices.
    posts.indices, posts.indptr = posts.indices.astype(np.int32), posts.indptr.astype(np.int32)
    return posts


def _fit_svms(posts: sparse.csr_array, class_ids: Ints, classes: int, post_weights: Floats | float = 1.0) -> Floats:
    """Return the weights of a linear SVM for each class against the rest, with both sides weighing alike."""
    weights = np.zeros((posts.shape[1], classes))
    # With two classes, one model serves both.
    fitted_classes = [1] if classes == 2 else range(classes)
    for label in fitted_classes:
        own = class_ids == label
        if 0 < own.mean() < 1:
            balance = np.where(own, 0.5 / own.mean(), 0.5 / (1 - own.mean())) * post_weights
            model = LinearSVC(C=_C, dual=True, tol=0.01, fit_intercept=False, max_iter=10_000, random_state=0)
            weights[:, label] = model.fit(posts, own, sample_weight=balance).coef_[0]
    if classes == 2:
        weights[:, 0] = -weights[:, 1]
    return weights


def _fit_temperature(posts: sparse.csr_array, class_ids: Ints, classes: int) -> float:
    """Return the divisor that best calibrates the scores of a third of the posts, by a model of the rest."""
    held_out = np.random.default_rng(0).random(len(class_ids)) < 1 / 3
    scores = posts[held_out] @ _fit_svms(posts[~held_out], class_ids[~held_out], classes)

    def loss(log_temperature: float) -> float:
        log_probabilities = special.log_softmax(scores / np.exp(log_temperature), axis=1)
        return float(log_temperature**2 - log_probabilities[np.arange(len(scores)), class_ids[held_out]].sum())

    return float(np.exp(optimize.minimize_scalar(loss, bounds=(-3, 2), method="bounded").x))
