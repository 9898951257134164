"""Public data to download, on request."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QLabel, QWidget

from engine.download import DATA_SETS, DataSet, cache_path, download
from engine.i18n import tr
from w2v_gui import widgets
from w2v_gui.dialogs.base import Dialog

_GUTENBERG = "https://www.gutenberg.org/ebooks/11"


class DownloadDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        open_file: Callable[[Path], None],
        data_sets: Sequence[DataSet] = DATA_SETS,
        folder: Path | None = None,
    ) -> None:
        super().__init__(parent, tr("Get data"), 44)
        self._open, self._folder, self.getters = open_file, folder, []
        for data_set in data_sets:
            text = tr("Download {size:,.0f} MB").format(size=data_set.size / 1e6)
            text = tr("Open") if cache_path(data_set, folder).exists() else text
            self.getters.append(widgets.button(text, partial(self._get, data_set)))
            name, what = widgets.label(data_set.name, "heading"), tr(data_set.description)
            about = widgets.column(name, widgets.label(what, "muted"), spacing=0)
            self.add(widgets.row(about, widgets.STRETCH, self.getters[-1]))
        books = tr("For a book, save the plain text from {link}, and open it here.")
        link = f"<a href='{_GUTENBERG}'>Project Gutenberg</a>"
        self.add(QLabel(books.format(link=link), openExternalLinks=True, wordWrap=True))

    def _get(self, data_set: DataSet) -> None:
        def done(path: Path) -> None:
            self.accept()
            self._open(path)

        self.problem.say()
        work = partial(download, data_set, folder=self._folder)
        self.jobs.start("download", tr("Downloading"), work, done, self.problem.say)
