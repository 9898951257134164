"""Sets up and runs the tests. Arguments go to pytest."""

import os
import subprocess
import sys

from bootstrap import PYTHON, ROOT, prepare

prepare(for_tests=True)
environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # the cores go to the test processes
command = [PYTHON, "-m", "pytest", "--numprocesses=auto", "--maxprocesses=4", *sys.argv[1:]]
sys.exit(subprocess.call(command, cwd=ROOT, env=environment))
