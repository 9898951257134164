"""Sets up and starts the window. Arguments go to w2v-gui."""

import subprocess
import sys

from bootstrap import PYTHON, prepare

prepare(for_tests=False)
sys.exit(subprocess.call([PYTHON, "-m", "w2v_gui", *sys.argv[1:]]))
