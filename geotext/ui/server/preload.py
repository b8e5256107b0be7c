"""Imports the libraries while the browser is still loading the page, and not before the server starts."""

import threading
from collections.abc import Callable
from importlib import import_module

from geotext.imports import without_garbage_collection

# Not streamlit_folium, which serves its files only if a page imports it.
_MODULES = ("geotext.service.results", "geotext.views.name_maps", "folium.plugins")
_importing = threading.Lock()


def start(then: Callable[[], None]) -> None:
    """Import the libraries in a thread, and `then` go on to other work there."""

    def run() -> None:
        try:
            with without_garbage_collection():
                for module in _MODULES:
                    import_module(module)
        finally:
            _importing.release()
        then()

    _importing.acquire()
    threading.Thread(target=run, daemon=True).start()


def wait() -> None:
    """Wait for the imports to end. Two threads that import one library can each see the other's half-made modules."""
    with _importing:
        pass
