"""People's names against the past: in another snapshot of the city, or before a date."""

from dataclasses import dataclass, replace

import pandas as pd

from geotext.arrays import Bools
from geotext.corpus.model import Corpus
from geotext.errors import InputError, NotPreparedError, UnsuitableCorpusError, WorkspaceError
from geotext.names.comparison import snapshots
from geotext.names.comparison.changes import Changes, compare_periods
from geotext.names.comparison.snapshots import Periods
from geotext.result_tables import Tables
from geotext.service import published
from geotext.service.analyses import decisions, documents, names
from geotext.service.cache import cached
from geotext.service.catalogue import Catalogue
from geotext.service.view import Dataset, View

_TOPIC = "comparison"


@dataclass(frozen=True)
class Baseline:
    """What a corpus is compared with: the stored corpus named `other`, or else its own texts before the date `at`.

    Two snapshots are in date order, unless they are `swapped`.
    """

    other: str = ""
    at: pd.Timestamp | None = None
    swapped: bool = False


@dataclass(frozen=True, eq=False)
class Comparison:
    """The `changes`, the view of `both` periods together that they were found in, and its documents on each side."""

    changes: Changes
    both: View
    is_after: Bools


@dataclass(frozen=True, eq=False)
class _TwoPeriods:
    """`dataset` holds both periods, and is None if they are just the view's own documents."""

    dataset: Dataset | None
    periods: Periods
    digest: str


def between_corpora(
    view: View, second: View, *, keep_order: bool = False, labels: tuple[str, str] | None = None
) -> Comparison:
    """Return the changes between two corpora of one city, which are read as one so that they share their names.

    The earlier by date is "before", unless the order is to be kept. The decisions are those of the later, or of the
    earlier if only that has any.
    """
    labels = labels or _default_labels(view, second)
    backwards = _is_later(view, second.documents_only())
    earlier, later = (second, view) if backwards else (view, second)
    lead = max((later, earlier), key=lambda side: (decisions.is_reviewed(side), side.dataset.workspace is not None))
    joined = _joined(lead, earlier.documents_only(), later.documents_only())
    if backwards and not keep_order:
        labels = (labels[1], labels[0])
    decided_on = lead.name if decisions.is_reviewed(lead) else ""
    return _compare(lead, joined, labels, reverse=backwards and keep_order, decided_on=decided_on)


def across_date(view: View, at: pd.Timestamp) -> Comparison:
    """Return the changes from the documents before a date to those from it on."""
    return _compare(view, _divided(view, at), snapshots.period_labels(at))


def against_baseline(view: View, baseline: Baseline) -> Changes:
    """Return the changes from a baseline, and make it the one that links and the report show."""
    comparison = _against(view, baseline)
    other_digest = _open_alike(view, baseline.other).dataset.digest if baseline.other else ""
    published.save(view, _TOPIC, {"baseline": pd.DataFrame([vars(baseline) | {"other_digest": other_digest}])})
    return comparison.changes


def against_published(view: View) -> Changes:
    """Return the changes from the baseline that the owner last chose, under the view's own decisions."""
    return published_comparison(view)[1].changes


def published_comparison(view: View) -> tuple[Baseline, Comparison]:
    """Return the owner's last baseline and its comparison. It lapses if the other corpus is replaced or removed."""
    row = published.read(view, _TOPIC)["baseline"].iloc[0]
    baseline = Baseline(row["other"], None if pd.isna(row["at"]) else row["at"], bool(row["swapped"]))
    try:
        if baseline.other and _open_alike(view, baseline.other).dataset.digest != row["other_digest"]:
            raise NotPreparedError
    except WorkspaceError:
        raise NotPreparedError from None
    return baseline, _against(view, baseline)


def _default_labels(first: View, second: View) -> tuple[str, str]:
    """Return the two corpora's names, each with its filter if only that tells them apart."""
    if first.name and first.name == second.name:
        one, other = (view.describe_filter() or "whole" for view in (first, second))
        return f"{first.name} ({one})", f"{second.name} ({other})"
    return first.name or "the first corpus", second.name or "the second corpus"


def _against(view: View, baseline: Baseline) -> Comparison:
    if baseline.at is not None:
        return across_date(view, baseline.at)
    snapshot = _open_alike(view, baseline.other)
    if _is_later(snapshot, view.documents_only()) == baseline.swapped:
        return between_corpora(snapshot, view, keep_order=True)
    return between_corpora(view, snapshot, keep_order=True)


def _open_alike(view: View, name: str) -> View:
    """Another stored corpus, narrowed as the view is."""
    if view.dataset.workspace is None:
        raise InputError("Only a stored corpus can be compared with another by name.")
    other = Catalogue(view.dataset.workspace).open(name, view.narrowing)
    try:
        documents.corpus(other)
    except (InputError, UnsuitableCorpusError) as error:
        raise UnsuitableCorpusError(f"{name} cannot be narrowed as this corpus is. {error}") from None
    return other


@cached(documents_only=True)
def _is_later(view: View, other: View) -> bool:
    return snapshots.is_later(documents.corpus(view), documents.corpus(other))


@cached(documents_only=True, size=2)
def _joined(view: View, earlier: View, later: View) -> _TwoPeriods:
    periods = snapshots.join_snapshots(documents.indexed(earlier), documents.indexed(later))
    corpus = replace(periods.corpus, columns=view.dataset.corpus.columns)
    dataset = view.derived_dataset(corpus, earlier.documents_digest, later.documents_digest)
    if not (earlier.dataset.fingerprint and later.dataset.fingerprint):
        dataset = replace(dataset, fingerprint="")  # nothing that comes of an unstored corpus is kept on disk
    return _TwoPeriods(dataset, periods, "")


@cached(documents_only=True)
def _dated(view: View) -> tuple[Corpus, pd.DataFrame]:
    """The documents that have a time, and which of their text columns are filled."""
    dated = snapshots.dated_documents(documents.indexed(view).corpus)
    return dated, snapshots.filled_columns(dated)


@cached(documents_only=True)
def _divided(view: View, at: pd.Timestamp) -> _TwoPeriods:
    dated, filled = _dated(view)
    periods = snapshots.split_at_date(dated, at, filled)
    if periods.corpus is documents.indexed(view).corpus:
        return _TwoPeriods(None, periods, str(at))
    # Every date that leaves the same columns leaves the same documents, so they share one dataset and its names.
    datasets, fields = _datasets_by_fields(view), periods.corpus.texts.fields
    return _TwoPeriods(
        datasets.setdefault(fields, view.derived_dataset(periods.corpus, repr(fields))), periods, str(at)
    )


@cached(documents_only=True)
def _datasets_by_fields(view: View) -> dict[tuple[str, ...], Dataset]:
    return {}


def _compare(
    view: View, two: _TwoPeriods, labels: tuple[str, str], *, reverse: bool = False, decided_on: str = ""
) -> Comparison:
    both = view if two.dataset is None else View(two.dataset, name_lists=view.name_lists, decisions=view.decisions)
    changes = Changes.from_tables(_changes(both, two, reverse), documents.projection(both))
    is_after = ~two.periods.later if reverse else two.periods.later
    return Comparison(replace(changes, labels=labels, decided_on=decided_on), both, is_after)


@cached(on_disk=True)
def _changes(view: View, two: _TwoPeriods, reverse: bool) -> Tables:
    return compare_periods(names.gazetteer(view), two.periods, reverse=reverse).to_tables()
