"""The corpora of a workspace: importing, listing, opening and removing them."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import geopandas as gpd
import pandas as pd

from geotext.corpus import area_files, reading
from geotext.corpus.model import Corpus
from geotext.corpus.narrowing import Narrowing
from geotext.corpus.options import ReadOptions, Source
from geotext.demo import cities, posts
from geotext.errors import InputError, NotAllowedError, WorkspaceError
from geotext.progress import report
from geotext.service.access import OWNER, Access, Role
from geotext.service.lru import LruCache
from geotext.service.view import Dataset, NameLists, View
from geotext.workspace import corpora, decision_log, link_store, result_store
from geotext.workspace.database import Workspace

_MAX_NAME = 100
_open_datasets = LruCache(6)


@dataclass(frozen=True)
class Catalogue:
    """A workspace's stored corpora and the example cities, as far as one visitor may use them."""

    workspace: Workspace
    access: Access = OWNER

    def table(self) -> pd.DataFrame:
        """Return a row per corpus, by name: stored ones newest first, then the examples."""
        rows = [
            (e.name, e.name, e.documents, e.imported[:10], False, bool(e.details["columns"].get("label")))
            for e in corpora.entries(self.workspace).values()
        ]
        rows += [
            (name, f"{city['title']} (invented example)", city["listings"] + posts.COUNT, "", True, True)
            for name, city in cities.EXAMPLES.items()
        ]
        decisions = decision_log.counts(self.workspace)
        shared = [(*row, decisions.get(row[0], 0)) for row in rows if self.access.may_open(row[0])]
        columns = ["name", "title", "documents", "imported", "invented", "labelled", "decisions"]
        return pd.DataFrame(shared, columns=columns).set_index("name")

    def parse(self, sources: Sequence[Source], options: ReadOptions) -> list[reading.Parsed]:
        """Return the files as tables, which `assemble` can then read under any choice of columns."""
        self.access.require(Role.OWNER, "load files")
        return list(reading.parse(sources, options))

    def read(self, sources: Sequence[Source], options: ReadOptions) -> Corpus:
        """Return the corpus in some files."""
        self.access.require(Role.OWNER, "load files")
        return reading.read(sources, options)

    def assemble(self, found: Sequence[reading.Parsed], options: ReadOptions) -> Corpus:
        """Return the corpus in the tables that `parse` gave."""
        self.access.require(Role.OWNER, "load files")
        return reading.assemble(found, options)

    def check_name(self, name: str) -> bool:
        """Return whether a corpus already has this name, or raise if none could."""
        if name != name.strip() or not 0 < len(name) <= _MAX_NAME or not name.isprintable():
            raise InputError(
                f"A corpus needs a name of 1 to {_MAX_NAME} printable characters, with no space at either end."
            )
        if name in cities.EXAMPLES:
            raise InputError(f"{name!r} is the name of an example city. Choose another.")
        return name in corpora.entries(self.workspace)

    def store(
        self, name: str, corpus: Corpus, *, replacing: bool = False, based_on: corpora.CorpusEntry | None = None
    ) -> None:
        """Store a corpus. Decisions that were made under its name apply to it."""
        self.access.require(Role.OWNER, "load files")
        self.check_name(name)
        report("Storing the corpus")
        corpora.save(self.workspace, name, corpus, replace=replacing, based_on=based_on)

    def change_lists(self, name: str, *, add: Sequence[Source] = (), drop: Sequence[str] = ()) -> None:
        """Add the name lists in some files to a stored corpus, and drop those with some titles."""
        self.access.require(Role.OWNER, "change name lists")
        entry, corpus = self.stored(name)
        lists = changed_layers(corpus.references, reading.read_references(corpus, add), drop, "list")
        self.store(name, replace(corpus, references=lists), replacing=True, based_on=entry)

    def change_context(self, name: str, *, add: Sequence[Source] = (), drop: Sequence[str] = ()) -> None:
        """Add the context layers in some files to a stored corpus, and drop those with some titles."""
        self.access.require(Role.OWNER, "change context layers")
        entry, corpus = self.stored(name)
        layers = changed_layers(corpus.context, reading.read_context(corpus, add), drop, "context layer")
        self.store(name, replace(corpus, context=layers), replacing=True, based_on=entry)

    def change_boundary(self, name: str, source: Source | None) -> None:
        """Give a stored corpus the boundary in a file, or with None take its boundary away."""
        self.access.require(Role.OWNER, "change a boundary")
        boundary = None if source is None else area_files.read_boundary(source)
        entry, corpus = self.stored(name)
        self.store(name, corpus.with_boundary(boundary), replacing=True, based_on=entry)

    def stored(self, name: str) -> tuple[corpora.CorpusEntry, Corpus]:
        """Return a stored corpus that is to be changed, with the record that the change is based on."""
        self.access.require(Role.OWNER, "change a corpus")
        self.check_name(name)
        return self.entry(name), self.open(name).dataset.corpus

    def describe_unlisted(self) -> str:
        """Return a sentence on the corpus folders that the workspace holds but does not list, if any."""
        self.access.require(Role.OWNER, "see the workspace's files")
        folders = corpora.unlisted(self.workspace)
        if not folders:
            return ""
        return (
            f"Found corpus folders that workspace.sqlite does not list, in {folders[0].parent}: "
            f"{', '.join(folder.name for folder in folders)}. They were left untouched. If that file was emptied or "
            "replaced, restore it from a backup to get them back; if they are not wanted, delete them."
        )

    def remove(self, name: str) -> int:
        """Delete the texts, results and links. Return the number of decisions, which are kept under the name."""
        self.access.require(Role.OWNER, "remove a corpus")
        if name in cities.EXAMPLES:
            raise InputError("The example cities take no room, and cannot be removed.")
        entry = self.entry(name)
        link_store.remove_links_to(self.workspace, name)  # first, lest they open some later corpus of this name
        corpora.remove(self.workspace, entry)
        return decision_log.counts(self.workspace).get(name, 0)

    def open(self, name: str, narrowing: Narrowing | None = None) -> View:
        """Return the view of a stored corpus or an example city, under every decision that has been made by now."""
        if not self.access.may_open(name):
            raise NotAllowedError("That corpus is not shared with you.")
        self.access.require(Role.OWNER if narrowing else Role.VIEWER, "narrow a corpus")
        if name in cities.EXAMPLES:
            corpora.entries(self.workspace)  # refuses a newer workspace before results are kept in it
            return View.of(_open_datasets.get((self.workspace, name), lambda: self._example(name)), narrowing)
        entry = self.entry(name)
        return View.of(_open_datasets.get((self.workspace, name, entry.folder), lambda: self._load(entry)), narrowing)

    def open_source(self, source: str, options: ReadOptions, narrowing: Narrowing | None = None) -> View:
        """Return the view of the stored corpus of this name if there is one, or else of a file."""
        self.access.require(Role.OWNER, "open files")
        if source not in self.table().index:
            if not os.path.lexists(Path(source).expanduser()):
                raise InputError(
                    f"{source!r} is neither a stored corpus nor a file. `geotext list` shows the stored ones."
                )
            return View.of(reading.read([source], options), narrowing)
        if replace(options, references=(), context=()) != ReadOptions():
            raise InputError(
                f"{source!r} is a stored corpus, so options for reading a file do not apply. Import it again with them."
            )
        view = self.open(source, narrowing)
        if options.context:
            corpus = view.dataset.corpus
            corpus = replace(corpus, context={**corpus.context, **reading.read_context(corpus, options.context)})
            view = replace(view, dataset=replace(view.dataset, corpus=corpus))
        if not options.references:
            return view
        added = reading.read_references(view.dataset.corpus.narrow(view.narrowing), options.references)
        return replace(view, name_lists=NameLists({**view.name_lists, **added}))

    def entry(self, name: str) -> corpora.CorpusEntry:
        """Return the workspace's record of a stored corpus."""
        if entry := corpora.entries(self.workspace).get(name):
            return entry
        raise WorkspaceError(f"There is no stored corpus named {name!r}.")

    def _example(self, name: str) -> Dataset:
        return Dataset(cities.generate(name).corpus, self.workspace, name, result_store.EXAMPLES, digest=name)

    def _load(self, entry: corpora.CorpusEntry) -> Dataset:
        corpus = corpora.load(self.workspace, entry)
        return Dataset(corpus, self.workspace, entry.name, entry.fingerprint, digest=entry.fingerprint)


def changed_layers(
    layers: Mapping[str, gpd.GeoDataFrame], added: Mapping[str, gpd.GeoDataFrame], drop: Sequence[str], what: str
) -> dict[str, gpd.GeoDataFrame]:
    """Return layers by title, with some dropped and some added. None may take another's title."""
    kept = {title: layer for title, layer in layers.items() if title not in drop}
    if taken := [title for title in added if title in kept]:
        raise InputError(f"There is already a {what} named {taken[0]!r}. Remove it first, or rename the new file.")
    return kept | dict(added)
