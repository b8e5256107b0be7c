"""Works out which of a file's decisions are new to the history, and when each was made."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pandas as pd

from geotext.review import decisions
from geotext.review.state import ReviewState
from geotext.service import decision_files, review
from geotext.service.study import Study
from geotext.workspace import sharing

_CONTENT = ["reviewer", "action", "term", "value", "note", "final"]
_VERSION = "~"  # an edit of the decision d1 has the id d1~1
_MICROSECOND = pd.Timedelta(microseconds=1)


def new_decisions(study: Study, rows: pd.DataFrame, absent: list[str], *, day_first: bool | None) -> pd.DataFrame:
    """The rows to add to the log, oldest first. Those that were `by_hand` were typed or edited, not just exported."""
    stored, ledger = review.history(study), review.ledger(study)
    now = _naive(pd.Series([review.next_time(study)]))[0]
    rows = _timed(_with_links(study, _identified(rows, absent, stored, ledger)), stored, now, day_first)
    known = rows["id"].isin(stored["id"])
    changes = pd.concat([rows[(rows["id"] != "") & ~known], *_edits(rows[known], stored, ledger)])
    typed = _not_yet_made(rows[rows["id"] == ""], _in_order(pd.concat([stored, _stamped(changes, now)])), ledger)
    return _stamped(pd.concat([changes, typed]), now)


def edited_but_undone(rows: pd.DataFrame, stored: pd.DataFrame) -> pd.DataFrame:
    """The rows whose action or name was changed although the file itself says that they were undone."""
    undone = rows[rows["id"].isin(rows.loc[rows["action"] == "undo", "value"])].drop_duplicates("id")
    both = undone.merge(stored[["id", "action", "term"]], on="id", suffixes=("", " stored"))
    return both[(both["action"] != both["action stored"]) | (both["term"] != both["term stored"])]


def _identified(rows: pd.DataFrame, absent: list[str], stored: pd.DataFrame, ledger: ReviewState) -> pd.DataFrame:
    """Fill in what the file leaves unsaid, and mark the rows that were typed `by_hand`."""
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
    # A name may have been renamed to a spelling that was merged into it. Whoever types that means what they see.
    shown = {name.term.casefold(): name.spelling for name in ledger.standing() if name.title}
    merged = pd.Series([bool((name := ledger.find(key)) and name.merged_into) for key in rows["key"]], dtype=bool)
    meant = rows["term"].str.casefold().map(shown).where(merged & (rows["id"] == "") & (rows["action"] != "split"))
    return review.with_keys(rows.assign(term=meant.astype("str").fillna(rows["term"]), by_hand=rows["id"] == ""))


def _with_links(study: Study, rows: pd.DataFrame) -> pd.DataFrame:
    """Give a named reviewer's rows to their link here, if there is just one. Their link to another corpus is not it."""
    every = sharing.links(study.workspace) if study.workspace else []
    here = [link for link in every if link.corpus == study.name and link.role == "reviewer"]
    names = [link.name for link in here]
    ids = {link.name: link.id for link in here if names.count(link.name) == 1}
    own = rows["reviewer"].isin([decisions.OWNER_NAME, decisions.IMPORTED])
    seen_here = {*review.history(study)["link"], *(link.id for link in here)} - {""}
    links = rows["reviewer"].map(ids).where(~own & ~rows["link"].isin(seen_here))
    return rows.assign(link=links.astype("str").fillna(rows["link"]))


def _names(rows: pd.DataFrame, ledger: ReviewState) -> list[str]:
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
    return rows.assign(
        when=when.mask(rounded, in_order), id=rows["id"].mask(rows["by_hand"] & written.notna(), derived)
    )


def _edits(rows: pd.DataFrame, stored: pd.DataFrame, ledger: ReviewState) -> Iterator[pd.DataFrame]:
    """For each row that differs from the last version of its decision: an undo of that, and the row as the next."""
    contents, versions = dict(zip(stored["id"], _content(stored), strict=True)), defaultdict(list)
    for stored_id in sorted(stored["id"], key=lambda text: (len(text), text)):
        versions[stored_id.rpartition(_VERSION)[0]].append(stored_id)
    in_file, standing, by_id = set(rows["id"]), decisions.in_force(rows), stored.set_index("id")
    since = decisions.in_force(stored)
    since = since.assign(name=_names(since, ledger))[~since["id"].isin(in_file)]
    for number, own, content, name in zip(
        standing.index, standing["id"], _content(standing), _names(standing, ledger), strict=True
    ):
        latest = next((version for version in versions[own][-1:] if version not in in_file), own)
        if content == contents[latest]:
            continue
        row = standing.loc[[number]]
        yield row.assign(id=review.new_id(), action="undo", value=latest, note="", final=False, when=pd.NaT)
        # An edit keeps its place in the order. Only a change of mind is also later than what the file has not seen.
        old, what = by_id.loc[latest], ["action", "term", "value"]
        overtaken = ((since["name"] == name) & (since["time"] > old["time"])).any()
        moves = overtaken and old[what].tolist() != row.loc[number, what].tolist()
        when = pd.NaT if moves else _naive(pd.Series([old["time"]]))[0]
        yield row.assign(id=f"{own}{_VERSION}{len(versions[own]) + 1}", by_hand=True, when=when)


def _not_yet_made(rows: pd.DataFrame, history: pd.DataFrame, ledger: ReviewState) -> pd.DataFrame:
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
    # Retraining again is new if there is anything new to learn from.
    last_actions = decisions.in_force(history)["action"].tail(1).tolist()
    for number in rows.index[rows["action"] == "retrain"].difference(new):
        if any(other < number for other in new) or (number == rows.index[-1] and last_actions != ["retrain"]):
            new.append(number)
    return rows.loc[sorted(new)].assign(id=[review.new_id() for _ in new])


def _stamped(rows: pd.DataFrame, now: pd.Timestamp) -> pd.DataFrame:
    """Give the rows the log's form of time. Those that have none, or one still to come, are made now, in order."""
    rows = rows.sort_index(kind="stable").sort_values("when", kind="stable", ignore_index=True)
    when = rows["when"].astype("datetime64[us]")
    when = when.where(when < now, pd.Series(now + np.arange(len(rows)) * _MICROSECOND, dtype="datetime64[us]"))
    return rows.assign(time=when.dt.strftime("%Y-%m-%dT%H:%M:%S.%f+00:00").astype("str"))


def _in_order(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.sort_values("time", kind="stable", ignore_index=True)


def _naive(times: pd.Series) -> pd.Series:
    return pd.to_datetime(times, format="ISO8601", utc=True).dt.tz_localize(None).astype("datetime64[us]")


def _content(rows: pd.DataFrame) -> pd.Series:
    """What each row says, without the spacing that a spreadsheet may change."""
    said = ("\0".join(" ".join(str(cell).split()) for cell in row) for row in rows[_CONTENT].itertuples(index=False))
    return pd.Series(list(said), rows.index, dtype="str")
