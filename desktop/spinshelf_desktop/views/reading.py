"""The reading list, and the history of ratings."""

from functools import partial

from spinshelf_desktop.commands import sharing, triage
from spinshelf_desktop.look import wording
from spinshelf_desktop.session import Change, Session, View
from spinshelf_desktop.views.page import CardPage
from spinshelf_desktop.widgets.basics import Button, menu_button, tabs
from spinshelf_desktop.widgets.cards import Card
from spinshelf_engine import ops
from spinshelf_engine.domain.wording import RATED, counted


class ReadingPage(CardPage):
    view = View.READING
    watches = Change.PAPERS | Change.RATINGS

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.tabs = tabs("Part of the reading list", "To read", "Read")
        self.tabs.currentChanged.connect(self.reload_from_top)
        export = partial(
            sharing.fill_export_menu, session, lambda: [card.paper.id for card in self.list.cards]
        )
        self._export = menu_button("Export", export, "export", "quiet")
        self.subtitle.setText("The papers that you kept, or saved for later")
        self._mark = Button("Mark as read", self._mark_selected, "check", "quiet")
        self.arrange((self._mark, self._export), self.tabs)

    def reload(self) -> None:
        self.load(self._show, ops.triage.reading_list)

    def _mark_selected(self) -> None:
        if papers := [card.paper for card in self.selected()]:
            triage.mark_read(self.session, papers, not self.tabs.currentIndex())

    def _show(self, items: list[ops.triage.ReadingItem]) -> None:
        to_read, read = [], []
        for item in items:
            judgement = item.judgement
            if judgement.read_at:
                read.append(Card(item.paper, note=f"Read {wording.day(judgement.read_at)}", icon="check"))
            else:
                note = f"{RATED[judgement.rating]} {wording.day(judgement.rated_at)}"
                to_read.append(Card(item.paper, note=note, icon=judgement.rating))
        self.tabs.setTabText(0, f"To read  {len(to_read)}")
        self.tabs.setTabText(1, f"Read  {len(read)}")
        cards = read if self.tabs.currentIndex() else to_read
        self._export.setEnabled(bool(cards))
        self._mark.setEnabled(bool(cards))
        self._mark.rename("Mark as unread" if self.tabs.currentIndex() else "Mark as read")
        self.show_cards(cards)
        if not cards and self.tabs.currentIndex():
            self.show_empty("check", "Nothing marked as read", "Select a paper under To read, and press R.")
        elif not cards:
            how = "Press K to keep a recommended paper, or L to save it for later, and it waits here."
            self.show_empty(
                "reading",
                "Nothing to read",
                how,
                self.way_to(View.FOR_YOU),
            )


class HistoryPage(CardPage):
    view = View.HISTORY
    watches = Change.PAPERS | Change.RATINGS

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.list.setUniformItemSizes(True)
        self._undo = Button("Undo the latest", partial(triage.undo, session), "undo", "quiet")
        self.arrange((self._undo,))

    def reload(self) -> None:
        self.load(self._show, ops.triage.history)

    def _show(self, entries: list[ops.triage.HistoryEntry]) -> None:
        self.subtitle.setText(f"{counted(len(entries), 'rating')}, the latest first")
        self._undo.setEnabled(bool(entries))
        self.show_cards([self._card(entry) for entry in entries])
        if not entries:
            text = "Every Keep, Later and Dismiss is listed here, and can be changed."
            self.show_empty(
                "history",
                "No ratings yet",
                text,
                self.way_to(View.FOR_YOU),
            )

    @staticmethod
    def _card(entry: ops.triage.HistoryEntry) -> Card:
        change = entry.change
        done = RATED[change.rating] if change.rating else "Cleared"
        before = f"was {RATED[change.previous].lower()}" if change.previous else ""
        return Card(
            entry.paper,
            note=wording.joined([f"{done} {wording.day(change.at)}", before]),
            icon=change.rating or "undo",
        )
