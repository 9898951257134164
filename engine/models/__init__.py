"""Settings, the interface that every model has, and the models that come with the program."""

from engine.models.counts.glove import Glove
from engine.models.counts.ppmi import PpmiSvd
from engine.models.registry import register
from engine.models.word2vec.model import Cbow, SkipGram

for _model in (SkipGram, Cbow, Glove, PpmiSvd):
    register(_model)
