"""Sets up and runs the tests. Arguments go to pytest."""

import subprocess
import sys

from bootstrap import PYTHON, ROOT, prepare

prepare(for_tests=True)
sys.exit(subprocess.call([PYTHON, "-m", "pytest", *sys.argv[1:]], cwd=ROOT))
