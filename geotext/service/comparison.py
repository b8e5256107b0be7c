"""People's names against the past."""

from dataclasses import dataclass, field, replace
from typing import cast

import pandas as pd

from geotext.names.comparison import snapshots
from geotext.names.comparison.changes import Changes as Changes
from geotext.names.comparison.changes import anonymise_changes, compare_periods
from geotext.names.comparison.changes import changes_layer as changes_layer
from geotext.names.mapping.anonymous_gazetteer import KAnonymousGazetteer
from geotext.result_tables import Tables
from geotext.review import decisions
from geotext.service import names, review
from geotext.service.access import Role
from geotext.service.study import Study

ANOTHER = "another snapshot"
_LATEST = "latest changes"


@dataclass(frozen=True, eq=False)
class StudyChanges(Changes):
    """Changes, with the `study` on whose plane they lie."""

    study: Study = field(kw_only=True)


def is_later(first: Study, second: Study) -> bool:
    """Whether their dates show the first to be the later."""
    return first.once(("later than", second.identity), lambda: snapshots.is_later(first.corpus, second.corpus))


def between(
    first: Study, second: Study, *, keep_order: bool = False, labels: tuple[str, str] | None = None
) -> StudyChanges:
    """Two corpora of one city, read as one so that they share names, spellings and settings.

    The earlier by date is "before", unless the order is to be kept. The decisions are those of the later, or of the
    earlier if only that has any.
    """
    labels = labels or (first.name or "the first corpus", second.name or "the second corpus")
    backwards = is_later(first, second)
    earlier, later = (second, first) if backwards else (first, second)
    lead = max((later, earlier), key=lambda study: (_is_reviewed(study), study.workspace is not None))

    def join() -> tuple[Study, snapshots.Periods]:
        periods = snapshots.join_snapshots(earlier.indexed, later.indexed)
        part = tuple((study.fingerprint or study.identity, study.part) for study in (earlier, later))
        return lead.derive(replace(periods.corpus, columns=lead.corpus.columns), part), periods

    both, periods = lead.once(("joined", earlier.identity, later.identity), join)
    changes = _changes(replace(both, access=lead.access), periods, None, reverse=backwards and keep_order)
    return replace(
        changes,
        labels=(labels[1], labels[0]) if backwards and not keep_order else labels,
        decided_on=lead.name if _is_reviewed(lead) else "",
    )


def _is_reviewed(study: Study) -> bool:
    return bool((decisions.in_force(review.history(study))["action"] != "skip").any())


def across(study: Study, date: pd.Timestamp) -> StudyChanges:
    """The documents before a date against those from it on."""
    dated = study.once("dated", lambda: snapshots.dated_documents(study.mapped))

    def divide() -> tuple[Study, snapshots.Periods]:
        periods = snapshots.split_at_date(dated, date, study.once("filled", lambda: snapshots.filled_columns(dated)))
        if periods.corpus is study.mapped:
            return study, periods
        part = ("dated", periods.corpus.texts.fields)
        return study.once(part, lambda: study.derive(periods.corpus, part)), periods

    both, periods = study.recent(("divided", date), divide)
    changes = _changes(replace(both, access=study.access, decisions=study.decisions), periods, date, reverse=False)
    return replace(changes, labels=snapshots.period_labels(date))


def _changes(study: Study, periods: snapshots.Periods, key: object, *, reverse: bool) -> StudyChanges:
    study.require(Role.OWNER, "start a comparison")
    study = review.frozen(study)
    state = names.state(study)

    def compare() -> Tables:
        return compare_periods(names.gazetteer(study), periods, reverse=reverse).to_tables()

    def fetch() -> StudyChanges:
        tables = study.latest("changes", f"{key} {reverse} {state}", compare)
        return StudyChanges(**vars(Changes.from_tables(tables, study.space)), study=study)

    return study.recent(("changes", state, key, reverse), fetch)


def publish(study: Study, changes: StudyChanges, *, other: str = "") -> StudyChanges:
    """Make this what `latest` gives, less what rests on too few authors and the name of the `other` corpus."""

    def build() -> Tables:
        before, after = (ANOTHER if label == other else label for label in changes.labels)
        seen = cast(KAnonymousGazetteer, names.gazetteer(changes.study.as_viewer()))
        return replace(anonymise_changes(changes, seen), labels=(before, after)).to_tables(in_degrees=True)

    key = ("to publish", changes.study.identity, names.state(changes.study), changes.labels)
    study.publish(_LATEST, study.recent(key, build))
    return changes


def latest(study: Study) -> StudyChanges:
    """The comparison with the past that the owner last looked at."""
    changes = Changes.from_tables(study.published(_LATEST), study.space, in_degrees=True)
    return StudyChanges(**vars(changes), study=study)
