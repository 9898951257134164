"""A table whose rows are passages as they were written, with some words marked."""

import re
from collections.abc import Sequence
from html import escape
from typing import Any

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QTextDocument
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from engine.base.i18n import tr
from engine.text.concordance import places_in
from engine.text.corpus import Corpus
from w2v_gui.drawing.theme import theme
from w2v_gui.widgets.marking import marked
from w2v_gui.widgets.rows import LazyRows
from w2v_gui.widgets.table import Index, Table

SHARE, DOCUMENT, TEXT, WATCH = range(4)  # the columns
_LINES = 2


class _Excerpts(QStyledItemDelegate):
    """Two lines round the first marked word, and under them the passage's place."""

    def __init__(self, table: "PassageTable") -> None:
        super().__init__(table)
        self._table = table

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        table = self._table
        c = theme.colours
        area = option.rect.adjusted(4, 2, -4, -2)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, c.line)
        painter.fillRect(option.rect.adjusted(0, option.rect.height() - 1, 0, 0), c.page)
        assert table.corpus
        _, title, line, *_ = table.rows[index.row()]
        first = min(places_in(table.corpus, line, table.words[:1]), default=(0, 0))
        line = _round(line, first[0], option.fontMetrics, int(0.88 * _LINES * area.width()))
        places = [
            (place, colour)
            for word, colour in zip(table.words, (c.centre, c.outside), strict=False)
            for place in places_in(table.corpus, line, [word])
        ]
        page = QTextDocument(defaultFont=option.font, documentMargin=0, textWidth=area.width())
        page.setHtml(f"<span style='color: {c.text.name()}'>{marked(line, places)}</span>")
        foot = min(page.size().height(), area.height() - 1.15 * theme.em)
        painter.save()
        painter.translate(area.topLeft())
        page.drawContents(painter, QRectF(0, 0, area.width(), foot))
        place = tr("{title} · passage {number:,}").format(
            title=title, number=table.passages[index.row()] + 1
        )
        place = option.fontMetrics.elidedText(place, Qt.TextElideMode.ElideMiddle, area.width())
        style = f"color: {c.muted.name()}; font-size: {round(0.85 * theme.em)}px"
        page.setHtml(f"<span style='{style}'>{escape(place)}</span>")
        painter.translate(0, foot)
        page.drawContents(painter)
        painter.restore()


def _round(line: str, at: int, metrics: QFontMetrics, room: int) -> str:
    """As many whole words of a line as fit in `room`, on both sides of a place in it."""
    modes = Qt.TextElideMode
    spare = room - metrics.horizontalAdvance(line[at:])
    before = metrics.elidedText(line[:at], modes.ElideLeft, max(room * 2 // 5, spare))
    before = before if before == line[:at] else re.sub(r"^…\S{1,15} ", "… ", before)
    after = metrics.elidedText(
        line[at:], modes.ElideRight, room - metrics.horizontalAdvance(before)
    )
    return before + (after if after == line[at:] else re.sub(r" \S{1,15}…$", " …", after))


class PassageTable(Table):
    """Copying or saving it gives each passage whole."""

    def __init__(self, name: str) -> None:
        super().__init__(name, "+.4f")
        self.corpus: Corpus | None = None
        self.passages: Sequence[int] = ()
        self.words: Sequence[str] = ()
        self.setItemDelegateForColumn(TEXT, _Excerpts(self))
        self.setVerticalScrollMode(Table.ScrollMode.ScrollPerPixel)

    def show_passages(
        self, corpus: Corpus, passages: Any, words: Sequence[str], shares: Any = None
    ) -> None:
        """With `shares`, each row also has its share, and leads to a step in its passage."""
        self.corpus = corpus
        self.passages = passages.tolist()
        self.words = words
        numbers = self.passages
        watch = [] if shares is None else ["▶"]

        def row(line: int) -> list[object]:
            share = None if shares is None else float(shares[line])
            return [share, corpus.title_at(numbers[line]), corpus.line(numbers[line]), *watch]

        headings = [tr("Share"), tr("Document"), tr("Passage"), *(tr("Step") for _ in watch)]
        self.fill(
            headings,
            LazyRows(len(numbers), row),
            () if shares is None else abs(shares) / abs(shares).max(initial=1e-30),
        )
        self.scrollToTop()
        self.setColumnHidden(SHARE, shares is None)
        self.setColumnHidden(DOCUMENT, True)
        self.horizontalHeader().setVisible(shares is not None)
        for column in (SHARE, WATCH)[: 1 + len(watch)]:
            self.horizontalHeader().setSectionResizeMode(
                column, QHeaderView.ResizeMode.ResizeToContents
            )
        self.verticalHeader().setDefaultSectionSize(
            round(_LINES * self.fontMetrics().lineSpacing() + 1.15 * theme.em + 7)
        )
