"""The two ways in which work stops early."""


class UserError(Exception):
    """Something the user can put right. The message names the cause and the way out."""


class Cancelled(Exception):
    """Raised by a progress callback to abandon the work that called it."""
