"""Files of vectors, saved runs and tables."""
