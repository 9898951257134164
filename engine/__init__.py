"""Skip-gram word2vec without a screen. The names in `__all__` are public; the rest is private."""

from engine.errors import UserError
from engine.model import skipgram

__all__ = ["UserError", "skipgram"]
