"""Libraries that only some features need, loaded when they are first used."""

import importlib
from typing import Any

from engine.base.errors import UserError
from engine.base.i18n import tr


def library(module: str, package: str = "") -> Any:
    """Import a module. If it is missing, raise a `UserError` that names the package to install."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        package = package or module.partition(".")[0]
        message = tr("This needs the library {package}. Install it with: pip install {package}")
        raise UserError(message.format(package=package)) from error
