"""What has arrived since the last visit."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QMenu

from spinshelf_desktop.commands import online, sharing, sources
from spinshelf_desktop.look import wording
from spinshelf_desktop.session import Change, Session, View
from spinshelf_desktop.views.triage import WEAKER, TriagePage
from spinshelf_desktop.widgets.basics import Button, menu_button, notice, offer
from spinshelf_desktop.widgets.cards import Card
from spinshelf_desktop.widgets.layout import column, refill
from spinshelf_engine import ops
from spinshelf_engine.domain.online import Ending, Outcome

_DIGESTS = {"html": "Web page…", "md": "Markdown…", "atom": "Atom feed…"}
_EARLIER = "From your last look"
_CHANGES = "Changes to papers in your library"


class NewPage(TriagePage):
    view = View.NEW

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._fresh = ops.arrivals.Arrivals()
        self._news = ops.arrivals.Arrivals()
        """The last that had any, for the digest."""
        self._earlier: dict[int, Card] = {}
        """What was shown since the window opened, so that leaving and coming back loses nothing."""
        self._is_seen = True
        self._fetch = partial(online.fetch, session)
        self._digest = menu_button("Save digest", self._fill_digest_menu, "export", "quiet")
        self._trouble = column()
        tools = (self.resort, Button("Look online", self._fetch, "online", "quiet"), self._digest)
        self.arrange(tools, self._trouble)

    def leave(self) -> None:
        super().leave()
        if not self._is_seen:
            self.session.change(Change(0), ops.arrivals.mark_shown, self._fresh)
            self._is_seen = True

    def reload(self) -> None:
        self.load(
            self._show,
            lambda profile: (ops.arrivals.new_papers(profile, brief=True), ops.online.last_fetch(profile)),
        )

    def _show(self, found: tuple[ops.arrivals.Arrivals, Outcome | None]) -> None:
        fresh, last_fetch = found
        has_news = bool(fresh.changes or fresh.alerts or fresh.by_topic or fresh.weak)
        if self._is_seen:
            shown = (card for card in self._cards(self._news) if not _is_folded(card))
            self._earlier |= {card.paper.id: replace(card, section=_EARLIER) for card in shown}
        if has_news or not self._is_seen:
            self._news = fresh
        self._fresh, self._is_seen = fresh, False
        cards = self.folded(self._with_earlier(self._cards(fresh)))
        stopped = last_fetch if last_fetch and last_fetch.ending is not Ending.FINISHED else None
        if stopped:
            trouble = f"{online.STOPPED[stopped.ending]}, so there may be more than these."
            refill(
                self._trouble, notice(trouble, Button("Try again", self._fetch, look="link"), tone="danger")
            )
        self.controls.setVisible(bool(stopped and cards))
        if not has_news:
            since = "Nothing newer has arrived since you looked at these"
        elif fresh.first_visit:
            since = "The best of the latest year, on this first visit"
        else:
            since = fresh.note or "The best arrivals since your last visit"
        self.subtitle.setText(since if cards else "")
        self._digest.setEnabled(bool(cards))
        if self.from_top and self.wanted is None:
            # The keys start at the first paper to rate, unless that would scroll the changes out of sight.
            self.wanted = next((card.paper.id for card in cards[:4] if card.section != _CHANGES), None)
        self.show_ranked(cards)
        if not cards:
            self._explain_empty(fresh.note, stopped)

    def _cards(self, arrivals: ops.arrivals.Arrivals) -> list[Card]:
        changes = [
            Card(each.paper, note=each.text, icon="warning" if each.retracted else "info", section=_CHANGES)
            for each in arrivals.changes
        ]
        return changes + [
            Card.of(each, heading)
            for heading, items in (*arrivals.sections, (WEAKER, arrivals.weak))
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

    def _explain_empty(self, note: str, stopped: Outcome | None) -> None:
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
            rest = note.rpartition(": ")[2]
            text = wording.sentence_case(rest) or "You have been through all the good ones."
            add = ("Add a file…", partial(sources.add_to_pool, self.session))
            title = "Nothing good this week" if self.weaker and rest else "Nothing new"
            self.show_empty("check", title, text, ("Look online…", self._fetch), *(unfold or [add]))

    def _fill_digest_menu(self, menu: QMenu) -> None:
        for format, caption in _DIGESTS.items():
            offer(menu, caption, partial(sharing.save_digest, self.session, self._news, format))


def _is_folded(card: Card) -> bool:
    """An alert is never folded, however weak."""
    return card.section == WEAKER
