"""The `w2v` command, with a file for each of its commands."""

from engine.cli.entry import main

__all__ = ["main"]
