"""A large button that explains itself."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent

from spinshelf_desktop.look import drawing, icons, theme
from spinshelf_desktop.widgets.basics import Button, Callback


class Choice(Button):
    def __init__(self, icon: str, title: str, text: str, action: Callback) -> None:
        super().__init__(title, action)
        self._icon, self._title, self._text = icon, title, text
        self._line = drawing.line_height(theme.font())
        self.setAccessibleDescription(text)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFixedHeight(2 * self._line + 26)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            ground = theme.colour("hover" if self.underMouse() else "raised")
            edge = theme.colour("link" if self.hasFocus() else "outline")
            drawing.rounded(painter, QRectF(self.rect()), 8, ground, edge)
            icons.paint(painter, self._icon, 18, self.height() / 2, "link", 24)
            line = QRectF(58, 12, self.width() - 70, self._line)
            drawing.text(painter, line, self._title, theme.strong())
            drawing.text(painter, line.translated(0, self._line + 1), self._text, theme.font(0.95), "muted")
