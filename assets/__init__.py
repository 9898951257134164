"""Examples, lessons, translations and the icon."""
