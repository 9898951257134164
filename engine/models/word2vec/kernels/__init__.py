"""The compiled form of each input and output. Importing it takes a while, so callers do it late."""
