"""The three panes, and moving back and forth between views, pages and papers."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QByteArray, QPoint, Qt
from PySide6.QtWidgets import QAbstractItemView, QSizePolicy, QSplitter, QStackedWidget, QWidget

from spinshelf_desktop.commands import triage
from spinshelf_desktop.commands.selection import Selection
from spinshelf_desktop.detail.pane import Context, DetailPane
from spinshelf_desktop.session import Change, Place, Session, View
from spinshelf_desktop.sidebar import Sidebar
from spinshelf_desktop.views.library import LibraryPage
from spinshelf_desktop.views.page import Page
from spinshelf_desktop.views.registry import new_page
from spinshelf_desktop.widgets.basics import passing_menu
from spinshelf_desktop.widgets.cards import Card
from spinshelf_desktop.widgets.feedback import Toast
from spinshelf_desktop.widgets.layout import tab_stops
from spinshelf_desktop.work.tasks import Pause
from spinshelf_engine import ops
from spinshelf_engine.domain.records import Paper
from spinshelf_engine.domain.topics import Topic


class Panes(QSplitter):
    def __init__(self, session: Session) -> None:
        super().__init__(childrenCollapsible=False, handleWidth=1)
        self.session = session
        self.selection = Selection(session)
        self.sidebar = Sidebar(session)
        self.detail = DetailPane(session, self.selection)
        self._pages: dict[View, Page] = {}
        self._stack = QStackedWidget()
        self._behind: list[Place] = []
        self._ahead: list[Place] = []
        self._peeking: Place | None = None
        self._usual_layout = QByteArray()
        self._typing = Pause(session.tasks, 200, self._end_typing)
        for pane, stretch in ((self.sidebar, 0), (self._stack, 1), (self.detail, 1)):
            self.addWidget(pane)
            self.setStretchFactor(self.count() - 1, stretch)
        self.toast = Toast(session.window, self._stack)
        self.sidebar.back.clicked.connect(self.go_back)
        self.sidebar.forward.clicked.connect(self.go_forward)
        self.detail.back.clicked.connect(self.go_back)
        self.detail.notes.left.connect(lambda: self.page.focus_list())
        self.detail.notes.typed.connect(lambda paper_id: self.page.hold(paper_id))
        session.remarked.connect(self.toast.say)
        session.visited.connect(self._visit)
        session.revealed.connect(self._reveal)
        session.peeked.connect(self._peek)
        session.snapshot_changed.connect(self._follow_topics)
        self.page: Page = self._page(View.FOR_YOU)
        session.announce(Change(0))
        self._show(self.page.place)
        session.changed.connect(lambda change: self.page.follow(change))

    def go_back(self) -> None:
        self._retrace(self._behind, self._ahead)

    def go_forward(self) -> None:
        self._retrace(self._ahead, self._behind)

    def undo(self) -> None:
        if self.toast.offers_undo:
            self.toast.button.click()
        else:
            triage.undo(self.session)

    def focus_search(self) -> None:
        if not (self.page.search and self.page.search.isVisible()):
            self.session.visit(View.SEARCH)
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

    def move_focus(self, focused: QWidget | None, step: int) -> None:
        """Qt's own order is that of creation, and pages are made as they are needed."""
        panes = (self.sidebar, self._stack, self.detail, self.toast)
        stops = [stop for pane in panes for stop in tab_stops(pane)]
        place = stops.index(focused) + step if focused in stops else len(tab_stops(self.sidebar))
        reason = Qt.FocusReason.TabFocusReason if step > 0 else Qt.FocusReason.BacktabFocusReason
        stops[place % len(stops)].setFocus(reason)

    def _make_room(self, for_page: bool) -> None:
        """Narrows the detail pane, or gives it back the width that it had."""
        if for_page:
            self._usual_layout = self.saveState()
            side, rest = self.sidebar.width(), self.width() - self.sidebar.width()
            self.setSizes([side, round(rest * 0.68), round(rest * 0.32)])
        else:
            self.restoreState(self._usual_layout)

    def _page(self, view: View) -> Page:
        if view not in self._pages:
            page = self._pages[view] = new_page(view, self.session)
            page.chosen.connect(self._follow_selection)
            if page.search:
                page.search.textChanged.connect(lambda: self._typing.start())
                page.search.editingFinished.connect(self._end_typing)
            for papers in page.findChildren(QAbstractItemView, "papers"):
                papers.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
                papers.customContextMenuRequested.connect(partial(self._offer_menu, papers))
                papers.pressed.connect(self._stop_peeking)
                papers.doubleClicked.connect(self.selection.open.trigger)
            self._stack.addWidget(page)
        return self._pages[view]

    def _here(self) -> Place:
        first = next((card.paper.id for card in self.page.selected()), None)
        return self._peeking or replace(self.page.place, paper_id=first, peeked=None)

    def _leave_a_trace(self) -> None:
        self._behind.append(self._here())
        self._ahead.clear()

    def _retrace(self, onwards: list[Place], left: list[Place]) -> None:
        if onwards:
            left.append(self._here())
            self._show(onwards.pop(), returning=True)

    def _visit(self, place: Place) -> None:
        if isinstance(place.subject, Topic) and place.view is View.TOPIC and place.subject.is_review:
            place = replace(place, view=View.SCREENING)
        shown = self.page.place
        if (place.view, place.subject) != (shown.view, shown.subject) or place.paper_id is not None:
            self._leave_a_trace()
            self._show(place)
        self.page.take_focus()

    def _show(self, place: Place, returning: bool = False) -> None:
        self._peeking = None
        self.page.leave()
        # A stack is as wide as its widest page, unless it is told to ignore those that are out of sight.
        self.page.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        was_wide, self.page = self.page.wide, self._page(place.view)
        self.page.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        if self.page.wide != was_wide:
            self._make_room(self.page.wide)
        self._stack.setCurrentWidget(self.page)
        self.page.enter(place, returning)
        self._peeking = place if place.peeked else None
        self.sidebar.show_place(place)
        self.session.window.setWindowTitle(f"{self.page.title.text()} – Spinshelf")
        self.page.take_focus()
        self._show_selected()

    def _follow_selection(self) -> None:
        """While the user types a search, the list answers each key, and the detail pane waits for a pause."""
        if not self._typing.isActive():
            self._show_selected()

    def _end_typing(self) -> None:
        self._typing.stop()
        self._show_selected()

    def _show_selected(self) -> None:
        cards, peeking = self.page.selected(), self._peeking
        if peeking and peeking.peeked and {card.paper.id for card in cards} <= {peeking.paper_id}:
            self.detail.show_cards([Card(peeking.peeked)], Context(peeking=True))
        else:
            self._peeking = None
            # The library only lists a topic's papers. Rating one there says nothing about the topic.
            topic = None if self.page.view is View.LIBRARY else self.page.topic
            self.detail.show_cards(cards, replace(self.page.context, topic=topic))
        self.detail.setVisible(self.page.wants_detail or bool(self._peeking))
        self.sidebar.back.setEnabled(bool(self._behind))
        self.sidebar.forward.setEnabled(bool(self._ahead))

    def _peek(self, paper: Paper) -> None:
        self._leave_a_trace()
        self._peeking = replace(self._here(), peeked=paper)
        self._show_selected()

    def _stop_peeking(self) -> None:
        self._peeking = None
        self._show_selected()

    def _reveal(self, paper_id: int) -> None:
        def show(paper: Paper) -> None:
            if paper.in_library:
                self.session.visit(View.LIBRARY, paper_id=paper.id)
            else:
                self._peek(paper)

        if at_hand := self.page.paper_at_hand(paper_id):
            show(at_hand)
        else:
            self.session.tasks.run(ops.papers.paper, paper_id).then(lambda detail: show(detail.paper))

    def _follow_topics(self) -> None:
        """The topic on show may have been renamed or deleted, here or by another program."""
        by_id = {topic.id: topic for topic in self.session.snapshot.topics}
        for trail in (self._behind, self._ahead):
            trail[:] = [
                place
                for place in trail
                if not isinstance(place.subject, Topic) or place.subject in by_id.values()
            ]
        shown = self.page.topic
        if shown and shown != by_id.get(shown.id):
            self._show(Place(self.page.view, by_id[shown.id]) if shown.id in by_id else Place(View.FOR_YOU))

    def _offer_menu(self, papers: QAbstractItemView, point: QPoint) -> None:
        menu = passing_menu(self)
        self.selection.fill_menu(menu)
        menu.popup(papers.viewport().mapToGlobal(point))
