"""Decisions as files: to keep, to edit in a spreadsheet, or to apply to another corpus of the same city."""

from dataclasses import dataclass

import pandas as pd

from geotext.corpus.options import Source
from geotext.errors import InputError
from geotext.review import decision_files, importing
from geotext.service import names, review
from geotext.service.access import Role
from geotext.service.library import Library
from geotext.workspace import decision_log, sharing


@dataclass(frozen=True)
class Imported:
    """How many decisions were `added`, and `remarks` on those that do not stand."""

    added: int
    remarks: list[str]


def export(library: Library, name: str) -> pd.DataFrame:
    """The whole history, also of a corpus that has been removed."""
    library.access.require(Role.OWNER, "export decisions")
    table = decision_log.read(library.workspace, name)
    if table.empty and name not in library.catalogue().index:
        raise InputError(f"There is no stored corpus named {name!r}, and no decisions under that name.")
    return decision_files.for_export(table)


def load(library: Library, name: str, source: Source, *, day_first: bool | None = None) -> Imported:
    """Add a file's decisions, all or none. Only `action` and `term` are needed.

    A row that is already in the history is passed over, and one that was edited takes the old one's place.
    """
    library.access.require(Role.OWNER, "import decisions")
    study = review.frozen(library.open(name))
    file = decision_files.read(source)
    if file.rows.empty:
        return Imported(0, [])
    links = sharing.links(library.workspace)
    new, remarks = importing.prepare_import(
        file,
        review.history(study),
        review.ledger(study),
        corpus=study.corpus,
        gazetteer_with=lambda unmerged: names.gazetteer(study, apart=unmerged),
        links={link.id: link.name for link in links if link.corpus == study.name and link.role == "reviewer"},
        day_first=day_first,
    )
    return Imported(decision_log.append(library.workspace, name, new), remarks)
