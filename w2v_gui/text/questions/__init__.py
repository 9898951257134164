"""A page for each question about the text."""
