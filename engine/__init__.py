"""word2vec without a screen. The names in `__all__` are public; the rest is private."""

from engine.api.questions import axis, groups, shift, weat
from engine.api.runs import Run, load_run, load_vectors, save_vectors, train
from engine.base.errors import UserError
from engine.models.word2vec.lecture import skipgram
from engine.vectors.table import WordVectors as Vectors

__all__ = [
    "Run",
    "UserError",
    "Vectors",
    "axis",
    "groups",
    "load_run",
    "load_vectors",
    "save_vectors",
    "shift",
    "skipgram",
    "train",
    "weat",
]
