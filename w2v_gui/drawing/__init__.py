"""The theme, and the means of painting with it."""
