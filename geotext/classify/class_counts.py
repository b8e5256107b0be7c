"""Counts a classified corpus's notable posts through time, and hides the classes that too few people wrote."""

import numpy as np
import pandas as pd

from geotext.spatial.anonymity import KAnonymity


def counts_over_time(classes: pd.DataFrame, times: pd.Series, anonymity: KAnonymity | None = None) -> pd.DataFrame:
    """Return the number of notable `posts` of each `label` in each period, which is named by its first `date`.

    `classes` is from `classify_corpus`, and `times` are the same documents' times. The period is a day, a week, a
    month or a year, to suit their span. With `anonymity`, a count that too few authors are behind is left out.
    """
    dated = classes.assign(date=times)[classes["notable"] & times.notna()]
    span_days = (times.max() - times.min()).days if len(dated) else 0
    dated = dated.assign(date=dated["date"].dt.to_period(_period(span_days)).dt.start_time)
    groups = dated.groupby(["label", "date"])
    counts = groups.size().reset_index(name="posts")
    if anonymity is None or counts.empty:
        return counts
    return counts[anonymity.safe_groups(groups.ngroup().to_numpy(), dated.index.to_numpy(), len(counts))]


def hide_rare_classes(classes: pd.DataFrame, anonymity: KAnonymity) -> pd.DataFrame:
    """Return the table of `classify_corpus`, in which a class with too few authors or positions is not notable."""
    label_ids, labels = pd.factorize(classes["label"])
    safe = anonymity.safe_groups(label_ids, np.arange(len(label_ids)), len(labels))
    return classes.assign(notable=classes["notable"] & safe[label_ids])


def _period(span_days: int) -> str:
    for limit_days, period in ((90, "D"), (400, "W"), (4000, "M")):
        if span_days < limit_days:
            return period
    return "Y"
