"""Refusing work that cannot fit in this machine's memory."""

from engine.base.errors import UserError
from engine.base.i18n import tr
from engine.base.libraries import library


def installed() -> int:
    """Not what is free just now: the system makes room, and a refusal should not come and go."""
    return int(library("psutil").virtual_memory().total)


def require(needed: float, advice: str) -> None:
    if needed > (total := installed()):
        message = tr(
            "This needs at least {needed:,.1f} GB of memory, and there is {total:,.1f} GB."
        )
        raise UserError(f"{message.format(needed=needed / 2**30, total=total / 2**30)} {advice}")
