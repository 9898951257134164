"""A file for each kind of document. `kinds.py` has the table of them."""
