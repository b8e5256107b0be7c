"""The paper's tables and tests, from the experiment's scores."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import stats

from geotext.classify.features import GROUPS
from geotext.classify.knowledge import Concepts
from geotext.classify.validation import ACROSS, WITHIN

NEMENYI_LEVEL = 0.01
_CASE = ["scope", "train", "test"]


def mean_over_learners(scores: pd.DataFrame) -> pd.DataFrame:
    """Return both F1 scores by `scope`, `train`, `test` and `method`, averaged over the learners."""
    return scores.groupby([*_CASE, "method"], sort=False)[["weighted_f1", "macro_f1"]].mean().reset_index()


def summary(scores: pd.DataFrame) -> pd.DataFrame:
    """Return each scope's and method's number of `cases`, and the median and range of its F1 over them."""
    return (
        mean_over_learners(scores)
        .groupby(["scope", "method"], sort=False)
        .agg(
            cases=("weighted_f1", "size"),
            median=("weighted_f1", "median"),
            worst=("weighted_f1", "min"),
            best=("weighted_f1", "max"),
            iqr=("weighted_f1", stats.iqr),
            macro_median=("macro_f1", "median"),
            macro_worst=("macro_f1", "min"),
        )
        .reset_index()
    )


def rank_tests(scores: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Return Friedman's test over the feature groups, their mean ranks (1 is best), and Nemenyi's test of each pair."""
    friedman, ranks, nemenyi = [], [], []
    for scope, rows in mean_over_learners(scores[scores["method"].isin(list(GROUPS))]).groupby("scope", sort=False):
        wide = rows.pivot(index=_CASE, columns="method", values="weighted_f1")
        cases, groups = wide.shape
        if groups < 3 or cases < 2 or (wide.nunique(axis=1) == 1).all():
            continue
        rank = wide.rank(axis=1, ascending=False).mean().sort_values()
        error = np.sqrt(groups * (groups + 1) / (12 * cases))
        critical = stats.studentized_range.ppf(1 - NEMENYI_LEVEL, groups, np.inf) * error
        test = stats.friedmanchisquare(*wide.to_numpy().T)
        friedman.append((scope, cases, test.statistic, test.pvalue, critical))
        ranks += [(scope, group, value) for group, value in rank.items()]
        nemenyi += [
            (scope, a, b, stats.studentized_range.sf((rank[b] - rank[a]) / error, groups, np.inf))
            for a, b in combinations(rank.index, 2)
        ]
    return {
        "friedman": pd.DataFrame(friedman, columns=["scope", "cases", "chi_squared", "p_value", "critical_distance"]),
        "ranks": pd.DataFrame(ranks, columns=["scope", "method", "mean_rank"]),
        "nemenyi": pd.DataFrame(nemenyi, columns=["scope", "better", "worse", "p_value"]),
    }


def wilcoxon(scores: pd.DataFrame, fullest_group: str) -> pd.DataFrame:
    """Return Wilcoxon's test, for each learner, of whether the fullest feature group differs from the baseline."""
    rows = []
    for keys, own in scores[scores["method"].isin(["Baseline", fullest_group])].groupby(
        ["scope", "learner"], sort=False
    ):
        wide = own.pivot(index=_CASE, columns="method", values="weighted_f1")
        gain = wide[fullest_group] - wide["Baseline"]
        p_value = stats.wilcoxon(gain).pvalue if gain.any() else 1.0
        rows.append(
            (*keys, fullest_group, wide["Baseline"].median(), wide[fullest_group].median(), gain.median(), p_value)
        )
    columns = ["scope", "learner", "method", "baseline", "abstracted", "median_gain", "p_value"]
    return pd.DataFrame(rows, columns=columns)


def class_balance(scores: pd.DataFrame, fullest_group: str, majority: pd.Series) -> pd.DataFrame:
    """Return each city's F1 with the others' models and with its own baseline, and its commonest class's share."""
    cases = mean_over_learners(scores)
    own = cases[(cases["scope"] == WITHIN) & (cases["method"] == "Baseline")].set_index("test")["weighted_f1"]
    others = (
        cases[(cases["scope"] == ACROSS) & (cases["method"] == fullest_group)].groupby("test")["weighted_f1"].mean()
    )
    table = pd.DataFrame({"from_others": others, "own_baseline": own, "majority_share": majority})
    return table.assign(difference=table["from_others"] - table["own_baseline"]).rename_axis("city").reset_index()


def balance_correlation(balance: pd.DataFrame) -> pd.DataFrame:
    """Return Spearman's correlation, over the cities of `class_balance`, of transfer with class imbalance."""
    rows = [
        (column, *stats.spearmanr(balance[column], balance["majority_share"]))
        for column in ("difference", "from_others")
        if min(balance[column].nunique(), balance["majority_share"].nunique()) > 2
    ]
    return pd.DataFrame(rows, columns=["majority_share_against", "spearman", "p_value"])


def token_overlap(tokens: Mapping[str, set[str]]) -> pd.DataFrame:
    """Return, for each pair of cities, the share of their distinct tokens that both use."""
    rows = [(a, b, len(tokens[a] & tokens[b]) / max(len(tokens[a] | tokens[b]), 1)) for a, b in combinations(tokens, 2)]
    return pd.DataFrame(rows, columns=["city", "other", "overlap"])


def top_concepts(concepts: Sequence[Concepts], labels: np.ndarray, limit: int = 18) -> pd.DataFrame:
    """Return the commonest types and categories outside the commonest class, and their uses within it."""
    majority_label = pd.Series(labels).mode()[0]
    rows = []
    for kind in ("types", "categories"):
        in_majority, elsewhere = Counter[str](), Counter[str]()
        for post, label in zip(concepts, labels, strict=True):
            counts = in_majority if label == majority_label else elsewhere
            counts.update(getattr(post, kind))
        rows += [(kind, name, uses, in_majority[name]) for name, uses in elsewhere.most_common(limit)]
    return pd.DataFrame(rows, columns=["kind", "name", "uses", "uses_in_commonest_class"])
