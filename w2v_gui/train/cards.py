"""The Train tab's cards, in the order of the keys that enlarge them."""

from w2v_gui.train.counts import CountsCard, PmiCard
from w2v_gui.train.fit import FitCard
from w2v_gui.train.flow import FlowCard
from w2v_gui.train.frame_card import FrameCard
from w2v_gui.train.loss import LossCard
from w2v_gui.train.nearest import NearestCard
from w2v_gui.train.negatives import NegativesCard
from w2v_gui.train.passages import PassagesCard
from w2v_gui.train.pieces import PiecesCard
from w2v_gui.train.prediction import PredictionCard
from w2v_gui.train.route import RouteCard
from w2v_gui.train.sentence import SentenceCard
from w2v_gui.train.sigmoid import SigmoidCard
from w2v_gui.train.spectrum import SpectrumCard
from w2v_gui.train.step import StepCard
from w2v_gui.train.word_map import WordMapCard

CARDS: list[type[FrameCard]] = [
    SentenceCard,
    PredictionCard,
    LossCard,
    StepCard,
    FlowCard,
    WordMapCard,
    NegativesCard,
    NearestCard,
    RouteCard,
    PiecesCard,
    CountsCard,
    PmiCard,
    SpectrumCard,
    FitCard,
    SigmoidCard,
    PassagesCard,
]
