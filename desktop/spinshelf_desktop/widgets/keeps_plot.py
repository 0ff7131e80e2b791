"""Records found against records screened. The line flattens as includes grow rare."""

from collections.abc import Sequence
from itertools import accumulate

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from spinshelf_desktop.look import drawing, theme

_LEAST_RATED, _LEAST_KEPT = 20, 5


class KeepsPlot(QWidget):
    def __init__(self, finds: Sequence[bool]) -> None:
        super().__init__()
        self.kept = list(accumulate(map(int, finds), initial=0))
        """How many had been found after each decision."""
        self.setAccessibleName("Includes and maybes against records screened")
        self.setAccessibleDescription(f"{self.kept[-1]} found in {len(finds)} screened")
        self.setToolTip("Includes and maybes, among your decisions since the last search was added.")
        self.setFixedHeight(6 * drawing.line_height(theme.font(0.85)))

    def paintEvent(self, event: QPaintEvent) -> None:
        font = theme.font(0.85)
        line = drawing.line_height(font)
        rated, kept = max(len(self.kept) - 1, _LEAST_RATED), max(self.kept[-1], _LEAST_KEPT)
        top = f"{self.kept[-1]:,} found"
        frame = QRectF(self.rect()).adjusted(drawing.width_of(top, font) + 8, line / 2, -8, -line)
        points = [
            frame.bottomLeft() + QPointF(frame.width() * x / rated, -frame.height() * y / kept)
            for x, y in enumerate(self.kept)
        ]
        with QPainter(self) as painter:
            end = points[-1]
            drawing.text(painter, QRectF(0, end.y() - line / 2, frame.left(), line), top, font, "muted")
            so_far = f"{len(self.kept) - 1:,} screened"
            below = QRectF(frame.left(), frame.bottom(), 0, line)
            below.setRight(max(end.x(), frame.left() + drawing.width_of(so_far, font)))
            drawing.text(painter, below, so_far, font, "muted", drawing.RIGHT)
            painter.setPen(theme.colour("outline"))
            painter.drawPolyline([frame.topLeft(), frame.bottomLeft(), frame.bottomRight()])
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(theme.colour("link"), 2))
            painter.drawPolyline(points)
            painter.setBrush(theme.colour("link"))
            painter.drawEllipse(points[-1], 2.5, 2.5)
