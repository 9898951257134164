"""Sets up and runs the tests. Arguments go to pytest."""

import os
import sys

from bootstrap import ROOT, hand_over, prepare

MOST_PROCESSES = 5

prepare(for_tests=True)
os.chdir(ROOT)
# One more process than cores, as the window's tests spend part of their time waiting.
processes = min(MOST_PROCESSES, (os.cpu_count() or 1) + 1)
arguments = [f"--numprocesses={processes}", "--dist=worksteal", *sys.argv[1:]]
hand_over("pytest", *arguments, OPENBLAS_NUM_THREADS="1", PYTHONDONTWRITEBYTECODE="")
