"""All of a study but its runs: what the user has typed, chosen and been told. It is plain data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Any

from engine.study.answer import Answer, Asked
from engine.text import Reading

MOST_ON_RECORD = 50


@dataclass(frozen=True)
class FileLink:
    """A file that a study refers to, and does not hold."""

    path: str
    relative: str = field(default="", compare=False)  # from the study's own folder, once saved
    sha256: str = ""


@dataclass(frozen=True)
class VectorsLink:
    """Vectors that were opened from a file, or from a pair of files."""

    files: tuple[FileLink, ...]
    limit: int | None = None  # on the words that were read

    @property
    def name(self) -> str:
        return PurePath(self.files[0].path).name


@dataclass(frozen=True)
class Draft:
    """A way of reading a text that no run has been trained on yet."""

    reading: Reading
    files: tuple[FileLink, ...] = ()  # none if the run holds all the documents that it needs
    settings: Mapping[str, Any] = field(default_factory=dict)  # those that the user has set


@dataclass(frozen=True)
class RunLabel:
    """What the window calls a run."""

    name: str = ""
    example: str = ""  # its key, if its text is one


@dataclass(frozen=True)
class Answered:
    """A question about a text, on record for the methods and the bundle."""

    asked: Asked
    text: str  # its fingerprint
    subject: str  # a later question of the same kind and subject takes its place
    exported: bool = field(default=False, compare=False)  # then none does


def with_record(
    history: Sequence[Answered], answer: Answer, subject: str, exported: bool = False
) -> tuple[Answered, ...]:
    new = Answered(answer.asked, answer.basis.text.split()[0], subject, exported)
    if new in history:
        return tuple(new if exported and each == new else each for each in history)
    key = (new.asked.question, new.text, subject)
    others = [
        each
        for each in history
        if each.exported or (each.asked.question, each.text, each.subject) != key
    ]
    return (*others, new)[-MOST_ON_RECORD:]


@dataclass(frozen=True)
class Notebook:
    """Lists and questions are kept here, and not with a run, so that they outlive it."""

    typed: str = ""  # the text that was last typed or pasted
    draft: Draft | None = None
    vectors: VectorsLink | None = None
    lists: Mapping[str, str] = field(default_factory=dict)  # of words, by name
    second_axis: tuple[str, str] = ("", "")  # the lists for down and up on the map
    questions: Mapping[str, Asked] = field(default_factory=dict)  # the latest of each kind
    answers: Mapping[str, Answer] = field(default_factory=dict)  # those that took time
    history: tuple[Answered, ...] = ()
    run_label: RunLabel = RunLabel()
    kept_label: RunLabel = RunLabel()
    view: Mapping[str, Any] = field(default_factory=dict)  # where the user was in the window

    def with_answer(self, answer: Answer, slow: bool) -> "Notebook":
        """A quick answer is not kept, since its request is enough to have it again."""
        question = answer.asked.question
        answers = {**self.answers, question: answer} if slow else self.answers
        return replace(self, questions={**self.questions, question: answer.asked}, answers=answers)

    def without_text(self) -> "Notebook":
        """With nothing of a text as it was written, and no title or field."""
        draft = self.draft
        if draft:
            reading = replace(draft.reading, where=(), split_at=None, drop_lines=())
            draft = replace(draft, reading=reading)
        return replace(
            self,
            typed="",
            draft=draft,
            history=tuple(each for each in self.history if not each.asked.private),
            questions={key: each for key, each in self.questions.items() if not each.private},
            answers={
                key: answer.without_quotes()
                for key, answer in self.answers.items()
                if not answer.asked.private
            },
        )
