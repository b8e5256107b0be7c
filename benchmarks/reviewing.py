"""How a ranking improves under review, for benchmarks.accuracy."""

import pandas as pd
from sklearn.metrics import average_precision_score

from geotext.names.detection.scoring import Ranking
from geotext.review import retraining

ORDERS = ("queue", "score")
DECISIONS = (10, 25, 50, 100)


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
