"""What the window needs from the system, and what to install if it is missing."""

import ctypes
import os
import socket
import sys
from functools import cache
from pathlib import Path

from PySide6.QtCore import QLibraryInfo, QLocale, QTranslator

from engine.base import i18n
from engine.base.i18n import tr

# Each library, with the Debian package that has it.
_X11_LIBRARIES = {
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}
_QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libfontconfig.so.1": "libfontconfig1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libxkbcommon.so.0": "libxkbcommon0",
}
_qt_translator = QTranslator()


def suit_qt_to_the_desktop() -> None:
    """Correct the display and the input method in a Linux environment, before Qt reads it."""
    if sys.platform == "linux":
        _leave_dead_wayland()
        _reach_fcitx_through_ibus()


def _leave_dead_wayland() -> None:
    variables = os.environ
    if variables.get("WAYLAND_DISPLAY") and not _wayland_answers():
        del variables["WAYLAND_DISPLAY"]  # left over from another login, as in tmux
        variables["XDG_SESSION_TYPE"] = "x11"
        if variables.get("QT_QPA_PLATFORM", "wayland").startswith("wayland"):
            variables["QT_QPA_PLATFORM"] = "xcb"


def _reach_fcitx_through_ibus() -> None:
    variables = os.environ
    input_method = variables.get("QT_IM_MODULE", "")
    if not input_method and not variables.get("WAYLAND_DISPLAY"):
        input_method = variables.get("XMODIFIERS", "")
    if "fcitx" in input_method:
        # Qt's wheels have no plug-in for fcitx, but fcitx also speaks IBus.
        variables.update(QT_IM_MODULE="ibus", IBUS_USE_PORTAL="1")


def _wayland_answers() -> bool:
    path = Path(os.environ.get("XDG_RUNTIME_DIR", ""), os.environ["WAYLAND_DISPLAY"])
    with socket.socket(socket.AF_UNIX) as connection:
        try:
            connection.connect(str(path))
        except OSError:
            return False
    return True


def obstacle() -> str:
    """Why Qt would abort at its start, if it would."""
    if sys.platform != "linux":
        return ""
    default_platform = "wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb"
    platform = os.environ.get("QT_QPA_PLATFORM") or default_platform
    needed = _QT_LIBRARIES | _X11_LIBRARIES if platform == "xcb" else _QT_LIBRARIES
    missing = [package for library, package in needed.items() if not _loads(library)]
    if missing:
        message = tr("Qt needs system libraries. On Debian or Ubuntu: sudo apt install {packages}")
        return message.format(packages=" ".join(missing))
    if platform == "xcb" and not os.environ.get("DISPLAY"):
        return tr("There is no screen. Use a desktop, or the w2v command, which needs none.")
    return ""


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


@cache
def font_advice() -> str:
    from PySide6.QtGui import QFontDatabase

    if QFontDatabase.families(QFontDatabase.WritingSystem.SimplifiedChinese):
        return ""
    # Not translated: without such a font, the translation could not be read.
    return "Chinese shows as boxes, for want of a font. On Debian: sudo apt install fonts-noto-cjk"


def speak(language: str) -> None:
    """Set our language, and that of Qt's own dialogs. `language` may be "system"."""
    from PySide6.QtWidgets import QApplication

    if language not in i18n.LANGUAGES:
        chinese = QLocale.system().language() == QLocale.Language.Chinese
        language = "zh" if chinese else i18n.system_language()
    i18n.set_language(language)
    QApplication.removeTranslator(_qt_translator)
    folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    if language == "zh" and _qt_translator.load("qtbase_zh_CN", folder):
        QApplication.installTranslator(_qt_translator)
