"""A vector for each use of a word and for each passage, and what they tell of a text."""
