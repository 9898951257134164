"""word2vec without a screen. The names in `__all__` are public; the rest is private."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from engine.analysis.removal import Removal
    from engine.api.options import Options, ReadingOptions, RunSettings
    from engine.api.questions import (
        ask,
        axis,
        compare_models,
        documents,
        evaluate,
        groups,
        odd_one_out,
        score,
        search,
        shift,
        trend,
        weat,
    )
    from engine.api.results import (
        ContextWeight,
        DocumentScore,
        DocumentShare,
        FoundPassage,
        ModelResult,
        Neighbour,
        PassageShare,
        Period,
        Position,
        Reasons,
        SectionScore,
        Shift,
        Weat,
    )
    from engine.api.runs import Run, load_run, train
    from engine.api.teaching import marks
    from engine.api.vectors import Vectors, load_vectors, save_vectors
    from engine.base.errors import UserError
    from engine.models.word2vec.lecture import Gradients, skipgram
    from engine.study.answer import Answer

__all__ = [
    "Answer",
    "ContextWeight",
    "DocumentScore",
    "DocumentShare",
    "FoundPassage",
    "Gradients",
    "ModelResult",
    "Neighbour",
    "Options",
    "PassageShare",
    "Period",
    "Position",
    "ReadingOptions",
    "Reasons",
    "Removal",
    "Run",
    "RunSettings",
    "SectionScore",
    "Shift",
    "UserError",
    "Vectors",
    "Weat",
    "ask",
    "axis",
    "compare_models",
    "documents",
    "evaluate",
    "groups",
    "load_run",
    "load_vectors",
    "marks",
    "odd_one_out",
    "save_vectors",
    "score",
    "search",
    "shift",
    "skipgram",
    "train",
    "trend",
    "weat",
]

# Where those names are. They are loaded at first use, as the window starts sooner without them.
_HOMES = (
    "base.errors",
    "study.answer",
    "analysis.removal",
    "models.word2vec.lecture",
    "api.results",
    "api.options",
    "api.questions",
    "api.vectors",
    "api.runs",
    "api.teaching",
)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'engine' has no attribute {name!r}")
        found = (getattr(import_module(f"engine.{home}"), name, None) for home in _HOMES)
        return next(each for each in found if each)

    def __dir__() -> list[str]:
        return __all__
