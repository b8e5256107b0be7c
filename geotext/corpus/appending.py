"""Adds new documents to a corpus, leaving out those that it has."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from geotext.corpus import suspect_positions
from geotext.corpus.batched import stack
from geotext.corpus.column_names import ROW_INDEX, normalise_header
from geotext.corpus.columns import CHOOSE_AXES
from geotext.corpus.doubts import DOUBTS, describe_doubts
from geotext.corpus.model import Corpus
from geotext.corpus.repeats import find_repeats, text_hashes
from geotext.corpus.texts import Texts
from geotext.errors import OptionError

CHANGED = "with an id that the corpus has, but other content"
_NUMBERED = r"row-\d+"
_ROUNDED = r"\d\.\d+[eE]\+\d\d|\d{15}0{2,5}"  # a spreadsheet keeps fifteen figures of a long id


@dataclass(frozen=True, eq=False)
class Addition:
    """The grown `corpus`, with how many documents were `added`, and how many it had `by_id` or `by_content`.

    Of those known by id, some have `changed`. `renumbered` says that the new ids were another source's.
    """

    corpus: Corpus
    added: int
    by_id: int
    by_content: int
    changed: int
    renumbered: bool

    def describe(self) -> list[str]:
        """Return sentences on what is added and what is not."""
        said = [f"New: {self.added:,}. Already there: {self.by_id + self.by_content:,}."]
        if self.by_id + self.by_content:
            said[0] = f"{said[0][:-1]} ({self.by_id:,} by id, {self.by_content:,} by content)."
        if self.changed:
            said.append(
                f"Changed since: {self.changed:,}. The corpus keeps its own, and has the new versions among "
                "the rows set aside. To compare two snapshots, import each under a name of its own."
            )
        if self.renumbered:
            said.append("Some ids are another source's, so those that clash now begin with their file's name.")
        return said


def append(old: Corpus, new: Corpus, *, trust_positions: bool = False) -> Addition:
    """Return a corpus with the documents of another that it does not have, by `find_repeats`.

    The old documents keep their order, positions and stable ids, so decisions about them still apply.
    """
    if old.has("latitude") and not new.has("latitude"):
        raise OptionError(
            "The corpus has positions, and the new rows have none.",
            flags="Give --lat and --lon, or --places.",
            controls=f"{CHOOSE_AXES}, or give a file of “Places”.",
        )
    ours, theirs = _comparable(old), _comparable(new)
    repeats = find_repeats(
        *(own.assign(id=own["id"].mask(own["id"].str.fullmatch(_ROUNDED), "")) for own in (ours, theirs))
    )
    is_new = ~(repeats.by_id | repeats.by_content)
    added = new.take(is_new)
    documents = stack([old.documents, added.documents])
    attributes = stack([old.attributes, added.attributes]).reindex(documents.index)
    documents["id"] = _ids(old, ours["id"], theirs.loc[is_new, "id"], added.documents["source"])
    is_added = documents.index >= len(old)
    if repeats.renumbered and _are_counted(added.documents["author"], len(new)):
        clashes = is_added & documents["author"].isin(old.documents["author"]) & (documents["author"] != "")
        documents["author"] = documents["author"].mask(clashes, documents["source"] + ":" + documents["author"])
    if not trust_positions:
        # A few rows can be far off only as seen from the whole, and a new town is no error for being new.
        doubts = suspect_positions.doubts(documents, attributes, joined=True)
        documents["doubt"] = documents["doubt"].mask(is_added & (documents["doubt"] != "shared"), doubts)

    changed = new.with_attributes(new.to_frame())[repeats.changed].astype("str").fillna("")
    changed = changed.rename(
        columns=lambda header: f"{header} (file)" if header in ("reason", "file", "row") else header
    )
    changed = changed.assign(reason=CHANGED, file=new.documents["source"][repeats.changed], row=0)
    set_aside = stack([old.set_aside, new.set_aside, *([changed] if len(changed) else [])])
    set_aside = set_aside[~set_aside.duplicated() | (set_aside.index < len(old.set_aside))].reset_index(drop=True)
    notes = [note for note in (*old.notes, *new.notes) if not any(doubt in note for doubt in DOUBTS.values())]
    notes += describe_doubts(documents["doubt"])
    roles = dict.fromkeys([*old.columns, *new.columns])
    columns = {role: list(dict.fromkeys([*old.columns.get(role, ()), *new.columns.get(role, ())])) for role in roles}
    grown = replace(old, set_aside=set_aside)
    if is_new.any():
        texts = Texts.stack([old.texts, added.texts])
        grown = replace(
            grown,
            documents=documents,
            texts=texts,
            attributes=attributes,
            columns=columns,
            notes=tuple(dict.fromkeys(notes)),
            read_with=tuple(dict.fromkeys([*old.read_with, *new.read_with])),
            inputs=tuple(dict.fromkeys([*old.named_inputs, *new.named_inputs])),
        )
    count, by_id, by_content, differing = (int(mask.sum()) for mask in (is_new, *repeats[:3]))
    return Addition(grown, count, by_id, by_content, differing, renumbered=repeats.renumbered and count > 0)


def _are_counted(authors: pd.Series, rows: int) -> bool:
    """Return whether authors only go by small numbers, as a survey's respondents do, which another file uses anew."""
    return bool(pd.to_numeric(authors[authors != ""], errors="coerce").between(0, 10 * rows).all())


def _has_own_ids(corpus: Corpus) -> bool:
    return any(normalise_header(column) not in ROW_INDEX for column in corpus.columns.get("id", ()))


def _comparable(corpus: Corpus) -> pd.DataFrame:
    """Return the documents as `find_repeats` takes them. An id that only numbers a row is none."""
    ids = corpus.documents["id"]
    return corpus.documents.assign(
        id=ids.where(~ids.str.fullmatch(_NUMBERED) & _has_own_ids(corpus), ""), text=text_hashes(corpus.texts)
    )


def _ids(old: Corpus, old_ids: pd.Series, new_ids: pd.Series, sources: pd.Series) -> pd.Series:
    """Return the ids of the old documents and then the new, of which no new one is also an old one."""
    new_ids = new_ids.reset_index(drop=True)
    while (clashes := new_ids.isin(old_ids) & (new_ids != "")).any():
        new_ids = new_ids.mask(clashes, sources + ":" + new_ids)
    ids = pd.concat([old_ids, new_ids], ignore_index=True)
    numbers = pd.Series(np.arange(1, len(ids) + 1)).astype("str")
    if (ids != "").any():
        return ids.where(ids != "", "row-" + numbers)
    if old.columns.get("id"):  # they number the first file's rows, which the new rows' numbers must not be taken for
        return pd.concat([old.documents["id"], "row-" + numbers[len(old) :]], ignore_index=True)
    return numbers
