"""Which release this is. The package's metadata reads it from here."""

VERSION = "3.0.0"
