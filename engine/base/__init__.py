"""What every other layer uses: errors, limits, progress, translation and safe files."""
