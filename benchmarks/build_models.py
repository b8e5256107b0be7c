"""Rebuilds the fitted models in data/models from the real corpora: python -m benchmarks.build_models"""

from collections.abc import Collection, Iterator, Mapping

import numpy as np
import pandas as pd

from benchmarks import footprint_training, real_data, training_views
from benchmarks.name_labels import KnownNames
from geotext.names.comparison import name_lists
from geotext.names.detection import kinds, scoring
from geotext.names.detection.candidates import Candidates, find_candidates
from geotext.names.detection.training import RankerTrainer, TrainingCorpus
from geotext.names.finding import find_gazetteer
from geotext.names.mapping.footprint_model import MODEL_FILE, FootprintModel
from geotext.names.models import tree_training
from geotext.names.models.tree_ensemble import TreeEnsemble
from geotext.names.paper import random_forest
from geotext.names.paper.experiment import LabelledNgrams
from geotext.text.indexed import IndexedCorpus

# Corpora of one city share a fold.
FOLDS = (
    ("washington-dc", "amsterdam", "antwerp", "dublin", "new-orleans", "singapore", "medellin-ads"),
    ("seattle", "valencia", "beijing", "manchester", "ottawa", "stockholm", "cleveland-ads"),
    ("montreal", "boston", "boston-reports", "berlin", "melbourne", "thessaloniki", "edinburgh-survey"),
    ("new-york", "columbus", "munich", "quebec", "victoria", "budapest-reports"),
    ("vancouver", "hong-kong", "rotterdam", "san-diego", "zurich", "dresden-photos"),
)
FOLD_OF = {name: fold for fold, names in enumerate(FOLDS) for name in names}
UNSEEN_CITY = "manchester"  # it trains no model, so that the tests can score the shipped one on it
TRAINING = [(name, fold) for name, fold in FOLD_OF.items() if name != UNSEEN_CITY]
# The targets for a neighbourhood that is only model-labelled. A label is surer for a much used name.
_UNLISTED_TARGET, _FAMOUS_TARGET = 0.45, 0.8
_FAMOUS_DOCUMENTS = 100
_OTHER_VIEW_WEIGHT = 0.25
_ENOUGH_DOCUMENTS = 8
# Other texts are few beside the listings. Beijing's list is of townships, which few hosts use.
_CORPUS_WEIGHTS = dict.fromkeys(real_data.OTHER_TEXTS, 3.0) | {"beijing": 0.3}


def labels(name: str, view: str, candidates: Candidates, known: KnownNames) -> pd.DataFrame:
    """Return the `labels` of a `TrainingCorpus`."""
    documents = candidates.terms["documents"]
    described = known.describe(candidates.terms)
    is_labelled_name = described["kind"] == kinds.NEIGHBOURHOOD
    unlisted_target = np.where(documents >= _FAMOUS_DOCUMENTS, _FAMOUS_TARGET, _UNLISTED_TARGET)
    target = np.where(described["listed"], 1, unlisted_target * is_labelled_name)
    # A name that is hardly used cannot be told from chance, and would teach the model to trust chance.
    in_whole = documents * (training_views.SAMPLING if view == training_views.SAMPLE else 1)
    target = target * np.minimum(in_whole / _ENOUGH_DOCUMENTS, 1) ** 1.5

    # A mistake about a much used phrase, such as Downtown or the city's own name, spoils more of the map.
    prominence = np.clip(np.sqrt(documents / 50), 1, 3)
    weight = prominence * (~described["doubtful"] | is_labelled_name) * _CORPUS_WEIGHTS.get(name, 1)
    if view != training_views.WHOLE:
        weight *= _OTHER_VIEW_WEIGHT
    kind = described["kind"].mask(described["kind"].isna() & described["listed"], kinds.NEIGHBOURHOOD)
    return pd.DataFrame({"target": target, "weight": weight, "kind": kind})


def examples(name: str, fold: int) -> Iterator[TrainingCorpus]:
    corpus = real_data.read(name).mapped()
    known = KnownNames.of(name, IndexedCorpus.of(corpus).by_place())
    for view, texts in training_views.views(name, corpus).items():
        candidates = find_candidates(IndexedCorpus.of(texts).by_place())
        yield TrainingCorpus(fold, candidates, labels(name, view, candidates, known))


def trainer() -> RankerTrainer:
    return RankerTrainer([example for name, fold in TRAINING for example in examples(name, fold)])


def footprint_model() -> FootprintModel:
    return footprint_training.fit(
        [
            example
            for name, fold in TRAINING
            for example in footprint_training.outlined_names(
                name, find_gazetteer(real_data.read(name)), fold, len(FOLDS)
            )
        ]
    )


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
    trainer().fit().save(scoring.MODEL_FOLDER)
    footprint_model().save(MODEL_FILE)
    forest(labelled_cities()).save(random_forest.FOREST_FILE)
