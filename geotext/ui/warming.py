"""Imports the libraries while the browser is still loading the page, and not before the server starts."""

import gc
import threading
from collections.abc import Callable
from importlib import import_module

# Not streamlit_folium, which serves its files only if a page imports it.
_MODULES = ("geotext.service.library", "geotext.service.evaluation", "geotext.views.name_maps", "folium.plugins")
_importing = threading.Lock()


def start(then: Callable[[], None]) -> None:
    def run() -> None:
        gc.disable()  # it would go through the growing heap again and again
        try:
            for module in _MODULES:
                import_module(module)
        finally:
            gc.freeze()
            gc.enable()
            _importing.release()
        then()

    _importing.acquire()
    threading.Thread(target=run, daemon=True).start()


def wait() -> None:
    """Two threads that import the same libraries can each see the other's half-made modules."""
    with _importing:
        pass
