"""The left-hand pane: where to go, and what is running."""

from functools import partial

from msgspec import Struct
from PySide6.QtCore import QPoint, QRectF, QSize, Qt
from PySide6.QtGui import QKeySequence, QPainter, QShortcut, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QFrame, QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from spinshelf_desktop.commands import profile, topics
from spinshelf_desktop.look import drawing, icons, theme, wording
from spinshelf_desktop.session import Place, Session, View
from spinshelf_desktop.widgets.basics import Button, Label, passing_menu
from spinshelf_desktop.widgets.cards import Index
from spinshelf_desktop.widgets.feedback import JobPanel
from spinshelf_desktop.widgets.layout import boxed, column, row, rule
from spinshelf_engine import ops
from spinshelf_engine.domain.records import Role
from spinshelf_engine.domain.topics import Topic

_PARENTS = {View.TASTE: View.FOR_YOU, View.HISTORY: View.READING}
_PARENTS |= dict.fromkeys((View.MAP, View.SOURCES, View.MERGES, View.MATCHES), View.LIBRARY)
"""The views that the sidebar does not list, each with the one that leads to it."""


class Entry(Struct, frozen=True):
    """A heading has no icon, and the entry that adds a topic has no place."""

    text: str
    icon: str = ""
    place: Place | None = None
    count: int = 0
    troubled: bool = False


class EntryDelegate(QStyledItemDelegate):
    def __init__(self, sidebar: "Sidebar") -> None:
        super().__init__(sidebar)
        self._sidebar = sidebar

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        entry = self._sidebar.entries[index.row()]
        return QSize(1, drawing.line_height(theme.font()) + (12 if entry.icon else 18))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        entry = self._sidebar.entries[index.row()]
        box = QRectF(option.rect).adjusted(8, 1, -8, -1)
        painter.save()
        if entry.icon:
            self._paint_entry(painter, box, entry, option.state)
        else:
            drawing.text(painter, box.adjusted(10, 12, 0, 0), entry.text, theme.strong(0.87), "muted")
        painter.restore()

    def _paint_entry(self, painter: QPainter, box: QRectF, entry: Entry, state: QStyle.StateFlag) -> None:
        here = entry.place is not None and entry.place == self._sidebar.place
        edge = theme.colour("link", 0.6) if state & QStyle.StateFlag.State_HasFocus else None
        if here or edge or state & QStyle.StateFlag.State_MouseOver:
            ground = theme.colour("link", 0.14) if here else theme.colour("text", 0.05)
            drawing.rounded(painter, box, 6, ground, edge)
        icons.paint(painter, entry.icon, box.left() + 10, box.center().y(), "link" if here else "muted")
        line = box.adjusted(35, 0, -10, 0)
        if entry.count:
            font, tone = (theme.strong(0.9), "link") if entry.text == View.NEW else (theme.font(0.9), "muted")
            line.adjust(
                0, 0, -drawing.text(painter, line, f"{entry.count:,}", font, tone, drawing.RIGHT) - 8, 0
            )
        if entry.troubled:
            icons.paint(painter, "warning", line.right() - 14, line.center().y(), "danger", 14)
        drawing.text(
            painter,
            line,
            entry.text,
            theme.strong() if here else theme.font(),
            "text" if entry.place else "muted",
        )


class Sidebar(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setObjectName("sidebar")
        self._session = session
        self.entries: list[Entry] = []
        self.place: Place | None = None
        self._model = QStandardItemModel(self)
        self.list = QListView()
        self.list.setAccessibleName("Views")
        self.list.setModel(self._model)
        self.list.setItemDelegate(EntryDelegate(self))
        self.list.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.list.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.list.customContextMenuRequested.connect(self._offer_menu)
        self.list.selectionModel().currentChanged.connect(self._arrive)
        self.list.clicked.connect(self._activate)
        enter = QShortcut(self.list)
        enter.setContext(Qt.ShortcutContext.WidgetShortcut)
        enter.setKeys([QKeySequence("Return"), QKeySequence("Enter"), QKeySequence("Space")])
        enter.activated.connect(lambda: self._activate(self.list.currentIndex()))
        self.search = Button("Search", partial(session.visit, View.SEARCH), "search", "field")
        self.search.setCheckable(True)
        self.search.clicked.connect(lambda: self.search.setChecked(True))
        self.back = Button("Back", icon="back", look="icon")
        self.forward = Button("Forward", icon="forward", look="icon")
        for button, keys in (
            (self.search, QKeySequence("Ctrl+K")),
            (self.back, QKeySequence(QKeySequence.StandardKey.Back)),
            (self.forward, QKeySequence(QKeySequence.StandardKey.Forward)),
        ):
            button.setToolTip(wording.with_keys(button.accessibleName(), keys))
        top = row(self.search, 4, self.back, self.forward, gap=0, margins=(8, 12, 6, 8))
        top.setStretch(0, 1)
        self.setLayout(column(top, self.list, JobPanel(session.tasks), self._sample_note(), gap=0))
        self.setMinimumWidth(self.fontMetrics().averageCharWidth() * 24)
        session.snapshot_changed.connect(self._list_entries)
        session.new_counted.connect(self._list_entries)
        self._list_entries()

    def show_place(self, place: Place) -> None:
        self.search.setChecked(place.view is View.SEARCH)
        is_topic = place.view in (View.TOPIC, View.SCREENING)
        self.place = (
            Place(View.TOPIC, place.subject) if is_topic else Place(_PARENTS.get(place.view, place.view))
        )
        for number, entry in enumerate(self.entries):
            if entry.place == self.place:
                self.list.setCurrentIndex(self._model.index(number, 0))
        self.list.viewport().update()

    def _sample_note(self) -> QFrame | None:
        if self._session.home != ops.sample.sample_home():
            return None
        leave = Button("Leave the sample", lambda: profile.leave_sample(self._session))
        note = Label("This is a sample. Your own library is kept apart.", "muted", theme.font(0.9), wrap=True)
        return boxed(column(rule(), column(note, leave, margins=(16, 10, 16, 14)), gap=0))

    def _list_entries(self) -> None:
        snapshot = self._session.snapshot

        def view(which: View, icon: str, count: int = 0, troubled: bool = False) -> Entry:
            return Entry(which, icon, Place(which), count, troubled)

        has_colleagues = any(source.role is Role.COLLEAGUE for source in snapshot.sources)
        has_trouble = any(source.trouble for source in snapshot.sources)
        entries = [
            view(View.FOR_YOU, "for-you"),
            view(View.NEW, "new", self._session.new_count),
            view(View.READING, "reading", snapshot.overview.to_read),
            view(View.LIBRARY, "library", snapshot.overview.library, has_trouble),
            view(View.MANUSCRIPTS, "manuscript"),
            *([view(View.COLLEAGUES, "people")] if has_colleagues else []),
            Entry("Topics"),
            *(Entry(topic.name, "topic", Place(View.TOPIC, topic)) for topic in snapshot.topics),
            Entry("Add a topic…", "add"),
        ]
        if entries == self.entries:
            return
        scrolled = self.list.verticalScrollBar().value()
        self._model.clear()
        self.entries = entries
        for entry in entries:
            item = QStandardItem(entry.text)
            item.setEnabled(bool(entry.icon))
            trouble = "one of its sources needs attention" if entry.troubled else ""
            item.setAccessibleText(wording.joined([entry.text, entry.count, trouble], ", "))
            if trouble or (entry.place and entry.place.subject):
                item.setToolTip(wording.tooltip(item.accessibleText()))
            self._model.appendRow(item)
        if self.place:
            self.show_place(self.place)
        self.list.verticalScrollBar().setValue(scrolled)

    def _arrive(self, index: Index, previous: Index) -> None:
        # With no previous entry it is not the user who moves, but Qt, giving a focused list a current one.
        place = self.entries[index.row()].place if index.isValid() and previous.isValid() else None
        if place and place != self.place and self.list.hasFocus():
            self._session.visited.emit(place)
            self.list.setFocus()

    def _activate(self, index: Index) -> None:
        entry = self.entries[index.row()]
        if entry.place:
            self._session.visited.emit(entry.place)
        elif entry.icon:
            topics.add(self._session)

    def _offer_menu(self, point: QPoint) -> None:
        index = self.list.indexAt(point)
        place = self.entries[index.row()].place if index.isValid() else None
        if place and isinstance(place.subject, Topic):
            menu = passing_menu(self)
            topics.fill_menu(self._session, place.subject, menu)
            menu.popup(self.list.viewport().mapToGlobal(point))
