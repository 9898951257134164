"""The Compare tab: a kept run beside the current one."""

from dataclasses import replace
from functools import partial
from itertools import zip_longest
from typing import Any

import numpy as np
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from engine.comparison import Comparer, Side
from engine.history import Snapshot
from engine.i18n import tr
from engine.progress import Progress
from engine.query import Answer
from engine.settings import DECLARATIONS
from engine.trainer import Trainer
from w2v_gui import widgets
from w2v_gui.files import Files
from w2v_gui.follower import Follower
from w2v_gui.session import Session
from w2v_gui.theme import theme
from w2v_gui.views.card import Card
from w2v_gui.views.plot import Plot, pen, thinned
from w2v_gui.views.table import TableCard
from w2v_gui.views.word_box import WordBox

_UNASKED_SECONDS = 3


class CurvesCard(Card):
    def __init__(self, title: str) -> None:
        super().__init__(title, tr("Dashed: the kept run. Solid: this run."))
        self.plot, self.note = Plot(title), widgets.Note()
        self.curves = [self.plot.add_curve(), self.plot.add_curve()]
        self.add(self.plot, 1)
        self.add(self.note)
        self._restyle()
        theme.changed.connect(self._restyle)

    def _restyle(self) -> None:
        self.curves[0].setPen(pen(theme.colours.below_zero, 2.5, dashed=True))
        self.curves[1].setPen(pen(theme.colours.text, 2))

    def show_curves(self, curves: list[Any], epochs: float, note: str) -> None:
        for item, (x, y) in zip_longest(self.curves, curves, fillvalue=(np.zeros(0), np.zeros(0))):
            item.setData(*thinned(x, y))  # type: ignore[union-attr]
        values = np.concatenate([np.zeros(0), *(y for _, y in curves)])
        low, high = (values.min(), values.max()) if len(values) else (0, 1)
        margin = 0.05 * (high - low) or 0.5
        self.plot.set_limits(epochs, low - margin, high + margin)
        self.note.say(note)


class CompareTab(QWidget):
    def __init__(self, session: Session, files: Files) -> None:
        super().__init__()
        self._session = session
        self._comparer: Comparer | None = None
        self._finishing: Snapshot | None = None
        self.runs = TableCard(tr("Two runs"), tr("What differs, and what each has cost"))
        self.keep = widgets.button(tr("Keep this run"), files.keep_run, role="main")
        self.swap = widgets.button(
            tr("Swap"), session.swap, tr("Go back to the kept run, and keep this one")
        )
        self.finish = widgets.button(
            tr("Finish it"), self._finish, tr("Train the kept run to its end")
        )
        forget = partial(files.before_losing_kept, partial(session.set_kept, None))
        self.forget = widgets.button(tr("Forget"), forget, tr("Forget the kept run"))
        self.runs.add(widgets.row(self.keep, self.swap, self.finish, self.forget, widgets.STRETCH))
        self.word = TableCard(tr("One word"), tr("Its likeliest outside words, and its neighbours"))
        self.box = WordBox(tr("A word"), session.jobs)
        self.box.entered.connect(self._compare)
        self.word.add_above(self.box)
        self.loss = CurvesCard(tr("Each run’s own loss"))
        self.common = CurvesCard(tr("Common measure: cross-entropy"))
        self.cards = [self.runs, self.word, self.loss, self.common]
        rows = []
        for pair in (self.cards[:2], self.cards[2:]):
            row = widgets.row(*pair, spacing=7)
            row.setStretch(0, 4)
            row.setStretch(1, 5)  # the word's table has eight columns
            rows.append(widgets.holder(row))
        for part in (*self.cards, *rows):
            widgets.share_evenly(part)
        self.setLayout(widgets.column(*rows, spacing=7))
        self.follower = Follower(session, self, "compare")
        self.follower.changed.connect(self._compare)
        session.kept_changed.connect(self._compare)
        session.controller.adopted.connect(self._take_word)
        self._take_word()

    def showEvent(self, event: QShowEvent) -> None:
        self.follower.catch_up()
        self._compare()

    def _take_word(self) -> None:
        frame = self._session.controller.frame
        if frame and self.box.text() not in frame.vocabulary:
            self.box.setText(self._session.controller.focus.query)

    def _compare(self) -> None:
        run, jobs = self.follower.run, self._session.jobs
        kept = self._session.kept.run if self._session.kept else None
        for button in (self.swap, self.forget):
            button.setEnabled(kept is not None)
        self.finish.setVisible(kept is not None and not kept.finished)
        if kept is None:
            jobs.cancel("compare runs")
            jobs.cancel("finish")
            self._comparer = self._finishing = None
            self._show([])
        elif run and self.isVisible():
            self.box.vectors = run.vectors
            if self._finishing is not kept and _nearly_finished(kept):
                self._finish()
            if not (self._comparer and self._comparer.kept is kept):
                self._comparer = Comparer(kept)
            comparer, word = self._comparer, self.box.text()
            jobs.start(
                "compare runs",
                tr("Comparing"),
                lambda progress: comparer.compare(run, word, progress),
                self._show,
                self.runs.problem.say,
            )

    def _finish(self) -> None:
        if not (kept := self._session.kept):
            return

        def train(progress: Progress) -> Snapshot:
            trainer = Trainer.resume(kept.run)
            trainer.train(progress=progress)
            return trainer.snapshot()

        def done(run: Snapshot) -> None:
            if self._session.kept is kept:
                self._session.set_kept(replace(kept, run=run))

        self._finishing = kept.run
        label = tr("Finishing the kept run")
        self._session.jobs.start("finish", label, train, done, self._session.complain)

    def _show(self, sides: list[Side]) -> None:
        epochs = max((side.run.end / len(side.run.corpus) for side in sides), default=1)
        self.loss.show_curves([side.loss for side in sides], epochs, _loss_note(sides))
        self.common.show_curves([side.common for side in sides], epochs, _common_note(sides))
        if not sides:
            self.runs.say(
                tr(
                    "Keep this run, and change a setting on the left. Then start again, or fork "
                    "at this step, and both runs appear here."
                )
            )
            self.word.say(tr("No run is kept yet."))
            return
        rows, kept, current = _differences(*sides), self._session.kept, self._session.run
        if kept and current and kept.source.title != current.source.title:
            rows.insert(0, [tr("Text"), kept.source.title, current.source.title])
        self.runs.fill(["", tr("Kept run"), tr("This run")], rows)
        self._show_word(sides)

    def _show_word(self, sides: list[Side]) -> None:
        names, headings, columns, problems = (tr("Kept run"), tr("This run")), [], [], []
        for name, side in zip(names, sides, strict=True):
            headings += [name, "≈ŷ" if side.approximate else "ŷ"]
            columns.append(side.likeliest)
        for name, side in zip(names, sides, strict=True):
            headings += [name, "cos"]
            if isinstance(answer := side.nearest, Answer):
                columns.append(list(zip(answer.words, answer.cosines.tolist(), strict=True)))
            else:
                columns.append([])
                problems.append(tr("{run}: {problem}").format(run=name, problem=answer))
        lines = zip_longest(*columns, fillvalue=("", None))
        self.word.fill(headings, [[cell for pair in line for cell in pair] for line in lines])
        self.word.problem.say(problems[-1] if problems else "")


def _nearly_finished(run: Snapshot) -> bool:
    """Such a run is finished unasked, so that there is a whole curve to compare with."""
    left = run.end - run.now.cursor
    return left > 0 and left * run.now.seconds < _UNASKED_SECONDS * run.now.cursor


def _differences(kept: Side, this: Side) -> list[list[str]]:
    runs = kept.run, this.run
    rows = []
    settings = [run.stretches[-1].settings for run in runs]
    for name in settings[0].differences(settings[1]):
        rows.append([tr(DECLARATIONS[name].label), *(each.shown(name) for each in settings)])
    rows = rows or [[tr("Settings"), tr("the same"), tr("the same")]]
    begins = [run.stretches[-1].begin / len(run.corpus) for run in runs]
    if any(begins):
        rows.append([tr("These hold from epoch"), *(f"{begin:.4g}" for begin in begins)])
    moments = [run.now for run in runs]
    speeds = [f"{m.cursor / m.seconds:,.0f}" if m.seconds else "" for m in moments]
    measures = [f"{side.common[1][-1]:.3f}" if len(side.common[1]) else "" for side in (kept, this)]
    return [
        *rows,
        [tr("Epochs trained"), *(f"{run.now.cursor / len(run.corpus):,.4g}" for run in runs)],
        [tr("Steps"), *(f"{moment.steps:,}" for moment in moments)],
        [tr("Seconds of training"), *(f"{moment.seconds:,.2f}" for moment in moments)],
        [tr("Words a second"), *speeds],
        [
            tr("Cross-entropy"),
            *("" if s.withheld else m for s, m in zip((kept, this), measures, strict=True)),
        ],
    ]


def _loss_note(sides: list[Side]) -> str:
    used = [stretch.settings for side in sides for stretch in side.run.stretches]
    if len({0 if settings.softmax else settings.negatives for settings in used}) > 1:
        return tr("These losses have different terms, so their heights cannot be compared.")
    return ""


def _common_note(sides: list[Side]) -> str:
    if any(side.withheld for side in sides):
        return tr("Withheld where negatives are kept outside the window: it would be wrong there.")
    if any(side.approximate for side in sides):
        return tr("Approximate for negative sampling: log P_noise is added, then ŷ renormalised.")
    if sides and not any(len(side.common[0]) for side in sides):
        return tr("These runs have no pairs of words in common.")
    return tr("On the same fixed sample of pairs, at each checkpoint.") if sides else ""
