"""Accuracy on the real cities, each judged by models that were trained without it.

    python -m benchmarks.accuracy SCORER [--design-only]

SCORER is a script, independent of geotext, that `SCORER names FILE CITY_FOLDER` runs to print a JSON of figures.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd
from sklearn.metrics import average_precision_score

from benchmarks import build_models, real_data
from geotext.corpus import writing
from geotext.names.comparison import audit, name_lists
from geotext.names.detection import ranker
from geotext.names.detection.scoring import Ranking
from geotext.names.export import names_table
from geotext.names.mapping.gazetteer import Gazetteer
from geotext.names.paper import random_forest
from geotext.names.spelling.spellings import Vocabulary
from geotext.review import retraining
from geotext.text.indexed import IndexedCorpus
from geotext.text.stream import keys

DECISIONS = (10, 25, 50, 100)


def scored(scorer: Path, table: pd.DataFrame, city: str, suffix: str) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        writing.write(table, path := Path(folder, f"names{suffix}"))
        command = [sys.executable, str(scorer), "names", str(path), str(real_data.folder(city))]
        return dict(json.loads(subprocess.run(command, check=True, capture_output=True).stdout))


def judged(gazetteer: Gazetteer, city: str) -> pd.DataFrame:
    """The names with whether a list has each, less those that count neither way."""
    found = gazetteer.names
    doubtful = keys((real_data.folder(city) / "neutral.txt").read_text().splitlines())
    listed = found.index.isin(audit.listed_as(found, name_lists.combine(gazetteer.indexed.corpus.references)).index)
    return found.assign(listed=listed)[~found["key"].isin(doubtful)]


def review(ranking: Ranking, found: pd.DataFrame, order: str) -> list[dict[str, object]]:
    """The lists stand in for a reviewer, who retrains after every five decisions."""
    current, decided, rows = found, pd.Index([], dtype=int), []
    while len(decided) < max(DECISIONS):
        open_ = current.drop(decided)
        decided = decided.append(
            (retraining.informativeness(open_) if order == "queue" else open_["score"]).nlargest(5).index
        )
        labels = found.loc[decided].set_index("phrase")["listed"]
        current = found.assign(score=retraining.retrain(ranking, labels).phrases["score"].to_numpy()[found["phrase"]])
        if len(decided) in DECISIONS and (rest := current.drop(decided))["listed"].any():
            overall = current["score"].mask(current.index.isin(decided), 2.0 * current["listed"] - 0.5)
            rows.append(
                {
                    "order": order,
                    "decisions": len(decided),
                    "undecided_before": average_precision_score(rest["listed"], found.loc[rest.index, "score"]),
                    "undecided_retrained": average_precision_score(rest["listed"], rest["score"]),
                    "all_names": average_precision_score(found["listed"], overall),
                }
            )
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scorer", type=Path)
    parser.add_argument("--design-only", action="store_true", help="leave the held-back cities unseen")
    arguments = parser.parse_args()
    trainer, labelled = build_models.trainer(), build_models.labelled_cities()
    rows, candidates, reviews = [], [], []
    for city in real_data.DESIGN_CITIES if arguments.design_only else real_data.CITIES:
        indexed = IndexedCorpus.of(real_data.read(city)).by_place()
        ranking = ranker.rank(indexed, trainer.fit(without=[city]))  # the shipped model has seen this city
        gazetteer = Gazetteer.of(indexed, ranking, Vocabulary.of(indexed, ranking))
        ours = scored(arguments.scorer, names_table(gazetteer), city, ".geojson")
        forest = random_forest.rank(labelled[city].terms, build_models.forest(labelled, without=[city]))
        theirs = scored(arguments.scorer, forest[["term", "score"]], city, ".csv")
        group = "design" if city in real_data.DESIGN_CITIES else "held back"
        rows.append({"group": group, "city": city, **ours, "paper_average_precision": theirs["average_precision"]})
        print(rows[-1], flush=True)
        candidates.append(found := judged(gazetteer, city))
        reviews += [row | {"group": group} for order in ("queue", "score") for row in review(ranking, found, order)]
    table = pd.DataFrame(rows).set_index(["group", "city"])
    print(
        table.to_string(),
        table.groupby("group").mean().round(3).to_string(),
        table.mean().round(3).to_string(),
        sep="\n\n",
    )
    pooled = pd.concat(candidates)
    bands = pooled.groupby(pd.cut(pooled["score"], [0, 0.03, 0.1, 0.25, 0.5, 0.75, 1]))
    print(
        "\nCalibration",
        bands.agg(candidates=("score", "size"), mean_score=("score", "mean"), listed=("listed", "mean")).round(3),
        sep="\n",
    )
    print(
        "\nAverage precision under review",
        pd.DataFrame(reviews).drop(columns="group").groupby(["order", "decisions"]).mean().round(3),
        sep="\n",
    )


if __name__ == "__main__":
    main()
