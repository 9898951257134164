"""Several models, trained on the open text in one action."""

from dataclasses import replace
from itertools import zip_longest

from PySide6.QtWidgets import QHeaderView

from engine.base.i18n import mark, tr
from engine.models import registry
from engine.questions.models import ModelsRequest
from engine.study.answer import Answer
from engine.study.study import Study
from w2v_gui.cards.answer_card import AnswerCard
from w2v_gui.dialogs import paths
from w2v_gui.threads.poller import StudyPoller
from w2v_gui.widgets import controls


class ModelsCard(AnswerCard[ModelsRequest]):
    """A column for each model."""

    key = "models"
    name = mark("Models")
    question = ModelsRequest
    hint = mark(
        "Each model is trained twice: on the text, and on a random resample of its "
        "passages (a bootstrap)."
    )

    def __init__(self, poller: StudyPoller) -> None:
        caption = tr(
            "Each model uses its own defaults, with this run’s d, window and minimum count"
        )
        super().__init__(poller, tr("Models"), caption)
        self.ticks = {
            key: controls.switch(tr(each.title)) for key, each in registry.variants().items()
        }
        for tick in self.ticks.values():
            tick.clicked.connect(self._take_ticks)
        self.train = controls.button(tr("Train these"), self._train, role="main")
        self.box = self.word_box("word", tr("A word"))
        help = tr("Files of rated word pairs, or of analogies")
        self.score = controls.button(tr("Score on…"), self._choose_sets, help)
        self.add_form(*self.ticks.values(), controls.STRETCH, self.train)
        self.add_form(self.box, self.score)

    def adapted(self, request: ModelsRequest) -> ModelsRequest:
        return replace(request, word=request.word or self.session.controller.focus.query)

    def asks_unbidden(self, request: ModelsRequest, study: Study) -> bool:
        """Another word or another set needs no more training."""
        return self.answer is not None and request.seconds(study) == 0

    def asking_text(self) -> str:
        return ""

    def _take_ticks(self) -> None:
        if ticked := [key for key, tick in self.ticks.items() if tick.isChecked()]:
            self.edit(models=ticked)
        else:
            self.refresh()  # the last tick comes back

    def _train(self) -> None:
        self.edit()  # so that the study has the word that is asked about
        self.ask_now()

    def _choose_sets(self) -> None:
        if chosen := paths.several_to_open(self, tr("Choose a set")):
            self.edit(sets=chosen)

    def show_request(self, request: ModelsRequest) -> None:
        super().show_request(request)
        for key, tick in self.ticks.items():
            tick.setChecked(key in request.models or not request.models)

    def show_answer(self, answer: Answer | None) -> None:
        if answer is None:
            return
        table = answer.table
        variants = registry.variants()
        titles = [tr(variants[key].title) if key in variants else key for key in table["model"]]
        rows = [
            [tr("Seconds"), *(f"{seconds:,.1f}" for seconds in table["seconds"])],
            [tr("Neighbour stability"), *(f"{share:.0%}" for share in table["steadiness"])],
        ]
        for column in table.columns[3:]:
            if column.name != "nearest":
                scores = ("" if score is None else f"{score:.3f}" for score in table[column.name])
                rows.append([column.name, *scores])
        if "nearest" in table:
            first = tr("Nearest to {word}").format(word=answer.asked.arguments["word"])
            columns = [words.split(", ") for words in table["nearest"]]
            for rank, words in enumerate(zip_longest(*columns, fillvalue=""), 1):
                rows.append([first if rank == 1 else str(rank), *words])
        self.fill(["", *titles], rows)
        self.table.horizontalHeader().setSectionResizeMode(
            0, QHeaderView.ResizeMode.ResizeToContents
        )
        self.table.word_columns = tuple(range(1, len(titles) + 1))
