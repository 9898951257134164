"""All Numba code. Importing its modules takes a while, so callers do it late."""
