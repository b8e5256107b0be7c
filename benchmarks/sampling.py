"""What the limits on memory cost in accuracy: python -m benchmarks.sampling names | stop | locate

No real corpus reaches the limits, so they are lowered until a corpus is two, or eight, times too large.
"""

import sys
import zlib
from unittest.mock import patch

import numpy as np
import pandas as pd

from benchmarks import accuracy, build_models, locating, real_data
from geotext.locate import default, training_texts
from geotext.names.detection import ranker
from geotext.names.detection.scoring import RankingModel
from geotext.names.export import candidate_table
from geotext.names.thresholds import MIN_MAP_SCORE
from geotext.text.indexed import IndexedCorpus

TIMES_TOO_LARGE = (1, 2, 8)
FOLD = 0


def average_precision(city: str, model: RankingModel) -> dict[int, float]:
    corpus, figures = real_data.read(city), {}
    tokens = len(IndexedCorpus.of(corpus).stream)
    for times in TIMES_TOO_LARGE:
        with patch.object(ranker, "PART_TOKENS", tokens // times + 1):
            found = candidate_table(accuracy.find(corpus, model)[1].names)
        figures[times] = accuracy.scored(found, city, ".csv")["average_precision"]
    return figures


def median_error_m(city: str) -> dict[int, float]:
    """The error on the texts of a fifth of the authors, after learning from the rest."""
    whole, figures = IndexedCorpus.of(real_data.read(city)), {}
    asked = np.array([zlib.crc32(author.encode()) % 5 == 0 for author in whole.corpus.documents["author"]])
    known = whole.take(~asked)
    for times in TIMES_TOO_LARGE:
        tokens = len(known.stream) // times + 1
        with patch.multiple(training_texts, PART_TOKENS=tokens, _CONTEXT_TOKENS=tokens):
            locator = default.DefaultLocator.train(known.stream, known.space, known.author_ids)
        xy = locator.predict(whole.stream.take(asked))[["x", "y"]].to_numpy()
        figures[times] = float(np.median(whole.space.distance_m(xy, whole.space.xy[asked])))
    return figures


def agreement_on_stopping() -> pd.Series:
    """How alike the names are when only the first half of Boston's reports is scored, and when both are.

    These are the only real texts from one city that fill two parts of the size at which scoring stops.
    """
    indexed, scores = IndexedCorpus.of(real_data.root() / "dated/boston-311.csv.gz").by_place(), {}
    for name, enough in {"stopped": 1, "all": len(indexed)}.items():
        with patch.multiple(ranker, PART_TOKENS=len(indexed.stream) // 2 + 1, _ENOUGH_DOCUMENTS=enough):
            scores[name] = ranker.rank(indexed).phrases.set_index("key")["score"]
    table = pd.DataFrame(scores).fillna(0)
    on_map = table >= MIN_MAP_SCORE
    change = (table["stopped"] - table["all"])[on_map.any(axis=1)].abs().mean()
    return pd.Series({**on_map.sum(), "both": on_map.all(axis=1).sum(), "mean change in score": change})


def main(subject: str) -> None:
    if subject == "stop":
        print(agreement_on_stopping().round(3).to_string())
        return
    if subject == "names":
        model = build_models.trainer().fit(without=[FOLD])
        figures = {city: average_precision(city, model) for city in build_models.FOLDS[FOLD]}
    else:
        figures = {city: median_error_m(city) for city in locating.UNSEEN_CITIES}
    table = pd.DataFrame(figures).T.rename_axis(columns="times too large")
    print(table.round(3).to_string(), table.mean().round(3).to_string(), sep="\n")


if __name__ == "__main__":
    if sys.argv[1:] not in (["names"], ["stop"], ["locate"]):
        sys.exit(__doc__)
    main(sys.argv[1])
