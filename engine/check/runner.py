"""Checks a file in a child process, and starts another if the student's code takes one down."""

import json
import os
import re
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from engine.base.errors import UserError
from engine.base.i18n import tr
from engine.base.progress import Progress, silent
from engine.check.causes import Cause, Status
from engine.check.child import JOB, NEWS, TRACE
from engine.check.examiner import STUDENT_FILE
from engine.check.report import DRAW, FUNCTIONS, SKIPGRAM, Finding, Findings, name_in

TIME_LIMIT = 10.0  # seconds, for loading the file and again for each function
GRACE = 30.0  # the child keeps its own time; this covers its start, and its failing to
SOURCE_BYTES = 1024**2
_START = "import sys; sys.path[:] = sys.argv[1:]; from engine.check.child import main; main()"


def check_file(
    path: Path, *, time_limit: float = TIME_LIMIT, progress: Progress = silent
) -> Findings:
    """Run the student's functions against the engine. Show RUNS_YOUR_CODE before calling this."""
    path, source = Path(path), _read_source(Path(path))
    job = {"path": str(path.resolve()), "source": source, "time_limit": time_limit}
    findings: dict[str, Finding] = {}
    printed_at = None
    while len(findings) < len(FUNCTIONS):
        settled = {function: finding.status.name for function, finding in findings.items()}
        news, death = _run_child({**job, "settled": settled}, time_limit, progress)
        steps = [item["begun"] for item in news if "begun" in item]
        if not steps:
            raise UserError(tr("A second Python process could not be started to run the check."))
        for item in news:
            printed_at = printed_at or item.get("printed_at")
            if fields := item.get("finding"):
                findings[fields["function"]] = Finding(**fields | {"cause": Cause[fields["cause"]]})
        for function in [steps[-1]] if steps[-1] else FUNCTIONS:  # a function, or loading
            findings.setdefault(function, replace(death, function=function))
    # The assignment supplies DRAW, so it is listed only when the student has broken it.
    broken = findings[DRAW].status in (Status.MISTAKE, Status.COULD_NOT_RUN)
    if not broken or replace(findings[DRAW], function=SKIPGRAM) == findings[SKIPGRAM]:
        del findings[DRAW]
    named = (replace(findings[f], function=name_in(source, f)) for f in FUNCTIONS if f in findings)
    return Findings(tuple(named), printed_at)


def _read_source(path: Path) -> str:
    from engine.text import read_text  # here, so that the child need not import it

    too_large = path.is_file() and path.stat().st_size > SOURCE_BYTES
    source = "" if too_large else read_text(path)
    if too_large or len(source) > SOURCE_BYTES:
        message = tr("{name} is too large to be the assignment. Choose your word2vec.py.")
        raise UserError(message.format(name=path.name))
    if source.lstrip().startswith("{") and '"cells"' in source:
        message = tr("{name} is a notebook. Export it as a Python script, and check that.")
        raise UserError(message.format(name=path.name))
    if re.search(r"def (softmax|negSampling)CostAndGradient", source):
        message = tr(
            "{name} is from CS224n’s assignment 1 of 2017 or earlier, which cannot be checked. "
            "The check takes assignment 2, from 2019 on."
        )
        raise UserError(message.format(name=path.name))
    return re.sub(r"\r\n?", "\n", source)


def _run_child(
    job: dict[str, Any], time_limit: float, progress: Progress
) -> tuple[list[dict[str, Any]], Finding]:
    """The child's news, and the finding for its last step if it did not live to give one."""
    with TemporaryDirectory(prefix="w2v-check-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        (folder / JOB).write_text(json.dumps(job), "utf-8")
        (folder / NEWS).touch()
        (folder / TRACE).touch()
        child = _start(folder)
        try:
            heard = -1
            deadline = 0.0
            while child.poll() is None:
                news = _read_news(folder)
                if len(news) > heard:
                    heard = len(news)
                    deadline = time.monotonic() + time_limit + GRACE
                elif time.monotonic() > deadline:
                    break
                done = len(job["settled"]) + sum("finding" in item for item in news)
                progress(min(1.0, done / len(FUNCTIONS)))
                time.sleep(0.02)
            status = child.poll()
        finally:
            _stop(child)
        trace = (folder / TRACE).read_text("ascii", "replace")
        return _read_news(folder), _cause_of_death(trace, status, time_limit)


def _start(folder: Path) -> subprocess.Popen[bytes]:
    search_path = [str(Path(entry).resolve()) for entry in sys.path]
    return subprocess.Popen(
        [sys.executable, "-B", "-c", _START, *search_path],
        cwd=folder,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1", "MPLBACKEND": "Agg"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def _stop(child: subprocess.Popen[bytes]) -> None:
    if sys.platform == "win32":
        child.kill()
    else:
        from signal import SIGKILL

        with suppress(ProcessLookupError, PermissionError):
            os.killpg(child.pid, SIGKILL)  # and whatever it started
    child.wait()


def _read_news(folder: Path) -> list[dict[str, Any]]:
    whole_lines = (folder / NEWS).read_text("utf-8").split("\n")[:-1]
    return [json.loads(line) for line in whole_lines]


def _cause_of_death(trace: str, status: int | None, time_limit: float) -> Finding:
    place = re.search(rf'File "{STUDENT_FILE}", line (\d+)', trace)
    line = int(place[1]) if place else None
    if status is None or trace.startswith("Timeout"):
        return Finding("", Cause.TOO_SLOW, detail=f"{time_limit:g}", line=line)
    return Finding("", Cause.CRASH, detail=str(status), line=line)
