"""What has arrived since the last visit."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QMenu

from spinshelf_desktop.commands import online, sharing, sources
from spinshelf_desktop.look import wording
from spinshelf_desktop.session import Change, Session, View
from spinshelf_desktop.views.triage import TriagePage
from spinshelf_desktop.widgets.basics import Button, menu_button, notice, offer
from spinshelf_desktop.widgets.cards import Card
from spinshelf_desktop.widgets.layout import column, refill
from spinshelf_engine import ops
from spinshelf_engine.domain import list_wording
from spinshelf_engine.domain.list_wording import WEAKER
from spinshelf_engine.domain.lists import Listing, New, Query, Status
from spinshelf_engine.domain.online import Ending, Outcome
from spinshelf_engine.domain.ranking import Section
from spinshelf_engine.domain.wording import counted

_DIGESTS = {"html": "Web page…", "md": "Markdown…", "atom": "Atom feed…"}
_EARLIER = "From your last look"
_CHANGES = "Changes to papers in your library"


class NewPage(TriagePage):
    view = View.NEW

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._fresh = Listing()
        self._news = Listing()
        """The last that had any, for the digest."""
        self._earlier: dict[int, Card] = {}
        """What was shown since the window opened, so that leaving and coming back loses nothing."""
        self._is_seen = True
        self._fetch = partial(online.fetch, session)
        self._digest = menu_button("Save digest", self._fill_digest_menu, "export", "quiet")
        self._trouble = column()
        tools = (self.resort, Button("Find papers", self._fetch, "online", "quiet"), self._digest)
        self.arrange(tools, self._trouble)

    def leave(self) -> None:
        super().leave()
        if not self._is_seen:
            self.session.change(Change(0), ops.arrivals.mark_shown, self._fresh)
            self._is_seen = True

    def reload(self) -> None:
        query = Query(among=New(), top=None, brief=True)
        self.load(
            self._show, lambda profile: (ops.listing.find(profile, query), ops.online.last_fetch(profile))
        )

    def _acknowledge(self) -> None:
        retracted = [each.paper.id for each in self._fresh.changes if each.retracted]
        self.session.change(Change.PAPERS, ops.arrivals.acknowledge_retractions, retracted)

    def _show(self, found: tuple[Listing, Outcome | None]) -> None:
        fresh, last_fetch = found
        has_news = bool(fresh.changes or any(each.section is not Section.WAITING for each in fresh.cards))
        if self._is_seen:
            shown = (card for card in self._cards(self._news) if not _is_folded(card))
            self._earlier |= {card.paper.id: replace(card, section=_EARLIER) for card in shown}
        if has_news or not self._is_seen:
            self._news = fresh
        self._fresh, self._is_seen = fresh, False
        cards = self.folded(self._with_earlier(self._cards(fresh)))
        stopped = last_fetch if last_fetch and last_fetch.ending is not Ending.FINISHED else None
        trouble = stopped and f"{online.STOPPED[stopped.ending]}, so there may be more than these."
        retracted = sum(each.retracted for each in fresh.changes)
        withdrawn = f"Your library has {counted(retracted, 'retracted paper')}."
        refill(
            self._trouble,
            notice(trouble, Button("Try again", self._fetch, look="link"), tone="danger")
            if trouble
            else None,
            notice(withdrawn, Button("Got it", self._acknowledge, look="link"), tone="danger")
            if retracted
            else None,
        )
        self.controls.setVisible(bool((stopped or retracted) and cards))
        if not has_news:
            since = "Nothing newer has arrived since you looked at these"
        elif fresh.visit and fresh.visit.is_first:
            since = "The best of the latest year, on this first visit"
        else:
            since = list_wording.note(fresh) or "The best arrivals since your last visit"
        self.subtitle.setText(since if cards else "")
        self._digest.setEnabled(bool(cards))
        if self.from_top and self.wanted is None:
            # The keys start at the first paper to rate, unless that would scroll the changes out of sight.
            self.wanted = next((card.paper.id for card in cards[:4] if card.section != _CHANGES), None)
        self.show_ranked(cards)
        if not cards:
            self._explain_empty(fresh, stopped)

    def _cards(self, arrivals: Listing) -> list[Card]:
        changes = [
            Card(each.paper, note=each.text, icon="warning" if each.retracted else "info", section=_CHANGES)
            for each in arrivals.changes
        ]
        return changes + [
            Card.of(each, heading)
            for heading, items in list_wording.sections(arrivals)
            for each in items
            if not self.session.rating_of(each.paper.id)
        ]

    def _with_earlier(self, cards: list[Card]) -> list[Card]:
        shown = {card.paper.id for card in cards}
        earlier = [
            card
            for paper_id, card in self._earlier.items()
            if paper_id not in shown and not (card.recommended and self.session.rating_of(paper_id))
        ]
        return sorted(cards + earlier, key=_is_folded)

    def _explain_empty(self, fresh: Listing, stopped: Outcome | None) -> None:
        snapshot = self.session.snapshot
        unfold = [(self.list.unfold.accessibleName(), self.list.unfold.click)] if self.weaker else []
        if not (snapshot.overview.library or snapshot.topics):
            self.show_no_library("new", "New papers are chosen to suit the ones that you have.")
        elif stopped:
            text = f"{wording.sentence_case(wording.day(stopped.at))}: {stopped.message}"
            self.show_empty(
                "warning", online.STOPPED[stopped.ending], text, ("Try again", self._fetch), *unfold
            )
        else:
            title, text = (
                "Nothing new",
                list_wording.note(fresh) or "You have been through all the good ones.",
            )
            if fresh.status is Status.NOTHING_GOOD:
                title, text = "Nothing good this week", list_wording.arrived_in_vain(fresh)
            add = ("Add a file…", partial(sources.add_to_pool, self.session))
            self.show_empty("check", title, text, ("Find papers", self._fetch), *(unfold or [add]))

    def _fill_digest_menu(self, menu: QMenu) -> None:
        for format, caption in _DIGESTS.items():
            offer(menu, caption, partial(sharing.save_digest, self.session, self._news, format))


def _is_folded(card: Card) -> bool:
    """An alert is never folded, however weak."""
    return card.section == WEAKER
