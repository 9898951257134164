"""Sets up and runs the tests. Arguments go to pytest."""

import os
import sys

from bootstrap import ROOT, hand_over, prepare

prepare(for_tests=True)
os.chdir(ROOT)
# The cores go to the test processes.
spread = "--numprocesses=auto", "--maxprocesses=4"
hand_over("pytest", *spread, *sys.argv[1:], OPENBLAS_NUM_THREADS="1")
