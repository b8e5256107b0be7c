"""The examples in docstrings run."""

import doctest
from importlib import import_module

import pytest

from geotext.resources import PACKAGE

MODULES = [
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")
    for path in sorted(PACKAGE.rglob("*.py"))
    if ">>>" in path.read_text(encoding="utf-8")
]


@pytest.mark.parametrize("module", MODULES)
def test_examples(module, small_fits, tmp_path, tmp_path_factory, monkeypatch):
    # One workspace for all, so that the example city is analysed once.
    monkeypatch.setenv("GEOTEXT_WORKSPACE", str(tmp_path_factory.getbasetemp() / "doctests"))
    monkeypatch.chdir(tmp_path)
    flags = doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS
    failed, attempted = doctest.testmod(import_module(module), optionflags=flags)
    assert attempted and not failed
