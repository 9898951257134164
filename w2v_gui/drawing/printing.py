"""A page of HTML, saved as it is or as a PDF."""

from pathlib import Path

from PySide6.QtCore import QBuffer, QEventLoop, QIODevice, QMarginsF
from PySide6.QtGui import QPageLayout, QPageSize, QPdfWriter, QTextDocument

from engine.base.atomic import atomic_write

KINDS = {"PDF": ".pdf", "HTML": ".html"}
_NORMAL_DPI = 96
_FINEST_DPI = 2 * _NORMAL_DPI  # at which a page holds four times as much


def save_page(path: Path, html: str, one_sheet: bool = False) -> None:
    """Save in the format of the extension. With `one_sheet`, a PDF's type shrinks until it fits."""
    is_pdf = path.suffix.lower() == ".pdf"
    data = _as_pdf(html, one_sheet) if is_pdf else html.encode(errors="replace")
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
    for dpi in range(_NORMAL_DPI, _FINEST_DPI, 8):
        page.setPageSize(writer.pageLayout().paintRectPixels(dpi).size().toSizeF())
        if not one_sheet or page.pageCount() == 1:
            break
    page.print_(writer)
    return bytes(buffer.data().data())
