"""Decisions as files: to keep, to edit in a spreadsheet, or to apply to another corpus of the same city."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from geotext.corpus.options import Source
from geotext.errors import InputError
from geotext.names import decisions, spellings
from geotext.names.ledger import DISPUTED, Ledger, Trouble
from geotext.service import decision_files, review
from geotext.service.access import Role
from geotext.service.library import Library
from geotext.service.queue import WORTH_ASKING
from geotext.service.study import Study
from geotext.workspace import log

_CONTENT = ["reviewer", "action", "term", "value", "note", "final"]
_VERSION = "~"  # an edit of the decision d1 has the id d1~1
_MICROSECOND = pd.Timedelta(microseconds=1)
_MOST_REMARKS = 12


@dataclass(frozen=True)
class Imported:
    """How many decisions were `added`, and `remarks` on those that do not stand."""

    added: int
    remarks: list[str]


def export(library: Library, name: str) -> pd.DataFrame:
    """The whole history, also of a corpus that has been removed."""
    library.access.require(Role.OWNER, "export decisions")
    table = log.read(library.workspace, name)
    if table.empty and name not in library.catalogue().index:
        raise InputError(f"There is no stored corpus named {name!r}, and no decisions under that name.")
    # A spreadsheet would round a long document id. With a letter in front, it leaves it alone.
    return table.assign(value=table["value"].mask(table["action"] == "exclude", "id:" + table["value"]))


def load(library: Library, name: str, source: Source, *, day_first: bool | None = None) -> Imported:
    """Add a file's decisions, all or none. Only `action` and `term` are needed.

    A row that is already in the history is passed over, and one that was edited takes the old one's place.
    """
    library.access.require(Role.OWNER, "import decisions")
    study = review.frozen(library.open(name))
    rows, absent = decision_files.read(source)
    if rows.empty:
        return Imported(0, [])
    stored, before = review.history(study), review.ledger(study)
    rows = _identified(rows, absent, stored, before)
    now = _naive(pd.Series([review.next_time(study)]))[0]
    rows = _timed(rows, stored, now, day_first)
    unknown = rows[(rows["id"] != "") & ~rows["id"].isin(stored["id"])]
    changes = pd.concat([unknown, *_edits(rows[rows["id"].isin(stored["id"])], stored)])
    typed = _not_yet_made(rows[rows["id"] == ""], _in_order(pd.concat([stored, _stamped(changes, now)])), before)
    new = _stamped(pd.concat([changes, typed]), now)
    remarks = list(_remarks(study, new, before, review.ledger_with(study, new)))
    if len(remarks) > _MOST_REMARKS:
        remarks[_MOST_REMARKS:] = [f"And {len(remarks) - _MOST_REMARKS:,} more."]
    return Imported(log.append(library.workspace, name, new), remarks)


def _identified(rows: pd.DataFrame, absent: list[str], stored: pd.DataFrame, ledger: Ledger) -> pd.DataFrame:
    """Fill in what the file leaves unsaid, and mark the rows that were `typed` and the `name` that each is about."""
    # A row that was copied and changed is a new decision, made now. Joined exports also repeat what was undone.
    copied = rows["id"].duplicated() & (rows["id"] != "")
    undoing = rows["action"] == "undo"
    repeated = rows.duplicated(["id", *_CONTENT]) & (undoing | rows["id"].isin(rows.loc[undoing, "value"]))
    rows = rows.assign(id=rows["id"].mask(copied, ""), time=rows["time"].mask(copied, ""))
    rows = rows[~(copied & repeated)].reset_index(drop=True)
    known = rows["id"].isin(stored["id"])
    originals = stored.set_index("id").loc[rows.loc[known, "id"]].set_axis(rows.index[known])
    for column in {*absent} - {"id", "time"}:
        rows.loc[known, column] = originals[column]
    rows["reviewer"] = rows["reviewer"].replace("", decisions.IMPORTED)
    rows.loc[known, "link"] = originals["link"].where(originals["reviewer"] == rows.loc[known, "reviewer"], "")
    rows = review.with_keys(rows)
    return rows.assign(typed=rows["id"] == "", name=_names(rows, ledger))


def _names(rows: pd.DataFrame, ledger: Ledger) -> list[str]:
    return [name.keys[0] if (name := ledger.find(key)) else key for key in rows["key"]]


def _timed(rows: pd.DataFrame, stored: pd.DataFrame, now: pd.Timestamp, day_first: bool | None) -> pd.DataFrame:
    """Add `when` each row was decided, which is NaT for now. A typed row that has a time gains an id."""
    known = rows["id"].isin(stored["id"])
    written = decision_files.read_times(rows, ~known, now=now, day_first=day_first)
    when = written.mask(known, _naive(rows["id"].map(stored.set_index("id")["time"])))
    # A spreadsheet keeps only minutes or seconds. Rows that it has made simultaneous stay in the file's order.
    rounded = ~known & written.notna() & ~rows["time"].str.contains(r"\.\d{6}")
    in_order = when.groupby(written).cummax() + when.groupby(written).cumcount() * _MICROSECOND
    # An id from the content makes a second import of the same file add nothing.
    content = _content(rows) + written.astype("str").fillna("")
    content += content.groupby(content).cumcount().astype("str")
    derived = content.map(lambda text: f"d{hashlib.sha256(text.encode()).hexdigest()[:16]}")
    return rows.assign(when=when.mask(rounded, in_order), id=rows["id"].mask(rows["typed"] & written.notna(), derived))


def _edits(rows: pd.DataFrame, stored: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """For each row that differs from the last version of its decision: an undo of that, and the row as the next."""
    contents, versions = dict(zip(stored["id"], _content(stored), strict=True)), defaultdict(list)
    for stored_id in sorted(stored["id"], key=lambda text: (len(text), text)):
        versions[stored_id.rpartition(_VERSION)[0]].append(stored_id)
    in_file, standing = set(rows["id"]), decisions.in_force(rows)
    for number, content in _content(rows).items():
        own, name, when = rows.loc[number, ["id", "name", "when"]]
        # A later export lists the last version too, and then this row stands only for itself.
        latest = next((version for version in versions[own][-1:] if version not in in_file), own)
        if content == contents[latest]:
            continue
        row, version = rows.loc[[number]], f"{own}{_VERSION}{len(versions[own]) + 1}"
        yield row.assign(id=review.new_id(), action="undo", value=latest, note="", final=False, when=pd.NaT)
        # It stays before the file's later decisions on the name, so that the last of them still stands.
        followed = ((standing["name"] == name) & (standing["when"] > when)).any()
        yield row.assign(id=version, typed=True, when=when if followed else pd.NaT)


def _not_yet_made(rows: pd.DataFrame, history: pd.DataFrame, ledger: Ledger) -> pd.DataFrame:
    """Of rows with no id or time, those that are not already their reviewer's last decisions on their name."""
    undone = set(history.loc[history["action"] == "undo", "value"])
    for row in rows[(rows["action"] == "undo") & ~rows["value"].isin(history["id"])].itertuples():
        raise decision_files.refusal(row.where, f"There is no decision {row.value!r} to undo.")
    rows = rows[(rows["action"] != "undo") | ~rows["value"].isin(undone)]

    def sequences(table: pd.DataFrame) -> dict[object, list[tuple[int, object]]]:
        grouped: dict[object, list[tuple[int, object]]] = defaultdict(list)
        for row, name in zip(table.itertuples(), _names(table, ledger), strict=True):
            said = (row.action, row.key, row.value, row.note, row.final)
            grouped[decisions.Reviewer.of(row.reviewer, row.link), name].append((row.Index, said))
        return grouped

    made, new = sequences(decisions.in_force(history)), []
    for subject, sequence in sequences(rows).items():
        wanted, past = [said for _, said in sequence], [said for _, said in made.get(subject, [])]
        overlap = max(size for size in range(len(wanted) + 1) if wanted[:size] == past[len(past) - size :])
        new += [number for number, _ in sequence[overlap:]]
    return rows.loc[sorted(new)].assign(id=[review.new_id() for _ in new])


def _stamped(rows: pd.DataFrame, now: pd.Timestamp) -> pd.DataFrame:
    """Give the rows the log's form of time. Those that have none, or one still to come, are made now, in order."""
    rows = rows.sort_index(kind="stable").sort_values("when", kind="stable", ignore_index=True)
    when = rows["when"].astype("datetime64[us]")
    when = when.where(when < now, pd.Series(now + np.arange(len(rows)) * _MICROSECOND, dtype="datetime64[us]"))
    return rows.assign(time=when.dt.strftime("%Y-%m-%dT%H:%M:%S.%f+00:00").astype("str"))


def _remarks(study: Study, new: pd.DataFrame, before: Ledger, after: Ledger) -> Iterator[str]:
    """Name the rows that have no effect. A typed one that looks like a slip, or takes another's name, is refused."""
    likely = [name for name in before.names if name.listed and name.used]
    likely = [name for name in likely if name.opinions or not name.proposal or name.proposal.score >= WORTH_ASKING]
    terms = {key: name.term for name in likely for key in name.keys}
    for row in new.itertuples():
        problem = after.problems.get(row.id)
        if problem is None or (problem.trouble is Trouble.UNPROPOSED and not row.typed):
            continue
        nearest = spellings.nearest(problem.key, list(terms)) if problem.key else []
        message = problem.message
        if nearest:
            message += f" The nearest names are: {', '.join([*dict.fromkeys(terms[key] for key in nearest)][:3])}."
        if row.typed and (problem.trouble is Trouble.TAKEN or (nearest and spellings.is_slip(problem.key, nearest[0]))):
            raise decision_files.refusal(row.where, message)
        brought_in = (name := after.find(row.key)) and name.listed and problem.trouble is Trouble.UNPROPOSED
        if problem.trouble is Trouble.TAKEN:
            yield f"{row.where}: {message} The old name is shown beside the new."
        else:
            yield f"{row.where}: {message} {'It is added as one.' if brought_in else 'The row has no effect here.'}"
    for row in new[new["action"] == "exclude"].itertuples():
        if not study.corpus.has_handle([row.value]).any():
            yield f"{row.where}: No text has the id {row.value}. The row has no effect here."
    was_disputed = {name.keys[0] for name in before.names if name.status == DISPUTED}
    if disputed := [name.term for name in after.names if name.status == DISPUTED and name.keys[0] not in was_disputed]:
        yield f"Reviewers now disagree, so these are disputed until the owner settles them: {', '.join(disputed)}."


def _in_order(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.sort_values("time", kind="stable", ignore_index=True)


def _naive(times: pd.Series) -> pd.Series:
    return pd.to_datetime(times, format="ISO8601", utc=True).dt.tz_localize(None).astype("datetime64[us]")


def _content(rows: pd.DataFrame) -> pd.Series:
    """What each row says, without the spacing that a spreadsheet may change."""
    said = ("\0".join(" ".join(str(cell).split()) for cell in row) for row in rows[_CONTENT].itertuples(index=False))
    return pd.Series(list(said), rows.index, dtype="str")
