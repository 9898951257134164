"""Which release this is. The package's metadata reads it from here."""

VERSION = "2.0.0"
