"""The Explore tab, with a file for each card."""
