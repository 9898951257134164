"""The sizes of text, in words, at which the default settings change."""

SMALL_TEXT = 1_000  # up to here every word is trained, as in the lecture
LARGE_TEXT = 1_000_000  # up to here a run stays on one thread, so that it can be replayed
