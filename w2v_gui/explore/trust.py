"""How often each neighbour comes back when the run is trained again with other seeds."""

from engine.analysis.explain import OTHER_SEEDS, recurrences, retrain
from engine.base.i18n import mark, tr
from engine.base.progress import Progress
from engine.training.history import Snapshot
from engine.vectors.table import Vectors
from w2v_gui.explore.subject import Subject, needs_a_run
from w2v_gui.threads.jobs import Task
from w2v_gui.widgets import controls
from w2v_gui.widgets.table import TableCard


class TrustCard(TableCard):
    """Retrains on request."""

    key, name = "trust", mark("Trust")

    def __init__(self, subject: Subject) -> None:
        super().__init__(tr("Can I trust this?"), tr("Chance neighbours vanish with another seed"))
        self._subject = subject
        self._retrained: tuple[Snapshot, list[Vectors]] | None = None
        text = tr("Retrain with {count} other seeds").format(count=OTHER_SEEDS)
        self.retrain = controls.button(text, self._retrain, role="main")
        self.add_above(self.retrain)
        subject.answered.connect(self.refresh)

    def _retrain(self) -> None:
        subject = self._subject
        subject.session.controller.pause()
        now = subject.session.controller.snapshot()

        def work(progress: Progress) -> tuple[Snapshot, list[Vectors]]:
            return now.result(), retrain(now.result(), progress=progress)

        subject.session.jobs.start(Task(mark("Retraining")), work, self._keep, self.say)

    def _keep(self, retrained: tuple[Snapshot, list[Vectors]]) -> None:
        self._retrained = retrained
        self.refresh()

    def refresh(self) -> None:
        subject, run, answer = self._subject, self._subject.run, self._subject.answer
        self.retrain.setEnabled(run is not None)
        if run and self._retrained and not _same_moment(run, self._retrained[0]):
            self._retrained = None
        if run is None:
            self.say(needs_a_run())
        elif self._retrained is None:
            text = tr("This trains the same run again, up to this step: about {seconds:,.0f} s.")
            self.say(text.format(seconds=max(1, OTHER_SEEDS * run.now.seconds)))
        elif answer is None:
            self.say(subject.problem)
        else:
            others, matrix, keep = (
                self._retrained[1],
                subject.state.matrix,
                subject.state.keep_inputs,
            )

            def show(times: list[int]) -> None:
                back = tr("In {count} reruns").format(count=len(others))
                rows = list(zip(answer.words, answer.cosines.tolist(), times, strict=True))
                self.fill([tr("Word"), tr("Cosine"), back], rows, [n / len(others) for n in times])

            def work(_: object) -> list[int]:
                return recurrences(answer, others, matrix, keep)

            subject.work(self, mark("Searching"), work, show, self.say)


def _same_moment(a: Snapshot, b: Snapshot) -> bool:
    return a.corpus is b.corpus and (a.stretches, a.now.cursor) == (b.stretches, b.now.cursor)
