"""The default classifier: linear SVMs on words and their kinds, which adapt to the texts that they are to classify."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import optimize, sparse, special
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from geotext.arrays import Bools, Floats, Ints
from geotext.classify import domain_shift, embeddings
from geotext.classify.domain_shift import FAMILIAR, Familiarity
from geotext.classify.features import MIN_POSTS, count_features
from geotext.classify.post_features import is_word, post_features
from geotext.progress import report

MIN_TO_ADAPT = 20
_MAX_TO_ADAPT = 3000
_SELF_TRAINING_ROUNDS = 2
_PSEUDO_LABEL_WEIGHT = 0.25
_C = 0.2
_EMBEDDING_WEIGHT = 0.7
_TAUGHT_WEIGHT = 3  # of a label that the user gives to one of the new texts
_BATCH = 20_000
_MAX_WORDS_EXPLAINED = 120


@dataclass(frozen=True, eq=False)
class SelfTrainingSVM:
    """A trained model, whose scores divided by `temperature` give probabilities by softmax.

    `weights` has a column per class, and a row for each feature, each dimension of any embedding, and the bias.
    `scale` multiplies each feature, and `is_known` marks the single words of the labelled texts. The probabilities of a
    text are drawn towards equal chances by its `familiarity`, and by the `reliability` of the new texts as a whole.
    """

    classes: np.ndarray
    vectorizer: CountVectorizer
    embedded: bool
    scale: Floats
    weights: Floats
    temperature: float
    is_known: Bools
    familiarity: Familiarity
    reliability: float

    @classmethod
    def train(
        cls,
        texts: pd.Series,
        labels: np.ndarray,
        *,
        unlabelled: pd.Series | None = None,
        taught: tuple[pd.Series, np.ndarray] | None = None,
        embedded: bool = False,
    ) -> SelfTrainingSVM:
        """Return a model of the labelled texts.

        With enough `unlabelled` texts from where it will be used, it learns mainly from the features that those have
        too, and then from its own guesses about them. `taught` are some of those texts with their labels.
        """
        report("Learning the classes")
        given = len(texts)
        if taught is not None:
            texts, labels = pd.concat([texts, taught[0]]), np.append(labels, taught[1])
        classes, class_ids = np.unique(labels, return_inverse=True)
        post_weights = np.where(np.arange(len(texts)) < given, 1.0, _TAUGHT_WEIGHT)
        if unlabelled is not None and len(unlabelled) >= MIN_TO_ADAPT:
            # Sorted, so that the order of a file's rows changes nothing.
            ordered = unlabelled[~unlabelled.isin(texts.iloc[given:])].sort_values()
            texts = pd.concat([texts, ordered.iloc[:: len(ordered) // _MAX_TO_ADAPT + 1]])
        features = list(post_features(texts))
        counts, names = count_features(features, binary=True)
        known = counts.sum(axis=0) >= MIN_POSTS
        # An empty feature is added, since the vectorizer refuses an empty vocabulary.
        names = np.append(names[known], "")
        counts = sparse.hstack([counts[:, known], sparse.csr_array((len(texts), 1))], format="csr")
        is_single_word = np.array(list(map(is_word, names)))
        size, shift = len(class_ids), domain_shift.no_shift(counts[: len(class_ids)])
        if len(texts) > size:
            plain = _design_matrix(counts[:given], texts, embedded=False)
            evidence = np.abs(_fit_svms(plain, class_ids[:given], len(classes))[:-1]).sum(axis=1)
            is_small = domain_shift.small_words(names, texts.iloc[:given])
            words = counts[:, is_single_word]
            novel = domain_shift.novel_share(words[:given], class_ids[:given], words[given:])
            shift = domain_shift.measure_shift(counts[:given], counts[given:], evidence, is_small, novel)
        posts = _design_matrix(counts.multiply(shift.scale).tocsr(), texts, embedded=embedded)
        weights = _fit_svms(posts[:size], class_ids, len(classes), post_weights)
        if len(texts) > size and shift.same_kind:
            post_weights = np.append(post_weights, np.full(len(texts) - size, _PSEUDO_LABEL_WEIGHT * shift.same_kind))
            for _ in range(_SELF_TRAINING_ROUNDS):
                pseudo_labels = (posts[size:] @ weights).argmax(axis=1)
                weights = _fit_svms(posts, np.append(class_ids, pseudo_labels), len(classes), post_weights)

        is_known = (counts[:size].sum(axis=0) >= MIN_POSTS) & is_single_word
        familiarity = Familiarity.of(counts[:size] @ is_known, _word_counts(features[:size]))
        # Each label that the user gives takes away some of the doubt, and a hundred take half.
        reliability = 1 - (1 - shift.reliability) * 100 / (100 + size - given)
        vectorizer = CountVectorizer(analyzer=list, binary=True, dtype=np.float32, vocabulary=names)
        temperature = _fit_temperature(posts[:size], class_ids, len(classes))
        return cls(classes, vectorizer, embedded, shift.scale, weights, temperature, is_known, familiarity, reliability)

    def scores(self, texts: pd.Series) -> tuple[Floats, Floats]:
        """Return the logits by text and class, and from 0 to 1 how far each text's can be trusted."""
        logits, reliabilities = [], []
        for first in range(0, len(texts), _BATCH):
            report("Classifying", first / len(texts))
            batch = texts.iloc[first : first + _BATCH]
            features = list(post_features(batch))
            counts = sparse.csr_array(self.vectorizer.transform(features))
            scaled = counts.multiply(self.scale).tocsr()
            logits.append(_design_matrix(scaled, batch, embedded=self.embedded) @ self.weights)
            reliabilities.append(self.familiarity.reliability(counts @ self.is_known, _word_counts(features)))
        return np.vstack(logits) / self.temperature, np.concatenate(reliabilities) * self.reliability

    def probabilities(self, texts: pd.Series) -> tuple[Floats, Bools]:
        """Return the probabilities by text and class, and whether each text is like those that taught the model."""
        logits, reliability = self.scores(texts)
        # Never quite none, so that the likeliest class stays the likeliest.
        share = np.maximum(reliability, 1e-3)[:, None]
        return share * special.softmax(logits, axis=1) + (1 - share) / len(self.classes), reliability >= FAMILIAR

    def predict(self, texts: pd.Series) -> pd.DataFrame:
        """Return each text's likeliest `label`, its `probability`, and whether the text is `familiar`."""
        probabilities, is_familiar = self.probabilities(texts)
        labels = pd.array(self.classes[probabilities.argmax(axis=1)], dtype="str")
        return pd.DataFrame(
            {"label": labels, "probability": probabilities.max(axis=1).round(4), "familiar": is_familiar}
        )

    def deciding_words(self, text: str, limit: int = 6) -> pd.DataFrame:
        """Return each `word` without which the likeliest class would lead by less, and its `share` of that loss."""
        without_links = re.sub(r"https?:\S*", "", text)
        words = list(dict.fromkeys(re.findall(r"\w+(?:['’-]\w+)*", without_links)))[:_MAX_WORDS_EXPLAINED]
        without = [re.sub(rf"\b{re.escape(word)}\b", " ", text) for word in words]
        scores, _ = self.scores(pd.Series([text, *without], dtype="str"))
        second, best = np.argsort(scores[0])[-2:]
        margin = scores[:, best] - scores[:, second]
        table = pd.DataFrame({"word": words, "share": margin[0] - margin[1:]})
        table = table[table["share"] > 0].nlargest(limit, "share")
        return table.assign(share=table["share"] / table["share"].sum())


def _word_counts(features: list[list[str]]) -> Floats:
    return np.array([sum(map(is_word, set(own))) for own in features], float)


def _design_matrix(counts: sparse.csr_array, texts: pd.Series, *, embedded: bool) -> sparse.csr_array:
    """Return the normalised counts, any embeddings, and a column of ones for the bias."""
    vectors = [sparse.csr_array(_EMBEDDING_WEIGHT * embeddings.embed(texts.tolist()))] if embedded else []
    posts = sparse.csr_array(sparse.hstack([normalize(counts), *vectors, np.ones((counts.shape[0], 1))]), dtype=float)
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
