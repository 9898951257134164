"""The present moment of a run, written as a page of a lesson."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from engine.base.errors import UserError
from engine.base.i18n import tr
from engine.lessons.reading import MOST_BYTES, parse_lesson
from engine.models.registry import applicable
from engine.models.settings import DECLARATIONS
from engine.training.history import Snapshot


def page_of(run: Snapshot, example: str, heading: str, text: str, looks: Mapping[str, str]) -> str:
    """`looks` are further lines of the block. The page is tried before it is given."""
    settings = run.schedule.settings(0)
    corpus = run.corpus
    if len(run.schedule.before(run.now.cursor)) > 1 or settings.threads > 1:
        raise UserError(
            tr(
                "A lesson replays one set of settings on one thread. Start again, without forking "
                "or training on."
            )
        )
    sentences = (corpus.tokens[a:b].tolist() for a, b in pairwise(corpus.starts))
    words = " ".join(" ".join(corpus.words[row] for row in rows) + " !" for rows in sentences)
    written = " ".join(map(corpus.line, range(len(corpus.passages))))
    chosen = {
        name: str(settings[name]).lower()
        for name in applicable(settings)
        if DECLARATIONS[name].in_form
    }
    heading = " ".join(heading.split()) or tr("A new page")
    for source in [{"example": example}] if example else [{"text": written}, {"text": words}]:
        block = {
            **source,
            **chosen,
            "step": str(run.now.steps),
            **{k: v for k, v in looks.items() if v},
        }
        lines = "".join(f"{key}: {value}\n" for key, value in block.items())
        page = f"## {heading}\n\n```set\n{lines}```\n\n{text.strip()}\n"
        if len(page.encode()) < MOST_BYTES:
            again = (
                parse_lesson(f"# {tr('Lesson')}\n{page}", tr("This page"))
                .pages[0]
                .question.moment.corpus()
            )
            same = (again.words, again.stop_words) == (corpus.words, corpus.stop_words)
            if (
                same
                and np.array_equal(again.tokens, corpus.tokens)
                and np.array_equal(again.starts, corpus.starts)
            ):
                return page
    raise UserError(
        tr(
            "A lesson holds its own text, of up to 1 MB, read with the usual options. This text "
            "cannot be held so."
        )
    )
