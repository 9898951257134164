"""The .w2v file, which holds a study. docs/study-files.md gives the layout."""
