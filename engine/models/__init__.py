"""Settings, the interface that every model has, and the models that come with the program."""

from engine.models.registry import register
from engine.models.word2vec.model import SkipGram

register(SkipGram)
