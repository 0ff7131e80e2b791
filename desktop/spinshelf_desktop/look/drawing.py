"""Painting that delegates and charts share. Painted text is never read as markup."""

import math
from functools import lru_cache

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QTextLayout, QTextOption

from spinshelf_desktop.look import icons, theme, wording
from spinshelf_engine.domain.ranking import Kind

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignAbsolute


@lru_cache(maxsize=4096)
def width_of(text: str, font: QFont) -> float:
    return QFontMetricsF(font).horizontalAdvance(text) + 1


def line_height(font: QFont) -> int:
    return round(max(QFontMetricsF(font).height(), font.pointSizeF() * 1.8))


def text(
    painter: QPainter,
    box: QRectF,
    words: str,
    font: QFont,
    tone: str | Kind = "text",
    align: Qt.AlignmentFlag = LEFT,
) -> float:
    """Draws one line, cut with an ellipsis to fit, and returns its width."""
    shown, width, flags = _fitted(words, font, math.ceil(box.width()), align)
    painter.setFont(font)
    painter.setPen(theme.colour(tone))
    painter.drawText(box, flags, shown)
    return width


@lru_cache(maxsize=4096)
def _fitted(words: str, font: QFont, width: int, align: Qt.AlignmentFlag) -> tuple[str, float, int]:
    shown = QFontMetricsF(font).elidedText(words, Qt.TextElideMode.ElideRight, width)
    flags = align | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip | Qt.TextFlag.TextSingleLine
    if wording.reads_right_to_left(words):
        flags |= Qt.TextFlag.TextForceRightToLeft
    return shown, width_of(shown, font), int(flags)


def in_corner(painter: QPainter, line: QRectF, icon: str, words: str, font: QFont, tone: str) -> None:
    """Draws an icon and words at the right of `line`, and takes their room from it."""
    width = text(painter, line.adjusted(line.width() * 0.6, 0, 0, 0), words, font, tone, RIGHT)
    icons.paint(painter, icon, line.right() - width - 17, line.center().y(), tone, 14)
    line.adjust(0, 0, -width - 28, 0)


@lru_cache(maxsize=2048)
def wrapped(words: str, font: QFont, width: float, most: int) -> list[str]:
    """At most `most` lines. The last holds all that remains, for `text` to cut."""
    if width_of(words, font) <= width:
        return [words]
    option = QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout = QTextLayout(words, font)
    layout.setTextOption(option)
    layout.beginLayout()
    starts: list[int] = []
    while len(starts) < most and (line := layout.createLine()).isValid():
        line.setLineWidth(width - 1)
        starts.append(line.textStart())
    layout.endLayout()
    # Qt counts UTF-16 units, of which an emoji or a mathematical letter has two.
    units = words.encode("utf-16-le", "replace")
    ends = [*starts[1:], len(units) // 2]
    lines = (units[2 * a : 2 * b].decode("utf-16-le").strip() for a, b in zip(starts, ends, strict=True))
    return [wording.in_direction_of(words, line) for line in lines]


def rounded(painter: QPainter, box: QRectF, radius: float, fill: QColor, edge: QColor | None = None) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(edge or Qt.PenStyle.NoPen)
    painter.setBrush(fill)
    painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5) if edge else box, radius, radius)
