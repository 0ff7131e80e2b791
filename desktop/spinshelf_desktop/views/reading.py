"""The reading list, and the history of ratings."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QMenu

from spinshelf_desktop.commands import sharing, triage
from spinshelf_desktop.look import wording
from spinshelf_desktop.session import Change, Session, View
from spinshelf_desktop.views.page import CardPage
from spinshelf_desktop.widgets.basics import Button, Chooser, menu_button, offer, tabs
from spinshelf_desktop.widgets.cards import Card
from spinshelf_desktop.widgets.filters import SearchField
from spinshelf_desktop.widgets.layout import STRETCH, row
from spinshelf_engine import ops
from spinshelf_engine.domain.text import fold
from spinshelf_engine.domain.wording import RATED, SCREENED, counted

_ORDERS: dict[str, Callable[[ops.triage.ReadingItem], Any]] = {
    "Latest first": lambda item: 0,
    "By topic": lambda item: (not item.topic, fold(item.topic)),
    "Newest papers": lambda item: -(item.paper.record.year or 0),
    "Most cited": lambda item: -(item.paper.record.cited_by_count or 0),
    "By title": lambda item: fold(item.paper.record.title),
}


class ReadingPage(CardPage):
    view = View.READING
    watches = Change.PAPERS | Change.RATINGS | Change.TOPICS | Change.NOTES

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.tabs = tabs("Part of the reading list", "To read", "Read")
        self.tabs.currentChanged.connect(self.reload_from_top)
        self.search = self._words = SearchField("Search papers, notes and tags")
        self._words.textChanged.connect(self.reload_from_top)
        self._words.left.connect(self.take_focus)
        self._order = Chooser("Order", {name: name for name in _ORDERS})
        self._order.setMinimumContentsLength(11)
        self._order.currentIndexChanged.connect(self.reload_from_top)
        self._export = menu_button("Export", self._fill_export_menu, "export", "quiet")
        self.subtitle.setText("The papers that you kept, or saved for later")
        self._mark = Button("Mark as read", self._mark_selected, "check", "quiet")
        history = Button("History of all ratings", partial(session.visit, View.HISTORY), "history", "icon")
        self.arrange(
            (self._export, history), row(self._words, self._order), row(self.tabs, STRETCH, self._mark)
        )

    def reload(self) -> None:
        self.load(self._show, ops.triage.reading_list, self._words.text())

    def _mark_selected(self) -> None:
        if papers := [card.paper for card in self.selected()]:
            triage.mark_read(self.session, papers, not self.tabs.currentIndex())

    def _fill_export_menu(self, menu: QMenu) -> None:
        sharing.fill_export_menu(self.session, lambda: [card.paper.id for card in self.list.cards], menu)
        menu.addSeparator()
        offer(menu, "Every decision, with notes…", partial(sharing.export_decisions, self.session))

    def _show(self, items: list[ops.triage.ReadingItem]) -> None:
        items = sorted(items, key=_ORDERS[self._order.currentText()])
        parts = [[item for item in items if bool(item.judgement.read_at) == read] for read in (False, True)]
        self.tabs.setTabText(0, f"To read  {len(parts[0])}")
        self.tabs.setTabText(1, f"Read  {len(parts[1])}")
        cards = [self._card(item) for item in parts[self.tabs.currentIndex()]]
        self.controls.setVisible(bool(items or self._words.text()))
        self._export.setEnabled(bool(cards))
        self._mark.setEnabled(bool(cards))
        self._mark.rename("Mark as unread" if self.tabs.currentIndex() else "Mark as read")
        self.show_cards(cards)
        if cards:
            return
        if self._words.text().strip():
            self.show_empty("search", "No paper matches", "", ("Clear the search", self._words.clear))
        elif self.tabs.currentIndex() and items:
            self.show_empty("check", "Nothing marked as read", "Select a paper under To read, and press R.")
        else:
            how = "Press K to keep a recommended paper, or L to save it for later, and it waits here."
            self.show_empty("reading", "Nothing to read", how, self.way_to(View.FOR_YOU))

    def _card(self, item: ops.triage.ReadingItem) -> Card:
        """The user's own note says more than the reason that was given then, which the detail pane still has."""
        judgement, is_grouped = item.judgement, self._order.currentText() == "By topic"
        if judgement.read_at:
            when = "check", wording.joined(["Read", wording.day(judgement.read_at)])
        else:
            when = (
                judgement.rating,
                wording.joined([RATED[judgement.rating], wording.day(judgement.rated_at)]),
            )
        own = ("tag", ", ".join(item.tags)), ("note", "Your note" if item.note else "")
        return Card(
            item.paper,
            note=" ".join(item.note.split()) or judgement.reason,
            section=(item.topic or "No topic") if is_grouped else "",
            marks=tuple(
                mark for mark in (when, *own, ("topic", "" if is_grouped else item.topic)) if mark[1]
            ),
        )


class HistoryPage(CardPage):
    view = View.HISTORY
    watches = Change.PAPERS | Change.RATINGS

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.list.setUniformItemSizes(True)
        self._undo = Button("Undo the latest", partial(triage.undo, session, True), "undo", "quiet")
        self.arrange((self._undo,))

    def reload(self) -> None:
        self.load(self._show, ops.triage.history)

    def _show(self, entries: list[ops.triage.HistoryEntry]) -> None:
        self.subtitle.setText(f"{counted(len(entries), 'rating')}, the latest first" if entries else "")
        self._undo.setEnabled(bool(entries))
        self.show_cards([self._card(entry) for entry in entries])
        if not entries:
            text = "Every rating is listed here, and can be changed."
            self.show_empty("history", "No ratings yet", text, self.way_to(View.FOR_YOU))

    @staticmethod
    def _card(entry: ops.triage.HistoryEntry) -> Card:
        change, words = entry.change, SCREENED if entry.review else RATED
        done = words[change.rating] if change.rating else "Cleared"
        before = f"was {words[change.previous].lower()}" if change.previous else ""
        return Card(
            entry.paper,
            note=wording.joined([done, wording.day(change.at), before, entry.review]),
            icon=change.rating or "undo",
            topic=entry.review,
        )
