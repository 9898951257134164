"""Sets up and starts the window. Arguments go to w2v-gui."""

import sys

from bootstrap import hand_over, prepare

prepare(for_tests=False)
hand_over("w2v_gui", *sys.argv[1:])
