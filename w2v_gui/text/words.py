"""The words of the text, with their counts."""

from engine.base.i18n import mark, tr
from w2v_gui.text.model import TextTabModel
from w2v_gui.widgets.rows import LazyRows
from w2v_gui.widgets.table import TableCard


class WordsCard(TableCard):
    """Commonest first, then those that training drops. A click finds a word's passages."""

    key = "words"
    name = mark("Words")

    def __init__(self, model: TextTabModel) -> None:
        super().__init__(tr("Words"), " ")
        self._model = model
        self.table.chosen.connect(
            lambda line: model.session.view.show_in_text(self.table.rows[line][0])
        )
        model.changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        corpus = self._model.corpus
        settings = self._model.settings
        if corpus is None or settings is None:
            self.caption.set_text(" ")
            self.say("")
            return
        size = corpus.vocabulary_size(settings.min_count)
        stops = len(corpus.words) - corpus.stop_words
        # Stop words are numbered last, but are listed first, to show what has been taken out.
        first = corpus.stop_words

        def row(line: int) -> list[object]:
            word = stops + line if line < first else line - first
            fate = "" if word < size else tr("stop word") if word >= stops else tr("too rare")
            return [corpus.words[word], int(corpus.counts[word]), fate]

        caption = tr("{kept:,} are trained, and {dropped:,} dropped")
        self.caption.set_text(caption.format(kept=size, dropped=len(corpus.words) - size))
        self.fill([tr("Word"), tr("Count"), ""], LazyRows(len(corpus.words), row))
