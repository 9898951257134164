"""The parts of the window that outlive its widgets."""

from PySide6.QtCore import QObject

from w2v_gui.state.study import StudyState
from w2v_gui.state.view import ViewState
from w2v_gui.threads.controller import Controller
from w2v_gui.threads.jobs import Jobs
from w2v_gui.threads.keeping import KeptRunManager
from w2v_gui.threads.notices import Notices
from w2v_gui.threads.repeating import RepeatManager
from w2v_gui.threads.runs import RunManager
from w2v_gui.threads.writer import FileWriter


class Session:
    """Puts the state, the worker and the managers together, for the widgets to find them."""

    def __init__(self, parent: QObject) -> None:
        self.study = StudyState()
        self.view = ViewState()
        self.notices = Notices(parent)
        self.controller = Controller(parent)
        self.jobs = Jobs(parent)
        self.writer = FileWriter(self.study, self.jobs, self.notices)
        self.runs = RunManager(self.study, self.controller, self.jobs, self.notices)
        self.keeping = KeptRunManager(
            self.study, self.runs, self.controller, self.jobs, self.notices
        )
        self.repeating = RepeatManager(
            self.study, self.runs, self.controller, self.jobs, self.notices
        )
        self.controller.failed.connect(self.notices.failed)

    @property
    def idle(self) -> bool:
        return self.controller.still and not self.jobs.running

    def close(self) -> None:
        self.controller.close()
        self.jobs.close()
