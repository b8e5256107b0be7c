"""The `geotext` command."""

import os
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from importlib import import_module

from geotext.cli.parser import build_parser
from geotext.errors import GeotextError
from geotext.imports import without_garbage_collection
from geotext.progress import listening


def main(argv: Sequence[str] | None = None) -> None:
    """Run a command. A user's mistake becomes one message and a non-zero exit."""
    arguments = build_parser().parse_args(argv)
    arguments.typed = sys.argv[1:] if argv is None else list(argv)
    # Arrow's own allocator sets aside a gigabyte, and keeps what it has freed from numpy and Python.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    # A command's module is imported only now, so that --help need not wait for the scientific libraries.
    module, function = arguments.handler.split(":")
    with without_garbage_collection():
        command = getattr(import_module(f"geotext.cli.{module}"), function)
    try:
        with listening(_show_progress), _cluster(getattr(arguments, "scheduler", None)):
            command(arguments)
    except GeotextError as error:
        sys.exit(f"geotext: {printable(str(error))}")
    except MemoryError:
        sys.exit("geotext: There is not enough memory for this. Nothing was changed.")
    except BrokenPipeError:  # as with `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    except KeyboardInterrupt:
        sys.exit(130)


def _cluster(address: str | None) -> AbstractContextManager[None]:
    if address is None:
        return nullcontext()
    from geotext.service import cluster

    return cluster.connected(address)


def printable(text: str) -> str:
    """Return the text without the control characters by which a file's text could command the terminal."""
    return "".join(c if c.isprintable() or c in "\n\u200c" else " " for c in text)


def say(text: str) -> None:
    """Print a line that is safe for any terminal, whatever its encoding."""
    print(printable(text).encode(sys.stdout.encoding or "utf-8", "replace").decode(sys.stdout.encoding or "utf-8"))


def _show_progress(step: str | None, done: float) -> None:
    if sys.stderr.isatty():
        print(f"{step}…" if step else f"{done:4.0%}", end="\n" if step else "\r", file=sys.stderr, flush=True)
