"""Why two words are similar: the contexts that they share, and how their cosine grew."""

import html

from PySide6.QtWidgets import QWidget

from engine.analysis.explain import Quote, Why, why
from engine.base.i18n import mark, tr
from w2v_gui.drawing.plot import Plot, pen
from w2v_gui.drawing.theme import theme
from w2v_gui.explore.subject import Subject, needs_a_run
from w2v_gui.widgets import controls
from w2v_gui.widgets.table import TableCard
from w2v_gui.widgets.word_box import WordBox


class WhyCard(TableCard):
    """It follows the query and its best answer, until two words are typed."""

    key, name = "why", mark("Why")

    def __init__(self, subject: Subject) -> None:
        super().__init__(tr("Why similar?"), tr("Words are alike if they keep the same company"))
        self._subject = subject
        jobs = subject.session.jobs
        self.boxes = WordBox(tr("First word"), jobs), WordBox(tr("Second word"), jobs)
        for box in self.boxes:
            box.entered.connect(self._enter)
        self.add_above(controls.row(*self.boxes))
        self.quotes = controls.reader(tr("Sentences from the text"))
        self.cosine, self.plot = controls.Note(), Plot(tr("Their cosine during training"))
        self.curve = self.plot.add_curve()
        self._details: list[QWidget] = [self.quotes, self.cosine, self.plot]
        for part, stretch in zip(self._details, (3, 0, 3), strict=True):
            self.add(part, stretch)
        for part in (self.table, self.quotes):
            controls.share_evenly(part)
        subject.answered.connect(self.refresh)
        theme.changed.connect(self.refresh)

    def _enter(self) -> None:
        self._subject.state.pair = [box.text() for box in self.boxes]
        self.refresh()

    def refresh(self) -> None:
        subject, run, answer = self._subject, self._subject.run, self._subject.answer
        if not self.isVisible() or subject.vectors is None:
            return
        words = subject.state.pair or None
        if words is None and answer:
            first = answer.terms[0].word
            words = [first, next((word for word in answer.words if word != first), "")]
        for box, word in zip(self.boxes, words or ["", ""], strict=True):
            box.vectors = subject.vectors
            if not box.hasFocus():
                box.setText(word)
        if run is None or words is None:
            self.say(tr("Type two words.") if run else needs_a_run())
            return
        (a, b), matrix = words, subject.state.matrix
        label = mark("Counting contexts")
        subject.work(
            self, label, lambda report: why(run, a, b, matrix, report), self._show, self.say
        )

    def say(self, text: object) -> None:
        super().say(text)
        for part in self._details:
            part.hide()

    def _show(self, result: Why) -> None:
        rows = [[context.word, context.weight, *context.beside] for context in result.contexts]
        if rows:
            headings = [tr("Shared context"), tr("Weight"), *result.words]
            heaviest = result.contexts[0].weight
            self.fill(headings, rows, [context.weight / heaviest for context in result.contexts])
        else:
            self.say(tr("These two share no context word. Any likeness is indirect, or chance."))
        for part in self._details:
            part.show()
        markup = "".join(map(_as_html, result.quotes))
        if markup != self.quotes.property("markup"):  # keep the reader's place while it trains
            self.quotes.setProperty("markup", markup)
            self.quotes.setHtml(markup)
        self.cosine.say(
            tr("Cosine at the checkpoints; now {now:.3f}").format(now=result.cosines[-1])
        )
        self.curve.setData(result.epochs, result.cosines, pen=pen(theme.colours.text, 2))
        self.plot.set_limits(max(result.epochs[-1], 1), min(0, result.cosines.min()), 1)


def _as_html(quote: Quote) -> str:
    words = [html.escape(word) for word in quote.words]
    marked = dict.fromkeys(quote.centres, theme.colours.centre)
    if quote.context is not None:
        marked[quote.context] = theme.colours.outside
    for index, colour in marked.items():
        words[index] = f"<b style='color: {colour.name()}'>{words[index]}</b>"
    return f"<p style='margin: 3px 0'>{' '.join(words)}</p>"
