"""The Text tab, with a file for each card."""
