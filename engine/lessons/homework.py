"""A student's first answers, and the page that is handed in."""

import math
import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from engine.base.errors import UserError
from engine.base.i18n import tr
from engine.base.release import VERSION
from engine.lessons.paper import document, table, tag


@dataclass(frozen=True)
class Reply:
    """The first answer to a question."""

    heading: str
    given: str  # empty if the answer was revealed without one
    right: bool


@dataclass
class Record:
    """What has been done of one lesson."""

    title: str
    questions: int
    finished: bool = False
    replies: dict[int, Reply] = field(default_factory=dict)  # by page

    @property
    def score(self) -> str:
        return f"{sum(reply.right for reply in self.replies.values())}/{self.questions}"


def records_from(saved: Any) -> dict[str, Record]:
    """As `asdict` gave them. A lesson whose record does not fit is left out."""
    records = {}
    for key, each in saved.items() if isinstance(saved, Mapping) else ():
        with suppress(TypeError, ValueError, KeyError, AttributeError):
            replies = {
                int(page): Reply(str(r["heading"]), str(r["given"]), bool(r["right"]))
                for page, r in each["replies"].items()
            }
            records[key] = Record(
                str(each["title"]), int(each["questions"]), bool(each["finished"]), replies
            )
    return records


def typed_number(typed: str) -> float:
    """With a point or a comma, any kind of minus, as a fraction, or in per cent."""
    text = re.sub(r"\s", "", unicodedata.normalize("NFKC", typed))
    text = text.translate(str.maketrans("−–,。⁄", "--../"))
    top, slash, bottom = text.removesuffix("%").partition("/")
    with suppress(ValueError, ZeroDivisionError):
        value = float(top) / (float(bottom) if slash else 1) / (100 if text.endswith("%") else 1)
        if math.isfinite(value):
            return value
    raise UserError(tr("Type a number, such as 0.25 or 1/4."))


def hand_in(name: str, records: Mapping[str, Record]) -> str:
    """One page of HTML, with a line for each lesson."""
    rows = []
    for record in records.values():
        replies = (reply for _, reply in sorted(record.replies.items()))
        said = "; ".join(
            f"{r.heading}: {r.given or '—'} {'✓' if r.right else '✗'}" for r in replies
        )
        rows.append([record.title, tr("yes") if record.finished else tr("no"), record.score, said])
    page = [
        tag("h1", tr("Lessons in w2v-gui")),
        table([[tr("Name"), name], [tr("Date"), date.today()], [tr("Version"), VERSION]]),
        table(rows, [tr("Lesson"), tr("Finished"), tr("Score"), tr("First answers")]),
        tag(
            "p",
            tr(
                "This is a record from the student’s own computer. It can be edited, so it is no "
                "proof."
            ),
        ),
    ]
    return document(tr("Lessons in w2v-gui"), [page])
