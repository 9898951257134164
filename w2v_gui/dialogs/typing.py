"""A text that is typed or pasted."""

from collections.abc import Callable

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from engine import defaults
from engine.corpus import Corpus
from engine.i18n import tr
from engine.progress import Progress
from engine.text import corpus_from_text
from engine.trainer import Trainer
from w2v_gui import widgets
from w2v_gui.dialogs.base import Dialog


class TypingDialog(Dialog):
    def __init__(self, parent: QWidget, text: str, use: Callable[[Corpus, str], None]) -> None:
        super().__init__(parent, tr("Your own text"), 48, 28)
        self._use = use
        self.editor = QPlainTextEdit(tabChangesFocus=True)
        self.editor.setPlainText(text)
        self.editor.setAccessibleName(tr("Your own text"))
        self.add(
            widgets.label(tr("Type or paste whole sentences, in English or Chinese."), "muted")
        )
        self.add(self.editor, 1)
        self.use = self.offer(tr("Use this text"), self._read)
        self.editor.setFocus()

    def _read(self) -> None:
        text = self.editor.toPlainText()

        def work(progress: Progress) -> Corpus:
            corpus = corpus_from_text(text, tr("Your own text"), progress=progress)
            Trainer(corpus, defaults.choose(corpus))  # refuse now, while the text can be mended
            return corpus

        def done(corpus: Corpus) -> None:
            self.accept()
            self._use(corpus, text)

        self.jobs.start("read", tr("Reading"), work, done, self.problem.say)
