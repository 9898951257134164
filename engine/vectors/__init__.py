"""A table of words and vectors, and the questions that it answers."""
