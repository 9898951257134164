"""The .w2v file: one moment of a run, with its text. docs/run-files.md gives the layout."""
