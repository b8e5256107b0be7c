"""The default method: ranks a city's phrases as neighbourhood names, with no name list."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
from scipy.special import expit

from geotext.names import candidates, claims, folding, reasons, rivals
from geotext.names.city import City
from geotext.names.trees import Trees
from geotext.progress import report
from geotext.resources import DATA

MODEL_FILES = (DATA / "models" / "names-first.npz", DATA / "models" / "names-second.npz")


@dataclass(frozen=True)
class Model:
    """`first` judges each phrase by itself; `second` judges the best of them against one another."""

    first: Trees
    second: Trees


@dataclass(frozen=True, eq=False)
class Ranking:
    """`phrases`, best first, has `key`, `term`, `documents`, `score`, `kind`, `reasons`, and the columns of `fold`.

    `mentions` has a row per `phrase` and `document`, with the `probability` that the document claims to be there.
    `evidence` has each phrase's features.
    """

    phrases: pd.DataFrame
    mentions: pd.DataFrame
    evidence: pd.DataFrame


@cache
def shipped_model() -> Model:
    return Model(*map(Trees.load, MODEL_FILES))


def rank(city: City, model: Model | None = None) -> Ranking:
    model = model or shipped_model()
    report("Studying how each phrase is written, and where")
    everything = candidates.gather(city)
    report("Setting the likeliest names against one another")
    best = rivals.shortlist(everything, expit(model.first.predict(everything.features)))
    score = expit(model.second.predict(best.features))
    order = np.argsort(-score, kind="stable")
    evidence = best.features.iloc[order].reset_index(drop=True)
    phrases = best.terms[["key", "term", "documents"]].assign(score=score).iloc[order].reset_index(drop=True)
    phrases["kind"] = reasons.kinds(evidence, score[order])
    # The second model leans on the first one's score, so the first model's reasons stand in for that part.
    pulls = model.second.contributions(evidence).add(0.5 * model.first.contributions(evidence), fill_value=0)
    phrases["reasons"] = reasons.reasons(evidence, pulls, score[order])
    report("Folding spellings together")
    mentions = claims.mentions(rivals.free_uses(best.uses, score), score)
    mentions["phrase"] = np.argsort(order)[mentions["phrase"]]
    return Ranking(phrases.join(folding.fold(city, phrases, mentions)), mentions, evidence)
