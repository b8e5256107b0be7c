"""Invented dated corpora in which each word has a known pattern, with gaps, drift, noise and prolific authors."""

import numpy as np
import pandas as pd

from geotext.arrays import Floats

KINDS = {
    "always": "permanent",
    "always, with busy seasons": "permanent",
    "smooth cycle": "recurring",
    "festival": "recurring",
    "only in season": "recurring",
    "one spell": "transient",
    "one burst": "transient",
    "jumps": "moving",
    "drifts": "moving",
    "everywhere": "widespread",
    "everywhere, in season": "widespread",
    "everywhere, and one loud author": "widespread",
}
WANDERING = "wanders"  # local to a degree that is a random walk: none of the patterns, but certainly not recurring


def invent(seed: int, *, each: int = 10) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return documents, and each word's `kind`, `pattern` and `period_days`. Span and city vary with the seed."""
    random = np.random.default_rng(seed)
    span = int(random.integers(730, 1500))
    hubs = random.normal(0, 2_500, (6, 2))
    gaps = random.uniform(0, span, 3)[:, None] + np.array([0, 1]) * random.uniform(10, 45, (3, 1))
    growth = random.uniform(0, 2)

    def dates(count: int) -> Floats:
        days = random.uniform(0, span, count)
        lost = ((days[:, None] > gaps[:, 0]) & (days[:, None] < gaps[:, 1])).any(axis=1)
        return np.asarray(days[~lost & (random.random(count) < (1 + growth * days / span) / (1 + growth))])

    def anywhere(days: Floats) -> Floats:
        """Return positions all over the city, whose size swings with the year and grows with time."""
        size = 1 + 0.12 * np.sin(2 * np.pi * days / 365.25) + 0.2 * days / span
        return np.asarray((random.choice(hubs, len(days)) + random.normal(0, 1_600, (len(days), 2))) * size[:, None])

    days = dates(span * 60)
    parts = [("the", days, anywhere(days), random.integers(0, 20_000, len(days)))]
    truth = []
    for number, kind in enumerate([*KINDS, WANDERING] * each):
        days = dates(int(span * np.exp(random.uniform(np.log(1), np.log(5)))))
        period = float(np.exp(random.uniform(np.log(45), np.log(min(366, span / 2.5)))))
        cycle = (days / period + random.random()) % 1
        middle = random.choice(days[(days > 60) & (days < span - 60)])
        spell = np.abs(days - middle) < random.uniform(20, 60)
        season = cycle < random.uniform(0.25, 0.5)
        home: Floats = np.repeat(anywhere(np.zeros(1)), len(days), axis=0)
        share = np.full(len(days), random.uniform(0.75, 1))
        keep = np.ones(len(days), bool)
        if kind == "always, with busy seasons":
            keep = season | (random.random(len(days)) < 0.4)
        elif kind == "smooth cycle":
            share *= 0.5 + 0.5 * np.sin(2 * np.pi * cycle)
        elif kind in ("festival", "one spell"):
            share *= season if kind == "festival" else spell
        elif kind in ("only in season", "one burst", "everywhere, in season"):
            keep = (spell if kind == "one burst" else season) | (random.random(len(days)) < 0.01)
        elif kind == "jumps":
            stays = int(random.integers(2, 9))
            angle = random.uniform(0, 7) + 2.4 * (days * stays // span)
            home = 3_500 * np.column_stack([np.cos(angle), np.sin(angle)])
        elif kind == "drifts":
            home = home + np.outer(days / span - 0.5, random.choice([-1, 1], 2) * random.uniform(4_000, 8_000, 2))
        elif kind == WANDERING:
            walk = np.cumsum(random.normal(size=span))
            share = ((walk - walk.min()) / np.ptp(walk))[days.astype(int)]
        authors = random.integers(0, 20_000, len(days))
        if kind == "everywhere, and one loud author":
            share = np.where(random.random(len(days)) < 0.6, 1.0, 0.0)
            authors[share == 1] = 20_000 + number
        elif kind.startswith("everywhere"):
            share *= 0
        at_home = (random.random(len(days)) < share)[:, None]
        xy = np.where(at_home, home + random.normal(0, random.uniform(100, 500), home.shape), anywhere(days))
        parts.append((f"word{number}", days[keep], xy[keep], authors[keep]))
        truth.append((f"word{number}", kind, KINDS.get(kind, ""), period if KINDS.get(kind) == "recurring" else np.nan))

    documents = pd.concat(
        pd.DataFrame({"text": word, "day": days, "x": xy[:, 0], "y": xy[:, 1], "author": authors})
        for word, days, xy, authors in parts
    )
    table = documents[["text", "author"]].assign(
        date=pd.Timestamp("2020-01-01") + pd.to_timedelta(documents["day"].astype(int), "D"),
        latitude=45 + documents["y"] / 111_200,
        longitude=7 + documents["x"] / 78_600,
    )
    return table, pd.DataFrame(truth, columns=["term", "kind", "pattern", "period_days"])


def check_patterns(found: pd.DataFrame, truth: pd.DataFrame) -> pd.DataFrame:
    """Return by word whether its pattern is `right`, its period within 5%, and whether it is `falsely_recurring`."""
    both = truth.merge(found, on="term", how="left", suffixes=("", "_found"))
    periodic = both["pattern"] == "recurring"
    return both.assign(
        right=(both["pattern"] == both["pattern_found"]).astype(float).where(both["pattern"] != ""),
        period_right=((both["period_days_found"] / both["period_days"] - 1).abs() <= 0.05)
        .astype(float)
        .where(periodic),
        falsely_recurring=(both["pattern_found"] == "recurring").astype(float).where(~periodic),
    )
