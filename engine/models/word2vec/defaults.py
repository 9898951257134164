"""How the usual α and epochs, which are those of skip-gram with negatives, suit its relatives."""

from collections.abc import Mapping
from typing import Any

from engine.models.sizes import SMALL_TEXT

_SOFTMAX_WORDS = 2_500_000  # of training; each step scores the whole vocabulary


def suited(words: int, mean: bool, usual: Mapping[str, Any]) -> dict[str, Any]:
    """A row that gets only a share of the gradient wants a larger α, and the tree a smaller one."""
    chosen = {}
    objective = usual.get("objective")
    factor = (3.0 if mean else 1.0) * ((2.0 if mean else 3.5) if usual.get("subwords") else 1.0)
    if words <= SMALL_TEXT:
        factor = min(factor, 3.0 if usual.get("subwords") else 1.0 if words <= 12 else 2.0)
    elif objective == "tree":
        factor *= 0.6
    elif objective == "softmax":
        chosen["epochs"] = min(usual["epochs"], max(5, round(_SOFTMAX_WORDS / words)))
        return chosen | {"rate": 0.05 * min(factor, 2.0)}
    elif usual.get("shared_negatives") and not mean:
        factor = min(factor, 2.0)  # each negative counts once per outside word, and more diverges
    return chosen | {"rate": round(usual["rate"] * factor, 3)}
