"""The search field, and the row of filters that folds out under it."""

from collections.abc import Iterable

from msgspec import structs
from PySide6.QtCore import QRegularExpression, Qt, Signal
from PySide6.QtGui import QKeyEvent, QRegularExpressionValidator
from PySide6.QtWidgets import QCompleter, QDialog, QLineEdit, QToolButton, QWidget

from spinshelf_desktop.look import icons
from spinshelf_desktop.widgets.basics import Button, check_box, field
from spinshelf_desktop.widgets.layout import STRETCH, boxed, column, row
from spinshelf_engine.domain.ranking import Filters


class SearchField(QLineEdit):
    left = Signal()
    """The user is done typing, and wants the list."""

    def __init__(self, prompt: str) -> None:
        super().__init__(placeholderText=prompt, clearButtonEnabled=True)
        self.setAccessibleName(prompt)
        icons.attach(self.addAction(icons.icon("search"), QLineEdit.ActionPosition.LeadingPosition), "search")
        # Qt makes both icons buttons, and gives them no names.
        for button, name in zip(self.findChildren(QToolButton), ("Erase", "Magnifying glass"), strict=True):
            button.setAccessibleName(name)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and isinstance(self.window(), QDialog):
            if not self.text():
                event.ignore()
                return
            self.clear()
        if event.key() in (Qt.Key.Key_Escape, Qt.Key.Key_Down, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.left.emit()
        else:
            super().keyPressEvent(event)


class FilterBar(QWidget):
    changed = Signal()

    def __init__(self, prompt: str) -> None:
        super().__init__()
        self.words = SearchField(prompt)
        self.author, self.venue, self.tag = field("Author"), field("Venue"), field("Tag")
        self.since, self.until = self._year_field("From year", "From"), self._year_field("To year", "To")
        self.open_access, self.pdf = check_box("Open access"), check_box("Has a PDF")
        self.toggle = Button("Filters", icon="filter", look="quiet")
        self.toggle.setCheckable(True)
        self._fields = (self.words, self.author, self.venue, self.tag, self.since, self.until)
        more = boxed(column(row(*self._fields[1:], gap=6), row(self.pdf, self.open_access, STRETCH, gap=16)))
        self.setLayout(column(row(self.words, self.toggle), more))
        more.hide()
        self.toggle.toggled.connect(more.setVisible)
        self._announced = Filters()
        for each in self._fields:
            each.textChanged.connect(self._announce)
        self.open_access.toggled.connect(self._announce)
        self.pdf.toggled.connect(self._announce)

    def filters(self) -> Filters:
        return Filters(
            words=self.words.text().strip(),
            author=self.author.text().strip(),
            venue=self.venue.text().strip(),
            tag=self.tag.text().strip(),
            since=int(self.since.text()) if self.since.hasAcceptableInput() else None,
            until=int(self.until.text()) if self.until.hasAcceptableInput() else None,
            open_access=self.open_access.isChecked(),
            pdf=self.pdf.isChecked(),
        )

    @property
    def active(self) -> bool:
        return self.filters() != Filters()

    def clear(self) -> None:
        for each in self._fields:
            each.clear()
        self.open_access.setChecked(False)
        self.pdf.setChecked(False)

    def suggest(self, authors: Iterable[str], venues: Iterable[str], tags: Iterable[str]) -> None:
        for each, names in ((self.author, authors), (self.venue, venues), (self.tag, tags)):
            completer = QCompleter(list(names), each)
            completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
            completer.setFilterMode(Qt.MatchFlag.MatchContains)
            each.setCompleter(completer)

    def _year_field(self, name: str, placeholder: str) -> QLineEdit:
        made = field(name, placeholder)
        made.setFixedWidth(self.fontMetrics().horizontalAdvance("00000") + 20)
        made.setValidator(QRegularExpressionValidator(QRegularExpression("[0-9]{4}"), made))
        return made

    def _announce(self) -> None:
        filters = self.filters()
        if filters != self._announced:
            self._announced = filters
            folded_away = sum(map(bool, structs.astuple(filters))) - bool(filters.words)
            self.toggle.rename(f"Filters · {folded_away}" if folded_away else "Filters")
            self.changed.emit()
