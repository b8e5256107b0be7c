"""DBpedia as a knowledge source: Spotlight finds a post's things and their types, and SPARQL their categories."""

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


class Memory(Protocol):
    def get(self, key: str, /) -> str | None: ...

    def __setitem__(self, key: str, reply: str, /) -> None: ...


@dataclass(eq=False)
class DBpedia:
    """Sends each text to `spotlight`. `answers` remembers every reply, so that nothing is asked twice."""

    spotlight: str
    sparql: str
    answers: Memory = field(default_factory=dict[str, str])
    per_second: float = 4.0
    _next: float = 0.0

    def __post_init__(self) -> None:
        for address in (self.spotlight, self.sparql):
            if not re.match(r"https?://[^/\s]", address):
                raise InputError(f"{address!r} is not an address that begins with http:// or https://.")
        self.spotlight = f"{self.spotlight.rstrip('/').removesuffix('/annotate')}/annotate"

    @property
    def name(self) -> str:
        return f"DBpedia at {urllib.parse.urlsplit(self.spotlight).hostname}"

    def look_up(self, texts: Sequence[str]) -> list[Concepts]:
        report("Asking Spotlight")
        things = []
        for done, text in enumerate(texts):
            report(done=done / len(texts))
            things.append(self._things(text) if text.strip() else [])
        report("Asking for categories")
        categories = self._categories(sorted({uri for own in things for uri, _ in own if _SAFE_IRI.fullmatch(uri)}))
        return [
            Concepts([t for _, types in own for t in types], [c for uri, _ in own for c in categories.get(uri, ())])
            for own in things
        ]

    def _things(self, text: str) -> list[tuple[str, list[str]]]:
        def parse(reply: Any) -> list[tuple[str, list[str]]]:
            return [
                (thing["@URI"], [*filter(None, thing["@types"].split(","))]) for thing in reply.get("Resources", ())
            ]

        key = f"{self.spotlight} {text}"
        if (known := self.answers.get(key)) is None:
            known = self.answers[key] = json.dumps(self._ask(self.spotlight, {"text": text}, parse)[0])
        return list(json.loads(known))

    def _categories(self, uris: list[str]) -> dict[str, list[str]]:
        found = {uri: json.loads(known) for uri in uris if (known := self.answers.get(f"{self.sparql} {uri}"))}
        unknown = [uri for uri in uris if uri not in found]
        for first in range(0, len(unknown), _BATCH):
            report(done=first / len(unknown))
            for uri, own in self._ask_categories(unknown[first : first + _BATCH]).items():
                found[uri], self.answers[f"{self.sparql} {uri}"] = own, json.dumps(own)
        return found

    def _ask_categories(self, uris: list[str]) -> dict[str, list[str]]:
        values = " ".join(f"<{uri}>" for uri in uris)
        query = f"SELECT ?s ?c WHERE {{ VALUES ?s {{ {values} }} ?s <http://purl.org/dc/terms/subject> ?c }}"
        rows, cut = self._ask(
            self.sparql,
            {"query": query, "format": "application/sparql-results+json"},
            lambda reply: [(row["s"]["value"], row["c"]["value"]) for row in reply["results"]["bindings"]],
        )
        if cut and len(uris) > 1:
            return self._ask_categories(uris[: len(uris) // 2]) | self._ask_categories(uris[len(uris) // 2 :])
        return {uri: sorted(c.rpartition("Category:")[2] for subject, c in rows if subject == uri) for uri in uris}

    def _ask(self, address: str, form: dict[str, str], parse: Callable[[Any], Any]) -> tuple[Any, bool]:
        """The parsed reply, and whether the server cut it short."""
        accept = form.get("format", "application/json")
        request = urllib.request.Request(address, urllib.parse.urlencode(form).encode(), {"Accept": accept})
        for attempt in range(1, _ATTEMPTS + 1):
            time.sleep(max(0.0, self._next - time.monotonic()))
            self._next = time.monotonic() + 1 / self.per_second
            try:
                with urllib.request.urlopen(request, timeout=60) as reply:
                    return parse(json.load(reply)), "X-SPARQL-MaxRows" in reply.headers
            except urllib.error.HTTPError as error:
                problem = f"answered {error.code}"
                if error.code not in (429, 502, 503, 504):
                    break
                self._next += 4**attempt / self.per_second
            except (OSError, HTTPException) as error:
                problem = f"cannot be reached ({error})"
                break
            except (ValueError, KeyError, TypeError, AttributeError):
                problem = "did not answer as DBpedia does"
                break
        raise InputError(f"{address} {problem}. What it has answered so far is kept.")
