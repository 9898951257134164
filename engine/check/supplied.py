"""The `utils` package that the assignment's word2vec.py imports, in any year."""

import sys
from types import ModuleType
from typing import Any

import numpy as np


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


def install() -> None:
    tests = ("gradcheck_naive", "grad_tests_softmax", "grad_tests_negsamp")
    modules: dict[str, dict[str, Any]] = {
        "utils": {"softmax": softmax, "normalizeRows": normalize_rows},
        "gradcheck": dict.fromkeys(tests, skip_test),
    }
    package = sys.modules["utils"] = ModuleType("utils")
    package.__path__ = []
    for name, contents in modules.items():
        module = sys.modules[f"utils.{name}"] = ModuleType(f"utils.{name}")
        vars(module).update(contents)
        setattr(package, name, module)
