"""The Train tab's cards, in the order of the keys that enlarge them."""

from w2v_gui.train.frame_card import FrameCard
from w2v_gui.train.loss import LossCard
from w2v_gui.train.nearest import NearestCard
from w2v_gui.train.negatives import NegativesCard
from w2v_gui.train.parameters import ParametersCard
from w2v_gui.train.prediction import PredictionCard
from w2v_gui.train.sentence import SentenceCard
from w2v_gui.train.step import StepCard
from w2v_gui.train.word_map import WordMapCard

CARDS: list[type[FrameCard]] = [
    SentenceCard,
    PredictionCard,
    LossCard,
    StepCard,
    ParametersCard,
    WordMapCard,
    NegativesCard,
    NearestCard,
]
