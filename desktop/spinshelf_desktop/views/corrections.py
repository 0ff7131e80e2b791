"""Checking what Spinshelf decided by itself: which records are one paper, and what was found online."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker

from spinshelf_desktop.commands import online
from spinshelf_desktop.look import wording
from spinshelf_desktop.session import Change, Place, Session, View
from spinshelf_desktop.views.page import CardPage
from spinshelf_desktop.widgets.basics import Button, Label, tabs
from spinshelf_desktop.widgets.cards import Card
from spinshelf_desktop.widgets.layout import STRETCH, row
from spinshelf_engine import ops
from spinshelf_engine.domain.online import MatchState, PaperMatch
from spinshelf_engine.domain.records import Paper
from spinshelf_engine.domain.wording import counted

_STATES = {
    MatchState.DOUBTFUL: "Doubtful",
    MatchState.UNMATCHED: "Unmatched",
    MatchState.MATCHED: "Matched",
    MatchState.WAITING: "Not looked up",
}
_PRIVATE = "Held back as private. You can release it under Sources"


class MergesPage(CardPage):
    view = View.MERGES
    watches = Change.PAPERS

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.list.setUniformItemSizes(True)
        self.arrange()

    def reload(self) -> None:
        self.load(self._show, ops.papers.merged_papers)

    def _show(self, papers: list[Paper]) -> None:
        about = f"{counted(len(papers), 'paper')} made of several records. Separate any under “Merged from”."
        self.subtitle.setText(about if papers else "")
        self.show_cards([Card(paper) for paper in papers])
        if not papers:
            how = "To merge two papers yourself, select both and use the Paper menu."
            self.show_empty("similar", "Nothing was merged", how)


class MatchesPage(CardPage):
    view = View.MATCHES
    watches = Change.PAPERS

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.list.setUniformItemSizes(True)
        self.subtitle.setText("A match brings citations and an abstract. A doubtful one waits for your word")
        self.tabs = tabs("State of the match", *_STATES.values())
        self.tabs.currentChanged.connect(self.reload_from_top)
        self._arriving = True
        self._accept = Button("Right match", partial(self._correct, ops.online.accept_match), "check")
        self._reject = Button("Wrong match", partial(self._correct, ops.online.reject_match), "dismiss")
        self._identify = Button("Enter an id…", lambda: online.set_match(session, self.selected()[0].paper))
        self._found = Label(tone="muted", wrap=True)
        self._found.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 4)
        self.arrange((), self.tabs, row(self._accept, self._reject, self._identify, STRETCH), self._found)
        self.chosen.connect(self._follow_selection)
        self._follow_selection()

    @property
    def _state(self) -> MatchState:
        return list(_STATES)[self.tabs.currentIndex()]

    def enter(self, place: Place, returning: bool = False) -> None:
        self._arriving = not returning
        super().enter(place, returning)

    def reload(self) -> None:
        self.load(self._show, ops.online.coverage)

    def _show(self, matches: list[PaperMatch]) -> None:
        for place, (state, caption) in enumerate(_STATES.items()):
            self.tabs.setTabText(place, f"{caption}  {sum(_tab_of(match) is state for match in matches):,}")
        if self._arriving:
            self._arriving, present = False, {_tab_of(match) for match in matches}
            with QSignalBlocker(self.tabs):
                self.tabs.setCurrentIndex(
                    next((at for at, state in enumerate(_STATES) if state in present), 0)
                )
        cards = [self._card(match) for match in matches if _tab_of(match) is self._state]
        self.show_cards(cards)
        if not cards:
            self.show_empty(
                "online",
                "No papers here",
                "The other tabs have the rest of your library.",
                ("Find papers", partial(online.fetch, self.session)),
            )

    @staticmethod
    def _card(match: PaperMatch) -> Card:
        if match.held_back:
            return Card(match.paper, note=_PRIVATE)
        if match.found:
            return Card(match.paper, note=wording.described(match.found), icon="online")
        return Card(
            match.paper, note="Not looked up yet" if match.state is MatchState.WAITING else "No match online"
        )

    def _correct(self, op: Callable[[ops.Profile, int], None]) -> None:
        for card in self.selected():
            self.session.change(Change.PAPERS, op, card.paper.id)

    def _follow_selection(self) -> None:
        cards, has_match = self.selected(), self._state in (MatchState.DOUBTFUL, MatchState.MATCHED)
        self._accept.setEnabled(bool(cards) and self._state is MatchState.DOUBTFUL)
        self._reject.setEnabled(bool(cards) and has_match)
        self._found.setVisible(has_match)
        self._identify.setEnabled(len(cards) == 1)
        self._found.setText(
            f"Found online: {cards[0].note}" if len(cards) == 1 and cards[0].icon == "online" else ""
        )


def _tab_of(match: PaperMatch) -> MatchState:
    return MatchState.WAITING if match.held_back else match.state
