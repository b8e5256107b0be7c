"""Writes reference.md from the docstrings of all that `geotext` exports: python -m docs.build_reference"""

import inspect
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import geotext

FILE = Path(__file__).with_name("reference.md")
_INTRODUCTION = """# Python reference

Generated from the docstrings by `python -m docs.build_reference`. The examples run as tests. [Python](python.md) is the
guide.
"""
_SECTION = re.compile(r"^(\w[\w ]*)\n-{3,}\n", re.MULTILINE)
_ITEM = re.compile(r"^(\S.*)\n((?: {4}.*\n?)+)", re.MULTILINE)


def render() -> str:
    """Return the whole page as Markdown: the functions, and then the classes with their methods."""
    exported = sorted(geotext.__all__, key=lambda name: (name[0].isupper(), name))
    contents = ", ".join(f"[`{name}`](#{name.lower()})" for name in exported)
    parts = [_INTRODUCTION, contents, *(part for name in exported for part in _entry(name, getattr(geotext, name)))]
    return "\n\n".join(part.strip() for part in parts) + "\n"


def _entry(name: str, value: Any) -> Iterator[str]:
    yield f"## {name}"
    if not inspect.isclass(value) or "Parameters\n" in (inspect.getdoc(value) or ""):
        yield f"`geotext.{name}{_signature(value)}`"
    yield from _sections(value)
    for method, function in vars(value).items() if inspect.isclass(value) else ():
        if inspect.isfunction(function) and function.__doc__ and not method.startswith(("_", "set_")):
            yield f"### {name}.{method}"
            yield f"`{method}{_signature(function)}`"
            yield from _sections(function)


def _signature(function: Any) -> str:
    """The parameters and their defaults. The annotations are aliases that mean little outside the source."""
    parameters = inspect.signature(function).parameters.values()
    plain = [parameter.replace(annotation=parameter.empty) for parameter in parameters if parameter.name != "self"]
    return str(inspect.Signature(plain))


def _sections(value: Any) -> Iterator[str]:
    """A numpy-style docstring as Markdown."""
    summary, *rest = _SECTION.split(inspect.getdoc(value) or "")
    yield summary
    for title, body in zip(rest[::2], rest[1::2], strict=True):
        if title == "Examples":
            yield f"```pycon\n{body.strip()}\n```"
        elif title in ("Parameters", "Attributes", "Raises"):
            rows = [f"| `{name}` | {' '.join(meaning.split())} |" for name, meaning in _ITEM.findall(body)]
            yield "\n".join([f"| {title.lower()} | |", "|---|---|", *rows])
        else:
            yield f"**{title}.** {body}"


if __name__ == "__main__":
    FILE.write_text(render(), encoding="utf-8")
