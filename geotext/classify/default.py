"""The default classifier: linear SVMs on words and their kinds, which adapt to the texts that they are to classify."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse, special
from sklearn.preprocessing import normalize

from geotext.arrays import Bools, Floats, Ints
from geotext.classify import domain_shift, embeddings, linear_svms
from geotext.classify.domain_shift import FAMILIAR, Familiarity, Shift
from geotext.classify.features import MIN_POSTS
from geotext.classify.post_features import PostFeatures
from geotext.parallel import map_lazily
from geotext.progress import report

MIN_TO_ADAPT = 20
_MAX_TO_ADAPT = 3000
_PSEUDO_LABEL_WEIGHT = 0.25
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
    It `is_self_trained` if there were enough of those, and of the labelled texts' kind.
    """

    classes: np.ndarray
    feature_names: pd.Index
    embedded: bool
    scale: Floats
    weights: Floats
    temperature: float
    is_known: Bools
    familiarity: Familiarity
    reliability: float
    is_self_trained: bool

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
        size = len(class_ids)
        texts = pd.concat([texts, _sample_to_adapt_to(unlabelled, texts.iloc[given:])])
        features = PostFeatures.of(texts)
        names = _shared_names(features)
        counts, is_single_word = features.only(names), names.isin(features.names[features.is_word])

        is_adapting = len(texts) > size
        if is_adapting:
            shift = _measure_shift(counts, names, is_single_word, texts.iloc[:given], class_ids[:given], len(classes))
        else:
            shift = domain_shift.no_shift(counts)
        posts = _design_matrix(counts.multiply(shift.scale).tocsr(), texts, embedded=embedded)
        margins, temperature = linear_svms.calibrate(posts[:size], class_ids, len(classes))
        is_self_trained = is_adapting and shift.same_kind > 0
        if is_self_trained:
            post_weights = np.append(post_weights, np.full(len(texts) - size, _PSEUDO_LABEL_WEIGHT * shift.same_kind))
            # On a new topic many guesses of a small class are wrong, and to balance them fully would spread the error.
            weights = linear_svms.self_train(posts, class_ids, margins, post_weights, 1 - shift.novel / 2)
        else:
            weights = linear_svms.fit(posts[:size], class_ids, len(classes), post_weights)
        weights[-1] += margins

        is_known = (counts[:size].sum(axis=0) >= MIN_POSTS) & is_single_word
        familiarity = Familiarity.of(counts[:size] @ is_known, features.word_counts[:size])
        # Each label that the user gives takes away some of the doubt, and a hundred take half.
        reliability = 1 - (1 - shift.reliability) * 100 / (100 + size - given)
        return cls(
            classes,
            names,
            embedded,
            shift.scale,
            weights,
            temperature,
            is_known,
            familiarity,
            reliability,
            is_self_trained,
        )

    def scores(self, texts: pd.Series) -> tuple[Floats, Floats]:
        """Return the logits by text and class, and from 0 to 1 how far each text's can be trusted."""

        def count(batch: pd.Series) -> tuple[sparse.csr_array, Floats]:
            features = PostFeatures.of(batch)
            return features.only(self.feature_names), features.word_counts

        report("Classifying")
        batches = [texts.iloc[first : first + _BATCH] for first in range(0, len(texts), _BATCH)]
        logits: list[Floats] = [np.empty((0, len(self.classes)))]
        reliabilities: list[Floats] = [np.empty(0)]
        # Embedding stays in this thread, where it can report its progress and be stopped.
        for batch, (counts, word_counts) in zip(batches, map_lazily(count, batches), strict=True):
            scaled = counts.multiply(self.scale).tocsr()
            logits.append(_design_matrix(scaled, batch, embedded=self.embedded) @ self.weights)
            reliabilities.append(self.familiarity.reliability(counts @ self.is_known, word_counts))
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


def _sample_to_adapt_to(unlabelled: pd.Series | None, taught: pd.Series) -> pd.Series:
    """Return some of the texts that were not taught, whatever their order, or none if there are too few."""
    if unlabelled is None or len(unlabelled) < MIN_TO_ADAPT:
        return taught.head(0)
    ordered = unlabelled[~unlabelled.isin(taught)].sort_values()
    return ordered.iloc[:: len(ordered) // _MAX_TO_ADAPT + 1]


def _shared_names(features: PostFeatures) -> pd.Index:
    """Return the names of the features that several posts have, in order."""
    # An empty feature is added, so that there is always one to fit.
    return features.names[features.marks.sum(axis=0) >= MIN_POSTS].sort_values().append(pd.Index([""], dtype="str"))


def _measure_shift(
    counts: sparse.csr_array, names: pd.Index, is_single_word: Bools, texts: pd.Series, class_ids: Ints, classes: int
) -> Shift:
    """Return the shift from the first rows of `counts`, which are the labelled `texts`, to the others."""
    labelled, new = counts[: len(texts)], counts[len(texts) :]
    plain = linear_svms.fit(_design_matrix(labelled, texts, embedded=False), class_ids, classes)
    novel = domain_shift.novel_share(labelled[:, is_single_word], class_ids, new[:, is_single_word])
    is_small = domain_shift.small_words(names.to_numpy(), texts)
    return domain_shift.measure_shift(labelled, new, np.abs(plain[:-1]).sum(axis=1), is_small, novel)


def _design_matrix(counts: sparse.csr_array, texts: pd.Series, *, embedded: bool) -> sparse.csr_array:
    """Return the normalised counts, any embeddings, and a column of ones for the bias."""
    vectors = [sparse.csr_array(_EMBEDDING_WEIGHT * embeddings.embed(texts.tolist()))] if embedded else []
    posts = sparse.csr_array(sparse.hstack([normalize(counts), *vectors, np.ones((counts.shape[0], 1))]), dtype=float)
    # liblinear takes only 32-bit indices.
    posts.indices, posts.indptr = posts.indices.astype(np.int32), posts.indptr.astype(np.int32)
    return posts
