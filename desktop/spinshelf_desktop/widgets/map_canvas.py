"""The map's picture. Zooming spreads the papers apart, and names appear as there is room for them."""

from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QTransform, QWheelEvent
from PySide6.QtWidgets import QWidget

from spinshelf_desktop.look import drawing, theme, wording
from spinshelf_desktop.work.plotting import Dot, Plot

_MOST_ZOOM = 40
_REACH = 10
_NAMES_TRIED = 120
_PAN = {Qt.Key.Key_Left: (1, 0), Qt.Key.Key_Right: (-1, 0), Qt.Key.Key_Up: (0, 1), Qt.Key.Key_Down: (0, -1)}


class MapCanvas(QWidget):
    clicked = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.plot = Plot()
        self.selected: set[int] = set()
        self.zoom = 1.0
        self._centre = QPointF(0.5, 0.5)
        self._hovered: Dot | None = None
        self._grip: QPointF | None = None
        self._dragged = 0.0
        self._font = theme.font(0.85)
        self._band = drawing.line_height(self._font) + 10
        self.setAccessibleName("Map of papers by year and citation")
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
        places = self._places()
        lit = self.selected | ({self._hovered.paper.id} if self._hovered else set())
        lit_links = [link for link in self.plot.links if not lit.isdisjoint(link)]
        near = {paper_id for link in lit_links for paper_id in link}
        with QPainter(self) as painter:
            self._paint_years(painter)
            self._paint_legend(painter)
            painter.setClipRect(self.rect().adjusted(0, self._band, 0, -self._band))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            faintness = min(0.25, 5 / (len(self.plot.links) + 1) ** 0.62)
            for links, pen in (
                (self.plot.links, QPen(theme.colour("faint", faintness), 0)),
                (lit_links, QPen(theme.colour("link", 0.6), 1)),
            ):
                painter.setPen(pen)
                painter.drawLines([QLineF(places[a], places[b]) for a, b in links])
            in_sight = [
                dot for key, dot in self.plot.dots.items() if self.rect().contains(places[key].toPoint())
            ]
            for dot in reversed(in_sight):
                self._paint_dot(
                    painter, places[dot.paper.id], dot.recommended, dot.paper.id in lit, dot.paper.id in near
                )
            in_sight.sort(key=lambda dot: (dot.paper.id not in lit, dot.paper.id not in near))
            telling = [
                dot
                for dot in in_sight
                if dot.recommended or dot.paper.id in lit | near or len(in_sight) < _NAMES_TRIED
            ]
            self._paint_names(painter, telling[:_NAMES_TRIED], places, lit)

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
        if self._dragged < 5 and (dot := self._dot_at(event.position())):
            self.clicked.emit(dot.paper)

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
        return QRectF(self.rect()).adjusted(22, self._band + 8, -22, -self._band - 8)

    def _in_frames(self, pixels: QPointF) -> QPointF:
        return QPointF(pixels.x() / self._frame().width(), pixels.y() / self._frame().height())

    def _transform(self) -> QTransform:
        frame = self._frame()
        moved = QTransform.fromTranslate(frame.center().x(), frame.center().y())
        return moved.scale(self.zoom * frame.width(), self.zoom * frame.height()).translate(
            -self._centre.x(), -self._centre.y()
        )

    def _places(self) -> dict[int, QPointF]:
        transform = self._transform()
        return {key: transform.map(QPointF(dot.x, dot.y)) for key, dot in self.plot.dots.items()}

    def _look_at(self, centre: QPointF) -> None:
        self._hovered = None
        edge = 0.5 / self.zoom
        self._centre = QPointF(min(max(centre.x(), edge), 1 - edge), min(max(centre.y(), edge), 1 - edge))
        self.update()

    def _dot_at(self, point: QPointF) -> Dot | None:
        distances = (((place - point).manhattanLength(), key) for key, place in self._places().items())
        distance, key = min(distances, default=(_REACH, 0))
        return self.plot.dots[key] if distance < _REACH else None

    def _paint_years(self, painter: QPainter) -> None:
        transform, free_from = self._transform(), 0.0
        for number, (year, left, right) in enumerate(self.plot.years):
            band = transform.mapRect(QRectF(left, 0, right - left, 1))
            if number % 2:
                painter.fillRect(
                    QRectF(band.left(), self._band, band.width(), self.height() - 2 * self._band),
                    theme.colour("hover", 0.55),
                )
            name = str(year or "No year")
            width = drawing.width_of(name, self._font)
            box = QRectF(band.center().x() - width / 2, self.height() - self._band, width, self._band)
            if box.left() >= free_from and box.right() <= self.width():
                drawing.text(painter, box, name, self._font, "muted")
                free_from = box.right() + 10

    def _paint_legend(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        line = QRectF(38, 0, self.width() - 60, self._band - 4)
        for name, recommended in (("Yours", False), ("Recommended", True)):
            self._paint_dot(painter, QPointF(line.left() - 11, line.center().y()), recommended)
            line.adjust(drawing.text(painter, line, name, self._font, "muted") + 32, 0, 0, 0)
        painter.drawLine(QLineF(line.left() - 18, line.center().y(), line.left() - 6, line.center().y()))
        drawing.text(painter, line, "Citation", self._font, "link" if self.hasFocus() else "muted")

    def _paint_dot(
        self, painter: QPainter, place: QPointF, recommended: bool, lit: bool = False, near: bool = False
    ) -> None:
        if lit:
            painter.setPen(QPen(theme.colour("link"), 1.5))
            painter.setBrush(theme.colour("page"))
            painter.drawEllipse(place, 9, 9)
        # Hollow against solid, so that colour is not the only cue.
        painter.setPen(QPen(theme.colour("page" if recommended else "link" if near else "faint"), 1.3))
        painter.setBrush(theme.colour("link" if recommended else "page"))
        radius = 5.2 if recommended else 3.2
        painter.drawEllipse(place, radius, radius)

    def _paint_names(
        self, painter: QPainter, dots: list[Dot], places: dict[int, QPointF], lit: set[int]
    ) -> None:
        # A name may hide a paper of the user's, but never a recommendation.
        taken = [
            QRectF(places[dot.paper.id] - QPointF(4, 4), QSizeF(8, 8)) for dot in dots if dot.recommended
        ]
        for dot in dots:
            record, place = dot.paper.record, places[dot.paper.id]
            brief = wording.creators(record) if self.zoom < 3 and dot.paper.id not in lit else ""
            name = wording.shortened(brief or wording.title(record), 44)
            width, height = drawing.width_of(name, self._font) + 8, self._band - 10
            left = place.x() + 10 if place.x() + 14 + width < self.width() else place.x() - 10 - width
            box = QRectF(left, place.y() - height / 2, width, height)
            is_lit = dot.paper.id in lit
            if (is_lit and len(lit) < 3) or not any(box.intersects(other) for other in taken):
                taken.append(box.adjusted(-34, -14, 34, 14))
                drawing.rounded(
                    painter,
                    box,
                    4,
                    theme.colour("raised" if is_lit else "page", 1 if is_lit else 0.92),
                    theme.colour("outline") if is_lit else None,
                )
                drawing.text(
                    painter,
                    box.adjusted(4, 0, 0, 0),
                    name,
                    self._font,
                    "text" if is_lit or dot.recommended else "muted",
                )
