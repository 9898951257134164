"""Libraries that only some features need, loaded when they are first used."""

import importlib
from typing import Any

from engine.base.errors import UserError
from engine.base.i18n import tr


def library(module: str, package: str = "") -> Any:
    """The module, or a message that names the package to install."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        message = tr("This needs the library {package}. Install it with: pip install {package}")
        raise UserError(message.format(package=package or module.partition(".")[0])) from error
