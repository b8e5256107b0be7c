"""Rebuilds the fitted models in data/models from the real cities: python -m benchmarks.build_models"""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from benchmarks import real_data
from geotext.corpus.texts import Texts
from geotext.names.comparison import name_lists
from geotext.names.detection import candidates, scoring
from geotext.names.detection.training import RankerTrainer, TrainingCorpus
from geotext.names.models import tree_training
from geotext.names.models.tree_ensemble import TreeEnsemble
from geotext.names.paper import random_forest
from geotext.names.paper.experiment import LabelledNgrams
from geotext.text.indexed import IndexedCorpus
from geotext.text.stream import keys


def examples(city: str) -> Iterator[TrainingCorpus]:
    """Yield the city whole, and again as corpora come: small, in lower case, only titles, and only overviews."""
    corpus = real_data.read(city).mapped()
    listed = name_lists.combine(corpus.references)
    doubtful = frozenset(keys((real_data.folder(city) / "neutral.txt").read_text().splitlines()))
    whole = corpus.texts.frame()
    texts = [whole.apply(lambda field: field.str.lower())]
    if (whole != "").any().sum() > 1:
        texts += [whole[["name"]], whole.assign(name="", description="")]
    views = [replace(corpus, texts=Texts.of(some)).take((some != "").any(axis=1).to_numpy()) for some in texts]
    for view in (corpus, corpus.take(corpus.author_ids % 8 == 0), *views):
        yield TrainingCorpus(
            city, candidates.find_candidates(IndexedCorpus.of(view)), listed, doubtful, 1 if view is corpus else 0.5
        )


def trainer() -> RankerTrainer:
    return RankerTrainer([example for city in real_data.CITIES for example in examples(city)])


def labelled_cities() -> dict[str, LabelledNgrams]:
    cities = {}
    for city in real_data.CITIES:
        corpus = real_data.read(city)
        cities[city] = LabelledNgrams.of(random_forest.paper_ngrams(corpus), name_lists.combine(corpus.references))
    return cities


def forest(cities: Mapping[str, LabelledNgrams], without: Collection[str] = ()) -> TreeEnsemble:
    used = [labelled for city, labelled in cities.items() if city not in without]
    x = pd.concat(city.x for city in used)
    common = np.concatenate([city.common for city in used])
    return tree_training.from_forest(tree_training.paper_forest().set_params(n_jobs=-1).fit(x, common))


if __name__ == "__main__":
    model = trainer().fit()
    for trees, path in zip((model.first, model.second), scoring.MODEL_FILES, strict=True):
        trees.save(path)
    forest(labelled_cities()).save(random_forest.FOREST_FILE)
