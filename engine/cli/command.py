"""What `w2v` knows of each of its commands."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Command:
    """A command's name, its arguments, and what it does."""

    name: str
    summary: str  # for `tr`
    declare: Callable[[ArgumentParser], None]
    run: Callable[[Namespace], int]  # gives the exit status
