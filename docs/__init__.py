"""The manual, as a package, so that the Help menu finds it."""
