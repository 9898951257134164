"""The present moment of a run, written as a page of a lesson."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from engine.base.errors import UserError
from engine.base.i18n import tr
from engine.lessons.reading import MOST_BYTES, parse_lesson
from engine.models.registry import applicable
from engine.models.settings import DECLARATIONS
from engine.text.corpus import Corpus
from engine.training.history import Snapshot


def page_of(run: Snapshot, example: str, heading: str, text: str, looks: Mapping[str, str]) -> str:
    """The Markdown of a page that replays the run to this moment.

    `looks` are further lines of its block. The page is tried before it is given.
    """
    settings = run.schedule.settings(0)
    corpus = run.corpus
    if len(run.schedule.before(run.now.cursor)) > 1 or settings.threads > 1:
        raise UserError(
            tr(
                "A lesson replays one set of settings on one thread. Start again, without forking "
                "or training on."
            )
        )
    chosen = {
        name: str(settings[name]).lower()
        for name in applicable(settings)
        if DECLARATIONS[name].in_form
    }
    heading = " ".join(heading.split()) or tr("A new page")
    step = {"step": str(run.now.steps)}
    given_looks = {key: value for key, value in looks.items() if value}
    for source in _sources(corpus, example):
        block = source | chosen | step | given_looks
        lines = "".join(f"{key}: {value}\n" for key, value in block.items())
        page = f"## {heading}\n\n```set\n{lines}```\n\n{text.strip()}\n"
        if len(page.encode()) < MOST_BYTES and _gives_corpus(page, corpus):
            return page
    raise UserError(
        tr(
            "A lesson holds its own text, of up to 1 MB, read with the usual options. This text "
            "cannot be held so."
        )
    )


def _sources(corpus: Corpus, example: str) -> list[dict[str, str]]:
    """The ways in which a block could give the text, with the most readable first."""
    if example:
        return [{"example": example}]
    as_written = " ".join(map(corpus.line, range(len(corpus.passages))))
    sentences = []
    for start, stop in pairwise(corpus.starts):
        words = (corpus.words[row] for row in corpus.tokens[start:stop].tolist())
        sentences.append(" ".join(words) + " !")
    return [{"text": as_written}, {"text": " ".join(sentences)}]


def _gives_corpus(page: str, corpus: Corpus) -> bool:
    """Whether reading the page gives the same words in the same sentences."""
    lesson = parse_lesson(f"# {tr('Lesson')}\n{page}", tr("This page"))
    again = lesson.pages[0].question.moment.corpus()
    return (
        again.words == corpus.words
        and again.stop_words == corpus.stop_words
        and np.array_equal(again.tokens, corpus.tokens)
        and np.array_equal(again.starts, corpus.starts)
    )
