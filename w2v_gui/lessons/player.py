"""Takes the run through a lesson's moments, while the user's own run waits."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from engine.base.errors import UserError
from engine.base.i18n import mark, tr
from engine.lessons.pages import Lesson, Moment, Page, Section
from engine.lessons.playing import Told, make_trainer, tell
from engine.lessons.reading import built_in_lessons
from w2v_gui.state.items import Source
from w2v_gui.threads.jobs import Task
from w2v_gui.threads.session import STARTING, Session

_REVEAL_SECONDS = 2.5
_TELLING = Task(mark("Lesson"))


class LessonPlayer(QObject):
    """Knows the page, and whether its answer has been revealed."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._controller = session, session.controller
        self.lesson: Lesson | None = None
        self.index, self.revealed = 0, False
        self.guess: int | None = None  # the option that was chosen on this page
        self.question: Told | None = None  # None until the run has reached its moment
        self.answer: Told | None = None
        self._running: tuple[Moment, object] | None = None  # with the run that was made for it
        self._awaited: Section | None = None
        self._controller.settled.connect(self._read_off)
        session.items_changed.connect(self._notice_replacement)

    @property
    def page(self) -> Page:
        assert self.lesson
        return self.lesson.pages[self.index]

    @property
    def part(self) -> Section:
        return self.page.answer if self.revealed and self.page.answer else self.page.question

    def begin(self, lesson: Lesson) -> None:
        self.lesson = lesson
        self.turn_to(0)

    def leave(self) -> None:
        if self.lesson:
            self._end()
            self._session.leave_lesson()

    def _end(self) -> None:
        self.lesson = self._running = self._awaited = self._session.view.lesson_bars = None
        self._session.jobs.cancel(_TELLING)
        self.changed.emit()

    def _notice_replacement(self) -> None:
        """The user has opened something else, which takes the place of both runs."""
        run = self._session.open.watched
        if self.lesson and self._running and run and not run.for_lesson:
            self._end()

    def translate(self) -> None:
        """Go on in the interface's language, if the lesson comes with the program."""
        if self.lesson:
            twins = (lesson for lesson in built_in_lessons() if lesson.name == self.lesson.name)
            self.lesson = next(twins, self.lesson)
            self.turn_to(min(self.index, len(self.lesson.pages) - 1))

    def turn_to(self, index: int) -> None:
        self.index, self.revealed, self.question, self.answer = index, False, None, None
        self.guess = None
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
        session.jobs.cancel(_TELLING, STARTING)
        session.view.lesson_bars = moment.view

        def travel() -> None:
            self._running, self._awaited = (moment, session.open.watched), part
            self._controller.look(pinned=None, pair=None, query=moment.query)
            self._controller.seek_step(moment.step, seconds, moment.stage)

        if (
            self._running
            and self._running[1] is session.open.watched
            and moment.same_run(self._running[0])
        ):
            travel()
        else:
            source = (
                Source.of_example(moment.example)
                if moment.example
                else Source(tr("Lesson"), speed=5)
            )
            session.start(
                partial(make_trainer, self.lesson, moment),
                source,
                travel,
                self._refuse,
                for_lesson=True,
            )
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
        self._session.jobs.start(_TELLING, lambda _: told.result(), show, self._refuse)

    def _refuse(self, error: UserError) -> None:
        self.leave()
        self._session.complain(error)
