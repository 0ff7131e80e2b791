"""The light and the dark scheme, and the type scale."""

from pathlib import Path
from string import Template

from msgspec import Struct, structs
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication

import spinshelf_resources
from spinshelf_engine.domain.ranking import Kind

ICONS = spinshelf_resources.FOLDER / "icons"


class Scheme(Struct, frozen=True, kw_only=True):
    page: str
    sidebar: str
    raised: str
    hover: str
    selected: str
    line: str
    outline: str
    text: str
    muted: str
    faint: str
    accent: str
    link: str
    danger: str
    danger_ground: str
    good: str
    lit: str
    kinds: dict[Kind, str]
    toast: str
    toast_link: str = "#a9c5ff"
    on_accent: str = "#ffffff"


# The kinds' colours follow Okabe and Ito's palette, which colour-blind readers can tell apart.
LIGHT = Scheme(
    page="#ffffff",
    sidebar="#f4f5f7",
    raised="#ffffff",
    hover="#eff1f5",
    selected="#e4ecfc",
    line="#e4e6eb",
    outline="#cfd3db",
    text="#1c1f26",
    muted="#5d6472",
    faint="#979daa",
    accent="#3263d6",
    link="#2857c5",
    danger="#b3261e",
    danger_ground="#fceceb",
    good="#187a4b",
    lit="#fff3c9",
    toast="#2a2e38",
    kinds={
        Kind.AUTHOR: "#0072b2",
        Kind.TAG: "#dc9400",
        Kind.VENUE: "#c46b9d",
        Kind.CITATION: "#009e73",
        Kind.NEIGHBOUR: "#45a8e0",
        Kind.WORDS: "#d55e00",
        Kind.PEOPLE: "#7d54b8",
        Kind.ADJUSTMENT: "#979daa",
    },
)
DARK = Scheme(
    page="#1c1e23",
    sidebar="#16181c",
    raised="#282b32",
    hover="#272a31",
    selected="#25334f",
    line="#2e3139",
    outline="#434853",
    text="#e7e9ee",
    muted="#a3a9b6",
    faint="#6f7684",
    accent="#3f6fe0",
    link="#8db1ff",
    danger="#ff938a",
    danger_ground="#3d2324",
    good="#62cf9a",
    lit="#4a4120",
    toast="#414654",
    kinds={
        Kind.AUTHOR: "#3f92dc",
        Kind.TAG: "#eeb030",
        Kind.VENUE: "#dc8fba",
        Kind.CITATION: "#2dbb92",
        Kind.NEIGHBOUR: "#8ad0f5",
        Kind.WORDS: "#f07d3a",
        Kind.PEOPLE: "#b094e8",
        Kind.ADJUSTMENT: "#7d8492",
    },
)

_current = LIGHT


def scheme() -> Scheme:
    return _current


def colour(name: str | Kind, opacity: float = 1.0) -> QColor:
    """The colour of a kind of reason, or of a field of `Scheme`."""
    found = QColor(_current.kinds[name] if isinstance(name, Kind) else getattr(_current, name))
    found.setAlphaF(opacity)
    return found


def font(scale: float = 1.0, weight: QFont.Weight = QFont.Weight.Normal) -> QFont:
    """The system's font, so that its size setting holds everywhere."""
    scaled = QApplication.font()
    scaled.setPointSizeF(scaled.pointSizeF() * scale)
    scaled.setWeight(weight)
    return scaled


def strong(scale: float = 1.0) -> QFont:
    return font(scale, QFont.Weight.DemiBold)


def enlarge_fallback_font() -> None:
    """Where no desktop names a font, Qt falls back on one that is too small to read abstracts in."""
    fallback = QApplication.font()
    if (fallback.family(), fallback.pointSize()) == ("Sans Serif", 9):
        fallback.setPointSize(10)
        QApplication.setFont(fallback)


def apply(application: QApplication, choice: str) -> None:
    global _current
    system_is_dark = application.styleHints().colorScheme() is Qt.ColorScheme.Dark
    _current = DARK if choice == "dark" or (choice == "system" and system_is_dark) else LIGHT
    application.setPalette(_palette())
    sheet = Template(Path(__file__).with_name("style.qss").read_text(encoding="utf-8"))
    application.setStyleSheet(sheet.substitute(structs.asdict(_current), icons=ICONS.as_posix()))


def _palette() -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(colour("raised"), colour("page"))
    for name, roles in {
        "page": (role.Window, role.Base),
        "sidebar": (role.AlternateBase,),
        "raised": (role.Button, role.ToolTipBase),
        "text": (role.WindowText, role.Text, role.ButtonText, role.ToolTipText),
        "muted": (role.PlaceholderText,),
        "accent": (role.Highlight, role.Accent),
        "link": (role.Link, role.LinkVisited),
    }.items():
        for each in roles:
            palette.setColor(each, colour(name))
    palette.setColor(role.HighlightedText, Qt.GlobalColor.white)
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, colour("faint"))
    return palette
