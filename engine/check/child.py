"""The process in which a student's code runs.

It reads job.json in its working folder, and appends a line of JSON to news.jsonl for each thing
that happens. If it hangs or crashes, `faulthandler` leaves the traceback in trace.txt.
"""

import faulthandler
import io
import json
import os
import sys
import traceback
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from types import ModuleType
from typing import Any, TextIO

from engine.check import supplied
from engine.check.causes import Status
from engine.check.examiner import STUDENT_FILE, Examiner
from engine.check.report import FUNCTIONS, Finding

JOB = "job.json"
NEWS = "news.jsonl"
TRACE = "trace.txt"
MEMORY_BYTES = 4 * 1024**3


class Printed(io.TextIOWrapper):
    """Discards what is printed, and reports the first line of the student's that prints."""

    def __init__(self, news: TextIO) -> None:
        super().__init__(Path(os.devnull).open("wb"), "utf-8")  # noqa: SIM115
        self.news = news
        self.reported = False

    def write(self, text: str) -> int:
        if not self.reported:
            for frame, line in traceback.walk_stack(sys._getframe()):
                if frame.f_code.co_filename == STUDENT_FILE:
                    self.reported = True
                    _send(self.news, printed_at=line)
                    break
        return len(text)


def main() -> None:
    job = json.loads(Path(JOB).read_text("utf-8"))
    with Path(NEWS).open("w", encoding="utf-8") as news, Path(TRACE).open("w") as trace:
        faulthandler.enable(trace, all_threads=False)
        _limit_memory()
        sys.stdout = Printed(news)
        _work(job, news, trace)
    os._exit(0)  # without waiting for any thread that the student's code started


def _work(job: dict[str, Any], news: TextIO, trace: TextIO) -> None:
    def begin(step: str) -> None:
        _send(news, begun=step)
        faulthandler.dump_traceback_later(job["time_limit"], exit=True, file=trace)

    module = sys.modules["word2vec"] = ModuleType("word2vec")
    module.__file__ = job["path"]
    module.__package__ = supplied.PACKAGE
    sys.argv = [job["path"]]
    sys.path.append(str(Path(job["path"]).parent))  # for helper modules of the student's own
    supplied.install(job["source"])
    examiner = Examiner(vars(module), job["source"])
    begin("")
    try:
        exec(compile(job["source"], STUDENT_FILE, "exec"), vars(module))
    except BaseException as error:
        for function in FUNCTIONS:
            _send_finding(news, examiner.explain(function, error))
        return
    for function in FUNCTIONS:
        if function in job["settled"]:
            examiner.settle(function, Status[job["settled"][function]])
            continue
        begin(function)
        findings = examiner.examine(function)
        for finding in findings:
            _send_finding(news, finding)
        examiner.settle(function, findings[-1].status)


def _send_finding(news: TextIO, finding: Finding) -> None:
    _send(news, finding={**asdict(finding), "cause": finding.cause.name})


def _send(news: TextIO, **item: Any) -> None:
    news.write(json.dumps(item) + "\n")
    news.flush()


def _limit_memory() -> None:
    """A loop that keeps allocating gets a MemoryError, where the system allows such a limit."""
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
