"""Several models, trained on the open text in one action."""

from functools import partial
from itertools import zip_longest
from pathlib import Path

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHeaderView

from engine.analysis.evaluation import evaluate
from engine.analysis.model_comparison import ENTRANTS, TrainedModel, enter
from engine.base.errors import UserError
from engine.base.i18n import mark, tr
from engine.base.progress import Progress, part
from engine.vectors.query import ask
from w2v_gui.dialogs import paths
from w2v_gui.threads.jobs import Task
from w2v_gui.threads.session import Session
from w2v_gui.widgets import controls
from w2v_gui.widgets.table import TableCard
from w2v_gui.widgets.word_box import WordBox

_TRAINING = Task(mark("Training the models"), lasting=True)
_ASKING = Task(mark("Scoring"), "models")
_NEAREST = 10


class ModelsCard(TableCard):
    """A column for each model."""

    key = "models"
    name = mark("Models")

    def __init__(self, session: Session) -> None:
        super().__init__(
            tr("Models"),
            tr("Each with its own defaults, and this run’s d, window and minimum count"),
        )
        self._session = session
        self._view = session.view
        self._scores: dict[tuple[TrainedModel, Path], float | None] = {}
        self.ticks = {name: controls.switch(tr(name)) for name in ENTRANTS}
        for name, tick in self.ticks.items():
            tick.setChecked(name not in self._view.left_out_models)
            tick.clicked.connect(self._note_ticks)
        self.train = controls.button(tr("Train these"), self._train, role="main")
        self.box = WordBox(tr("A word"), session.jobs)
        self.box.entered.connect(self._ask)
        self.score = controls.button(
            tr("Score on…"), self._choose_sets, tr("Files of rated word pairs, or of analogies")
        )
        self.note = controls.Note()
        self.add_above(controls.row(*self.ticks.values(), controls.STRETCH, self.train, spacing=10))
        self.add_above(controls.row(self.box, self.score))
        self.add(self.note)
        session.items_changed.connect(self.refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def _note_ticks(self) -> None:
        self._view.left_out_models = {
            name for name, tick in self.ticks.items() if not tick.isChecked()
        }

    def _ask(self, word: str) -> None:
        self._view.compared_word = word
        self.refresh()

    def _choose_sets(self) -> None:
        self._view.contest_sets = (
            paths.several_to_open(self, tr("Choose a set")) or self._view.contest_sets
        )
        self.refresh()

    def _train(self) -> None:
        session = self._session
        frame = self._session.controller.frame
        names = [name for name, tick in self.ticks.items() if tick.isChecked()]
        if frame is None:
            return
        alike = {
            name: getattr(frame.settings, name) for name in ("dim", "radius", "min_count", "seed")
        }

        def work(progress: Progress) -> list[TrainedModel]:
            return [
                enter(frame.corpus, name, alike, part(progress, at, len(names)))
                for at, name in enumerate(names)
            ]

        def keep(entries: list[TrainedModel]) -> None:
            session.view.contest = entries
            session.items_changed.emit()

        session.controller.pause()
        session.jobs.start(_TRAINING, work, keep, session.complain)

    def refresh(self) -> None:
        entries = self._view.contest
        view = self._view
        if not self.isVisible():
            return
        for part_of_card in (self.box, self.score):
            part_of_card.setVisible(bool(entries))
        if not entries:
            self.say(tr("Each model is trained twice: once on the text, and once on a resample."))
            self.note.say()
            return
        word = view.compared_word or self._session.controller.focus.query
        self.box.vectors = entries[0].vectors
        self.box.setText(word)
        work = partial(self._rows, entries, word, view.contest_sets)
        self._session.jobs.start(_ASKING, work, partial(self._show, entries), self.problem.say)

    def _rows(
        self, entries: list[TrainedModel], word: str, sets: list[Path], progress: Progress
    ) -> list[list[str]]:
        rows = [
            [tr("Seconds"), *(f"{entry.seconds:,.1f}" for entry in entries)],
            [tr("Steadiness"), *(f"{entry.steadiness:.0%}" for entry in entries)],
        ]
        known = self._scores
        self._scores = {
            (entry, path): known.get((entry, path))
            or evaluate(entry.vectors, path, progress).total.value
            for path in sets
            for entry in entries
        }
        for path in sets:
            scores = (self._scores[entry, path] for entry in entries)
            rows.append([path.name, *("" if score is None else f"{score:.3f}" for score in scores)])
        columns = [_nearest(entry, word) for entry in entries]
        ranks = [tr("Nearest to {word}").format(word=word), *map(str, range(2, _NEAREST + 1))]
        return rows + [
            list(row)
            for row in zip_longest(ranks[: max(map(len, columns))], *columns, fillvalue="")
        ]

    def _show(self, entries: list[TrainedModel], rows: list[list[str]]) -> None:
        self.fill(["", *(tr(entry.name) for entry in entries)], rows)
        self.table.horizontalHeader().setSectionResizeMode(
            0, QHeaderView.ResizeMode.ResizeToContents
        )
        self.table.word_columns = tuple(range(1, len(entries) + 1))
        self.note.say(
            tr(
                "Steadiness is the share of a common word’s ten nearest that come back with "
                "another seed and resampled text."
            )
        )


def _nearest(entry: TrainedModel, word: str) -> list[str]:
    try:
        return list(ask(entry.vectors, word, top=_NEAREST).words)
    except UserError:
        return [tr("(unknown)")]
