"""Makes two periods of a city comparable: which came first, and which of their texts to read."""

from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import pandas as pd

from geotext import earth
from geotext.arrays import Bools
from geotext.corpus import times
from geotext.corpus.batched import stack
from geotext.corpus.column_names import NAMES, normalise_header
from geotext.corpus.inputs import CorpusLike
from geotext.corpus.model import Corpus
from geotext.corpus.texts import Texts
from geotext.errors import InputError, UnsuitableCorpusError
from geotext.spatial.settlements import Settlements
from geotext.text.indexed import IndexedCorpus

_DATE_COLUMNS = ("last_scraped", "last_review")  # Inside Airbnb's, which tell when a snapshot was taken
_MIN_FILL_RATIO = 0.8  # a column is compared if each period fills it at least this times as often as the other
_MAX_LENGTH_RATIO = 1.5  # columns under other headers may be the same text if their mean lengths are this close
WHOLE = "whole text"


@dataclass(frozen=True, eq=False)
class Periods:
    """Both periods as one `corpus`, and which of its documents are the `later`.

    `columns` has a row per text `column`: the share of the `earlier` and of the `later` documents that fill it, and
    whether it is `compared`.
    """

    corpus: Corpus
    later: Bools
    columns: pd.DataFrame


def join_snapshots(earlier: CorpusLike, later: CorpusLike) -> Periods:
    """Return two snapshots of one city as one corpus, so that they share names, spellings and settings.

    Only documents with a reliable position are kept, and only the text columns that both snapshots fill alike.
    `is_later` tells which of two corpora is the later.

    Examples
    --------
    >>> frame = pd.DataFrame({"text": ["A loft in Fenwick", "Near the pier"], "lat": [38.90, 38.91], "lon": -77.0})
    >>> join_snapshots(frame, frame).later.tolist()
    [False, False, True, True]
    """
    first, second = IndexedCorpus.of(earlier), IndexedCorpus.of(later)
    check_same_place(first, second)
    both, is_after = _stack(first.corpus, second.corpus)
    return _keep_comparable_columns(both, is_after, filled_columns(both))


def split_at_date(corpus: Corpus, date: pd.Timestamp, filled: pd.DataFrame | None = None) -> Periods:
    """Return the documents before a date and those from it on, with only the text columns that both fill alike.

    `corpus` should hold only mapped documents (`Corpus.mapped`). Undated ones are left out. To try many dates without
    reading the texts each time, pass `filled_columns(dated_documents(corpus))` as `filled`.
    """
    dated = dated_documents(corpus)
    later = (dated.documents["time"] >= date).to_numpy()
    if later.all() or not later.any():
        raise UnsuitableCorpusError(
            f"All of the documents are on one side of {date:%Y-%m-%d}, so there is nothing to compare."
        )
    return _keep_comparable_columns(dated, later, filled_columns(dated) if filled is None else filled)


def period_labels(date: pd.Timestamp) -> tuple[str, str]:
    """Return what to call the two periods of `split_at_date`."""
    return f"the period before {date:%Y-%m-%d}", f"the period since {date:%Y-%m-%d}"


def dated_documents(corpus: Corpus) -> Corpus:
    """Return the documents that have a time. It is an error if none has."""
    if not corpus.has("time"):
        raise UnsuitableCorpusError(
            "Comparing two periods needs dates, and this corpus has none. Compare two corpora instead."
        )
    return corpus.take(corpus.documents["time"].notna().to_numpy())


def check_same_place(first: IndexedCorpus, second: IndexedCorpus) -> None:
    """Raise `UnsuitableCorpusError` unless some settlement of one corpus is centred near one of the other."""
    for (centre, scale_m), (other, other_scale_m) in product(_settlement_centres(first), _settlement_centres(second)):
        latitude, longitude = np.array(centre)[:, None]
        if earth.great_circle_m(latitude, longitude, other)[0] <= 3 * (scale_m + other_scale_m):
            return
    raise UnsuitableCorpusError("These two corpora are of different places. Compare two snapshots of one city.")


def _settlement_centres(indexed: IndexedCorpus) -> list[tuple[tuple[float, float], float]]:
    """Return each settlement's centre in degrees, and its scale."""
    degrees = indexed.corpus.documents[["latitude", "longitude"]]
    each = Settlements.of(indexed.space, degrees).each
    return [(earth.centre(*degrees.to_numpy()[own.documents].T), own.space.scale_m) for own in each]


def date_range(corpus: Corpus) -> tuple[pd.Timestamp, pd.Timestamp] | None:
    """Return the 1st and 99th percentile of a corpus's dates, or None if it has none.

    A snapshot with no times may have a column that says when it was taken.
    """
    dates = corpus.documents["time"]
    for column in _DATE_COLUMNS:
        if dates.isna().all() and column in corpus.attributes:
            with suppress(InputError):
                dates = times.read(column, corpus.attributes[column], day_first=None)
    return None if dates.isna().all() else tuple(dates.quantile([0.01, 0.99]))


def is_later(first: Corpus, second: Corpus) -> bool:
    """Return whether the first corpus ends clearly after the second. Two samples of one period do not."""
    first_range, second_range = date_range(first), date_range(second)
    if first_range is None or second_range is None:
        return False
    shortest = min(end - start for start, end in (first_range, second_range))
    return bool(first_range[1] - second_range[1] > max(pd.Timedelta(days=7), shortest / 20))


def _stack(earlier: Corpus, later: Corpus) -> tuple[Corpus, Bools]:
    """Return two corpora as one, with their text columns matched by name, and a mask of the later's documents."""
    texts = [earlier.texts, later.texts]
    if texts[0].fields != texts[1].fields:
        texts = [_with_plain_fields(own) for own in texts]
        if _hold_the_same_text(*map(_lengths, texts)):
            texts = [Texts.of(part.text().to_frame(WHOLE)) for part in (earlier, later)]
    documents = stack([earlier.documents, later.documents])
    both = Corpus(
        documents=documents,
        texts=Texts.stack(texts),
        attributes=documents[[]],
        boundary=earlier.boundary if later.boundary is None else later.boundary,
    )
    return both, np.arange(len(both)) >= len(earlier)


def filled_columns(corpus: Corpus) -> pd.DataFrame:
    """Return by document and text column whether there is any text. This reads all of it."""
    return _lengths(corpus.texts) > 0


def _keep_comparable_columns(corpus: Corpus, later: Bools, filled: pd.DataFrame) -> Periods:
    """Keep only the text columns that both periods fill alike, and the documents that have such text.

    Otherwise names would seem to shrink when a publisher merely stopped giving a column. `filled` is the corpus's
    `filled_columns`.
    """
    columns = pd.DataFrame({"earlier": filled[~later].mean(), "later": filled[later].mean()})[filled.any()]
    fewer, more = columns.min(axis=1), columns.max(axis=1)
    pooled = filled.mean()[columns.index]
    sampling_error = 3 * np.sqrt(pooled * (1 - pooled) * (1 / later.sum() + 1 / (~later).sum()))
    columns["compared"] = (fewer > 0) & ((fewer >= _MIN_FILL_RATIO * more) | (more - fewer <= sampling_error))
    fields = tuple(columns.index[columns["compared"]])
    if not fields:
        have = (", ".join(columns.index[columns[side] == more]) for side in ("earlier", "later"))
        raise UnsuitableCorpusError(
            "The two have no column of text in common, so a difference in names would mean nothing. "
            f"One has {' and the other '.join(have)}. If they are the same thing, give them one header."
        )
    if len(fields) < len(columns):
        keep = filled[list(fields)].any(axis=1).to_numpy()
        corpus = replace(corpus, texts=replace(corpus.texts, fields=fields)).take(keep)
        later = later[keep]
    return Periods(corpus, later, columns.rename_axis("column").reset_index())


def _with_plain_fields(texts: Texts) -> Texts:
    """Return the texts under normalised headers, so that Description and description are one column."""
    fields = [normalise_header(field) for field in texts.fields]
    if tuple(fields) == texts.fields or len(set(fields)) < len(fields):
        return texts
    return Texts.of(texts.frame().set_axis(fields, axis=1))


def _lengths(texts: Texts) -> pd.DataFrame:
    parts = (part.frame().apply(lambda column: column.str.len()) for part in texts.partitions())
    return pd.concat(parts, ignore_index=True)


def _hold_the_same_text(first: pd.DataFrame, second: pd.DataFrame) -> bool:
    """Return whether two tables of lengths seem to be of the same text, under other headers or joined in one."""
    length_ratio = _length_ratio(first, second)
    shared = [column for column in first if column in second]
    if not shared:
        usual_headers = {*NAMES["title"], *NAMES["name"], *NAMES["body"]}
        one_is_joined = list(first) == ["text"] or list(second) == ["text"]
        return (one_is_joined or {*first, *second} <= usual_headers) and length_ratio < _MAX_LENGTH_RATIO
    fewer, more = sorted([len(first.columns), len(second.columns)])
    if fewer > 1 or more == 1:
        return False
    return length_ratio < min(_MAX_LENGTH_RATIO, _length_ratio(first[shared], second[shared]))


def _length_ratio(first: pd.DataFrame, second: pd.DataFrame) -> float:
    """Return the greater mean length of a document over the lesser."""
    shorter, longer = sorted(lengths.sum(axis=1).mean() for lengths in (first, second))
    return float(longer / shorter) if shorter else np.inf
