"""The one value that says what is being looked at: which corpus, under which filter, lists and decisions."""

import hashlib
import uuid
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import geopandas as gpd

from geotext.corpus.model import Corpus
from geotext.corpus.narrowing import Narrowing
from geotext.service.lru import LruCache
from geotext.workspace import decision_log
from geotext.workspace.database import Workspace
from geotext.workspace.decision_log import LogVersion

_FILTERS_HELD = 4


class NameLists(Mapping[str, gpd.GeoDataFrame]):
    """A corpus's name lists by title, in a form that can be part of a cache key."""

    def __init__(self, lists: Mapping[str, gpd.GeoDataFrame]) -> None:
        self._lists = dict(lists)

    def __getitem__(self, title: str) -> gpd.GeoDataFrame:
        return self._lists[title]

    def __iter__(self) -> Iterator[str]:
        return iter(self._lists)

    def __len__(self) -> int:
        return len(self._lists)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, NameLists) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    @cached_property
    def digest(self) -> str:
        """A hash of the titles, names, shapes and other columns."""
        contents = [(title, table.to_wkb().to_dict("list")) for title, table in self._lists.items()]
        return hashlib.sha256(repr(contents).encode()).hexdigest()


@dataclass(frozen=True, eq=False)
class Dataset:
    """An open corpus, with the results that have been computed from it. All visitors share one.

    A stored one has a `workspace`, a `name`, and the `fingerprint` under which its results are kept on disk.
    `digest` identifies its documents, and is the same in every process if it is stored.
    """

    corpus: Corpus
    workspace: Workspace | None = None
    name: str = ""
    fingerprint: str = ""
    digest: str = field(default_factory=lambda: uuid.uuid4().hex)
    _whole_results: dict[object, LruCache] = field(default_factory=dict, init=False, repr=False)
    _narrowed_results: LruCache = field(default_factory=lambda: LruCache(_FILTERS_HELD), init=False, repr=False)

    def results(self, narrowing: Narrowing) -> dict[object, LruCache]:
        """Return the results held under a filter, by function. Filters evict each other, but never the whole corpus."""
        return self._narrowed_results.get(narrowing.digest, dict) if narrowing else self._whole_results

    @cached_property
    def name_lists(self) -> NameLists:
        return NameLists(self.corpus.references)


@dataclass(frozen=True)
class View:
    """What a page, a command or a Python call is looking at. Addresses, cache keys and captions are made from it.

    `decisions` fixes the state of the review, so that one run of a page is not upset by another reviewer.
    """

    dataset: Dataset
    narrowing: Narrowing = field(default_factory=Narrowing)
    name_lists: NameLists = field(default_factory=lambda: NameLists({}))
    decisions: LogVersion = field(default_factory=LogVersion)

    @classmethod
    def of(cls, source: Dataset | Corpus, narrowing: Narrowing | None = None) -> View:
        """Return the view of a dataset as it stands now, or of a corpus that is not stored."""
        dataset = source if isinstance(source, Dataset) else Dataset(source)
        return cls(dataset, narrowing or Narrowing(), dataset.name_lists).refreshed()

    @property
    def name(self) -> str:
        """The corpus's name, or an empty string if it is not stored."""
        return self.dataset.name

    @property
    def invented(self) -> bool:
        """Whether the corpus is one of the example cities."""
        return self.dataset.corpus.invented

    @cached_property
    def documents_digest(self) -> str:
        """A hash of which documents are in view, whatever the lists and the decisions."""
        return hashlib.sha256(f"{self.dataset.digest} {self.narrowing.digest}".encode()).hexdigest()[:32]

    @property
    def digest(self) -> str:
        """A hash of the documents, the lists and the decisions."""
        return f"{self.documents_digest} {self.name_lists.digest} {self.decisions.digest}"

    def describe_filter(self) -> str:
        """Return the filter in words that name no author, for the names of files and other things passed on."""
        return self.narrowing.describe(withheld_columns=self.dataset.corpus.author_columns)

    def refreshed(self) -> View:
        """Return the view with every decision that has been made by now."""
        if self.dataset.workspace is None:
            return self
        return replace(self, decisions=decision_log.version(self.dataset.workspace, self.name))

    def unnarrowed(self) -> View:
        """Return the view of the whole corpus."""
        return replace(self, narrowing=Narrowing())

    def without_decisions(self) -> View:
        """Return the view as it was before any review."""
        return replace(self, decisions=LogVersion())

    def documents_only(self) -> View:
        """Return the view without name lists or decisions."""
        return View(self.dataset, self.narrowing)

    def derived_dataset(self, corpus: Corpus, *made_from: str) -> Dataset:
        """Return a dataset of documents that were made from these, to which the same decisions apply.

        `made_from` is whatever else determines them.
        """
        parent, digest = self.dataset, " ".join([self.documents_digest, *made_from])
        return Dataset(corpus, parent.workspace, parent.name, parent.fingerprint, digest)
