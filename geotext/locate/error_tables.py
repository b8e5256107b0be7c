"""The tables that compare locating methods, from each test text's error."""

import numpy as np
import pandas as pd

from geotext.arrays import Floats, Ints, weighted_quantile
from geotext.result_tables import Tables

_RESAMPLES = 200
_RUN_COLUMNS = ["place_names", "method"]
_PERCENTILES = np.arange(1, 101) / 100
_ANSWERED_SHARES = np.arange(10, 101, 5) / 100


def tables(errors: pd.DataFrame) -> Tables:
    """Return the experiment's `summary`, `curves` and `answered` tables.

    `errors` has `place_names`, `method`, `group_id`, `error_m`, `confidence` and `radius80_m`. The last two are NaN
    for a method that has none.
    """
    summary, curves, answered = [], [], []
    for run, rows in errors.groupby(_RUN_COLUMNS, sort=False):
        labels = dict(zip(_RUN_COLUMNS, run, strict=True))
        quantiles_m = np.quantile(rows["error_m"].to_numpy(), _PERCENTILES)
        summary.append(labels | _summary(rows))
        curves.append(pd.DataFrame(labels | {"share": _PERCENTILES, "error_m": quantiles_m}))
        answered.append(pd.DataFrame(labels | {"answered": _ANSWERED_SHARES, "median_m": _medians_of_surest(rows)}))
    return {
        "summary": pd.DataFrame(summary),
        "curves": pd.concat(curves, ignore_index=True),
        "answered": pd.concat(answered, ignore_index=True),
    }


def _summary(rows: pd.DataFrame) -> dict[str, float]:
    error_m = rows["error_m"].to_numpy()
    medians, means = _bootstrap(error_m, pd.factorize(rows["group_id"])[0])
    figures = {"texts": len(rows), "median_m": np.median(error_m), "mean_m": error_m.mean()}
    for name, values in (("median", medians), ("mean", means)):
        figures[f"{name}_low_m"], figures[f"{name}_high_m"] = np.quantile(values, [0.025, 0.975])
    figures["within_1km"] = (error_m <= 1000).mean()
    has_radius = rows["radius80_m"].notna().all()
    figures["inside_radius80"] = (error_m <= rows["radius80_m"]).mean() if has_radius else np.nan
    return figures


def _medians_of_surest(rows: pd.DataFrame) -> Floats:
    """Return the median error of the most confident texts, for each of `_ANSWERED_SHARES`."""
    error_m = rows["error_m"].to_numpy()
    if rows["confidence"].isna().all():
        return np.full(len(_ANSWERED_SHARES), np.median(error_m))
    surest_first = error_m[np.argsort(-rows["confidence"].to_numpy(), kind="stable")]
    return np.array([np.median(surest_first[: int(np.ceil(share * len(rows)))]) for share in _ANSWERED_SHARES])


def _bootstrap(error_m: Floats, group_ids: Ints) -> tuple[Floats, Floats]:
    """Return resampled medians and means. Whole groups are drawn, since one author's errors go together."""
    count = group_ids.max() + 1
    order = np.argsort(error_m)
    error_m, group_ids = error_m[order], group_ids[order]
    draws = np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), _RESAMPLES)
    medians = [weighted_quantile(error_m, draw[group_ids]) for draw in draws]
    means = [np.average(error_m, weights=draw[group_ids]) for draw in draws]
    return np.array(medians), np.array(means)
