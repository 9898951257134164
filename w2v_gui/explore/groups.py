"""The groups into which the words fall."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSpinBox

from engine.analysis.groups import MOST_GROUPS, Groups
from engine.base.i18n import mark, tr
from engine.vectors.table import WordVectors
from w2v_gui.explore.model import ExploreModel
from w2v_gui.widgets import controls
from w2v_gui.widgets.rows import LazyRows
from w2v_gui.widgets.table import Table, TableCard


class GroupsCard(TableCard):
    """A click on a group lights it on the map and lists its words."""

    key = "groups"
    name = mark("Groups")

    def __init__(self, model: ExploreModel) -> None:
        super().__init__(
            tr("Groups"), tr("Words that lie together, each group named by its central words")
        )
        self._model = model
        self._found: tuple[WordVectors, Groups] | None = None
        self.count = QSpinBox(minimum=1, maximum=MOST_GROUPS)
        self.count.setKeyboardTracking(False)
        self.count.setAccessibleName(tr("Number of groups"))
        self.count.valueChanged.connect(self._regroup)
        self.members = Table(tr("Words"))
        self.members.word_columns = (0,)
        self.add_above(
            controls.panel(
                controls.row(controls.label(tr("Number of groups")), self.count, controls.STRETCH)
            )
        )
        self.add(self.members, 3)
        for table in (self.table, self.members):
            controls.share_evenly(table)
        self.table.chosen.connect(self._light)
        self.members.chosen.connect(self._ask)
        model.changed.connect(self.refresh)

    @property
    def shown_table(self) -> Table:
        return self.members

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        model = self._model
        vectors = self._model.vectors
        count = self._model.state.groups
        if vectors is not None and self.isVisible():
            model.work(
                self,
                mark("Grouping"),
                lambda _: (vectors, model.groups_of(vectors, count)),
                self._show,
                self.say,
            )

    def say(self, text: object) -> None:
        super().say(text)
        self.members.hide()

    def _ask(self, line: int) -> None:
        self._model.ask(self.members.rows[line][0])
        self._model.page_asked.emit("near")

    def _regroup(self, count: int) -> None:
        self._model.state.groups = count
        self._model.lit_group = None
        self._model.arranged.emit()
        self.refresh()

    def _light(self, line: int) -> None:
        self._model.lit_group = None if line == self._model.lit_group else line
        self._model.arranged.emit()
        if self._found:
            self._show(self._found)

    def _show(self, found: tuple[WordVectors, Groups]) -> None:
        (vectors, groups) = found
        lit = self._model.lit_group
        self._found = found
        sizes = [len(rows) for rows in groups.members]
        self.count.blockSignals(True)
        self.count.setValue(self._model.state.groups or len(sizes))
        self.count.blockSignals(False)
        self.fill(
            [tr("Group"), tr("Words")],
            list(zip(groups.names, sizes, strict=True)),
            [size / sizes[0] for size in sizes],
        )
        rows = groups.in_order if lit is None or lit >= len(sizes) else groups.members[lit]
        if lit is not None:
            self.table.selectRow(lit)
        self.members.fill(
            [tr("Word"), tr("Group")],
            LazyRows(
                len(rows),
                lambda at: [vectors.words[rows[at]], groups.names[groups.of_row[rows[at]]]],
            ),
        )
        self.members.show()
