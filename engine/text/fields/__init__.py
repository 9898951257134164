"""Where documents get fields beyond those of their own files: sheets, and file names."""
