"""Rules for the source that the linters do not check."""

import ast
from collections import Counter

from geotext.resources import PACKAGE


def test_no_two_classes_share_a_name():
    modules = [ast.parse(path.read_text(encoding="utf-8")) for path in PACKAGE.rglob("*.py")]
    names = Counter(node.name for module in modules for node in ast.walk(module) if isinstance(node, ast.ClassDef))
    assert len(names) > 100
    assert [name for name, count in names.items() if count > 1] == []
