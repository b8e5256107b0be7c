"""Compiles the other pages' kernels behind the first one, on the first launch after installing.

It has a process of its own, since numba's compiler would hold up every click in the server's. The imports are within
the functions because the server starts before the libraries are loaded.
"""

import os
import signal
import subprocess
import sys
import threading
from typing import Any, cast

from geotext.resources import PACKAGE

first_map_is_shown = threading.Event()


def after_the_first_map() -> None:
    """Wait for that map, and then run the process if this is a first launch."""
    first_map_is_shown.wait()
    if _had_to_compile():
        # From the package's folder, so that it finds this copy even if geotext is not installed.
        subprocess.run([sys.executable, "-m", __name__], cwd=PACKAGE.parent, check=False)


def _had_to_compile() -> bool:
    """Return whether the tokeniser, which nearly everything uses, was missing from numba's cache."""
    from geotext.text import scanner

    return bool(cast(Any, scanner.find_tokens).stats.cache_misses)


def _compile() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # so that Ctrl-C on the server ends this without a traceback
    from geotext.demo import cities
    from geotext.service import preparing
    from geotext.service.view import View

    if hasattr(os, "nice"):
        os.nice(10)
    preparing.main_results(View.of(cities.generate("example-tarnholm").corpus))


if __name__ == "__main__":
    _compile()
