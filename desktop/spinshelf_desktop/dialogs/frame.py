"""The frame of every dialog. Dialogs are opened, never executed, so replies keep arriving behind them."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QApplication,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QLineEdit,
    QPlainTextEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from spinshelf_desktop.look import theme, wording
from spinshelf_desktop.widgets.basics import Button, Callback, Label, Selectable, field
from spinshelf_desktop.widgets.layout import Part, column

_INPUTS = (QLineEdit, QPlainTextEdit, QComboBox, QTreeWidget)


class Dialog(QDialog):
    def __init__(
        self, parent: QWidget, title: str, text: str = "", close: str = "Cancel", letters: int = 68
    ) -> None:
        # Under the dialog that is open, if there is one, so that it is neither hidden nor blocked.
        super().__init__(QApplication.activeModalWidget() or parent)
        self.setWindowTitle(title)
        self.setAccessibleDescription(text)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._width = self.fontMetrics().averageCharWidth() * letters
        self._body = column(Label(title, font=theme.strong(1.2), wrap=True), gap=10)
        if text:
            self.add(Selectable(text, "muted"))
        self._buttons = QDialogButtonBox()
        self.close_button = Button(close, self.reject)
        self._buttons.addButton(self.close_button, QDialogButtonBox.ButtonRole.RejectRole)

    def add(self, *parts: Part) -> None:
        self._body.addLayout(column(*parts))

    def offer(self, caption: str, action: Callback, primary: bool = True, closes: bool = True) -> Button:
        button = Button(caption, look="primary" if primary else "")
        if closes:
            button.clicked.connect(self.accept)
        button.clicked.connect(lambda: action())
        self._buttons.addButton(
            button,
            QDialogButtonBox.ButtonRole.AcceptRole if primary else QDialogButtonBox.ButtonRole.ActionRole,
        )
        button.setDefault(primary)
        return button

    def offer_once_filled(
        self, caption: str, box: QLineEdit | QPlainTextEdit, use: Callable[[str], object]
    ) -> None:
        """A button that hands on what is in the box, and is disabled while that is blank."""
        typed = box.text if isinstance(box, QLineEdit) else box.toPlainText
        button = self.offer(caption, lambda: use(typed()))
        button.setEnabled(bool(typed().strip()))
        box.textChanged.connect(lambda *_: button.setEnabled(bool(typed().strip())))

    def open(self) -> None:
        # Laid out only now, so that the buttons come last for the Tab key.
        layout = column(self._body, 8, self._buttons, margins=(22, 20, 22, 18))
        self.setLayout(layout)
        if self._is_already_open():
            self.deleteLater()
            return
        self.ensurePolished()
        width = max(self._width, self.minimumSizeHint().width())
        self.setMinimumWidth(width)
        self.resize(width, layout.totalHeightForWidth(width))
        super().open()
        inputs = (
            each for each in self.findChildren(QWidget) if isinstance(each, _INPUTS) and each.isVisible()
        )
        defaults = (each for each in self.findChildren(Button) if each.isDefault())
        if first := next(inputs, None) or next(defaults, None):
            first.setFocus()

    def _is_already_open(self) -> bool:
        """One cause often fails several requests at once, and is told once."""
        saying = self.windowTitle(), self.accessibleDescription()
        shown = (each for each in QApplication.topLevelWidgets() if each.isVisible())
        return any((each.windowTitle(), each.accessibleDescription()) == saying for each in shown)


def tell(parent: QWidget, title: str, text: str) -> None:
    Dialog(parent, title, text, close="Close").open()


def confirm(parent: QWidget, title: str, text: str, caption: str, action: Callback) -> None:
    dialog = Dialog(parent, title, text)
    dialog.offer(caption, action)
    dialog.open()


def ask_text(
    parent: QWidget, title: str, text: str, proposed: str, caption: str, use: Callable[[str], object]
) -> None:
    dialog = Dialog(parent, title, text)
    name = field(title, " ")
    name.setText(proposed)
    name.selectAll()
    dialog.add(name)
    dialog.offer_once_filled(caption, name, use)
    dialog.open()


def table(name: str, *headings: str, lines: int = 8) -> QTreeWidget:
    made = QTreeWidget()
    made.setAccessibleName(name)
    made.setHeaderLabels(headings)
    made.setRootIsDecorated(False)
    made.setUniformRowHeights(True)
    made.setFixedHeight((made.fontMetrics().height() + 12) * (lines + 1))
    return made


def add_line(to: QTreeWidget, *cells: str) -> QTreeWidgetItem:
    item = QTreeWidgetItem(to, cells)
    for place, cell in enumerate(cells):
        item.setToolTip(place, wording.tooltip(cell))
    return item
