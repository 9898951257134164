"""The Compare tab, with a file for each card."""
