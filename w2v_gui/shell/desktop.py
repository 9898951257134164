"""Adding the program to the desktop's menu, for this user alone."""

import os
import plistlib
import re
import shlex
import sys
import sysconfig
from importlib.resources import files
from pathlib import Path

from PySide6.QtCore import QFile, QStandardPaths

from engine.base.atomic import atomic_write
from engine.base.errors import UserError
from engine.base.i18n import tr

_NAME = "w2v-gui"


def add_to_menu() -> Path:
    """Returns what it made. Deleting that undoes it."""
    folder = Path(
        QStandardPaths.writableLocation(QStandardPaths.StandardLocation.ApplicationsLocation)
    )
    try:
        if sys.platform == "darwin":
            return mac_application(Path.home() / "Applications")
        folder.mkdir(parents=True, exist_ok=True)
        return _windows_shortcut(folder) if sys.platform == "win32" else linux_entry(folder)
    except OSError as error:
        message = tr("Could not add w2v-gui to the menu: {reason}.")
        raise UserError(message.format(reason=error.strerror or error)) from error


def _command() -> list[str]:
    # scripts/run.py sets these where it has unpacked Qt's libraries without the right to install.
    names = ("LD_LIBRARY_PATH", "XDG_DATA_DIRS") if "LD_LIBRARY_PATH" in os.environ else ()
    variables = [f"{name}={os.environ[name]}" for name in names if name in os.environ]
    return [*["env"] * bool(variables), *variables, sys.executable, "-P", "-m", "w2v_gui"]


def linux_entry(folder: Path) -> Path:
    # The format unescapes a value twice: first as a string, and then as a command line.
    quoted = ('"' + re.sub(r'["`$\\]', r"\\\g<0>", part) + '"' for part in _command())
    command = " ".join(quoted).replace("\\", "\\\\").replace("%", "%%")
    keys = {"Type": "Application", "Name": _NAME, "Comment": tr("Watch word2vec learn.")}
    keys |= {"Exec": f"{command} %F", "Icon": str(files("w2v_assets") / "icon.svg")}
    keys |= {"Categories": "Education;", "StartupWMClass": _NAME}
    lines = "[Desktop Entry]", *(f"{key}={value}" for key, value in keys.items()), ""
    with atomic_write(path := folder / f"{_NAME}.desktop") as file:
        file.write("\n".join(lines).encode())
    return path


def mac_application(folder: Path) -> Path:
    bundle = folder / f"{_NAME}.app"
    script = bundle / "Contents" / "MacOS" / _NAME
    script.parent.mkdir(parents=True, exist_ok=True)
    script.write_text(f"#!/bin/sh\nexec {shlex.join(_command())}\n", "utf-8")
    script.chmod(0o755)
    about = {"CFBundleName": _NAME, "CFBundleExecutable": _NAME, "CFBundlePackageType": "APPL"}
    (bundle / "Contents" / "Info.plist").write_bytes(plistlib.dumps(about))
    return bundle


def _windows_shortcut(folder: Path) -> Path:
    link = folder / f"{_NAME}.lnk"
    places = (sysconfig.get_path("scripts", scheme) for scheme in ("nt", "nt_user"))
    program = next((p for place in places if (p := Path(place, f"{_NAME}.exe")).exists()), None)
    if not (program and QFile.link(str(program), str(link))):
        raise OSError(tr("no shortcut to w2v-gui.exe could be made"))
    return link
