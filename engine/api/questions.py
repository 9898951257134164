"""Asking questions from a notebook or a script. Notices become warnings."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Unpack, cast

from engine.analysis.lists import Listed
from engine.api.asking import Asker, rows_of, warn
from engine.api.options import File, Options, ReadingOptions, paths_in, split_options
from engine.api.results import (
    DocumentScore,
    FoundPassage,
    ModelResult,
    Period,
    Position,
    SectionScore,
    Shift,
    Weat,
)
from engine.api.runs import Run
from engine.api.vectors import Vectors
from engine.base.errors import UserError
from engine.base.i18n import tr
from engine.formats.opening import Inputs
from engine.questions.axis import AxisRequest
from engine.questions.documents import DocumentsRequest
from engine.questions.groups import GroupsRequest
from engine.questions.models import ModelsRequest
from engine.questions.on_text import TextRequest
from engine.questions.request import QUESTIONS, Request, on_one_line
from engine.questions.score import DocumentAxisRequest
from engine.questions.scores import ScoresRequest
from engine.questions.search import SearchRequest
from engine.questions.shift import Conditions, ShiftRequest
from engine.questions.trend import TrendRequest
from engine.questions.weat import WeatRequest
from engine.questions.word_list import WordListRequest
from engine.study.answer import Answer
from engine.text import Reading

Text = Run | File | Sequence[File]  # a run's own, or files


def ask(source: Run | Vectors, question: str, **arguments: Any) -> Answer:
    """The whole answer to any question, by the name of its command, as --json gives it."""
    if question not in QUESTIONS:
        message = tr("“{word}” is not known here. Choose one of: {known}.")
        raise UserError(message.format(word=question, known=", ".join(QUESTIONS)))
    if isinstance(source, Run) and isinstance(arguments.get("vectors"), Vectors):
        vectors = arguments.pop("vectors")
        return _ask_of_text(source, Reading(), QUESTIONS[question](**arguments), vectors)
    return source._ask(QUESTIONS[question](**arguments))


def axis(
    vectors: Vectors, start: Listed, end: Listed, words: Listed | None = None
) -> list[Position]:
    """Where words lie from one list to another. Without `words`, those at each end."""
    answer = vectors._ask(AxisRequest(start=start, end=end, words="" if words is None else words))
    return [Position(*row) for row in rows_of(answer.table)]


def weat(vectors: Vectors, X: Listed, Y: Listed, A: Listed, B: Listed) -> Weat:
    """Whether X leans towards A more than Y does."""
    answer = vectors._ask(WeatRequest(x=X, y=Y, a=A, b=B))
    return Weat(*rows_of(answer.table)[0])


def groups(vectors: Vectors, groups: int | None = None) -> dict[str, list[str]]:
    """Each group's name, and its words."""
    members: dict[str, list[str]] = {}
    for name, word in rows_of(vectors._ask(GroupsRequest(groups=groups)).table):
        members.setdefault(name, []).append(word)
    return members


def odd_one_out(vectors: Vectors, words: Listed) -> str | None:
    """The word furthest from the mean of a list. None for a tie, or for only two words."""
    return cast(str | None, vectors._ask(WordListRequest(words=words)).facts["odd_one_out"])


def evaluate(vectors: Vectors, path: File) -> list[SectionScore]:
    """The score on each section of a file of word pairs or analogies, and last the total."""
    answer = vectors._ask(ScoresRequest(set=os.fspath(path)))
    return [SectionScore(*row) for row in rows_of(answer.table)]


def documents(source: Text, **options: Unpack[ReadingOptions]) -> list[dict[str, Any]]:
    """The `title`, `words` and fields of each document of a run's text, or of files."""
    return _ask_of_text(source, split_options(options)[0], DocumentsRequest()).rows


def compare_models(
    source: Text,
    models: Sequence[str] = (),
    *,
    word: str = "",
    sets: Sequence[File] = (),
    **options: Unpack[Options],
) -> list[ModelResult]:
    """Several models, or all of them, trained on a run's text or on files."""
    reading, settings = split_options(options)
    request = ModelsRequest(
        models=(models,) if isinstance(models, str) else tuple(models),
        word=word,
        sets=tuple(map(str, paths_in(sets))),
        settings=settings,
    )
    results = []
    for row in _ask_of_text(source, reading, request).rows:
        nearest = row.pop("nearest", "")
        figures = {name: row.pop(name) for name in ("model", "seconds", "steadiness")}
        results.append(ModelResult(**figures, scores=row, nearest=_split(nearest)))
    return results


def shift(
    a: Text,
    b: File | None = None,
    *,
    by: Conditions | None = None,
    against: Conditions | None = None,
    words: Listed | None = None,
    unit: str | None = None,
    top: int = 10,
    vectors: Vectors | File | None = None,
    **options: Unpack[Options],
) -> list[Shift]:
    """Words with their z and their two counts, for two texts or for one parted `by` FIELD=VALUE.

    `ask(run, "shift", …)` also gives each word's distance, p and q, and the verdict.
    """
    reading, settings = split_options(options)
    request = ShiftRequest(
        other=os.fspath(b or ""),
        by=by or "",
        against=against or "",
        words=words or "",
        unit=unit or "",
        top=top,
        settings=settings,
    )
    return [Shift(*row) for row in rows_of(_ask_of_text(a, reading, request, vectors).table)]


def trend(
    source: Text,
    word: str,
    by: str,
    *,
    step: int = 0,
    axis: tuple[Listed, Listed] = ("", ""),
    vectors: Vectors | File | None = None,
    **options: Unpack[ReadingOptions],
) -> list[Period]:
    """A word in each period, or each value of a field."""
    request = TrendRequest(word=word, by=by, step=step, start=axis[0], end=axis[1])
    rows = _ask_of_text(source, split_options(options)[0], request, vectors).rows
    return [Period(**row)._replace(nearest=_split(row["nearest"])) for row in rows]


def score(
    source: Text,
    start: Listed,
    end: Listed,
    *,
    vectors: Vectors | File | None = None,
    **options: Unpack[ReadingOptions],
) -> list[DocumentScore]:
    """Each document on the axis from one list to another."""
    request = DocumentAxisRequest(start=start, end=end)
    scores = []
    for row in _ask_of_text(source, split_options(options)[0], request, vectors).rows:
        figures = {name: row.pop(name) for name in ("title", "score", "low", "high", "swing")}
        words: dict[str, Any] = {name: _split(row.pop(name)) for name in ("words_from", "words_to")}
        scores.append(DocumentScore(**figures, **words, fields=row))
    return scores


def search(
    source: Text,
    text: str,
    *,
    without: str | Sequence[str] = (),
    top: int = 10,
    vectors: Vectors | File | None = None,
    **options: Unpack[ReadingOptions],
) -> list[FoundPassage]:
    """The passages nearest in meaning to some words, or to a passage."""
    request = SearchRequest(text=text, without=on_one_line(without), top=top)
    rows = _ask_of_text(source, split_options(options)[0], request, vectors).rows
    return [FoundPassage(**row) for row in rows]


def _split(words: str) -> list[str]:
    return words.split(", ") if words else []


def _ask_of_text(
    source: Text, reading: Reading, request: Request, vectors: Vectors | File | None = None
) -> Answer:
    if isinstance(source, Run):
        study = source._study
        asker = source._asker
    else:
        opened = Inputs.of(paths_in(source), reading).open_text()
        warn(opened.notices)
        study = opened.study
        asker = Asker(study.notebook)
    if isinstance(vectors, Vectors):
        # The study could not say where these came from, so it does not keep the question.
        return Asker().ask(replace(study, opened=vectors._table), request)
    if vectors is not None and isinstance(request, TextRequest):
        request = replace(request, vectors=os.fspath(vectors))
    return asker.ask(study, request)
