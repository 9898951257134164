"""The two ways in which work stops early."""

from engine.base.i18n import mark

OUT_OF_MEMORY = mark("There is not enough memory for this. Use fewer words or dimensions.")


class UserError(Exception):
    """Something the user can put right. The message names the cause and the way out."""


class Cancelled(Exception):
    """Raised by a progress callback to abandon the work that called it."""
