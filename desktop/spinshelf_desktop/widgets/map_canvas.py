"""The map's picture. Zooming spreads the papers apart, and names appear as there is room for them."""

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QTransform, QWheelEvent
from PySide6.QtWidgets import QWidget

from spinshelf_desktop.look import drawing, theme, wording
from spinshelf_desktop.widgets.map_painting import LANE_NAMES, MapPainter
from spinshelf_desktop.work.plotting import Dot, Plot
from spinshelf_engine.domain.user_data import Rating

_MOST_ZOOM = 40
_REACH = 10
_FEW = 100
_PAN = {Qt.Key.Key_Left: (1, 0), Qt.Key.Key_Right: (-1, 0), Qt.Key.Key_Up: (0, 1), Qt.Key.Key_Down: (0, -1)}


class MapCanvas(QWidget):
    clicked = Signal(object)
    region_clicked = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.plot = Plot()
        self.selected: set[int] = set()
        self.region: str | None = None
        self.region_boxes: dict[str, QRectF] = {}
        self.ratings: dict[int, Rating] = {}
        self.zoom = 1.0
        self._centre = QPointF(0.5, 0.5)
        self._hovered: Dot | None = None
        self._grip: QPointF | None = None
        self._dragged = 0.0
        self._line = drawing.line_height(theme.font(0.85))
        self.setAccessibleName("Map of papers")
        self.setAccessibleDescription(
            "Plus and minus zoom, and the arrows move. The list below holds the same recommendations."
        )
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMouseTracking(True)
        self.setMinimumHeight(180)

    def show_plot(self, plot: Plot) -> None:
        self.plot, self._hovered = plot, None
        self.update()

    def select(self, paper_ids: set[int]) -> None:
        self.selected = paper_ids
        dots = [self.plot.dots[paper_id] for paper_id in paper_ids if paper_id in self.plot.dots]
        if len(dots) == 1 and not self._frame().contains(self.place_of(dots[0])):
            self._look_at(QPointF(dots[0].x, dots[0].y))
        self.update()

    def zoom_by(self, factor: float, anchor: QPointF | None = None) -> None:
        offset = self._in_frames(anchor - self._frame().center()) if anchor else QPointF()
        fixed = self._centre + offset / self.zoom
        self.zoom = min(max(self.zoom * factor, 1.0), _MOST_ZOOM)
        self._look_at(fixed - offset / self.zoom)

    def fit(self) -> None:
        self.zoom_by(0)

    def place_of(self, dot: Dot) -> QPointF:
        return self._transform().map(QPointF(dot.x, dot.y))

    def paintEvent(self, event: QPaintEvent) -> None:
        hovered = {self._hovered.paper.id} if self._hovered else set()
        lit = self.selected | hovered
        whole = QRectF(self.rect()).adjusted(14, 0, -14, 0)
        area = whole.adjusted(0, self._legend_height(), 0, 0)
        dots = self.plot.dots.values()
        with QPainter(self) as painter:
            picture = MapPainter(painter, self.plot, self._transform(), self.ratings)
            picture.legend(whole, self.hasFocus())
            painter.setClipRect(area.adjusted(-14, 0, 14, 0))
            picture.years(area)
            for region in self.plot.regions:
                picture.ground(region, region.name == self.region)
            picture.links(lit)
            for dot in reversed(dots):
                picture.dot(dot, dot.paper.id in lit)
            self.region_boxes = {
                region.name: picture.region_name(region, area) for region in self.plot.regions
            }
            is_close = self.zoom > 2 or len(dots) < _FEW
            named = [
                dot
                for dot in dots
                if is_close
                or dot.paper.id in hovered
                or (picture.is_missing(dot) and dot.region == self.region)
            ]
            named.sort(key=lambda dot: (dot.paper.id not in hovered, dot.paper.id not in lit))
            picture.paper_names(named, hovered, area, with_titles=self.zoom > 3 or len(dots) < _FEW / 4)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(1.0015 ** event.angleDelta().y(), event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grip, self._dragged = event.position(), 0.0

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip is not None:
            moved = event.position() - self._grip
            self._grip, self._dragged = event.position(), self._dragged + moved.manhattanLength()
            self._look_at(self._centre - self._in_frames(moved) / self.zoom)
        elif (dot := self._dot_at(event.position())) is not self._hovered:
            self._hovered = dot
            self.setToolTip(
                wording.tooltip(wording.title(dot.paper.record), wording.byline(dot.paper.record))
                if dot
                else ""
            )
            self.setCursor(Qt.CursorShape.PointingHandCursor if dot else Qt.CursorShape.ArrowCursor)
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._grip = None
        if self._dragged >= 5:
            return
        region = next((name for name, box in self.region_boxes.items() if box.contains(event.position())), "")
        if not region and (dot := self._dot_at(event.position())):
            self.clicked.emit(dot.paper)
        else:
            self.region_clicked.emit(region)

    def leaveEvent(self, event: object) -> None:
        self._hovered = None
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if direction := _PAN.get(Qt.Key(event.key())):
            self._look_at(self._centre - QPointF(*direction) * 0.1 / self.zoom)
        elif factor := {"+": 1.5, "=": 1.5, "-": 1 / 1.5, "0": 1 / _MOST_ZOOM}.get(event.text()):
            self.zoom_by(factor)
        else:
            super().keyPressEvent(event)

    def _frame(self) -> QRectF:
        if self.plot.years:
            return QRectF(self.rect()).adjusted(
                LANE_NAMES + 18, self._legend_height() + 4, -22, -self._line - 4
            )
        return QRectF(self.rect()).adjusted(34, self._legend_height() + 2 * self._line + 8, -34, -22)

    def _legend_height(self) -> int:
        return self._line * (2 if self.plot.topics else 1) + 4

    def _in_frames(self, pixels: QPointF) -> QPointF:
        return QPointF(pixels.x() / self._frame().width(), pixels.y() / self._frame().height())

    def _transform(self) -> QTransform:
        frame = self._frame()
        moved = QTransform.fromTranslate(frame.center().x(), frame.center().y())
        return moved.scale(self.zoom * frame.width(), self.zoom * frame.height()).translate(
            -self._centre.x(), -self._centre.y()
        )

    def _look_at(self, centre: QPointF) -> None:
        self._hovered = None
        edge = 0.5 / self.zoom
        self._centre = QPointF(min(max(centre.x(), edge), 1 - edge), min(max(centre.y(), edge), 1 - edge))
        self.update()

    def _dot_at(self, point: QPointF) -> Dot | None:
        to_screen = self._transform().map
        distances = (
            ((to_screen(QPointF(dot.x, dot.y)) - point).manhattanLength(), key)
            for key, dot in self.plot.dots.items()
        )
        distance, key = min(distances, default=(_REACH, 0))
        return self.plot.dots[key] if distance < _REACH else None
