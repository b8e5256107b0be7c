"""DBpedia as a knowledge source: Spotlight finds a post's entities and their types, and SPARQL their categories."""

import json
import re
import time
import urllib.parse
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Protocol

import requests
from requests.adapters import HTTPAdapter
from urllib3 import Retry

from geotext.classify.knowledge import Concepts
from geotext.errors import InputError
from geotext.progress import report

_BATCH = 50
_RETRIES, _MAX_WAIT_S, _MAX_REDIRECTS = 3, 300, 5
_BUSY = (429, 502, 503, 504)
_REFUSED = (400, 413, 414)
_MAX_REFUSED_FIRST = 10  # if so many are refused before any is answered, the fault is not in the posts
_CUT_SHORT = ("X-SPARQL-MaxRows", "X-SQL-State")  # Virtuoso's marks of too many rows, and of too little time
_KEPT = "What it has answered so far is kept."
_SAFE_IRI = re.compile(r'https?://[^\s<>"{}|^`\\]+')


class ReplyStore(Protocol):
    """Keeps servers' replies. A dict will do."""

    def get(self, key: str, /) -> str | None: ...

    def __setitem__(self, key: str, reply: str, /) -> None: ...


@dataclass(eq=False)
class DBpedia:
    """DBpedia as the source of types and categories in the paper's experiment, in place of WordNet.

    Spotlight finds the entities in each text and their types, and a SPARQL server gives their categories. Making one
    contacts nobody. Using it, as the `knowledge` of the experiment, sends every text to the Spotlight server.

    A server that is busy or does not answer is tried four times, as slowly as it asks. A post that Spotlight refuses
    has no entities, and is listed in `refused`. Any other failure raises `geotext.GeotextError`.

    Parameters
    ----------
    spotlight
        The address of a DBpedia Spotlight server, with or without its last part, /annotate.
    sparql
        The address of a SPARQL endpoint that holds DBpedia's categories.
    answers
        Where replies are kept, so that nothing is asked twice. The default is a dict, which lasts as long as this does.
    per_second
        The most requests that are made in a second.
    confidence
        How sure Spotlight must be of an entity, from 0 to 1.
    timeout_s
        How long to wait for an answer.

    Examples
    --------
    A blank text needs no request, so this contacts nobody.

    >>> source = DBpedia("http://localhost:2222/rest", "http://localhost:8890/sparql")
    >>> source.name
    'DBpedia at localhost'
    >>> source.look_up([""])
    [Concepts(types=[], categories=[])]
    """

    spotlight: str
    sparql: str
    answers: ReplyStore = field(default_factory=dict[str, str])
    per_second: float = 4.0
    confidence: float = 0.5
    timeout_s: float = 60.0
    refused: list[str] = field(default_factory=list, init=False, repr=False)
    _has_answered: bool = field(default=False, init=False, repr=False)
    _next_request_at: float = field(default=0.0, init=False, repr=False)

    def __post_init__(self) -> None:
        for address in (self.spotlight, self.sparql):
            if not re.match(r"https?://[^/\s]", address):
                raise InputError(f"{address!r} is not an address that begins with http:// or https://.")
        if not 0 <= self.confidence <= 1:
            raise InputError("Spotlight's confidence must be from 0 to 1.")
        self.spotlight = f"{self.spotlight.rstrip('/').removesuffix('/annotate')}/annotate"

    @property
    def name(self) -> str:
        """What to call this source in tables."""
        return f"DBpedia at {urllib.parse.urlsplit(self.spotlight).hostname}"

    @property
    def key(self) -> str:
        """All that its answers depend on, by which results are kept."""
        return f"{self.spotlight} {self.sparql} {self.confidence}"

    def look_up(self, texts: Sequence[str]) -> list[Concepts]:
        """Return the types and categories of the entities in each text."""
        report("Asking Spotlight")
        entities, self.refused = [], []
        for done, text in enumerate(texts):
            report(done=done / len(texts))
            entities.append(self._annotate(text) if text.strip() else [])
        if self.refused and not self._has_answered:
            raise InputError(f"{self.spotlight} refused every post. Is it the address of a Spotlight server?")
        report("Asking for categories")
        uris = {uri for in_text in entities for uri, _ in in_text if _SAFE_IRI.fullmatch(uri)}
        categories = self._categories(sorted(uris))
        return [
            Concepts(
                types=[name for _, types in in_text for name in types],
                categories=[name for uri, _ in in_text for name in categories.get(uri, ())],
            )
            for in_text in entities
        ]

    def _annotate(self, text: str) -> list[tuple[str, list[str]]]:
        """Return the URI and the types of each entity that Spotlight finds in the text."""

        def parse(reply: Any) -> list[tuple[str, list[str]]]:
            return [
                (entity["@URI"], [*filter(None, entity["@types"].split(","))]) for entity in reply.get("Resources", ())
            ]

        key = f"{self.spotlight} {self.confidence} {text}"
        known = self.answers.get(key)
        if known is None:
            reply = self._post(self.spotlight, {"text": text, "confidence": str(self.confidence)})
            if reply.status_code in _REFUSED and (self._has_answered or len(self.refused) < _MAX_REFUSED_FIRST):
                self.refused.append(text)
                return []
            known = json.dumps(_parsed(self.spotlight, reply, parse))
            self.answers[key] = known
        self._has_answered = True
        return list(json.loads(known))

    def _categories(self, uris: list[str]) -> dict[str, list[str]]:
        kept = {uri: self.answers.get(f"{self.sparql} whole {uri}") for uri in uris}
        found = {uri: json.loads(reply) for uri, reply in kept.items() if reply}
        unknown = [uri for uri in uris if uri not in found]
        for first in range(0, len(unknown), _BATCH):
            report(done=first / len(unknown))
            for uri, own in self._query_categories(unknown[first : first + _BATCH]).items():
                found[uri] = own
                self.answers[f"{self.sparql} whole {uri}"] = json.dumps(own)
        return found

    def _query_categories(self, uris: list[str]) -> dict[str, list[str]]:
        values = " ".join(f"<{uri}>" for uri in uris)
        query = f"SELECT ?s ?c WHERE {{ VALUES ?s {{ {values} }} ?s <http://purl.org/dc/terms/subject> ?c }}"
        reply = self._post(self.sparql, {"query": query, "format": "application/sparql-results+json"})
        if reply.ok and any(header in reply.headers for header in _CUT_SHORT):
            if len(uris) == 1:
                raise InputError(f"{self.sparql} answered only in part. {_KEPT}")
            return self._query_categories(uris[: len(uris) // 2]) | self._query_categories(uris[len(uris) // 2 :])
        rows = _parsed(
            self.sparql,
            reply,
            lambda body: [(row["s"]["value"], row["c"]["value"]) for row in body["results"]["bindings"]],
        )
        return {uri: sorted(c.rpartition("Category:")[2] for subject, c in rows if subject == uri) for uri in uris}

    @cached_property
    def _session(self) -> requests.Session:
        retries = Retry(
            _RETRIES,
            allowed_methods=None,
            status_forcelist=_BUSY,
            backoff_factor=2 / self.per_second,
            retry_after_max=_MAX_WAIT_S,
            raise_on_status=False,
        )
        session = requests.Session()
        for scheme in ("http://", "https://"):
            session.mount(scheme, HTTPAdapter(max_retries=retries))
        return session

    def _post(self, address: str, form: dict[str, str]) -> requests.Response:
        """Return the reply to a form. Redirects are followed here, since the library would make a GET of the POST."""
        headers, target = {"Accept": form.get("format", "application/json")}, address
        for _ in range(_MAX_REDIRECTS):
            time.sleep(max(0.0, self._next_request_at - time.monotonic()))
            self._next_request_at = time.monotonic() + 1 / self.per_second
            try:
                reply = self._session.post(target, form, headers=headers, timeout=self.timeout_s, allow_redirects=False)
            except requests.RequestException as error:
                raise InputError(f"{address} cannot be reached ({type(error).__name__}). {_KEPT}") from None
            if not reply.is_redirect:
                break
            target = urllib.parse.urljoin(target, reply.headers["Location"])
            if urllib.parse.urlsplit(target).hostname != urllib.parse.urlsplit(address).hostname or (
                address.startswith("https:") and not target.startswith("https:")
            ):
                raise InputError(f"{address} has moved to {target}. To send the texts there, give that address.")
        return reply


def _parsed(address: str, reply: requests.Response, parse: Callable[[Any], Any]) -> Any:
    if reply.status_code != requests.codes.ok:
        raise InputError(f"{address} answered {reply.status_code}. {_KEPT}")
    try:
        return parse(reply.json())
    except ValueError, KeyError, TypeError, AttributeError:
        raise InputError(f"{address} did not answer as DBpedia does. {_KEPT}") from None
