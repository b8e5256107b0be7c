"""Learns from decisions on top of the shipped model, and chooses what to ask about next."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse, special

from geotext.names.detection.ranker import Ranking
from geotext.names.models import logistic

_RIDGE = 10.0


def retrain(ranking: Ranking, labels: pd.Series) -> Ranking:
    """Corrects every score from `labels`, which are True or False by row of the phrases.

    A few dozen answers cannot replace what eight cities taught, so they only fit a correction, held close to none.
    """
    if labels.empty:
        return ranking
    phrases = ranking.phrases
    logit = special.logit(phrases["score"].clip(1e-5, 1 - 1e-5).to_numpy())
    # Ranks among the plausible candidates put all features on one scale, whatever their outliers.
    plausible = ranking.evidence.head(300)
    ranks = [
        np.searchsorted(np.sort(plausible[name].dropna()), column) / 300 - 0.5
        for name, column in ranking.evidence.items()
    ]
    evidence = np.where(ranking.evidence.isna(), 0, np.column_stack(ranks))
    shared = [
        pd.factorize(column)[0]
        for column in (phrases["kind"], phrases["key"].str.split().str[0], phrases["key"].str.split().str[-1])
    ]
    marks = [sparse.csr_array((np.ones(len(codes)), (np.arange(len(codes)), codes))) for codes in shared]
    x = sparse.hstack([evidence, np.ones((len(logit), 1)), *marks], format="csr")
    rows = labels.index.to_numpy()
    correction = logistic.fit(
        x[rows], labels.to_numpy(float), weights=np.ones(len(rows)), offset=logit[rows], ridge=_RIDGE
    )
    return replace(ranking, phrases=phrases.assign(score=special.expit(logit + x @ correction)))


def informativeness(names: pd.DataFrame) -> pd.Series:
    """Highest where the model is least sure, of a name that many people use: an answer there changes the map most."""
    return names["score"] * (1 - names["score"]) * np.log1p(names["authors"])
