"""DBpedia as a knowledge source: Spotlight finds a post's entities and their types, and SPARQL their categories."""

import json
import re
import time
import urllib.error
import urllib.parse
import urllib.request
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from http.client import HTTPException
from typing import Any, Protocol

from geotext.classify.knowledge import Concepts
from geotext.errors import InputError
from geotext.progress import report

_BATCH = 50
_ATTEMPTS = 4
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

    A busy server is tried four times, ever more slowly. Any other failure raises `geotext.GeotextError`.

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
    _next_request_at: float = field(default=0.0, init=False, repr=False)

    def __post_init__(self) -> None:
        for address in (self.spotlight, self.sparql):
            if not re.match(r"https?://[^/\s]", address):
                raise InputError(f"{address!r} is not an address that begins with http:// or https://.")
        self.spotlight = f"{self.spotlight.rstrip('/').removesuffix('/annotate')}/annotate"

    @property
    def name(self) -> str:
        """What to call this source in tables and among kept results."""
        return f"DBpedia at {urllib.parse.urlsplit(self.spotlight).hostname}"

    def look_up(self, texts: Sequence[str]) -> list[Concepts]:
        """Return the types and categories of the entities in each text."""
        report("Asking Spotlight")
        entities = []
        for done, text in enumerate(texts):
            report(done=done / len(texts))
            entities.append(self._annotate(text) if text.strip() else [])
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

        key = f"{self.spotlight} {text}"
        known = self.answers.get(key)
        if known is None:
            entities, _ = self._post(self.spotlight, {"text": text}, parse)
            known = json.dumps(entities)
            self.answers[key] = known
        return list(json.loads(known))

    def _categories(self, uris: list[str]) -> dict[str, list[str]]:
        kept = {uri: self.answers.get(f"{self.sparql} {uri}") for uri in uris}
        found = {uri: json.loads(reply) for uri, reply in kept.items() if reply}
        unknown = [uri for uri in uris if uri not in found]
        for first in range(0, len(unknown), _BATCH):
            report(done=first / len(unknown))
            for uri, own in self._query_categories(unknown[first : first + _BATCH]).items():
                found[uri] = own
                self.answers[f"{self.sparql} {uri}"] = json.dumps(own)
        return found

    def _query_categories(self, uris: list[str]) -> dict[str, list[str]]:
        values = " ".join(f"<{uri}>" for uri in uris)
        query = f"SELECT ?s ?c WHERE {{ VALUES ?s {{ {values} }} ?s <http://purl.org/dc/terms/subject> ?c }}"
        rows, truncated = self._post(
            self.sparql,
            {"query": query, "format": "application/sparql-results+json"},
            lambda reply: [(row["s"]["value"], row["c"]["value"]) for row in reply["results"]["bindings"]],
        )
        if truncated and len(uris) > 1:
            return self._query_categories(uris[: len(uris) // 2]) | self._query_categories(uris[len(uris) // 2 :])
        return {uri: sorted(c.rpartition("Category:")[2] for subject, c in rows if subject == uri) for uri in uris}

    def _post(self, address: str, form: dict[str, str], parse: Callable[[Any], Any]) -> tuple[Any, bool]:
        """Return the parsed reply, and whether the server cut it short."""
        accept = form.get("format", "application/json")
        request = urllib.request.Request(address, urllib.parse.urlencode(form).encode(), {"Accept": accept})
        for attempt in range(1, _ATTEMPTS + 1):
            time.sleep(max(0.0, self._next_request_at - time.monotonic()))
            self._next_request_at = time.monotonic() + 1 / self.per_second
            try:
                with urllib.request.urlopen(request, timeout=60) as reply:
                    return parse(json.load(reply)), "X-SPARQL-MaxRows" in reply.headers
            except urllib.error.HTTPError as error:
                problem = f"answered {error.code}"
                if error.code not in (429, 502, 503, 504):
                    break
                self._next_request_at += 4**attempt / self.per_second
            except (OSError, HTTPException) as error:
                problem = f"cannot be reached ({error})"
                break
            except ValueError, KeyError, TypeError, AttributeError:
                problem = "did not answer as DBpedia does"
                break
        raise InputError(f"{address} {problem}. What it has answered so far is kept.")
