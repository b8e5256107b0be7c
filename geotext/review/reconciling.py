"""Works out which of a file's decisions are new to the log, and when each was made.

Within this module `time` is text, as in the file or the log, and `when` is a timestamp in UTC, or NaT for "now".
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from geotext.review import decision_files, decisions
from geotext.review.decision_files import DecisionFile
from geotext.review.state import ReviewState

_CONTENT = ["reviewer", "action", "term", "value", "note", "final"]
_VERSION = "~"  # an edit of the decision d1 has the id d1~1
_MICROSECOND = pd.Timedelta(microseconds=1)


def new_rows(
    file: DecisionFile, log: pd.DataFrame, state: ReviewState, *, links: Mapping[str, str], day_first: bool | None
) -> pd.DataFrame:
    """Return the rows to add to the log, oldest first. `by_hand` marks those typed or edited, not just exported.

    `links` has the name on each reviewer's link to this corpus, by the link's id.
    """
    now = _parse_time(decisions.next_time(log))
    rows = _fill_missing_cells(_without_repeated_ids(file.rows), file.absent_columns, log)
    rows = _resolve_renamed_terms(rows.assign(by_hand=rows["id"] == ""), state)
    rows = _with_when(_with_links(rows, log, links), log, now, day_first)

    known = rows["id"].isin(log["id"])
    changes = pd.concat([rows[(rows["id"] != "") & ~known], *_edits(rows[known], log, state)])
    changed_log = pd.concat([log, _with_log_times(changes, now)]).sort_values("time", kind="stable", ignore_index=True)
    typed = _not_yet_made(rows[rows["id"] == ""], changed_log, state)
    return _with_log_times(pd.concat([changes, typed]), now)


def edited_but_undone(rows: pd.DataFrame, log: pd.DataFrame) -> pd.DataFrame:
    """Return the rows whose action or name was changed although the file itself says that they were undone."""
    undone = rows[rows["id"].isin(rows.loc[rows["action"] == "undo", "value"])].drop_duplicates("id")
    both = undone.merge(log[["id", "action", "term"]], on="id", suffixes=("", " stored"))
    return both[(both["action"] != both["action stored"]) | (both["term"] != both["term stored"])]


def _without_repeated_ids(rows: pd.DataFrame) -> pd.DataFrame:
    """Treat a copied row as a new decision, made now. Drop the undos and undone rows that joined exports repeat."""
    copied = rows["id"].duplicated() & (rows["id"] != "")
    is_undo = rows["action"] == "undo"
    repeated = rows.duplicated(["id", *_CONTENT]) & (is_undo | rows["id"].isin(rows.loc[is_undo, "value"]))
    rows = rows.assign(id=rows["id"].mask(copied, ""), time=rows["time"].mask(copied, ""))
    return rows[~(copied & repeated)].reset_index(drop=True)


def _fill_missing_cells(rows: pd.DataFrame, absent_columns: list[str], log: pd.DataFrame) -> pd.DataFrame:
    """Fill in what the file leaves unsaid, from the log's row with the same id if there is one."""
    rows = rows.copy()
    known = rows["id"].isin(log["id"])
    originals = log.set_index("id").loc[rows.loc[known, "id"]].set_axis(rows.index[known])
    for column in set(absent_columns) - {"id", "time"}:
        rows.loc[known, column] = originals[column]
    rows["reviewer"] = rows["reviewer"].replace("", decisions.IMPORTED)
    rows.loc[known, "link"] = originals["link"].where(originals["reviewer"] == rows.loc[known, "reviewer"], "")
    return decisions.with_keys(rows)


def _resolve_renamed_terms(rows: pd.DataFrame, state: ReviewState) -> pd.DataFrame:
    """Where a name was renamed to a spelling that was merged into it, take a typed row to mean the name shown."""
    spelling_of = {name.term.casefold(): name.spelling for name in state.merge_groups() if name.new_term}
    names = [state.find(key) for key in rows["key"]]
    merged = pd.Series([name is not None and name.merged_into is not None for name in names], dtype=bool)
    meant = rows["term"].str.casefold().map(spelling_of).where(merged & rows["by_hand"] & (rows["action"] != "split"))
    return decisions.with_keys(rows.assign(term=meant.astype("str").fillna(rows["term"])))


def _with_links(rows: pd.DataFrame, log: pd.DataFrame, links: Mapping[str, str]) -> pd.DataFrame:
    """Give a named reviewer's rows their link to this corpus, if they have just one, in place of any to another."""
    names = list(links.values())
    link_of = {name: link for link, name in links.items() if names.count(name) == 1}
    by_owner = rows["reviewer"].isin([decisions.OWNER_NAME, decisions.IMPORTED])
    known_links = {*log["link"], *links} - {""}
    found = rows["reviewer"].map(link_of).where(~by_owner & ~rows["link"].isin(known_links))
    return rows.assign(link=found.astype("str").fillna(rows["link"]))


def _with_when(rows: pd.DataFrame, log: pd.DataFrame, now: pd.Timestamp, day_first: bool | None) -> pd.DataFrame:
    """Add `when` each row was decided. A typed row that has a time gains an id."""
    known = rows["id"].isin(log["id"])
    written = decision_files.read_times(rows, ~known, now=now, day_first=day_first)
    when = written.mask(known, _parse_times(rows["id"].map(log.set_index("id")["time"])))
    # A spreadsheet keeps only minutes or seconds. Rows that it has made simultaneous stay in the file's order.
    rounded = ~known & written.notna() & ~rows["time"].str.contains(r"\.\d{6}")
    in_order = when.groupby(written).cummax() + when.groupby(written).cumcount() * _MICROSECOND
    # An id from the content makes a second import of the same file add nothing.
    content = _content(rows) + written.astype("str").fillna("")
    content += content.groupby(content).cumcount().astype("str")
    content_ids = content.map(lambda text: f"d{hashlib.sha256(text.encode()).hexdigest()[:16]}")
    return rows.assign(
        when=when.mask(rounded, in_order), id=rows["id"].mask(rows["by_hand"] & written.notna(), content_ids)
    )


def _edits(rows: pd.DataFrame, log: pd.DataFrame, state: ReviewState) -> Iterator[pd.DataFrame]:
    """For each row that differs from the last version of its decision, yield an undo of that and the next version."""
    logged = log.set_index("id")
    logged_content = dict(zip(log["id"], _content(log), strict=True))
    versions = defaultdict(list)
    for logged_id in sorted(log["id"], key=lambda text: (len(text), text)):
        versions[logged_id.rpartition(_VERSION)[0]].append(logged_id)
    ids_in_file = set(rows["id"])
    unseen = decisions.in_force(log)
    unseen = unseen.assign(name=_name_keys(unseen, state))[~unseen["id"].isin(ids_in_file)]

    rows = decisions.in_force(rows)
    for number, row_id, content, name in zip(
        rows.index, rows["id"], _content(rows), _name_keys(rows, state), strict=True
    ):
        edits = versions[row_id]
        latest = edits[-1] if edits and edits[-1] not in ids_in_file else row_id
        if content == logged_content[latest]:
            continue
        row = rows.loc[[number]]
        yield row.assign(id=decisions.new_id(), action="undo", value=latest, note="", final=False, when=pd.NaT)
        # An edit keeps its place in the order. Only a change of mind is also later than what the file has not seen.
        old = logged.loc[latest]
        overtaken = ((unseen["name"] == name) & (unseen["time"] > old["time"])).any()
        changed_mind = any(old[column] != row.at[number, column] for column in ("action", "term", "value"))
        when = pd.NaT if overtaken and changed_mind else _parse_time(old["time"])
        yield row.assign(id=f"{row_id}{_VERSION}{len(edits) + 1}", by_hand=True, when=when)


def _not_yet_made(rows: pd.DataFrame, log: pd.DataFrame, state: ReviewState) -> pd.DataFrame:
    """Of rows with no id or time, return those that are not already their reviewer's last decisions on their name."""
    is_undo = rows["action"] == "undo"
    unknown = is_undo & ~rows["value"].isin(log["id"])
    if unknown.any():
        where, value = rows.loc[unknown.idxmax(), ["where", "value"]]
        raise decision_files.row_error(where, f"There is no decision {value!r} to undo.")
    rows = rows[~is_undo | ~rows["value"].isin(log.loc[log["action"] == "undo", "value"])]

    in_force = decisions.in_force(log)
    made = _by_reviewer_and_name(in_force, state)
    new: list[int] = []
    for subject, sequence in _by_reviewer_and_name(rows, state).items():
        wanted = list(sequence.values())
        past = list(made.get(subject, {}).values())
        overlap = max(size for size in range(len(wanted) + 1) if wanted[:size] == past[len(past) - size :])
        new += list(sequence)[overlap:]
    # Retraining again is new if there is anything new to learn from.
    just_retrained = in_force["action"].tail(1).tolist() == ["retrain"]
    for number in rows.index[rows["action"] == "retrain"].difference(new):
        if any(other < number for other in new) or (number == rows.index[-1] and not just_retrained):
            new.append(number)
    return rows.loc[sorted(new)].assign(id=[decisions.new_id() for _ in new])


def _by_reviewer_and_name(rows: pd.DataFrame, state: ReviewState) -> dict[object, dict[int, object]]:
    """Return what each reviewer said about each name, by row number and in order."""
    grouped: dict[object, dict[int, object]] = defaultdict(dict)
    for row, name in zip(rows.itertuples(), _name_keys(rows, state), strict=True):
        reviewer = decisions.Reviewer.of(row.reviewer, row.link)
        grouped[reviewer, name][row.Index] = (row.action, row.key, row.value, row.note, row.final)
    return grouped


def _name_keys(rows: pd.DataFrame, state: ReviewState) -> list[str]:
    """Return the main key of the name that each row is about, or the row's own key if there is no such name."""
    return [name.keys[0] if (name := state.find(key)) else key for key in rows["key"]]


def _with_log_times(rows: pd.DataFrame, now: pd.Timestamp) -> pd.DataFrame:
    """Sort the rows and write `time` as the log does. Those with no time, or a future one, are made now, in order."""
    rows = rows.sort_index(kind="stable").sort_values("when", kind="stable", ignore_index=True)
    when = rows["when"].astype("datetime64[us]")
    when = when.where(when < now, pd.Series(now + np.arange(len(rows)) * _MICROSECOND, dtype="datetime64[us]"))
    return rows.assign(time=when.dt.strftime("%Y-%m-%dT%H:%M:%S.%f+00:00").astype("str"))


def _parse_times(times: pd.Series) -> pd.Series:
    return pd.to_datetime(times, format="ISO8601", utc=True).dt.tz_localize(None).astype("datetime64[us]")


def _parse_time(time: str) -> pd.Timestamp:
    return _parse_times(pd.Series([time]))[0]


def _content(rows: pd.DataFrame) -> pd.Series:
    """Return what each row says as one string, without the spacing that a spreadsheet may change."""
    contents = []
    for row in rows[_CONTENT].itertuples(index=False):
        contents.append("\0".join(" ".join(str(cell).split()) for cell in row))
    return pd.Series(contents, rows.index, dtype="str")
