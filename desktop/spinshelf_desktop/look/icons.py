"""Line icons, drawn in the current scheme's colours at the screen's own resolution."""

from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QAction, QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QAbstractButton, QApplication

from spinshelf_desktop.look import theme
from spinshelf_engine.domain.ranking import Kind

SIZE = 16


def application_icon() -> QIcon:
    return QIcon(str(theme.ICONS / "spinshelf.svg"))


def icon(name: str, tone: str = "muted") -> QIcon:
    made = QIcon()
    for ratio in {1.0, *(screen.devicePixelRatio() for screen in QApplication.screens())}:
        made.addPixmap(_pixmap(name, theme.colour(tone).name(), SIZE, ratio))
        made.addPixmap(_pixmap(name, theme.colour("outline").name(), SIZE, ratio), QIcon.Mode.Disabled)
    return made


def attach(target: QAbstractButton | QAction, name: str, tone: str = "muted") -> None:
    """Gives a button or an action an icon that `retint` keeps in step with the scheme."""
    target.setProperty("drawing", [name, tone])
    target.setIcon(icon(name, tone))


def retint() -> None:
    for widget in QApplication.allWidgets():
        for target in (widget, *widget.actions()):
            if isinstance(target, QAbstractButton | QAction) and (drawing := target.property("drawing")):
                target.setIcon(icon(*drawing))


def paint(
    painter: QPainter, name: str, left: float, middle: float, tone: str | Kind = "muted", size: int = SIZE
) -> None:
    picture = _pixmap(name, theme.colour(tone).name(), size, painter.device().devicePixelRatioF())
    painter.drawPixmap(QPointF(round(left), round(middle - size / 2)), picture)


@lru_cache(maxsize=512)
def _pixmap(name: str, colour: str, size: int, ratio: float) -> QPixmap:
    drawing = (theme.ICONS / f"{name}.svg").read_bytes().replace(b"currentColor", colour.encode())
    picture = QPixmap(round(size * ratio), round(size * ratio))
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        QSvgRenderer(drawing).render(painter, QRectF(picture.rect()))
    picture.setDevicePixelRatio(ratio)
    return picture
