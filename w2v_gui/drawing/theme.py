"""Colours and type size. Each role has one colour everywhere, safe for colour-blind eyes."""

from dataclasses import dataclass

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFontInfo, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication


@dataclass(frozen=True)
class Colours:
    """The colour of each role, in one theme."""

    page: QColor
    card: QColor
    line: QColor
    text: QColor
    muted: QColor
    faint: QColor  # bars and dots of words with no role
    centre: QColor
    outside: QColor
    negative: QColor
    lit: QColor  # behind the part that the current stage is about
    hover: QColor
    below_zero: QColor
    above_zero: QColor
    problem: QColor


_LIGHT_AND_DARK = {
    "page": ("#f1f3f6", "#14171d"),
    "card": ("#ffffff", "#1f242d"),
    "line": ("#d9dee5", "#39414f"),
    "text": ("#1c2230", "#e9edf3"),
    "muted": ("#5d6778", "#a3adbd"),
    "faint": ("#b4bcc9", "#5b6576"),
    "centre": ("#c85200", "#ff9a4d"),
    "outside": ("#0067a8", "#62b8f5"),
    "negative": ("#a63d80", "#e892c6"),
    "lit": ("#fff1cf", "#4a3f1e"),
    "hover": ("#e4e9f2", "#343c4b"),
    "below_zero": ("#3aa795", "#17806f"),
    "above_zero": ("#e9ab1d", "#a8740a"),
    "problem": ("#b3261e", "#ff9188"),
}
LIGHT, DARK = (
    Colours(**{role: QColor(pair[index]) for role, pair in _LIGHT_AND_DARK.items()})
    for index in (0, 1)
)
# For groups of words. None is the centre word's orange or the outside words' blue.
_GROUPS = (
    ("#117733", "#6fcf8a"),
    ("#882255", "#f29bc4"),
    ("#332288", "#b1a6ff"),
    ("#7d7a12", "#d8d25c"),
    ("#17807a", "#5fd6cb"),
    ("#c2405a", "#ff8f9e"),
    ("#7a4a21", "#d9ab7d"),
    ("#9a3fb5", "#dd9bf0"),
)
COLOURED_GROUPS = len(_GROUPS)
_BASE_SIZE = 13  # pixels
# Left to itself, the system may fall back on a font with Japanese forms of the characters.
_CHINESE_FONTS = ("Noto Sans CJK SC", "PingFang SC", "Microsoft YaHei")


class Theme(QObject):
    """The colours and sizes in force."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.colours = LIGHT
        self.scale = 1.0
        self.presenting = False

    @property
    def em(self) -> int:
        return round(_BASE_SIZE * self.scale)

    @property
    def stroke(self) -> float:
        """The width of an ordinary line."""
        return self.scale * (1.5 if self.presenting else 1)

    def apply(self, mode: str, scale: float, presenting: bool) -> None:
        """`mode` is "light", "dark" or "system"."""
        system_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        colours = DARK if mode == "dark" or (mode == "system" and system_dark) else LIGHT
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        wanted = colours, scale, presenting
        if wanted == (self.colours, self.scale, self.presenting) and app.styleSheet():
            return
        self.colours, self.scale, self.presenting = wanted
        font = app.font()
        font.setPixelSize(self.em)
        font.setFamilies([QFontInfo(font).family(), *_CHINESE_FONTS])
        app.setFont(font)
        app.setPalette(_palette(colours))
        app.setStyleSheet(_style_sheet(colours, self.em))
        self.changed.emit()


theme = Theme()


def group_colour(group: int) -> QColor:
    if not 0 <= group < COLOURED_GROUPS:
        return theme.colours.faint
    return QColor(_GROUPS[group][theme.colours is DARK])


def blend(colour: QColor, strength: float) -> QColor:
    """The colour as it looks thinly painted on a card."""
    pairs = zip(colour.getRgb()[:3], theme.colours.card.getRgb()[:3], strict=True)  # type: ignore[index]
    return QColor(*(round(strength * own + (1 - strength) * card) for own, card in pairs))


def _palette(c: Colours) -> QPalette:
    palette = QPalette(c.card, c.page)
    role = QPalette.ColorRole
    for colour, roles in (
        (c.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (c.card, (role.Base, role.Button, role.ToolTipBase, role.HighlightedText)),
        (c.page, (role.AlternateBase,)),
        (c.muted, (role.PlaceholderText,)),
        (c.outside, (role.Highlight, role.Link, role.Accent)),
    ):
        for each in roles:
            palette.setColor(each, colour)
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, c.faint)
    return palette


def _style_sheet(colours: Colours, em: int) -> str:
    c = {name: colour.name() for name, colour in vars(colours).items()}
    pad = round(0.3 * em)
    wide = round(0.75 * em)
    return f"""
        QWidget {{ font-size: {em}px; }}
        QPushButton {{ background: {c["card"]}; border: 1px solid {c["line"]};
                       border-radius: 6px; padding: {pad}px {wide}px; }}
        QPushButton:hover, QToolButton:hover {{ background: {c["hover"]}; }}
        QPushButton:checked, QPushButton:pressed {{ background: {c["line"]}; }}
        QPushButton[role="main"] {{ background: {c["text"]}; color: {c["card"]};
                                    font-weight: bold; }}
        QPushButton:disabled {{ background: {c["page"]}; color: {c["faint"]}; }}
        QPushButton:focus, QToolButton:focus {{ border: 1px solid {c["outside"]};
                                                text-decoration: underline; }}
        QToolButton {{ border: 1px solid transparent; border-radius: 4px; padding: 0 2px;
                       color: {c["muted"]}; }}
        QToolButton:checked {{ background: {c["hover"]}; color: {c["text"]}; }}
        QToolButton::menu-indicator {{ image: none; }}
        QTabBar::tab {{ padding: {pad + 1}px {wide}px; color: {c["muted"]};
                        border-bottom: 2px solid transparent; }}
        QTabBar::tab:selected {{ color: {c["text"]}; border-bottom-color: {c["text"]}; }}
        QTabBar::tab:selected:focus {{ border-bottom-color: {c["outside"]}; }}
        QTabWidget::pane, QScrollArea, QTableView, QListWidget, QTextBrowser {{ border: none; }}
        QScrollArea, QScrollArea > QWidget > QWidget[role="clear"] {{ background: {c["card"]}; }}
        QHeaderView::section {{ background: {c["card"]}; color: {c["muted"]}; border: none;
                                border-bottom: 1px solid {c["line"]}; padding: 2px {pad}px; }}
        QTableView::item {{ padding: 0 {pad}px; }}
        QTableView::item:selected {{ background: {c["line"]}; color: {c["text"]}; }}
        QCheckBox::indicator {{ width: {em - 2}px; height: {em - 2}px; }}
        QCheckBox::indicator:unchecked {{ border: 1px solid {c["muted"]}; border-radius: 2px; }}
        QCheckBox::indicator:unchecked:disabled {{ border-color: {c["line"]}; }}
        QSplitter::handle {{ background: {c["page"]}; }}
        QStatusBar::item {{ border: none; }}
        QLabel[role="muted"] {{ color: {c["muted"]}; }}
        QLabel[role="heading"] {{ font-weight: bold; }}
        QLabel[role="problem"] {{ color: {c["problem"]}; }}
        QLabel[role="warning"] {{ background: {c["lit"]}; border-radius: 6px; padding: {pad}px; }}
        QFrame[role="notice"] {{ background: {c["lit"]}; border-radius: 6px; }}
    """
