"""From each test text's error to the tables that compare methods."""

import numpy as np
import pandas as pd

from geotext.arrays import Floats, Ints, weighted_quantile

_RESAMPLES = 200
_KEYS = ["place_names", "method"]


def tables(errors: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """`errors` has `place_names`, `method`, `family`, `error_m`, `confidence` and perhaps `radius80_m`."""
    summary, curves, answered = [], [], []
    shares = np.arange(1, 101) / 100
    for keys, rows in errors.groupby(_KEYS, sort=False):
        error_m, labels = rows["error_m"].to_numpy(), dict(zip(_KEYS, keys, strict=True))
        medians, means = _resampled(error_m, pd.factorize(rows["group_id"])[0])
        figures = {"median_m": np.median(error_m), "mean_m": error_m.mean()}
        for name, values in (("median", medians), ("mean", means)):
            figures[f"{name}_low_m"], figures[f"{name}_high_m"] = np.quantile(values, [0.025, 0.975])
        inside = (error_m <= rows["radius80_m"]).mean() if rows["radius80_m"].notna().all() else np.nan
        summary.append(
            labels | {"texts": len(rows), **figures, "within_1km": (error_m <= 1000).mean(), "inside_radius80": inside}
        )
        curves.append(pd.DataFrame(labels | {"share": shares, "error_m": np.quantile(error_m, shares)}))
        surest = error_m[np.argsort(-rows["confidence"].to_numpy(), kind="stable")]
        steps = shares[9::5]
        if rows["confidence"].isna().all():
            medians = np.full(len(steps), figures["median_m"])
        else:
            medians = np.array([np.median(surest[: int(np.ceil(step * len(surest)))]) for step in steps])
        answered.append(pd.DataFrame(labels | {"answered": steps, "median_m": medians}))
    return {
        "summary": pd.DataFrame(summary),
        "curves": pd.concat(curves, ignore_index=True),
        "answered": pd.concat(answered, ignore_index=True),
    }


def _resampled(error_m: Floats, family: Ints) -> tuple[Floats, Floats]:
    """A bootstrap over whole families, since one author's errors go together."""
    count, order = family.max() + 1, np.argsort(error_m)
    error_m, family = error_m[order], family[order]
    draws = np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), _RESAMPLES)
    medians = [weighted_quantile(error_m, draw[family]) for draw in draws]
    return np.array(medians), np.array([np.average(error_m, weights=draw[family]) for draw in draws])
