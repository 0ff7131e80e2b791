"""Rows, columns and scrolling pages, each made in one call."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLayout,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

STRETCH = -1
Part = QWidget | QLayout | int | None
"""In a row or column, a number is a gap or STRETCH, and None is left out."""


class Scroller(QScrollArea):
    """A column that scrolls, and is replaced whole when what it shows changes."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setWidgetResizable(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # A bar that came and went would wrap the text anew while it is being read. A disabled one is not seen.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        bar = self.verticalScrollBar()
        bar.setEnabled(False)
        bar.rangeChanged.connect(lambda _, most: bar.setEnabled(most > 0))

    def fill(self, layout: QLayout) -> None:
        place = self.verticalScrollBar().value()
        with self.keeping_focus():
            # The old content may be in the middle of the click that led here.
            if old := self.takeWidget():
                old.deleteLater()
            content = boxed(layout)
            self.setWidget(content)
            content.show()
            self.verticalScrollBar().setValue(place)

    @contextmanager
    def keeping_focus(self) -> Iterator[None]:
        """If the control that has the keyboard is replaced meanwhile, its namesake takes over."""
        focused = self.focusWidget()
        had_focus = focused and focused.hasFocus() and focused is not self
        yield
        if focused and had_focus and not focused.isVisible():
            name = focused.accessibleName()
            again = (
                child
                for child in self.findChildren(QWidget)
                if name and child.accessibleName() == name and child.isVisible()
            )
            next(again, self).setFocus()


def rule() -> QWidget:
    made = QFrame()
    made.setObjectName("rule")
    made.setFixedHeight(1)
    return made


def boxed(layout: QLayout, name: str = "") -> QFrame:
    made = QFrame()
    made.setObjectName(name)
    made.setLayout(layout)
    return made


def row(*parts: Part, gap: int = 8, margins: tuple[int, int, int, int] = (0, 0, 0, 0)) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, gap, margins)


def column(*parts: Part, gap: int = 8, margins: tuple[int, int, int, int] = (0, 0, 0, 0)) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, gap, margins)


def tab_stops(pane: QWidget) -> list[QWidget]:
    """What takes the keyboard, in reading order."""
    areas = pane.findChildren(QScrollArea)

    def place(widget: QWidget) -> tuple[bool, int, int]:
        corner = widget.mapTo(pane, QPoint())
        scrolls = any(area.isAncestorOf(widget) and area is not widget for area in areas)
        # Controls on one line may differ by a few pixels in height.
        return scrolls, round(corner.y() / 16), corner.x()

    usable = (each for each in pane.findChildren(QWidget) if each.isVisible() and each.isEnabled())
    stops = (
        each for each in usable if each.focusPolicy() & Qt.FocusPolicy.TabFocus and not each.focusProxy()
    )
    return sorted(stops, key=place)


def refill(layout: QLayout, *widgets: QWidget | None) -> None:
    while item := layout.takeAt(0):
        if old := item.widget():
            old.hide()
            old.deleteLater()
    for widget in filter(None, widgets):
        layout.addWidget(widget)
        # Qt would show it a moment later, and a scrolled page would jump in between.
        if widget.parentWidget():
            widget.show()


def _filled(
    layout: QBoxLayout, parts: tuple[Part, ...], gap: int, margins: tuple[int, int, int, int]
) -> QBoxLayout:
    layout.setSpacing(gap)
    layout.setContentsMargins(*margins)
    for part in parts:
        if isinstance(part, QWidget):
            layout.addWidget(part)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        elif part == STRETCH:
            layout.addStretch(1)
        elif part is not None:
            layout.addSpacing(part)
    return layout
