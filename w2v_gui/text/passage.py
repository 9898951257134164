"""A passage as it was written, among its neighbours."""

from html import escape

from PySide6.QtGui import QShowEvent

from engine.base.i18n import tr
from engine.text.concordance import places_in
from engine.text.corpus import Corpus
from w2v_gui.drawing.theme import theme
from w2v_gui.text.model import TextTabModel
from w2v_gui.widgets import controls
from w2v_gui.widgets.card import Card
from w2v_gui.widgets.marking import marked

_AROUND = 12  # passages on each side


class PassageCard(Card):
    """Under it are the words that training sees there, with dropped ones struck out."""

    def __init__(self, model: TextTabModel) -> None:
        super().__init__(tr("The passage"), " ")
        self._model = model
        self._view = model.session.view
        self.page = controls.reader(tr("The passage"))
        self.words = controls.reader(tr("As training sees it"))
        self.earlier = controls.tool("‹", tr("The passage before"), lambda: self._turn(-1))
        self.later = controls.tool("›", tr("The passage after"), lambda: self._turn(1))
        for tool in (self.earlier, self.later):
            self.add_tool(tool)
        for part, stretch in ((self.page, 3), (self.words, 1)):
            controls.share_evenly(part)
            self.add(part, stretch)
        model.changed.connect(self.refresh)
        theme.changed.connect(self.refresh)
        self._view.watch(self.refresh, "sought", "passage")

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def _turn(self, by: int) -> None:
        if corpus := self._model.corpus:
            passage = min(max(0, (self._view.passage or 0) + by), len(corpus.passages) - 1)
            self._model.session.view.show_in_text(self._view.sought, passage)

    def refresh(self) -> None:
        corpus = self._model.corpus
        settings = self._model.settings
        here = self._view.passage or 0
        if corpus is None or settings is None or not self.isVisible():
            self.caption.set_text(" ")
            self.page.clear()
            self.words.clear()
            return
        passages = corpus.passages
        c = theme.colours
        document = int(passages.document_of(here))
        caption = tr("{title} · passage {number:,} of {count:,}")
        self.caption.set_text(
            caption.format(title=corpus.title(document), number=here + 1, count=len(passages))
        )
        sought = corpus.tokeniser.words(
            self._view.sought or self._model.session.controller.focus.query
        )
        parts = []
        for passage in range(max(0, here - _AROUND), min(len(passages), here + _AROUND + 1)):
            line = corpus.line(passage)
            text = marked(
                line,
                [(place, c.centre) for place in places_in(corpus.tokeniser, line, sought)]
                if sought
                else [],
            )
            style = f"background: {c.lit.name()}" if passage == here else f"color: {c.muted.name()}"
            anchor = "<a name='before'></a>" * (passage == max(0, here - 1))
            parts.append(
                f"{self._break_before(corpus, passage)}{anchor}<span style='{style}'>{text}</span>"
            )
        self.page.setHtml(f"<p>{''.join(parts).removeprefix('</p><p>')}</p>")
        self.page.scrollToAnchor("before" if len(corpus.line(max(0, here - 1))) < 200 else "here")
        size = corpus.vocabulary_size(settings.min_count)
        rows = corpus.tokens[passages.starts[here] : passages.starts[here + 1]].tolist()
        words = (
            escape(corpus.words[r])
            if r < size
            else f"<s style='color: {c.muted.name()}'>{escape(corpus.words[r])}</s>"
            for r in rows
        )
        self.words.setHtml(f"<b>{escape(tr('As training sees it'))}:</b> {' · '.join(words)}")

    def _break_before(self, corpus: Corpus, passage: int) -> str:
        here = "<a name='here'></a>" * (passage == (self._view.passage or 0))
        return corpus.gap_before(passage).replace("\n", "</p><p>") + here
