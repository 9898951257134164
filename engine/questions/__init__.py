"""The questions that can be asked of a study, with a file for each.

A frozen request goes to `ask`, which gives an `Answer`. The commands, the API and the window do
no more than make requests and show answers.
"""

from engine.questions.axis import AxisRequest
from engine.questions.documents import DocumentsRequest
from engine.questions.groups import GroupsRequest
from engine.questions.models import ModelsRequest
from engine.questions.near import NearRequest
from engine.questions.passages import PassagesRequest
from engine.questions.request import QUESTIONS, Request, ask, ask_with_halves, register
from engine.questions.score import DocumentAxisRequest
from engine.questions.scores import ScoresRequest
from engine.questions.search import SearchRequest
from engine.questions.shift import ShiftRequest
from engine.questions.tie import TieRequest
from engine.questions.trend import TrendRequest
from engine.questions.vocabulary import VocabularyRequest
from engine.questions.weat import WeatRequest
from engine.questions.why import WhyRequest
from engine.questions.word_list import WordListRequest

__all__ = ["QUESTIONS", "Request", "ask", "ask_with_halves", "register"]

for _question in (
    VocabularyRequest,
    DocumentsRequest,
    PassagesRequest,
    NearRequest,
    TieRequest,
    WhyRequest,
    AxisRequest,
    WeatRequest,
    GroupsRequest,
    WordListRequest,
    ScoresRequest,
    ShiftRequest,
    TrendRequest,
    DocumentAxisRequest,
    SearchRequest,
    ModelsRequest,
):
    register(_question)
