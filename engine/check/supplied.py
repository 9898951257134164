"""The `utils` package that the assignment's word2vec.py imports, in any year."""

import re
import sys
from importlib.util import find_spec
from types import ModuleType
from typing import Any

import numpy as np

PACKAGE = "student"  # the one that the file is taken to be in, for its relative imports
_THROUGH = re.compile(r"\b(?:from|import)\s+(\.?)((?:\w+\.)*)utils\b")


def softmax(x: np.ndarray) -> np.ndarray:
    """Of a vector, or of each row. Like the assignment's, it shifts its argument in place."""
    x -= x.max(axis=-1, keepdims=True)
    powers = np.exp(x)
    return powers / powers.sum(axis=-1, keepdims=True)


def normalize_rows(x: np.ndarray) -> np.ndarray:
    x /= np.linalg.norm(x, axis=1, keepdims=True) + 1e-30
    return x


def skip_test(*arguments: Any, **keywords: Any) -> None:
    """The file's own tests are skipped: a failure in them would hide every other finding."""


def install(source: str = "") -> None:
    """Also under each package through which `source` imports it, unless that is a real library."""
    tests = ("gradcheck_naive", "grad_tests_softmax", "grad_tests_negsamp")
    modules: dict[str, dict[str, Any]] = {
        "utils": {
            "softmax": softmax,
            "normalizeRows": normalize_rows,
            "normalize_rows": normalize_rows,
        },
        "gradcheck": dict.fromkeys(tests, skip_test),
        "treebank": {"StanfordSentiment": object},
    }
    found = {f"{PACKAGE}." * bool(dot) + path for dot, path in _THROUGH.findall(source)}
    for prefix in ["", *(path for path in found if path and not _is_library(path.split(".")[0]))]:
        for name, contents in modules.items():
            for module in (f"{prefix}utils", f"{prefix}utils.{name}"):
                vars(_module(module)).update(contents)


def _is_library(name: str) -> bool:
    spec = find_spec(name)
    return bool(spec and spec.origin and "-packages" in spec.origin)


def _module(name: str) -> ModuleType:
    """An empty package, inside whatever its name says that it is in."""
    if getattr(sys.modules.get(name), "__path__", None) != []:
        sys.modules[name] = ModuleType(name)
        sys.modules[name].__path__ = []
        parent, _, last = name.rpartition(".")
        if parent:
            setattr(_module(parent), last, sys.modules[name])
    return sys.modules[name]
