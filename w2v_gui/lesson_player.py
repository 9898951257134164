"""Takes the run through a lesson's moments, while the user's own run waits."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from engine.errors import UserError
from engine.i18n import tr
from engine.lessons.pages import Lesson, Moment, Page, Part
from engine.lessons.playing import Told, make_trainer, tell
from w2v_gui.session import Session, Source

_REVEAL_SECONDS = 2.5


class LessonPlayer(QObject):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._controller = session, session.controller
        self.lesson: Lesson | None = None
        self.index, self.revealed = 0, False
        self.question: Told | None = None  # None until the run has reached its moment
        self.answer: Told | None = None
        self._running: tuple[Moment, object] | None = None  # with the run that was made for it
        self._awaited: Part | None = None
        self._controller.settled.connect(self._read_off)

    @property
    def page(self) -> Page:
        assert self.lesson
        return self.lesson.pages[self.index]

    @property
    def part(self) -> Part:
        return self.page.answer if self.revealed and self.page.answer else self.page.question

    def begin(self, lesson: Lesson) -> None:
        self._session.park()
        self.lesson = lesson
        self.turn_to(0)

    def leave(self) -> None:
        if self.lesson:
            self.lesson = self._running = self._awaited = None
            self._session.jobs.cancel("lesson")
            self._session.unpark()
            self.changed.emit()

    def turn_to(self, index: int) -> None:
        self.index, self.revealed, self.question, self.answer = index, False, None, None
        self._go(0)

    def forward(self) -> None:
        """Reveal the answer if there is one to come, or else turn the page."""
        if not (self.lesson and self.question):
            return
        if self.page.answer and not self.revealed:
            self.revealed = True
            self._go(_REVEAL_SECONDS)
        elif self.revealed and not self.answer:
            self._go(0)  # do not wait for the rest of the show
        elif self.index + 1 < len(self.lesson.pages):
            self.turn_to(self.index + 1)
        else:
            self.leave()

    def backward(self) -> None:
        if self.lesson:
            self.turn_to(self.index if self.revealed else max(0, self.index - 1))

    def _go(self, seconds: float) -> None:
        assert self.lesson
        part, session = self.part, self._session
        moment, self._awaited = part.moment, None
        for key in ("lesson", "start"):
            session.jobs.cancel(key)

        def travel() -> None:
            self._running, self._awaited = (moment, session.run), part
            self._controller.look(pinned=None, pair=None, query=moment.query)
            self._controller.seek_step(moment.step, seconds, moment.stage)

        if self._running and self._running[1] is session.run and moment.same_run(self._running[0]):
            travel()
        else:
            source = (
                Source.of_example(moment.example)
                if moment.example
                else Source(tr("Lesson"), speed=5)
            )
            session.start(partial(make_trainer, self.lesson, moment), source, travel, self._refuse)
        self.changed.emit()

    def _read_off(self) -> None:
        part, self._awaited = self._awaited, None
        if not (part and self.lesson):
            return

        def show(told: Told) -> None:
            self._controller.look(pinned=told.pinned)
            self._controller.set_stage(part.moment.stage)
            self.question, self.answer = (self.question, told) if self.revealed else (told, None)
            self.changed.emit()

        told = self._controller.inspect(partial(tell, self.lesson, part))
        self._session.jobs.start(
            "lesson", tr("Lesson"), lambda _: told.result(), show, self._refuse
        )

    def _refuse(self, error: UserError) -> None:
        self.leave()
        self._session.complain(error)
