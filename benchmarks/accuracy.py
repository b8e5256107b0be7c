"""Accuracy of the names and footprints on the real corpora, by models that were trained without each one's fold.

    python -m benchmarks.accuracy

The figures are those of score.py, which uses none of geotext's code.
"""

import tempfile
from pathlib import Path

import pandas as pd

from benchmarks import build_models, footprint_accuracy, real_data, reviewing, score, training_views
from benchmarks.footprint_training import DRAWN_CITY
from geotext.corpus import writing
from geotext.corpus.model import Corpus
from geotext.names.comparison import audit, name_lists
from geotext.names.detection import ranker
from geotext.names.detection.scoring import Ranking, RankingModel
from geotext.names.export import candidate_table
from geotext.names.mapping.gazetteer import Gazetteer
from geotext.names.paper import folding, random_forest
from geotext.names.spelling.spellings import Vocabulary
from geotext.names.thresholds import MIN_MAP_SCORE
from geotext.text.indexed import IndexedCorpus

_GROUPS = {"first cities": real_data.CITIES, "other cities": real_data.OTHER_CITIES, "texts": real_data.OTHER_TEXTS}
_OVERVIEW_ONLY = "columbus"
_SCORE_BANDS = (0, 0.03, 0.1, 0.25, 0.5, 0.75, 1)


def scored(table: pd.DataFrame, name: str, suffix: str) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        writing.write(table, path := Path(folder, f"names{suffix}"))
        return score.names(path, real_data.folder(name))


def find(corpus: Corpus, model: RankingModel) -> tuple[Ranking, Gazetteer]:
    indexed = IndexedCorpus.of(corpus).by_place()
    ranking = ranker.rank(indexed, model)
    return ranking, Gazetteer.of(indexed, ranking, Vocabulary.of(indexed, ranking))


def judged(gazetteer: Gazetteer, name: str) -> pd.DataFrame:
    """The names with whether a list has each, less those that count neither way."""
    found = gazetteer.names
    listed = found.index.isin(audit.listed_as(found, name_lists.combine(gazetteer.indexed.corpus.references)).index)
    return found.assign(listed=listed)[~found["key"].isin(real_data.doubtful_keys(name))]


def paper_precision() -> dict[str, float]:
    """The average precision of the paper's forest, once its phrases are folded into names."""
    cities, precision = build_models.labelled_cities(), {}
    for city, labelled in cities.items():
        ranked = random_forest.rank(labelled.terms, build_models.forest(cities, without=[city]))
        precision[city] = scored(folding.fold_into_names(ranked), city, ".csv")["average_precision"]
    return precision


def main() -> None:
    trainer = build_models.trainer()
    gazetteers, candidates, reviews = {}, {}, []
    figures: dict[tuple[str, str], dict[str, float]] = {}
    for fold, names in enumerate(build_models.FOLDS):
        model = trainer.fit(without=[fold])
        for name in names:
            group = next(group for group, members in _GROUPS.items() if name in members)
            corpus = real_data.read(name)
            ranking, gazetteer = find(corpus, model)
            gazetteers[name] = gazetteer
            figures[group, name] = row = {}
            if name in real_data.OTHER_CITIES and name != _OVERVIEW_ONLY:
                _, shorter = find(training_views.without_overview(corpus), model)
                row["without_overview"] = scored(candidate_table(shorter.names), name, ".csv")["average_precision"]
            candidates[group, name] = found = judged(gazetteer, name)
            if name in real_data.CITIES:
                reviews += [step for order in reviewing.ORDERS for step in reviewing.review(ranking, found, order)]
            print(name, flush=True)

    footprints = footprint_accuracy.FootprintFolds(gazetteers)
    for (_, name), row in figures.items():
        layer = footprints.layer(name)
        row |= scored(layer, name, ".geojson") | {"thin_area": footprint_accuracy.thin_share(layer)}
        if name == DRAWN_CITY:
            row["drawn_iou_by_lines"] = scored(footprints.layer_without_drawings(), name, ".geojson")["drawn_iou"]

    table = pd.DataFrame(figures).T.rename_axis(["group", "corpus"]).sort_index()
    table["paper_forest"] = table.index.get_level_values("corpus").map(paper_precision())
    pooled = pd.concat(candidates, names=["group", "corpus"])
    bands = pooled.groupby(["group", pd.cut(pooled["score"], _SCORE_BANDS)])
    kinds = pooled[pooled["score"] >= MIN_MAP_SCORE / 5].groupby("kind")
    share_listed = {"candidates": ("score", "size"), "mean_score": ("score", "mean"), "listed": ("listed", "mean")}
    for title, result in {
        "By corpus": table,
        "Means": table.groupby("group").mean().T,
        "Calibration": bands.agg(**share_listed),
        "Expected overlap": footprints.calibration(),
        "Kinds, from a score of 0.05": kinds.agg(**share_listed),
        "Average precision under review": pd.DataFrame(reviews).groupby(["order", "decisions"]).mean(),
    }.items():
        print(f"\n{title}\n{result.round(3).to_string()}")


if __name__ == "__main__":
    main()
