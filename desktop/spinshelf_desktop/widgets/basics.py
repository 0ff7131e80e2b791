"""Labels, buttons and menus, each made in one call. Their text is never read as markup."""

import html
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import (
    QContextMenuEvent,
    QFont,
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFrame,
    QLabel,
    QLineEdit,
    QListView,
    QMenu,
    QPlainTextEdit,
    QPushButton,
    QSizePolicy,
    QTabBar,
    QWidget,
)

from spinshelf_desktop.look import drawing, icons, theme, wording
from spinshelf_desktop.widgets.layout import Part, boxed, column, row
from spinshelf_engine.domain.ranking import Kind

Callback = Callable[[], object]


class Label(QLabel):
    def __init__(self, text: str = "", tone: str = "", font: QFont | None = None, wrap: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(wrap)
        self.setProperty("tone", tone)
        self.setText(text)
        if font:
            self.setFont(font)
        if wrap:
            self.setMinimumWidth(40)

    def setText(self, text: str) -> None:
        super().setText(wording.breakable(text) if self.wordWrap() else text)


class Selectable(Label):
    """Wrapped text that is copied without the invisible marks that lay it out."""

    def __init__(self, text: str, tone: str = "", font: QFont | None = None) -> None:
        super().__init__(text, tone, font, wrap=True)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    def event(self, event: QEvent) -> bool:
        if (
            isinstance(event, QKeyEvent)
            and event.matches(QKeySequence.StandardKey.Copy)
            and self.hasSelectedText()
        ):
            # Accepting the key keeps it from the window's Copy citation.
            event.accept()
            if event.type() is QEvent.Type.KeyPress:
                _to_clipboard(self.selectedText())
            return True
        return super().event(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.hasSelectedText():
            menu = passing_menu(self)
            offer(menu, "Copy", partial(_to_clipboard, self.selectedText()))
            menu.popup(event.globalPos())


class Marked(Selectable):
    """Markup that names colours of the scheme, and so is made anew when the scheme changes."""

    def __init__(self, markup: Callable[[], str], tone: str = "", font: QFont | None = None) -> None:
        self._markup = markup
        self._heights: dict[int, int] = {}
        super().__init__("", tone, font)
        self.setTextFormat(Qt.TextFormat.RichText)

    def redraw(self) -> None:
        markup = self._markup()
        # Setting the same text again would drop what the user has selected in it.
        if markup != self.text():
            self._heights.clear()
            QLabel.setText(self, markup)
        # Without a parent it would open as a window.
        if self.parentWidget():
            self.setVisible(bool(markup))

    def heightForWidth(self, width: int) -> int:
        """A scrolling pane asks some twenty times for each text, and Qt would lay it out anew each time."""
        if width not in self._heights:
            self._heights[width] = super().heightForWidth(width)
        return self._heights[width]

    def sizeHint(self) -> QSize:
        """It takes the width that it gets, so Qt need not try several."""
        return QSize(self.minimumWidth(), 0)

    minimumSizeHint = sizeHint

    def changeEvent(self, event: QEvent) -> None:
        self._heights.clear()
        if event.type() is QEvent.Type.PaletteChange and self.text():
            self.redraw()
        super().changeEvent(event)


class Links(Marked):
    """A wrapped line of names, each of which may lead somewhere. Only the first `most` show until asked."""

    def __init__(
        self, name: str, separator: str, most: int = 10, tone: str = "", font: QFont | None = None
    ) -> None:
        super().__init__(self._joined, tone, font)
        self._separator, self._most = separator, most
        self.parts: list[tuple[str, Callback | None]] = []
        self.setAccessibleName(name)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextBrowserInteraction)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.linkActivated.connect(self._follow)

    def show_parts(self, parts: list[tuple[str, Callback | None]], whole: bool = False) -> None:
        self.parts = parts = [part for part in parts if part[0]]
        if not whole and len(parts) > self._most + 2:
            rest = f"{len(parts) - self._most:,} more", partial(self.show_parts, parts, whole=True)
            self.parts = [*parts[: self._most], rest]
        self.redraw()

    def _joined(self) -> str:
        style = f"color: {theme.scheme().link}; text-decoration: none"
        texts = ((html.escape(wording.isolated(wording.breakable(text))), go) for text, go in self.parts)
        return self._separator.join(
            f'<a href="{place}" style="{style}">{text}</a>' if go else text
            for place, (text, go) in enumerate(texts)
        )

    def _follow(self, place: str) -> None:
        # Not at once: it may replace this label's text, which Qt is still reading.
        if go := self.parts[int(place)][1]:
            QTimer.singleShot(0, self, go)


class Line(Label):
    """One line that is cut with an ellipsis, and so never widens its window."""

    def minimumSizeHint(self) -> QSize:
        return QSize(20, self.sizeHint().height())

    def sizeHint(self) -> QSize:
        return QSize(round(drawing.width_of(self.text(), self.font())) + 1, drawing.line_height(self.font()))

    def event(self, event: QEvent) -> bool:
        if event.type() is QEvent.Type.ToolTip:
            self.setToolTip(wording.tooltip(self.text()) if self.sizeHint().width() > self.width() else "")
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            drawing.text(
                painter, QRectF(self.rect()), self.text(), self.font(), self.property("tone") or "text"
            )


class Glyph(QWidget):
    def __init__(self, name: str, tone: str | Kind = "muted", size: int = icons.SIZE) -> None:
        super().__init__()
        self._name, self._tone = name, tone
        self.setFixedSize(size, size)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            icons.paint(painter, self._name, 0, self.height() / 2, self._tone, self.width())


class Button(QPushButton):
    """The looks are "", "primary", "quiet", "link", "field", and "icon", which shows its text as a tooltip."""

    def __init__(self, text: str, action: Callback | None = None, icon: str = "", look: str = "") -> None:
        super().__init__()
        self.setProperty("look", look)
        self.setAutoDefault(False)
        # A click must leave the keyboard with the list.
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        if icon:
            icons.attach(self, icon, "on_accent" if look == "primary" else "muted")
        self.rename(text)
        if look == "link":
            self.setCursor(Qt.CursorShape.PointingHandCursor)
        if action:
            self.clicked.connect(lambda: action())

    def rename(self, text: str) -> None:
        self.setAccessibleName(text)
        if self.property("look") == "icon":
            self.setToolTip(wording.tooltip(text))
        else:
            self.setText(("" if self.icon().isNull() else " ") + wording.caption(text))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)


class Link(Button):
    """A paper's title that leads to the paper."""

    def __init__(self, text: str, action: Callback) -> None:
        super().__init__("", action, look="link")
        self._words = text
        self.setAccessibleName(text)
        self.setToolTip(wording.tooltip(text))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(drawing.line_height(theme.font(0.95)) + 2)

    def paintEvent(self, event: QPaintEvent) -> None:
        font = theme.font(0.95)
        font.setUnderline(self.underMouse() or self.hasFocus())
        with QPainter(self) as painter:
            icons.paint(painter, "file", 0, self.height() / 2, "faint", 12)
            drawing.text(painter, QRectF(self.rect()).adjusted(18, 0, 0, 0), self._words, font, "link")


class Chooser(QComboBox):
    """A drop-down list of {value: caption}."""

    def __init__(self, name: str, choices: dict[str, str] | None = None) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setView(QListView())
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(16)
        self.fill(choices or {})

    def fill(self, choices: dict[str, str]) -> None:
        self.clear()
        for value, caption in choices.items():
            self.addItem(caption, value)

    def show_value(self, value: str) -> None:
        self.setCurrentIndex(self.findData(value))

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling a page must not change a choice."""
        event.ignore()


def field(name: str, placeholder: str = "") -> QLineEdit:
    made = QLineEdit()
    made.setAccessibleName(name)
    made.setPlaceholderText(placeholder or name)
    return made


def check_box(name: str) -> QCheckBox:
    made = QCheckBox(name)
    made.setAccessibleName(name)
    return made


def text_box(name: str, text: str = "", lines: int = 7) -> QPlainTextEdit:
    made = QPlainTextEdit(text, tabChangesFocus=True)
    made.setAccessibleName(name)
    made.setFixedHeight(lines * made.fontMetrics().height())
    return made


def menu_button(name: str, fill: Callable[[QMenu], object], icon: str = "more", look: str = "icon") -> Button:
    """Its menu is filled afresh each time that it opens."""
    button = Button(name, icon=icon, look=look)

    def pop_up() -> None:
        menu = passing_menu(button)
        fill(menu)
        menu.popup(button.mapToGlobal(button.rect().bottomLeft()))

    button.clicked.connect(pop_up)
    return button


def passing_menu(near: QWidget) -> QMenu:
    # It belongs to the window, because a refresh may replace the widget while the menu is open.
    menu = QMenu(near.window())
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu


def offer(menu: QMenu, text: str, action: Callback) -> None:
    menu.addAction(wording.caption(text)).triggered.connect(lambda: action())


def heading(text: str) -> Label:
    return Label(text, font=theme.strong(1.05))


def aside(text: str) -> Label:
    return Label(text, "muted", theme.font(0.95), wrap=True)


def notice(text: str, *extras: Part, tone: str = "") -> QFrame:
    glyph = Glyph("warning", tone) if tone else Glyph("info")
    words = Label(text, tone, theme.font(0.95), wrap=True)
    words.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
    made = boxed(row(glyph, words, *extras, margins=(10, 7, 10, 7)), "notice")
    made.setProperty("tone", tone)
    return made


def figures(counts: dict[str, int]) -> QFrame:
    """Large numbers side by side, each above what it counts."""
    each = (
        column(Label(f"{number:,}", font=theme.strong(1.4)), Label(what, "muted", theme.font(0.93)), gap=0)
        for what, number in counts.items()
    )
    return boxed(row(*each, margins=(16, 10, 16, 12)), "panel")


class _Tabs(QTabBar):
    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling a page must not change its tab."""
        event.ignore()


def tabs(name: str, *captions: str) -> QTabBar:
    made = _Tabs(expanding=False, drawBase=False)
    made.setAccessibleName(name)
    for caption in captions:
        made.addTab(caption)
    return made


def _to_clipboard(shown: str) -> None:
    QGuiApplication.clipboard().setText(wording.unmarked(shown))
