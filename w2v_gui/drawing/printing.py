"""A page of HTML, saved as it is or as a PDF."""

from pathlib import Path

from PySide6.QtCore import QBuffer, QEventLoop, QIODevice, QMarginsF
from PySide6.QtGui import QPageLayout, QPageSize, QPdfWriter, QTextDocument

from engine.base.atomic import atomic_write

KINDS = {"PDF": ".pdf", "HTML": ".html"}
_FINEST = 96 * 2  # dots an inch, at which a page holds a quarter of what it does at 96


def save_page(path: Path, html: str, one_sheet: bool = False) -> None:
    """The name decides. With `one_sheet`, a PDF's type shrinks until it all fits."""
    data = (
        _as_pdf(html, one_sheet) if path.suffix.lower() == ".pdf" else html.encode(errors="replace")
    )
    with atomic_write(path) as file:
        file.write(data)


def _as_pdf(html: str, one_sheet: bool) -> bytes:
    QEventLoop()  # lets a job's thread start the timer that Qt lays out a long text with
    buffer = QBuffer()
    page = QTextDocument()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF(14, 12, 14, 12), QPageLayout.Unit.Millimeter)
    page.setHtml(html)
    for dots in range(96, _FINEST, 8):
        page.setPageSize(writer.pageLayout().paintRectPixels(dots).size().toSizeF())
        if not one_sheet or page.pageCount() == 1:
            break
    page.print_(writer)
    return bytes(buffer.data().data())
