"""Screening for a review: the records that are left, the likeliest first, and the three piles."""

from functools import partial

from msgspec import Struct
from msgspec.structs import replace
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from spinshelf_desktop.commands import reviews, topics, triage
from spinshelf_desktop.detail.pane import Context
from spinshelf_desktop.dialogs import reviews as dialogs
from spinshelf_desktop.dialogs.frame import ask_text
from spinshelf_desktop.look import theme, wording
from spinshelf_desktop.session import Place, Session, View
from spinshelf_desktop.views.triage import TriagePage
from spinshelf_desktop.widgets.basics import Button, Label, Links, aside, menu_button, notice, tabs
from spinshelf_desktop.widgets.cards import Card
from spinshelf_desktop.work.tasks import Latest
from spinshelf_engine import ops
from spinshelf_engine.domain.lists import Query
from spinshelf_engine.domain.reviews import Counts, Protocol
from spinshelf_engine.domain.topics import Topic
from spinshelf_engine.domain.user_data import Rating
from spinshelf_engine.domain.wording import SCREENED, counted, whether_to_stop

_SHOWN = 30
_PILES = (None, Rating.KEEP, Rating.LATER, Rating.DISMISS)
_REASON_KEYS = "123456789"
_CRITERIA_LETTERS = 600


class _Found(Struct):
    cards: list[Card]
    counts: Counts
    protocol: Protocol


class ScreeningPage(TriagePage):
    view = View.SCREENING
    context = Context(screening=True)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._protocol, self._doubts_query = Protocol("", ()), Latest(session.tasks)
        self.piles = tabs("Piles", *map(_pile_name, _PILES))
        self.piles.currentChanged.connect(self._change_pile)
        self._criteria = aside("")
        self._reasons = Links("Exclude for a reason", "\u2002 ", tone="muted", font=theme.font(0.95))
        self._doubts = notice("", Button("Compare…", self._compare, look="link"))
        self._stop = notice("")
        for each in (self._doubts, self._stop):
            each.hide()
        counts = Button("Counts…", lambda: reviews.show_counts(session, self._topic), look="quiet")
        export = menu_button(
            "Export", lambda menu: reviews.fill_export_menu(session, self._topic, menu), "export", "quiet"
        )
        more = menu_button("Review actions", lambda menu: topics.fill_menu(session, self._topic, menu))
        self.arrange(
            (self.resort, counts, export, more),
            self._criteria,
            self._reasons,
            self._doubts,
            self._stop,
            self.piles,
        )
        for place, key in enumerate(_REASON_KEYS):
            QShortcut(QKeySequence(key), self, partial(self._exclude_by_key, place)).setAutoRepeat(False)
        QShortcut(QKeySequence("0"), self, self._ask_reason)

    def enter(self, place: Place, returning: bool = False) -> None:
        if place.subject != self.place.subject:
            self.place = replace(self.place, subject=place.subject)
            self._doubts.hide()
            self.piles.setCurrentIndex(0)
        super().enter(place, returning)
        self.title.setText(self._topic.name)

    def reload(self) -> None:
        self.load(self._show, _find, self._topic, self._pile)

    def _reached(self) -> list[Card]:
        """Only the paper being read keeps its place, since the order that learns is the point here."""
        return self.list.cards[: self.list.currentIndex().row() + 1]

    @property
    def _topic(self) -> Topic:
        assert self.topic
        return self.topic

    @property
    def _pile(self) -> Rating | None:
        return _PILES[self.piles.currentIndex()]

    def _change_pile(self) -> None:
        self.context = Context(screening=True, pile=self._pile)
        self.list.show_cards([])
        self.resort.hide()
        self.sort_afresh()

    def _compare(self) -> None:
        dialogs.DoubtsDialog(self.session, self._topic).open()

    def _exclude_by_key(self, place: int) -> None:
        for reason in self._protocol.reasons[place : place + 1]:
            self._exclude(reason)

    def _ask_reason(self) -> None:
        if self.selected():
            hint = "The reason joins this review's list, and gets a key."
            ask_text(self.session.window, "Exclude for a new reason", hint, "", "Exclude", self._exclude)

    def _exclude(self, reason: str) -> None:
        if papers := [card.paper for card in self.selected()]:
            triage.rate(self.session, papers, Rating.DISMISS, {}, self._topic, reason)

    def _show(self, found: _Found) -> None:
        self._show_protocol(found.protocol)
        self._show_counts(found.counts)
        self._doubts_query.ask(ops.screening.doubts, self._topic).then(self._show_doubts)
        if self._pile:
            self.show_cards(found.cards)
        else:
            self.show_ranked(found.cards)
        if not found.cards:
            self._show_nothing(found.counts)

    def _show_protocol(self, protocol: Protocol) -> None:
        self._protocol = protocol
        self._criteria.setText(wording.shortened(protocol.criteria, _CRITERIA_LETTERS))
        self._criteria.setToolTip(wording.tooltip(*protocol.criteria.splitlines()))
        self._criteria.setVisible(bool(protocol.criteria))
        listed = [
            # Each stays on one line with its key.
            (
                f"[{place}] {text}".replace(" ", "\xa0", 2) if place <= 9 else text,
                partial(self._exclude, text),
            )
            for place, text in enumerate(protocol.reasons, 1)
        ]
        self._reasons.show_parts([("Exclude for:", None), *listed, ("[0]\xa0Another…", self._ask_reason)])

    def _show_counts(self, counts: Counts) -> None:
        total = counts.screened + counts.left
        progress = f"{counts.screened:,} of {total:,} screened"
        self.subtitle.setText(
            wording.joined([progress, f"{counted(counts.duplicates, 'duplicate')} removed"])
        )
        sizes = (counts.left, counts.included, counts.maybe, counts.excluded)
        for place, (pile, size) in enumerate(zip(_PILES, sizes, strict=True)):
            self.piles.setTabText(place, f"{_pile_name(pile)} {size:,}")
        _tell(self._stop, whether_to_stop(counts) if counts.may_stop and counts.left else "")

    def _show_doubts(self, doubts: list[ops.screening.Doubt]) -> None:
        _tell(self._doubts, f"{counted(len(doubts), 'pair')} may be duplicates." if doubts else "")

    def _show_nothing(self, counts: Counts) -> None:
        if self._pile:
            back = ("Go on screening", partial(self.piles.setCurrentIndex, 0))
            self.show_empty(self._pile, "This pile is empty", "", back)
        elif counts.left:
            self.show_empty(
                "later", "Putting the records in order…", f"{counted(counts.left, 'record')} to go."
            )
        else:
            pile = Rating.LATER if counts.maybe else Rating.KEEP
            self.show_empty(
                "check",
                "Every record is screened",
                "Your searches themselves may have missed studies.",
                ("Export as CSV…", partial(reviews.export, self.session, self._topic, "csv")),
                (f"Open {SCREENED[pile]}", partial(self.piles.setCurrentIndex, _PILES.index(pile))),
            )


def _pile_name(pile: Rating | None) -> str:
    return SCREENED[pile] if pile else "To screen"


def _tell(box: QWidget, text: str) -> None:
    for label in box.findChildren(Label):
        label.setText(text)
    box.setVisible(bool(text))


def _find(profile: ops.Profile, topic: Topic, pile: Rating | None) -> _Found:
    if pile:
        decided = ops.screening.pile(profile, topic, pile)
        cards = [Card(paper, made.reason if pile is Rating.DISMISS else "", pile) for paper, made in decided]
    else:
        listing = ops.listing.find(profile, Query(topic, top=_SHOWN, brief=True))
        cards = [replace(Card.of(each), strength=None) for each in listing.cards]
    return _Found(cards, ops.screening.counts(profile, topic), ops.screening.protocol(profile, topic))
