"""How the map looks: regions, dots, names and the legend."""

from collections.abc import Mapping
from math import log1p

from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QTransform

from spinshelf_desktop.look import drawing, theme, wording
from spinshelf_desktop.work.plotting import Dot, Plot, Region
from spinshelf_engine.domain.user_data import Rating

LANE_NAMES = 210
_HUES = (212, 28, 150, 325, 265, 48, 188, 2, 95, 295, 232, 168)
_REGION_NAME = 150
_MOST_NAMES = 60
_HIDDEN = (Rating.DISMISS, Rating.KNOWN)


class MapPainter:
    """One painting of the map."""

    def __init__(
        self, painter: QPainter, plot: Plot, to_screen: QTransform, ratings: Mapping[int, Rating]
    ) -> None:
        self._painter, self._plot, self._to_screen, self._ratings = painter, plot, to_screen, ratings
        self._font = theme.font(0.85)
        self._line = drawing.line_height(self._font)
        self._most_cited = max((dot.citations for dot in plot.dots.values()), default=0)
        self._taken: list[QRectF] = []
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def years(self, area: QRectF) -> None:
        free_from = area.left() + LANE_NAMES
        for number, (year, left, right) in enumerate(self._plot.years):
            band = self._to_screen.mapRect(QRectF(left, 0, right - left, 1))
            if number % 2:
                stripe = QRectF(band.left(), area.top(), band.width(), area.height() - self._line)
                self._painter.fillRect(stripe, theme.colour("hover", 0.55))
            name = str(year or "No year")
            width = drawing.width_of(name, self._font)
            box = QRectF(band.center().x() - width / 2, area.bottom() - self._line, width, self._line)
            if box.left() >= free_from and box.right() <= area.right():
                drawing.text(self._painter, box, name, self._font, "muted")
                free_from = box.right() + 10

    def ground(self, region: Region, is_chosen: bool) -> None:
        colour = self._colour(None if self._plot.topics else self._plot.hue_of(region.dots[0]))
        colour.setAlphaF(0.24 if is_chosen else 0.1)
        shape = QPainterPath()
        shape.setFillRule(Qt.FillRule.WindingFill)
        if self._plot.years:
            height = 0.84 / len(self._plot.regions)
            shape.addRoundedRect(self._to_screen.mapRect(QRectF(0, region.y - height / 2, 1, height)), 6, 6)
        else:
            reach = 0.52 / (len(self._plot.dots) + 20) ** 0.5
            for dot in region.dots:
                shape.addEllipse(
                    self._place(dot), reach * self._to_screen.m11(), reach * self._to_screen.m22() * 1.1
                )
        self._painter.fillPath(shape, colour)

    def links(self, lit: set[int]) -> None:
        dots = self._plot.dots
        self._painter.setPen(QPen(theme.colour("muted", 0.45), 1))
        for a, b in self._plot.links:
            if a in lit or b in lit:
                self._painter.drawLine(QLineF(self._place(dots[a]), self._place(dots[b])))

    def dot(self, dot: Dot, is_lit: bool) -> None:
        place = self._place(dot)
        radius = 3 + 4.5 * (log1p(dot.citations) / log1p(self._most_cited or 1)) ** 2 + self.is_missing(dot)
        if is_lit:
            self._painter.setPen(QPen(theme.colour("text"), 1.5))
            self._painter.setBrush(theme.colour("page"))
            self._painter.drawEllipse(place, radius + 3.5, radius + 3.5)
        if is_lit or self._ratings.get(dot.paper.id) not in _HIDDEN:
            self._disc(place, radius, self._colour(self._plot.hue_of(dot)), self.is_missing(dot))

    def is_missing(self, dot: Dot) -> bool:
        rating = self._ratings.get(dot.paper.id)
        return rating not in (Rating.KEEP, *_HIDDEN) and (dot.recommended or not dot.paper.in_library)

    def region_name(self, region: Region, area: QRectF) -> QRectF:
        """Returns where it stands."""
        name = region.name or "Other papers"
        font, missing = theme.strong(0.9), sum(map(self.is_missing, region.dots))
        count = f"  +{missing}" if missing else ""
        extra = drawing.width_of(count, font)
        place = self._to_screen.map(QPointF(region.x, region.y))
        # A long name takes two lines, or it would reach into the next region.
        lines = [name] if self._plot.years else drawing.wrapped(name, font, _REGION_NAME, 2)
        width = max(drawing.width_of(line, font) for line in lines) + extra + 10
        width = min(width, LANE_NAMES if self._plot.years else _REGION_NAME + extra + 40)
        height = len(lines) * self._line
        box = QRectF(place.x() - width / 2, place.y() - height - 7, width, height)
        if self._plot.years:
            box.moveTopLeft(QPointF(area.left(), place.y() - self._line / 2))
        elif area.contains(place):
            box.moveLeft(min(max(box.left(), area.left()), area.right() - width))
            box.moveTop(max(box.top(), area.top()))
            while any(box.intersects(other) for other in self._taken):
                box.translate(0, 4)
        self._taken.append(box)
        drawing.rounded(self._painter, box, 4, theme.colour("page", 0.85))
        for number, words in enumerate(lines):
            line = QRectF(box.left() + 4, box.top() + number * self._line, width - extra - 8, self._line)
            drawing.text(self._painter, line, words, font)
        drawing.text(self._painter, box.adjusted(0, 0, -4, 0), count, font, "link", drawing.RIGHT)
        return box

    def paper_names(self, dots: list[Dot], lit: set[int], area: QRectF, *, with_titles: bool) -> None:
        """As many as there is room for. A name may hide a library paper, but never a recommendation."""
        missing = filter(self.is_missing, self._plot.dots.values())
        taken = [*self._taken, *(QRectF(self._place(dot) - QPointF(5, 5), QSizeF(10, 10)) for dot in missing)]
        for dot in [dot for dot in dots if area.contains(self._place(dot))][:_MOST_NAMES]:
            record, place, is_lit = dot.paper.record, self._place(dot), dot.paper.id in lit
            brief = "" if with_titles or is_lit else wording.creators(record)
            name = wording.shortened(brief or wording.title(record), 48)
            width = drawing.width_of(name, self._font) + 8
            left = place.x() + 12 if place.x() + 16 + width < area.right() else place.x() - 12 - width
            box = QRectF(max(left, area.left()), place.y() - self._line / 2, width, self._line)
            if is_lit or not any(box.intersects(other) for other in taken):
                taken.append(box.adjusted(-6, -2, 6, 2))
                fill = theme.colour("raised" if is_lit else "page", 1 if is_lit else 0.9)
                drawing.rounded(self._painter, box, 4, fill, theme.colour("outline") if is_lit else None)
                drawing.text(
                    self._painter, box.adjusted(4, 0, 0, 0), name, self._font, "text" if is_lit else "muted"
                )

    def legend(self, area: QRectF, has_focus: bool) -> None:
        grey = self._colour(None)
        kinds = [
            ("In your library", 4.0, grey, False),
            ("Recommended", 4.5, grey, True),
            ("Larger: more cited", 7.5, grey, False),
        ]
        topics = [(name, 4.5, self._colour(hue), True) for hue, name in enumerate(self._plot.topics)]
        for number, entries in enumerate((kinds, topics)):
            line = QRectF(area.left(), area.top() + number * self._line, area.width(), self._line)
            for place, (name, radius, colour, is_solid) in enumerate(entries):
                self._disc(QPointF(line.left() + 8, line.center().y()), radius, colour, is_solid)
                box = QRectF(
                    line.left() + 20, line.top(), line.width() / (len(entries) - place) - 24, self._line
                )
                tone = "link" if has_focus else "muted"
                line.adjust(drawing.text(self._painter, box, name, self._font, tone) + 32, 0, 0, 0)

    def _disc(self, place: QPointF, radius: float, colour: QColor, is_solid: bool) -> None:
        # Hollow against solid, so that colour is not the only cue.
        self._painter.setPen(QPen(theme.colour("page") if is_solid else colour, 1.2))
        self._painter.setBrush(colour if is_solid else theme.colour("page"))
        self._painter.drawEllipse(place, radius, radius)

    def _place(self, dot: Dot) -> QPointF:
        return self._to_screen.map(QPointF(dot.x, dot.y))

    def _colour(self, hue: int | None) -> QColor:
        if hue is None:
            return theme.colour("faint")
        return QColor.fromHsl(_HUES[hue % len(_HUES)], 165, 158 if theme.scheme() is theme.DARK else 108)
