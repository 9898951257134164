"""A study: all that a user has made, with the questions asked and their answers."""
