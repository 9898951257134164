"""A step of a small run as an exercise on paper, with its key.

θ is rounded first, so that the key follows from the printed numbers alone.
"""

import csv
import io
import re
import zlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from engine.base.errors import UserError
from engine.base.i18n import tr
from engine.base.progress import Progress, silent
from engine.lessons.paper import document, table, tag
from engine.models.interface import Explanation
from engine.models.registry import traits_of
from engine.models.traits import Trait
from engine.text import read_text
from engine.training.history import Snapshot
from engine.watch.sheets.base import RowName, Worksheet
from engine.watch.stages import STAGE_NAMES, Stage

MOST_DIMENSIONS = 20
MOST_WORDS = 200
MOST_STUDENTS = 1000
_MOST_LIST_BYTES = 1000 * MOST_STUDENTS
_HEADER_WITHIN = 10  # lines from the top of a class list
_BLANK = "_" * 8
_NAME_BLANK = "_" * 30
_SPREAD = 0.4  # how far each student's numbers may lie from the run's
_NAME_COLUMN = re.compile(
    r"(?i)(first|last|full|student|given|family|sur)?[ _]?(names?|id)|students?|姓名|学号"
)


def read_class_list(path: Path) -> list[str]:
    """The students in a file, which has one on each line.

    Of a table with a header, the columns of names and IDs are joined.
    """
    if path.is_file() and path.stat().st_size > _MOST_LIST_BYTES:
        raise _too_many()
    text = re.sub(r"(?m)^```.*|\0", "", read_text(path))
    delimiter = max("\t;,", key=text.count)
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter)
    rows = [[" ".join(cell.split()) for cell in row] for row in reader]
    for line, header in enumerate(rows[:_HEADER_WITHIN]):
        columns = [at for at, cell in enumerate(header) if _NAME_COLUMN.fullmatch(cell)]
        if columns:
            rows = [[row[at] for at in columns if at < len(row)] for row in rows[line + 1 :]]
            break
    names = [" ".join(filter(None, row)) for row in rows if any(row)]
    if not names:
        raise UserError(tr("{name} has no students in it.").format(name=path.name))
    return names


def exercises(
    run: Snapshot, students: Sequence[str] = (), progress: Progress = silent
) -> tuple[str, str]:
    """The sheets and their keys, as HTML. With no students, one has the run's own numbers."""
    if len(students) > MOST_STUDENTS:
        raise _too_many()
    if Trait.DESCENT not in traits_of(run.settings):
        raise UserError(tr("This model does not learn by gradient steps."))
    if run.settings.dim > MOST_DIMENSIONS or run.model.size > MOST_WORDS:
        message = tr("A worksheet needs a small run: at most {words} words and {dim} dimensions.")
        raise UserError(message.format(words=MOST_WORDS, dim=MOST_DIMENSIONS))
    window = run.schedule.next_window(run.now.cursor)
    if not window:
        raise UserError(tr("The run has ended. Go back to a step first."))
    model = run.schedule.model(window.cursor)
    window = replace(window, rate=float(f"{window.rate:.2g}"))
    learnt = model.explain(run.now.tables, window).changes
    sheets = []
    keys = []
    for number, student in enumerate(students or [""]):
        progress(number / max(1, len(students)))
        rng = np.random.default_rng([number, zlib.crc32(student.encode(errors="replace"))])
        tables = run.now.tables.copy(np.float64)
        for name, values in tables.items():
            # Drawn even if unused, so that a table's nudge does not depend on the other tables.
            nudge = rng.uniform(-_SPREAD, _SPREAD, values.shape)
            if not students or name not in learnt:
                nudge *= 0
            values[:] = (values + nudge).round(2)
        step = model.explain(tables, window)
        sheets.append(_page(step, model.row_name, student, solved=False))
        keys.append(_page(step, model.row_name, student, solved=True))
    return document(tr("Worksheet"), sheets), document(tr("Answer key"), keys)


def _page(step: Explanation, name_of: RowName, student: str, solved: bool) -> list[str]:
    sheet = Worksheet.of(step)
    task = tr("Take one step by hand, to three decimal places. log is the natural logarithm.")
    page = [
        tag("h1", tr("Answer key") if solved else tr("Worksheet")),
        tag("p", f"{tr('Name')}: {student or _NAME_BLANK}"),
        tag("p", " ".join([task, *sheet.setting(name_of)])),
    ]
    for stage, formula in sheet.formulas.items():
        rows = []
        for line in sheet.lines(stage):
            name = line.symbol
            if line.row is not None:
                name += f"[{name_of(line.table, line.row)}]"
            # What is looked up is given, and so is a sum over more words than the sheet lists.
            given = (stage is Stage.LOOK_UP and not line.working) or "…" in line.working
            if given:
                answer = line.result
            elif solved:
                answer = " = ".join(filter(None, (line.working, line.result)))
            else:
                answer = re.sub(r"[^\[\], ]+", _BLANK, line.result)
            rows.append([name, "←" if line.assigns else "=", answer])
        heading = tag("h3", f"{tr(STAGE_NAMES[stage])}: {formula.text}")
        page += [re.sub(r"_(\w)", r"<sub>\1</sub>", heading), table(rows)]
    return page


def _too_many() -> UserError:
    return UserError(
        tr("A class list can have at most {count:,} students.").format(count=MOST_STUDENTS)
    )
