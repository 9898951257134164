"""Sets up and runs the tests. Arguments go to pytest."""

import os
import sys

from bootstrap import ROOT, hand_over, prepare

prepare(for_tests=True)
os.chdir(ROOT)
# One more process than cores, as the window's tests spend part of their time waiting.
spread = f"--numprocesses={min(5, (os.cpu_count() or 1) + 1)}", "--dist=worksteal"
hand_over("pytest", *spread, *sys.argv[1:], OPENBLAS_NUM_THREADS="1", PYTHONDONTWRITEBYTECODE="")
