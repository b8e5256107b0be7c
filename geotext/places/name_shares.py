"""The names that people use in each area and period, as a tidy table."""

from typing import Literal, get_args

import numpy as np
import pandas as pd

from geotext.arrays import Floats, row_ids
from geotext.corpus.areas import with_own_columns
from geotext.errors import InputError, UnsuitableCorpusError
from geotext.names.detection.claims import CLAIM_THRESHOLD
from geotext.names.mapping.gazetteer import Gazetteer
from geotext.names.thresholds import MIN_MAP_SCORE
from geotext.places.areas import AreaSet
from geotext.spatial.anonymity import MIN_AUTHORS_SHOWN, KAnonymity, rounded

Period = Literal["all", "year", "quarter", "month", "source"]
PERIODS: tuple[Period, ...] = get_args(Period)
_MIN_CLAIM_SHARE = 0.02
_FREQUENCIES = {"year": "Y", "quarter": "Q", "month": "M"}


def name_shares(
    gazetteer: Gazetteer,
    areas: AreaSet,
    period: Period = "all",
    *,
    measure: tuple[str, Floats] | None = None,
    anonymity: KAnonymity | None = None,
) -> pd.DataFrame:
    """Return a row per `area`, `name` and `period`, with the areas' own columns.

    A name has rows for an area if 2% of the authors there claim it in some period, and then for every period in which
    the area has texts. Of its `area_authors` then, so many `authors` use the name. `claim_share` say that they are in
    it and `mention_share` use it at all; one who does so in half of their texts counts as a half.

    A `measure` is a column's name and each document's value. It adds the median of the area's texts in the period, and
    of those that claim the name. With `anonymity`, figures that rest on too few are NaN.
    """
    labels, periods = _periods(gazetteer.indexed.corpus.documents, period)
    texts = pd.DataFrame({"row": row_ids(areas.members.indptr), "document": areas.members.indices})
    texts["when"] = labels[texts["document"]]
    texts["author"] = gazetteer.pools.author_ids[texts["document"]]
    texts["group"] = texts.groupby(["row", "when"]).ngroup()
    own_texts = texts.groupby(["group", "author"])["document"].transform("size")
    texts["weight"] = gazetteer.pools.source_weights[texts["document"]] / own_texts
    texts["value"] = np.nan if measure is None else measure[1][texts["document"]]
    groups = texts.groupby("group").agg(
        row=("row", "first"),
        when=("when", "first"),
        area_authors=("author", "nunique"),
        total=("weight", "sum"),
        median=("value", "median"),
    )

    claims = gazetteer.claims[gazetteer.names["score"].to_numpy()[gazetteer.claims["name"]] >= MIN_MAP_SCORE]
    uses = texts.merge(claims, on="document")
    uses["claimed"] = uses["weight"] * uses["claim"]
    uses["claimed_value"] = uses["value"].where(uses["claim"] >= CLAIM_THRESHOLD)
    by_name = uses.groupby(["group", "name"])
    used = by_name.agg(
        authors=("author", "nunique"),
        claim_share=("claimed", "sum"),
        mention_share=("weight", "sum"),
        claimants_median=("claimed_value", "median"),
    )
    shares = ["claim_share", "mention_share"]
    used[shares] = used[shares].div(groups["total"], axis=0, level="group")
    if anonymity is not None:

        def are_safe(rows: pd.DataFrame, group: pd.Series, count: int) -> np.ndarray:
            return anonymity.safe_groups(group[rows.index].to_numpy(), rows["document"].to_numpy(), count)

        pair = by_name.ngroup()
        used["claim_share"] = used["claim_share"].where(are_safe(uses[uses["claim"] > 0], pair, len(used)))
        is_valued = are_safe(uses.dropna(subset="claimed_value"), pair, len(used))
        used = used.assign(claimants_median=used["claimants_median"].where(is_valued))[are_safe(uses, pair, len(used))]
        groups["median"] = groups["median"].where(are_safe(texts.dropna(subset="value"), texts["group"], len(groups)))
        groups = groups[are_safe(texts, texts["group"], len(groups)) & (groups["area_authors"] >= MIN_AUTHORS_SHOWN)]
        used = used[used["authors"] >= MIN_AUTHORS_SHOWN]

    table = _every_period(groups, used.reset_index())
    if anonymity is None:
        table = table.fillna(dict.fromkeys(["authors", *shares], 0))
    else:
        table = table.assign(**{own: rounded(table[own].to_numpy(float)) for own in ("median", "claimants_median")})
    table = table.assign(
        area=areas.table["area"].array[table["row"].to_numpy()],
        name=gazetteer.names["term"].array[table["name"].to_numpy()],
        period=periods.array[table["when"].to_numpy()],
        authors=table["authors"].astype("Int64"),
    )
    medians = {} if measure is None else {own: f"{own}_{measure[0]}" for own in ("median", "claimants_median")}
    table = table[["area", "name", "period", "area_authors", "authors", *shares, *medians]].rename(columns=medians)
    return with_own_columns(table, areas.columns)


def _every_period(groups: pd.DataFrame, used: pd.DataFrame) -> pd.DataFrame:
    """Return each area's names, the most claimed first, with a row for each of its periods."""
    peaks = used.join(groups["row"], on="group", how="inner").groupby(["row", "name"])["claim_share"].max()
    wanted = peaks[peaks >= _MIN_CLAIM_SHARE].rename("peak").reset_index()
    table = wanted.merge(groups.reset_index(), on="row").merge(used, "left", on=["group", "name"])
    return table.sort_values(["row", "peak", "name", "when"], ascending=[True, False, True, True], ignore_index=True)


def _periods(documents: pd.DataFrame, period: Period) -> tuple[np.ndarray, pd.Index]:
    """Return each document's period, as its place among their labels, and those labels in order."""
    if period not in PERIODS:
        raise InputError(f"The period must be one of {', '.join(PERIODS)}, not {period!r}.")
    if period == "all":
        return np.zeros(len(documents), int), pd.Index(["all"])
    if period == "source":
        codes, files = pd.factorize(documents["source"])
        return codes, files
    if documents["time"].isna().all():
        raise UnsuitableCorpusError("Periods need dates, and the corpus has none.", "Load it with a time column.")
    codes, spans = pd.factorize(documents["time"].dt.to_period(_FREQUENCIES[period]), sort=True)
    return np.where(codes < 0, len(spans), codes), pd.Index([*spans.astype("str"), "undated"])
