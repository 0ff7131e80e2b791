"""The three panes, and moving between pages."""

from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QByteArray, QMimeData, QPoint, QSettings, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QAbstractItemView, QMainWindow, QSplitter, QStackedWidget

from spinshelf_desktop import menus
from spinshelf_desktop.commands import profile, triage
from spinshelf_desktop.commands.selection import Selection
from spinshelf_desktop.detail.pane import DetailPane
from spinshelf_desktop.session import Change, Place, Session, View
from spinshelf_desktop.sidebar import Sidebar
from spinshelf_desktop.upkeep import Upkeep
from spinshelf_desktop.views.library import LibraryPage
from spinshelf_desktop.views.page import Page
from spinshelf_desktop.views.registry import PAGES
from spinshelf_desktop.widgets.basics import passing_menu
from spinshelf_desktop.widgets.feedback import Toast
from spinshelf_desktop.widgets.layout import tab_stops
from spinshelf_engine import ops
from spinshelf_engine.domain.records import Paper
from spinshelf_engine.domain.topics import Topic

_ASIDE = (View.SIMILAR, View.MERGES, View.MATCHES)
"""Views that the sidebar does not list."""


class Window(QMainWindow):
    def __init__(self, home: Path, memory: QSettings) -> None:
        super().__init__()
        self.memory = memory
        self.session = session = Session(home, self)
        self.upkeep = Upkeep(session)
        self.selection = Selection(session)
        self.sidebar = Sidebar(session)
        self.detail = DetailPane(session, self.selection)
        self._pages: dict[View, Page] = {}
        self._stack = QStackedWidget()
        self._trail: list[Place] = []
        self._splitter = QSplitter(childrenCollapsible=False, handleWidth=1)
        for pane, stretch in ((self.sidebar, 0), (self._stack, 3), (self.detail, 2)):
            self._splitter.addWidget(pane)
            self._splitter.setStretchFactor(self._splitter.count() - 1, stretch)
        self.setCentralWidget(self._splitter)
        self.toast = Toast(self, self._stack)
        self.setAcceptDrops(True)
        menus.build(self)
        self._recall_layout()
        session.tasks.failed.connect(self._report)
        session.remarked.connect(self.toast.say)
        session.visited.connect(self._visit)
        session.revealed.connect(self._reveal)
        session.snapshot_changed.connect(self._follow_topics)
        self.page = self._page(View.FOR_YOU)
        session.announce(Change(0))
        self._show(self.page.place)
        self.upkeep.prepare_if_needed()
        session.changed.connect(lambda change: self.page.follow(change))

    def go_back(self) -> None:
        if self._trail:
            self._show(self._trail.pop(), returning=True)

    def undo(self) -> None:
        if self.toast.offers_undo:
            self.toast.button.click()
        else:
            triage.undo(self.session)

    def refresh(self) -> None:
        self.page.sort_afresh()

    def focus_search(self) -> None:
        if not (self.page.search and self.page.search.isVisible()):
            self.session.visit(View.LIBRARY)
        assert self.page.search
        self.page.search.setFocus()
        self.page.search.selectAll()

    def sort_library(self, column: int) -> None:
        if not isinstance(self.page, LibraryPage):
            self.session.visit(View.LIBRARY)
        assert isinstance(self.page, LibraryPage)
        self.page.table.sort_by(column)

    def next_pane(self) -> None:
        focused = self.focusWidget()
        if focused and self.sidebar.isAncestorOf(focused):
            self.page.take_focus()
        elif focused and self._stack.isAncestorOf(focused) and self.detail.scroller.isVisible():
            self.detail.scroller.setFocus()
        else:
            self.sidebar.list.setFocus()

    def focusNextPrevChild(self, next: bool) -> bool:
        """Qt's own order is that of creation, and pages are made as they are needed."""
        stops = [
            stop for pane in (self.sidebar, self._stack, self.detail, self.toast) for stop in tab_stops(pane)
        ]
        focused = self.focusWidget()
        step, first_of_page = 1 if next else -1, len(tab_stops(self.sidebar))
        place = stops.index(focused) + step if focused in stops else first_of_page
        stops[place % len(stops)].setFocus(Qt.FocusReason.TabFocusReason)
        return True

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _files(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        # Never the proposed action: after a move, a file manager deletes the original.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        for path in _files(event.mimeData()):
            self.page.receive(path)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.page.leave()
        self.session.tasks.close()
        self.memory.setValue("geometry", self.saveGeometry())
        if self.detail.isVisible():
            self.memory.setValue("panes", self._splitter.saveState())
        super().closeEvent(event)

    def _report(self, error: Exception) -> None:
        # It may be claiming what has just failed.
        self.toast.hide()
        profile.report(self.session, error)

    def _recall_layout(self) -> None:
        letter = self.fontMetrics().horizontalAdvance("0")
        self.resize(self.screen().availableSize().boundedTo(QSize(180 * letter, 112 * letter)))
        geometry, panes = self.memory.value("geometry"), self.memory.value("panes")
        if isinstance(geometry, QByteArray):
            self.restoreGeometry(geometry)
        if not (isinstance(panes, QByteArray) and self._splitter.restoreState(panes)):
            rest = self.width() - 28 * letter
            self._splitter.setSizes([28 * letter, round(rest * 0.57), round(rest * 0.43)])

    def _page(self, view: View) -> Page:
        """Pages are made on the first visit, which keeps the launch short."""
        if view not in self._pages:
            page = self._pages[view] = PAGES[view](self.session)
            page.chosen.connect(self._show_selected)
            page.back.clicked.connect(self.go_back)
            for papers in page.findChildren(QAbstractItemView, "papers"):
                papers.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
                papers.customContextMenuRequested.connect(partial(self._offer_menu, papers))
                papers.doubleClicked.connect(self.selection.open.trigger)
            self._stack.addWidget(page)
        return self._pages[view]

    def _visit(self, place: Place) -> None:
        if place != self.page.place:
            selected = self.page.selected()
            self._trail.append(replace(self.page.place, paper_id=selected[0].paper.id if selected else None))
            self._show(place)
        elif place.paper_id is not None:
            self._show(place)
        self.page.take_focus()

    def _show(self, place: Place, returning: bool = False) -> None:
        self.page.leave()
        self.page = self._page(place.view)
        self._stack.setCurrentWidget(self.page)
        self.page.enter(place, returning)
        self.sidebar.show_place(place)
        by_link = place.paper_id is not None and not returning
        is_aside = place.view in _ASIDE or (place.view is View.LIBRARY and place.subject is not None)
        self.page.back.setVisible(bool(self._trail) and (by_link or is_aside))
        self.setWindowTitle(f"{place.view} – Spinshelf")
        self.page.take_focus()
        self._show_selected()

    def _show_selected(self) -> None:
        self.detail.setVisible(self.page.wants_detail)
        self.detail.show_cards(self.page.selected(), replace(self.page.context, topic=self.page.topic))

    def _reveal(self, paper_id: int) -> None:
        """Shows a paper in the library if it is there, and otherwise in the detail pane."""

        def show(paper: Paper) -> None:
            if paper.in_library:
                self.session.visit(View.LIBRARY, paper_id=paper.id)
            else:
                self.detail.peek(paper, back=self._show_selected)

        if at_hand := self.page.paper_at_hand(paper_id):
            show(at_hand)
        else:
            self.session.tasks.run(ops.papers.paper, paper_id).then(lambda detail: show(detail.paper))

    def _follow_topics(self) -> None:
        """The topic on show may have been renamed or deleted, here or by another program."""
        by_id = {topic.id: topic for topic in self.session.snapshot.topics}
        self._trail = [
            place
            for place in self._trail
            if not isinstance(place.subject, Topic) or place.subject in by_id.values()
        ]
        shown = self.page.topic
        if shown and shown != by_id.get(shown.id):
            self._show(Place(self.page.view, by_id[shown.id]) if shown.id in by_id else Place(View.FOR_YOU))

    def _offer_menu(self, papers: QAbstractItemView, point: QPoint) -> None:
        menu = passing_menu(self)
        self.selection.fill_menu(menu)
        menu.popup(papers.viewport().mapToGlobal(point))


def _files(dragged: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in dragged.urls() if url.isLocalFile()]
