"""The record of a command, for the files that it writes."""

import os
import re
import shlex
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from geotext.service.analyses import provenance
from geotext.service.analyses.provenance import WITHHELD, RunRecord
from geotext.service.view import View

# These say where the work is done and kept, and change no result.
_OF_THIS_MACHINE = ("workspace", "scheduler")
_NOT_SETTINGS = {
    *_OF_THIS_MACHINE,
    "handler",
    "no_browser",
    "share",
    "typed",
    "source",
    "out",
    "where",
    "within",
    "by",
    "since",
    "before",
}


def of(arguments: Namespace, view: View) -> RunRecord:
    """Return the view's record with the command as it was typed, and every setting that it had, given or not."""
    settings = {
        name.replace("_", "-"): ", ".join(
            _without_folder(str(own)) for own in (value if isinstance(value, list) else [value])
        )
        for name, value in vars(arguments).items()
        if name not in _NOT_SETTINGS and value is not None and value != []
    }
    return replace(
        provenance.record(view), settings=settings, command=shlex.join(["geotext", *_words(arguments, view)])
    )


def _words(arguments: Namespace, view: View) -> Iterator[str]:
    """Yield the command's words without folders and without any author."""
    words = (
        part for word in arguments.typed for part in (word.split("=", 1) if re.match(r"--[\w-]+=", word) else [word])
    )
    for word in words:
        # A flag may be typed as any start of its name.
        flags = [
            name for name in (*_OF_THIS_MACHINE, "by", "where", "out") if len(word) > 2 and f"--{name}".startswith(word)
        ]
        if not flags:
            yield _without_folder(word)
            continue
        flag, value = flags[0], next(words)
        column = value.partition("=")[0]
        if flag == "by":
            value = WITHHELD
        elif flag == "out":
            value = Path(value).name
        elif column in view.dataset.corpus.author_columns:
            value = f"{column}={WITHHELD}"
        if flag not in _OF_THIS_MACHINE:
            yield from (f"--{flag}", value)


def _without_folder(word: str) -> str:
    return Path(word).name if os.path.exists(os.path.expanduser(word)) else word  # noqa: PTH110, PTH111
