"""Adds files to a stored corpus."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import geopandas as gpd

from geotext.corpus import reading
from geotext.corpus.appending import Addition, append
from geotext.corpus.columns import resolve
from geotext.corpus.model import Corpus
from geotext.corpus.options import Columns, ReadOptions
from geotext.errors import BoundaryError, InputError
from geotext.service.catalogue import Catalogue, changed_layers
from geotext.workspace.corpora import CorpusEntry


@dataclass(frozen=True, eq=False)
class PendingAddition:
    """An `addition` to the stored corpus of an `entry`, with the `new` corpus that the files held."""

    entry: CorpusEntry
    new: Corpus
    addition: Addition
    changes_anything: bool


def prepare(catalogue: Catalogue, name: str, found: Sequence[reading.Parsed], options: ReadOptions) -> PendingAddition:
    """Return what some parsed files would add to a stored corpus. Nothing is stored yet.

    They are read with its boundary and, where they have them, with the columns that it was read by.
    """
    entry, old = catalogue.stored(name)
    if options.boundary is not None:
        raise InputError("New rows are read with the corpus's own boundary. To change that, use the Load page.")
    boundary = None if old.boundary is None else gpd.GeoDataFrame(geometry=[old.boundary], crs=4326)
    columns = _as_before(options.columns, old, found)
    try:
        new = catalogue.assemble(found, replace(options, columns=columns, boundary=boundary, references=(), context=()))
    except BoundaryError as error:
        raise InputError(f"Nothing can be added within the boundary of {name!r}. {error}") from None
    addition = append(old, new, trust_positions=bool(options.trust_positions))
    grown = addition.corpus
    grown = replace(
        grown,
        references=changed_layers(old.references, reading.read_references(grown, options.references), (), "list"),
        context=changed_layers(old.context, reading.read_context(grown, options.context), (), "context layer"),
    )
    changes = addition.added or addition.changed or options.references or options.context
    return PendingAddition(entry, new, replace(addition, corpus=grown), bool(changes))


def commit(catalogue: Catalogue, pending: PendingAddition) -> None:
    """Store the grown corpus, all at once. Its decisions, themes and links belong to its name, and so stay."""
    if pending.changes_anything:
        catalogue.store(pending.entry.name, pending.addition.corpus, replacing=True, based_on=pending.entry)


def _as_before(given: Columns, old: Corpus, found: Sequence[reading.Parsed]) -> Columns:
    """Return the columns, with each role that is left to a guess given the column that it had before, if there."""
    headers = set.intersection(*(set(table.sample) for _, table in found))
    known = {role.name: [own for own in old.columns.get(role.name, ()) if own in headers] for role in fields(Columns)}
    if given.lat or given.lon or given.position or not (known["lat"] and known["lon"]):
        known |= {"lat": [], "lon": []}
    if given.lat or given.lon or known["lat"]:
        known["position"] = []
    if len(known["text"]) < len(old.columns.get("text", ())):  # another source, which may have other columns of text
        known["text"] = []
    taken = set(given.named())
    chosen: dict[str, Any] = {
        role: tuple(own) if role == "text" else own[0]
        for role, own in known.items()
        if own and getattr(given, role) is None and taken.isdisjoint(own)
    }
    if known["text"]:  # the same source, so a column that had no role before is given none now
        unused = [role for role in ("id", "time", "author", "label", "group") if not old.columns.get(role)]
        guessed = resolve(found[0][0], found[0][1].sample, replace(given, **chosen))
        chosen |= {
            role: "" for role in unused if getattr(given, role) is None and getattr(guessed, role) in old.attributes
        }
    return replace(given, **chosen)
