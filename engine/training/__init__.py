"""A run: its schedule and history, and moving through them."""
