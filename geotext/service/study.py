"""A corpus opened by someone, with everything that has been computed from it."""

import uuid
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from typing import TypeVar

import pandas as pd

from geotext.corpus.model import Corpus
from geotext.errors import NotPreparedError
from geotext.result_tables import Tables
from geotext.service.access import OWNER, Access, Role
from geotext.service.lru import LruCache
from geotext.spatial.anonymity import KAnonymity
from geotext.spatial.space import Space
from geotext.text.indexed import IndexedCorpus
from geotext.text.stream import TokenStream
from geotext.workspace import result_store
from geotext.workspace.database import Workspace

_Value = TypeVar("_Value")


@dataclass(frozen=True, eq=False)
class Study:
    """Copies that differ only in `access` share one corpus and one set of results.

    A stored corpus has a `workspace`, a `name` and a `fingerprint`; `part` tells which part of it this is.
    With a number of `decisions`, it shows only that many, whatever others go on to decide.
    """

    corpus: Corpus
    access: Access = OWNER
    workspace: Workspace | None = None
    name: str = ""
    fingerprint: str = ""
    part: Hashable = None
    decisions: int | None = None
    identity: str = field(default_factory=lambda: uuid.uuid4().hex)
    _lasting: LruCache = field(default_factory=lambda: LruCache(128))
    _recent: LruCache = field(default_factory=lambda: LruCache(96))
    _published: dict[str, Tables] = field(default_factory=dict)

    def require(self, role: Role, action: str) -> None:
        self.access.require(role, action)

    def as_viewer(self) -> "Study":
        """The same corpus as a viewer without excerpts sees it. Whatever is to be passed on is made from this."""
        return replace(self, access=Access(Role.VIEWER, self.name))

    def derive(self, corpus: Corpus, part: Hashable) -> "Study":
        """A study of some of these documents, which `part` identifies. The same decisions apply to it."""
        return Study(corpus, self.access, self.workspace, self.name, self.fingerprint, (self.part, part))

    def once(self, key: Hashable, compute: Callable[[], _Value]) -> _Value:
        """For the few costly things that everything else derives from."""
        return self._lasting.get(key, compute)

    def recent(self, key: Hashable, compute: Callable[[], _Value]) -> _Value:
        """For what is cheap and has many variations, such as one term's surface."""
        return self._recent.get(key, compute)

    def kept(self, key: Hashable, compute: Callable[[], Tables]) -> Tables:
        """As `once`, and also on disk if the corpus is stored. This is the long work, which only the owner starts."""

        def fetch() -> Tables:
            if self.workspace and (tables := result_store.read(self.workspace, self.fingerprint, (self.part, key))):
                return tables
            if not self.access.is_owner:
                raise NotPreparedError
            tables = compute()
            if self.workspace:
                result_store.write(self.workspace, self.fingerprint, (self.part, key), tables)
            return tables

        return self.once(key, fetch)

    def latest(self, key: Hashable, state: str, compute: Callable[[], Tables]) -> Tables:
        """For what follows the decisions. Anyone may compute it, and the disk holds it for one `state` only."""
        if self.workspace is None:
            return compute()
        address = (self.workspace, self.fingerprint, (self.part, self.name, key))
        tables = result_store.read(*address)
        if not tables or tables.pop("state").at[0, "state"] != state:
            result_store.write(*address, (tables := compute()) | {"state": pd.DataFrame({"state": [state]})})
        return tables

    def publish(self, key: str, tables: Tables) -> Tables:
        """Makes these the ones that `published` gives, for a result that depends on the owner's choice of corpora."""
        if self.workspace and self._published.get(key) is not tables:
            result_store.write(self.workspace, self.fingerprint, (self.part, key), tables)
        self._published[key] = tables
        return tables

    def published(self, key: str) -> Tables:
        if key not in self._published:
            tables = self.workspace and result_store.read(self.workspace, self.fingerprint, (self.part, key))
            if not tables:
                raise NotPreparedError
            self._published[key] = tables
        return self._published[key]

    @property
    def indexed(self) -> IndexedCorpus:
        return self.once("indexed", lambda: IndexedCorpus.of(self.corpus))

    @property
    def mapped(self) -> Corpus:
        return self.indexed.corpus

    @property
    def space(self) -> Space:
        return self.indexed.space

    @property
    def anonymity(self) -> KAnonymity:
        return self.indexed.anonymity

    @property
    def stream(self) -> TokenStream:
        return self.indexed.stream
