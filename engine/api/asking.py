"""Asking a question from a program: its notices become warnings."""

import sys
import warnings
from collections.abc import Iterable
from dataclasses import replace
from types import FrameType
from typing import Any

from engine import questions
from engine.questions.on_text import TextRequest
from engine.questions.request import Request
from engine.study.answer import Answer, AnswerTable, Use
from engine.study.notebook import Notebook, with_record
from engine.study.study import Study


class Asker:
    """Asks questions of a study, and notes them in its notebook, so that saving keeps them."""

    def __init__(self, notebook: Notebook | None = None) -> None:
        self.notebook = notebook or Notebook()

    def ask(self, study: Study, request: Request) -> Answer:
        answer = questions.ask_with_halves(replace(study, notebook=self.notebook), request)
        self.notebook = self.notebook.with_answer(answer, request.slow)
        if isinstance(request, TextRequest):
            history = with_record(self.notebook.history, answer, request.subject)
            self.notebook = replace(self.notebook, history=history)
        warn(answer.notices)
        return answer


def warn(notices: Iterable[str]) -> None:
    """Each as a warning that points at the line of the user's own program."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__name__", "").startswith("engine."):
        frame = frame.f_back
        level += 1
    for notice in notices:
        warnings.warn(notice, stacklevel=level)


def rows_of(table: AnswerTable) -> tuple[tuple[Any, ...], ...]:
    """The cells that a command prints."""
    return table.only(Use.ALL).rows
