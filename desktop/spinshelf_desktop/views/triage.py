"""A list of recommendations that the user works through, and that never jumps under the hand."""

from spinshelf_desktop.session import Change, Place, Session
from spinshelf_desktop.views.page import CardPage
from spinshelf_desktop.widgets.basics import Button
from spinshelf_desktop.widgets.cards import Card
from spinshelf_engine.domain.list_wording import WEAKER
from spinshelf_engine.domain.user_data import Rating
from spinshelf_engine.domain.wording import counted


class TriagePage(CardPage):
    """Once the user is at work, the cards in sight and above keep their order; the rest re-rank at once."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.resort = Button("New order", self.sort_afresh, "sync", "quiet")
        self.resort.setToolTip(
            "The papers in sight have kept their places. Show the list as it now ranks (F5)."
        )
        self.resort.hide()
        self.at_work = False
        """The user has rated or moved down, so the cards that they have reached keep their places."""
        self._papers_changed = False
        self._written_about: int | None = None
        self._before_rating: dict[int, list[Card]] = {}
        self._restored: list[Card] | None = None
        self.weaker = 0
        """How many papers are folded away."""
        self._unfolded = False
        self.list.unfold.clicked.connect(self._unfold)
        session.changed.connect(self._note_change)
        session.rating.connect(self._remove_rated)
        session.unrated.connect(self._bring_back)

    def enter(self, place: Place, returning: bool = False) -> None:
        self.at_work = returning and place.subject == self.place.subject
        self.from_top |= not returning
        self._unfolded &= self.at_work
        self._before_rating.clear()
        self._written_about = None
        super().enter(place, returning)

    def follow(self, change: Change) -> None:
        self.at_work = (self.at_work or self.list.currentIndex().row() > 0) and not change & Change.ORDER
        # Someone who has not left the first card wants the best paper there, not the one that it held.
        self.from_top |= (
            not self.at_work
            and not self.list.verticalScrollBar().value()
            and self.list.currentIndex().row() <= 0
        )
        super().follow(change)

    def hold(self, paper_id: int) -> None:
        self.at_work, self.from_top, self._written_about = True, False, paper_id

    def sort_afresh(self) -> None:
        self.at_work = False
        self.reload_from_top()

    def folded(self, cards: list[Card], is_all: bool = True) -> list[Card]:
        """Without the weaker papers, for which a button then stands. Unless these are all, it gives no number."""
        shown = [card for card in cards if self._unfolded or card.section != WEAKER]
        self.weaker = len(cards) - len(shown)
        self.list.unfold.rename(f"Show {counted(self.weaker, 'weaker paper') if is_all else 'weaker papers'}")
        self.list.unfold.setVisible(self.weaker > 0)
        return shown

    def _unfold(self) -> None:
        self._unfolded = self.at_work = True
        self.from_top = False
        self.take_focus()
        self.reload()

    def show_ranked(self, ranked: list[Card]) -> None:
        held = self._held(ranked) if self.at_work and not self.from_top else []
        held_ids = {card.paper.id for card in held}
        rest = [card for card in ranked if card.paper.id not in held_ids]
        if held:
            sections = list(dict.fromkeys(card.section for card in (held[-1], *rest)))
            rest.sort(key=lambda card: sections.index(card.section))
        cards = held + rest
        self.resort.setVisible(any(a.paper.id != b.paper.id for a, b in zip(cards, ranked, strict=False)))
        self._papers_changed, self._restored = False, None
        self.show_cards(cards)

    def _note_change(self, change: Change) -> None:
        self._papers_changed |= bool(change & Change.PAPERS)

    def _held(self, ranked: list[Card]) -> list[Card]:
        fresh = {card.paper.id: card for card in ranked}
        # A card that has only slipped off the end of the ranking stays; one that may be gone or owned does not.
        return [
            fresh.get(card.paper.id, card)
            for card in self._restored or self._reached()
            if card.paper.id in fresh
            or not (
                self.session.rating_of(card.paper.id)
                or (self._papers_changed and card.paper.id != self._written_about)
            )
        ]

    def _reached(self) -> list[Card]:
        return self.list.cards[: max(self.list.last_row_in_sight(), self.list.currentIndex().row()) + 1]

    def _remove_rated(self, paper_ids: list[int], rating: Rating | None) -> None:
        if self.isVisible() and rating:
            # A ranking that is already on its way would bring the papers back.
            self.query.drop()
            self.at_work = True
            self._before_rating |= dict.fromkeys(paper_ids, self._reached())
            self.list.show_cards(
                [card for card in self.list.cards if card.paper.id not in paper_ids or not card.recommended]
            )

    def _bring_back(self, paper_ids: list[int]) -> None:
        if self.isVisible() and paper_ids:
            self._restored = self._before_rating.pop(paper_ids[0], None)
            self.wanted = paper_ids[0]
