"""Writing the user's files in the background."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from engine.base.atomic import check_output
from engine.base.errors import UserError
from engine.base.i18n import mark
from engine.base.progress import Progress
from w2v_gui.state.study import StudyState
from w2v_gui.threads.jobs import Jobs, Task
from w2v_gui.threads.notices import Notices

T = TypeVar("T")


class FileWriter:
    """Writes in jobs that closing the window waits for. No input is ever overwritten."""

    def __init__(self, study: StudyState, jobs: Jobs, notices: Notices) -> None:
        self._study = study
        self._jobs = jobs
        self._notices = notices

    def write(
        self,
        targets: Sequence[Path],
        write: Callable[[Progress], T],
        then: Callable[[T], object] = lambda _: None,
        failed: Callable[[UserError], None] | None = None,
    ) -> None:
        """Of two saves to one file, the later one stands."""
        inputs = self._study.input_files()

        def work(progress: Progress) -> T:
            for target in targets:
                check_output(target, inputs)
            return write(progress)

        def done(result: T) -> None:
            self._notices.announce_saved(*targets)
            then(result)

        task = Task(mark("Saving"), targets[0].resolve(), lasting=True, awaited=True)
        self._jobs.start(task, work, done, failed or self._notices.complain)
