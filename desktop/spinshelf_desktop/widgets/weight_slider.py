"""One row of the chart of weights, which is also the slider that overrides it."""

from PySide6.QtCore import QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QAbstractSlider

from spinshelf_desktop.look import drawing, theme, wording
from spinshelf_engine import ops

_STEPS = 200
_EDGE = 8


class WeightSlider(QAbstractSlider):
    settled = Signal(float)

    def __init__(self, weight: ops.taste.PathWeight, most: float, signed: bool) -> None:
        super().__init__()
        self._weight, self._unit = weight, most / _STEPS
        self.setOrientation(Qt.Orientation.Horizontal)
        self.setRange(-_STEPS if signed else 0, _STEPS)
        self.setSingleStep(5)
        self.setPageStep(25)
        self.setValue(round((weight.learned if weight.override is None else weight.override) / self._unit))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setMinimumSize(120, 28)
        self.setAccessibleName(f"Weight of {weight.label}")
        self.setToolTip(
            wording.tooltip(f"Learned for you: {weight.learned:.2f}. At the start: {weight.shipped:.2f}")
        )
        # Several presses of an arrow key are one change.
        self._pause = QTimer(self, singleShot=True, interval=400)
        self._pause.timeout.connect(self._settle)
        self.valueChanged.connect(lambda: self._pause.start())

    @property
    def in_use(self) -> bool:
        return self.isSliderDown() or self._pause.isActive()

    @property
    def weight(self) -> float:
        return self.value() * self._unit

    def paintEvent(self, event: QPaintEvent) -> None:
        zero, now, kind = self._x(0), self._x(self.weight), self._weight.kind
        with QPainter(self) as painter:
            drawing.rounded(painter, QRectF(_EDGE, 10, self.width() - 2 * _EDGE, 8), 3, theme.colour("hover"))
            drawing.rounded(painter, QRectF(zero, 10, now - zero, 8).normalized(), 3, theme.colour(kind))
            shipped = QRectF(zero, 22, self._x(self._weight.shipped) - zero, 3).normalized()
            drawing.rounded(painter, shipped, 1.5, theme.colour("faint"))
            if self._weight.override is not None:
                painter.fillRect(QRectF(self._x(self._weight.learned) - 1, 7, 2, 14), theme.colour("text"))
            painter.setPen(QPen(theme.colour("link" if self.hasFocus() else kind), 1.5))
            painter.setBrush(theme.colour("accent" if self.hasFocus() else "page"))
            painter.drawEllipse(QPointF(now, 14), 6, 6)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() is Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            part = (event.position().x() - _EDGE) / (self.width() - 2 * _EDGE)
            self.setValue(round(self.minimum() + part * (self.maximum() - self.minimum())))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            self.setSliderDown(False)
            self._settle()

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling the page must not change a weight."""
        event.ignore()

    def _x(self, weight: float) -> float:
        part = (weight / self._unit - self.minimum()) / (self.maximum() - self.minimum())
        return _EDGE + part * (self.width() - 2 * _EDGE)

    def _settle(self) -> None:
        if not self.isSliderDown():
            self._pause.stop()
            self.settled.emit(self.weight)
