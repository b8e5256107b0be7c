"""The code is laid out so that nothing reaches a visitor except through `service.redaction`."""

import ast
import subprocess
import sys
import tomllib
from functools import cache
from importlib import import_module
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
ANALYSES = "geotext.service.analyses"
# These store the flag, pass it on, or mean the report's own option. None chooses a result by it.
CARRY_EXCERPTS = {
    "geotext/service/links.py",
    "geotext/ui/server/gate.py",
    "geotext/ui/share/links.py",
    "geotext/ui/share/report.py",
    "geotext/views/report/page.py",
}


@cache
def modules_in(*folders):
    """Return the syntax tree of each module, by its path from the root."""
    paths = [path for folder in folders for path in (ROOT / folder).rglob("*.py")]
    assert paths
    return {path.relative_to(ROOT).as_posix(): ast.parse(path.read_text(encoding="utf-8")) for path in paths}


def ways_round_redaction(tree):
    """Return the lines that call an analysis themselves, bind one with `partial`, or touch a view's dataset."""
    imported = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            imported |= {alias.asname or alias.name: f"{node.module}.{alias.name}" for alias in node.names}
        elif isinstance(node, ast.Import):
            imported |= {alias.asname: alias.name for alias in node.names if alias.asname}

    def is_analysis(node):
        first, dot, rest = ast.unparse(node).partition(".")
        name = imported.get(first, first) + dot + rest
        if not name.startswith(f"{ANALYSES}."):
            return False
        module, _, attributes = name.removeprefix(f"{ANALYSES}.").partition(".")
        target = getattr(import_module(f"{ANALYSES}.{module}"), attributes.partition(".")[0], None)
        return callable(target) and not isinstance(target, type)

    lines = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Call):
            if is_analysis(node.args[0] if ast.unparse(node.func).endswith("partial") else node.func):
                lines.append(node.lineno)
        elif isinstance(node, ast.Attribute) and node.attr == "dataset":
            lines.append(node.lineno)
    return lines


@pytest.mark.parametrize(
    ("source", "is_found"),
    [
        (f"from {ANALYSES} import terms\nterms.find(view, 'a')", True),
        (f"from {ANALYSES} import changes as past\npast.against_published(view)", True),
        (f"from {ANALYSES}.documents import indexed\nindexed(view)", True),
        (f"import {ANALYSES}.terms\n{ANALYSES}.terms.find(view, 'a')", True),
        (f"from {ANALYSES} import terms\npartial(terms.find, view)", True),
        ("results.view.dataset.corpus", True),
        (f"from {ANALYSES} import terms\nresults.get(terms.find, 'a')", False),
        (f"from {ANALYSES} import changes\nchanges.Baseline()", False),
    ],
)
def test_a_way_round_redaction_is_recognised(source, is_found):
    assert bool(ways_round_redaction(ast.parse(source))) == is_found


def test_pages_and_views_get_results_only_through_redaction():
    modules = modules_in("geotext/ui", "geotext/views", "pages")
    assert {path: lines for path, tree in modules.items() if (lines := ways_round_redaction(tree))} == {}


def test_one_module_decides_by_excerpts():
    readers = {
        path
        for path, tree in modules_in("geotext", "pages").items()
        for node in ast.walk(tree)
        if isinstance(node, ast.Attribute) and node.attr == "excerpts"
        if ast.unparse(node.value) != "arguments"  # a command's own flag
    }
    assert readers - CARRY_EXCERPTS == {"geotext/service/redaction/offers.py"}


def library_modules():
    """Return the name of every module in the layers below the application's."""
    contracts = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["importlinter"][
        "contracts"
    ]
    layers = [layer.split(" | ") for contract in contracts for layer in contract.get("layers", ())]
    lowest_of_application = next(number for number, layer in enumerate(layers) if "workspace" in layer)
    packages = {package for layer in layers[lowest_of_application + 1 :] for package in layer}
    names = [path.removesuffix(".py").removesuffix("/__init__").split("/") for path in modules_in("geotext")]
    return sorted(".".join(parts) for parts in names if packages.intersection(parts[1:2]))


def test_the_library_imports_no_application_and_the_api_no_streamlit():
    script = """
import importlib, pkgutil, sys
def loaded(*prefixes):
    return sorted(name for name in sys.modules if name.startswith(prefixes))
for name in sys.argv[1:]:
    importlib.import_module(name)
print(loaded("streamlit", "geotext.service", "geotext.workspace"))
import geotext.api
for found in pkgutil.walk_packages(geotext.api.__path__, "geotext.api."):
    importlib.import_module(found.name)
print(loaded("streamlit"))
"""
    modules = library_modules()
    assert {"geotext.names.mapping.gazetteer", "geotext.review.queue", "geotext.earth"} <= set(modules)
    done = subprocess.run([sys.executable, "-c", script, *modules], capture_output=True, text=True, cwd=ROOT)
    assert done.stdout.splitlines() == ["[]", "[]"], done.stderr
