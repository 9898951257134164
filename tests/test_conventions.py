"""Rules that hold for the whole source tree."""

import ast
from collections import Counter

import pytest

from tests.helpers import ROOT


@pytest.fixture(scope="module")
def modules():
    """The syntax tree of each module, by its path."""
    trees = {}
    for package in ("engine", "w2v_gui"):
        for path in (ROOT / package).rglob("*.py"):
            trees[path.relative_to(ROOT).as_posix()] = ast.parse(path.read_text("utf-8"))
    return trees


@pytest.fixture(scope="module")
def public_classes(modules):
    found = []
    for tree in modules.values():
        for node in tree.body:
            if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                found.append(node)
    return found


def test_every_module_has_a_docstring(modules):
    undocumented = [path for path, tree in modules.items() if not ast.get_docstring(tree)]
    assert undocumented == []


def test_every_public_class_has_a_docstring(public_classes):
    undocumented = [node.name for node in public_classes if not ast.get_docstring(node)]
    assert undocumented == []


def test_a_class_name_means_one_thing(public_classes):
    uses = Counter(node.name for node in public_classes)
    repeated = [name for name, times in uses.items() if times > 1]
    assert repeated == []
