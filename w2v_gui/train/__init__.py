"""The Train tab, with a file for each card."""
