"""Words in time."""

import zlib
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np
import pandas as pd
from scipy import sparse

from geotext.arrays import Floats, Ints
from geotext.errors import InputError, UnsuitableCorpusError
from geotext.progress import report
from geotext.service import documents, evaluation, terms
from geotext.service.study import Study
from geotext.temporal import geotagging, paper, patterns, places
from geotext.temporal.spread import LEAST_USES, Background
from geotext.temporal.timeline import Timeline
from geotext.text import ngrams

Method = Literal["default", "sin-mean", "sin-median"]
COLUMNS = ["term", "pattern", "c_m", "amplitude_m", "period_days", "phase", "p_value"]


@dataclass(frozen=True, eq=False)
class WordSeries:
    """For one word, `series` has `date`, `distance_m`, `smooth_m`, `fitted_m` and `uses`; `row` its figures."""

    text: str
    series: pd.DataFrame
    row: pd.Series


def timeline(study: Study, window_days: float | None = None) -> Timeline:
    return study.once(
        ("timeline", window_days),
        lambda: Timeline.of(study.space, study.mapped.documents["time"], study.mapped.author_ids, window_days),
    )


def background(study: Study, window_days: float | None = None) -> Background:
    return study.once(("background", window_days), lambda: Background.of(timeline(study, window_days)))


def usual_m(study: Study) -> float:
    """How far apart the corpus's authors usually are, by the default's measure."""
    return background(study).usual_m


def window_days(study: Study, method: Method) -> float:
    return timeline(study).window_days if method == "default" else paper.WINDOW_DAYS


def striking(words: pd.DataFrame) -> list[str]:
    """A word of `table` to open with: the one with the surest cycle, or else the most local."""
    recurring = words[words["pattern"] == "recurring"].nsmallest(1, "p_value")
    return list((recurring if len(recurring) else words.head(1))["term"])


def _words(study: Study) -> ngrams.NgramCounts:
    return study.once(
        "words", lambda: ngrams.build(study.stream, min_documents=patterns.LEAST_AUTHORS, max_words=1).counts()
    )


def _seeds(keys: pd.Series) -> Ints:
    return np.array([zlib.crc32(key.encode()) for key in keys], np.int64)


def table(study: Study, method: Method = "default", window_days: float | None = None) -> pd.DataFrame:
    """A row per word, most local first."""
    timeline(study, window_days)  # which says so, if there are no dates
    words = _table(study, method, window_days)
    if study.access.detail:
        return words
    index = _words(study)
    shown = study.once("open words", lambda: index.terms["term"][study.anonymity.safe_rows(index.matrix)])
    if not (words := words[words["term"].isin(shown)]).size:
        raise UnsuitableCorpusError("No word is used by enough authors, at enough places, to be shown.")
    return words


def _table(study: Study, method: Method, window_days: float | None) -> pd.DataFrame:
    if method == "default":
        return study.kept(("time", window_days), lambda: {"words": _default(study, window_days)})["words"]
    if method not in ("sin-mean", "sin-median"):
        raise InputError(f"The method must be 'default', 'sin-mean' or 'sin-median', not {method!r}.")
    if window_days is not None:
        raise InputError(f"The paper's methods keep its window of {paper.WINDOW_DAYS} days.")
    fitted = study.kept("time paper", lambda: _paper(study, timeline(study)))[method.removeprefix("sin-")]
    known = _table(study, "default", None).set_index("term")[["pattern", "authors", "spark"]]
    kept = fitted[fitted["p_value"] < paper.SIGNIFICANT].join(known, on="term")
    return kept.sort_values("c_m", kind="stable", ignore_index=True)[[*COLUMNS, "documents", "authors", "spark"]]


def _default(study: Study, window_days: float | None) -> pd.DataFrame:
    corpus, index = background(study, window_days), _words(study)
    report("Following each word through time")
    members = corpus.timeline.order(index.matrix)
    author_ids = corpus.timeline.author_ids
    enough = np.array([len(pd.unique(author_ids[row])) for row in np.split(members.indices, members.indptr[1:-1])])
    enough = enough >= patterns.LEAST_AUTHORS
    if not enough.any():
        raise UnsuitableCorpusError(
            f"This needs words that {patterns.LEAST_AUTHORS} authors use in dated texts, and none does."
        )
    found = patterns.table(corpus, members[enough])
    found = found.assign(term=index.terms["term"][enough].to_numpy(), documents=np.diff(members.indptr)[enough])
    found = found[[*COLUMNS, "documents", *found.columns.drop([*COLUMNS, "documents"])]]
    return found.sort_values("c_m", kind="stable", ignore_index=True)


def _paper(study: Study, period: Timeline) -> dict[str, pd.DataFrame]:
    """The fits of the frequent words, under their numbers in the index."""
    index = _words(study)
    members = period.order(index.matrix)
    frequent = paper.frequent(period, members)
    if not frequent.any():
        raise UnsuitableCorpusError(
            f"The paper's method needs words that are used {paper.LEAST_USES} times in each of "
            f"{paper.LEAST_WINDOWS} windows of {paper.WINDOW_DAYS} days, and this corpus has none."
        )
    report("Fitting the paper's sinusoids")
    words = index.terms[frequent]
    fits = paper.tables(period, members[frequent], _seeds(words["key"]))
    return {name: fit.set_axis(words.index).join(words[["term", "documents"]]) for name, fit in fits.items()}


def _members(study: Study, text: str) -> sparse.csr_array:
    used = terms.look_up(study, text).documents
    return timeline(study).order(
        sparse.csr_array((np.ones(len(used)), used, [0, len(used)]), shape=(1, len(study.mapped)))
    )


def course(study: Study, text: str, method: Method = "default") -> WordSeries | None:
    """Of any word or phrase; None if it is too rare for the method."""

    def build() -> WordSeries | None:
        period, members = timeline(study), _members(study, text)
        if len(pd.unique(period.author_ids[members.indices])) < LEAST_USES:
            return None
        if method == "default":
            found = patterns.analyse(background(study), members)
            days, row = period.middles_days, found.table.iloc[0]
            distance_m, uses, fitted_m = found.distance_m[0], found.count[0], found.fitted_m[0]
        elif paper.frequent(period, members)[0]:
            sampled = paper.series(period, members, _seeds(pd.Series([terms.look_up(study, text).key])))
            values = sampled.mean_m if method == "sin-mean" else sampled.median_m
            row, distance_m, uses = paper.fit(values).iloc[0], values[0], sampled.count[0]
            days = np.arange(len(uses)) + paper.WINDOW_DAYS / 2
            fitted_m = row["c_m"] + row["amplitude_m"] * np.sin(2 * np.pi * days / row["period_days"] + row["phase"])
        else:
            return None
        seen, smooth_m = ~np.isnan(distance_m), np.full(len(days), np.nan)
        # The paper's span would smooth a short cycle away, and the default's series are far less noisy.
        span = paper.LOESS_SPAN if method != "default" else min(paper.LOESS_SPAN, 12 / seen.sum())
        smooth_m[seen] = np.maximum(paper.loess(days[seen], distance_m[seen], span), 0)
        columns = {"distance_m": distance_m, "smooth_m": smooth_m, "fitted_m": fitted_m, "uses": uses}
        return WordSeries(text, pd.DataFrame({"date": period.dates(days), **columns}), row)

    return study.recent(("course", text, method, study.access.detail), build)


def trail(study: Study, text: str) -> Floats:
    """A row per use, in time order: longitude, latitude and day of the timeline."""
    used = _members(study, text).indices
    used = used[:: len(used) // documents.MOST_POINTS + 1]
    return np.column_stack([documents.positions(study, timeline(study).documents[used]), timeline(study).days[used]])


def place_choices(study: Study) -> list[str]:
    """What can divide the corpus into places, the default first: its groups, its lists of polygons, or a grid."""
    grouped = study.mapped.documents["group"].replace("", None).nunique() > 1
    return ["group"] * grouped + evaluation.polygon_lists(study) + ["grid"]


def _places(study: Study, source: str, cell_m: float | None) -> tuple[Ints, str]:
    if source == "grid":
        if cell_m is not None and not cell_m > 0:
            raise InputError("A grid's cells must be wider than 0 m.")
        cell_m = cell_m or places.default_cell_m(study.space)
        return places.from_grid(study.space, cell_m), f"a grid of {cell_m:,.0f} m"
    if source in evaluation.polygon_lists(study):
        return places.from_polygons(study.space, study.corpus.references[source].geometry), f"the list {source}"
    return places.from_column(study.mapped.column(source)), f"the column {source}"


def experiment(
    study: Study, *, places_from: str | None = None, cell_m: float | None = None, at: pd.Timestamp | None = None
) -> dict[str, pd.DataFrame]:
    """Trains on the texts before `at`, by default the first three quarters, and places the rest."""
    source = places_from or ("grid" if cell_m is not None else place_choices(study)[0])

    def compute() -> dict[str, pd.DataFrame]:
        whole, times = timeline(study), study.mapped.documents["time"]
        split = at or times.iloc[whole.documents].quantile(0.75).floor("h")
        place, described = _places(study, source, cell_m)
        day = np.full(len(times), np.nan)
        day[whole.documents] = whole.days
        train, test = ((side.to_numpy() & ~np.isnan(day)) for side in (times < split, times >= split))
        if len(np.unique(place[train & (place >= 0)])) < 2:
            raise UnsuitableCorpusError(
                f"The texts before {split:%Y-%m-%d} must lie in two places or more, by {described}."
            )
        cases = partial(geotagging.cases, study.space, place, study.mapped.documents["author"])

        index, period = _words(study), Timeline.of(study.space, times.where(train), study.mapped.author_ids)
        fits = _paper(study, period)
        words = fits["mean"].index.to_numpy()
        members = period.order(index.matrix[words])
        c_m = {
            "WHOLE": pd.Series(paper.whole_m(period, members, _seeds(index.terms["key"][words])), words),
            **{f"SIN-{name.upper()}": fit.loc[fit["p_value"] < paper.SIGNIFICANT, "c_m"] for name, fit in fits.items()},
            geotagging.DEFAULT: patterns.table(Background.of(period), members)["c_m"].set_axis(words),
        }
        rankings = {name: values.sort_values(kind="stable").index.to_numpy() for name, values in c_m.items()}
        texts = geotagging.Texts(
            index.matrix.T.tocsr().astype(np.int32),
            place,
            day,
            times.dt.month.fillna(1).to_numpy(int),
            study.mapped.author_ids,
        )
        every_word = np.flatnonzero(np.diff(period.order(index.matrix).indptr) >= patterns.LEAST_AUTHORS)
        tables = geotagging.compare(texts, train, test, cases, rankings, every_word)
        return tables | {"setup": tables["setup"].assign(places_from=described, tested_from=split)}

    polygons = (
        study.corpus.references[source].to_wkb()["geometry"].tolist() if source in study.corpus.references else None
    )
    return study.kept(("geotagging", source, cell_m, at, zlib.crc32(repr(polygons).encode())), compute)
