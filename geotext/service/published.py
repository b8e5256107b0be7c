"""The owner's last choices on Compare and Classify, which decide what links and the report show of those pages."""

from geotext.errors import NotPreparedError
from geotext.result_tables import Tables
from geotext.service.cache import cached
from geotext.service.view import View
from geotext.workspace import result_store


def save(view: View, topic: str, tables: Tables) -> None:
    """Make these the tables that `read` returns."""
    held, workspace = _held(view), view.dataset.workspace
    if workspace and not _same(held.get(topic, {}), tables):
        result_store.write(workspace, view.dataset.fingerprint, _key(view, topic), tables)
    held[topic] = tables


def read(view: View, topic: str) -> Tables:
    """Return what the owner last saved on a topic, or raise NotPreparedError."""
    held, workspace = _held(view), view.dataset.workspace
    if topic not in held:
        tables = result_store.read(workspace, view.dataset.fingerprint, _key(view, topic)) if workspace else None
        if not tables:
            raise NotPreparedError
        held[topic] = tables
    return held[topic]


@cached(documents_only=True)
def _held(view: View) -> dict[str, Tables]:
    return {}


def _key(view: View, topic: str) -> tuple[str, ...]:
    return ("published", view.name, view.documents_digest, topic)


def _same(first: Tables, second: Tables) -> bool:
    if first.keys() != second.keys():
        return False
    return all(table is second[name] or table.equals(second[name]) for name, table in first.items())
