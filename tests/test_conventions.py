"""Rules that hold for the whole source tree."""

import ast
from collections import Counter

from tests.helpers import ROOT

SOURCES = {
    path.relative_to(ROOT).as_posix(): ast.parse(path.read_text("utf-8"))
    for package in ("engine", "w2v_gui")
    for path in (ROOT / package).rglob("*.py")
}
CLASSES = [
    node
    for tree in SOURCES.values()
    for node in tree.body
    if isinstance(node, ast.ClassDef) and not node.name.startswith("_")
]


def test_modules_and_public_classes_say_what_they_are():
    assert [name for name, tree in SOURCES.items() if not ast.get_docstring(tree)] == []
    assert [node.name for node in CLASSES if not ast.get_docstring(node)] == []


def test_a_class_name_means_one_thing():
    assert [name for name, times in Counter(c.name for c in CLASSES).items() if times > 1] == []
