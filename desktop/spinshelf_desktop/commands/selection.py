"""What can be done with the selected papers. The menus and the detail pane's buttons share these actions."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from spinshelf_desktop.commands import links, sharing, sources, topics, triage
from spinshelf_desktop.dialogs import private
from spinshelf_desktop.session import Session, View
from spinshelf_desktop.widgets.basics import Callback
from spinshelf_desktop.widgets.cards import Card
from spinshelf_engine.domain.records import Paper, Record
from spinshelf_engine.domain.topics import Topic
from spinshelf_engine.domain.user_data import WANTED, Rating

_CAPTIONS = {
    Rating.KEEP: "&Keep",
    Rating.LATER: "&Later",
    Rating.DISMISS: "&Dismiss",
    Rating.KNOWN: "Already kno&w it",
}
_IN_A_REVIEW = {Rating.KEEP: "&Include", Rating.LATER: "Ma&ybe", Rating.DISMISS: "E&xclude"}


class Selection(QObject):
    updated = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.papers: list[Paper] = []
        self._topic: Topic | None = None
        self.screening = False
        self._pile: Rating | None = None
        self._headlines: dict[int, str] = {}
        self._conditions: dict[QAction, Callable[[], object]] = {}
        self.ratings = {
            Rating.KEEP: self._rating(Rating.KEEP, "K"),
            Rating.LATER: self._rating(Rating.LATER, "L"),
            Rating.DISMISS: self._rating(Rating.DISMISS, "D", "Del"),
            Rating.KNOWN: self._rating(Rating.KNOWN, "A"),
        }
        self.clear = self._action(
            "Clear &rating", partial(self.rate, None), lambda: any(self.current_ratings()), "U"
        )
        self.read = self._action("Mark as read", self._toggle_read, self._on_reading_list, "R")
        self.similar = self._action("&More like this", self._more_like, self._single, "M")
        self.open = self._link("&Open in the browser", links.web_page, "O")
        self.pdf = self._action(
            "Open &PDF", lambda: links.open_pdf(session, self.papers[0]), self._single, "P"
        )
        self.note = self._action("Write a &note", None, self._single, "N")
        self.tag = self._action("Add your ta&gs", None, self._single, "G")
        self.walk = self._action("Why, References or Cited by", None, self._single, "W")
        self.around = self._action(
            "Show its neighbourhood", lambda: session.visit(View.MAP, self.papers[0]), self._single
        )
        self.zotero = self._link("Show in &Zotero", links.in_zotero, "Z")
        self.copy = self._with_ids("&Copy citation", sharing.copy_citations, QKeySequence.StandardKey.Copy)
        self.bibtex = self._with_ids("Copy &BibTeX", sharing.copy_bibtex, "Ctrl+Shift+C")
        self.add_to_zotero = self._with_ids("&Add to Zotero", sharing.add_to_zotero, "Ctrl+Shift+A")
        self.hold_back = self._action(
            "&Hold back as private", lambda: private.hold_back(session, self._ids()), lambda: True
        )
        self.topic = self._with_ids("Make a &topic of these…", topics.from_papers, "T")
        self.merge = self._action(
            "Merge these two…", lambda: sources.merge(session, *self._ids()), lambda: len(self.papers) == 2
        )
        session.snapshot_changed.connect(self._update)
        self._update()

    def choose(self, cards: list[Card], topic: Topic | None, screening: bool, pile: Rating | None) -> None:
        self.papers = [card.paper for card in cards]
        names = {card.topic for card in cards}
        self._topic = topic or (self._session.topic_named(*names) if len(names) == 1 else None)
        self.screening = screening or bool(self._topic and self._topic.is_review)
        self._pile = pile
        self._headlines = {card.paper.id: card.sentence for card in cards if card.recommended}
        self._update()

    def current_ratings(self) -> set[Rating | None]:
        return {self._pile if self.screening else self._session.rating_of(paper.id) for paper in self.papers}

    def rate(self, rating: Rating | None) -> None:
        triage.rate(self._session, self.papers, rating, self._headlines, self._topic)

    def fill_menu(self, menu: QMenu) -> None:
        for group in (
            (*self.ratings.values(), self.clear, self.read),
            (self.note, self.tag),
            (self.walk, self.similar, self.around),
            (self.topic, self.merge),
            (self.open, self.pdf, self.zotero),
            (self.copy, self.bibtex, self.add_to_zotero, self.hold_back),
        ):
            menu.addSeparator()
            menu.addActions(group)
        into, formats = menu.addMenu("Add to a topic"), menu.addMenu("&Export")
        sharing.fill_export_menu(self._session, self._ids, formats)

        def follow_selection() -> None:
            into.clear()
            topics.fill_add_menu(self._session, self._ids(), into)
            into.setEnabled(bool(self.papers) and not into.isEmpty())
            formats.setEnabled(bool(self.papers))

        follow_selection()
        menu.aboutToShow.connect(follow_selection)

    def _action(
        self,
        text: str,
        do: Callback | None,
        when: Callable[[], object],
        *keys: str | QKeySequence.StandardKey,
    ) -> QAction:
        action = QAction(text, self)
        action.setShortcuts([QKeySequence(key) for key in keys])
        action.setShortcutVisibleInContextMenu(True)
        # A key that is held too long must not rate a screenful of papers.
        action.setAutoRepeat(False)
        if do:
            action.triggered.connect(lambda: do())
        self._conditions[action] = when
        return action

    def _rating(self, rating: Rating, *keys: str) -> QAction:
        def applies() -> bool:
            # Keep adds a paper to the library, which means nothing for one that a source put there.
            owned = all(paper.in_library for paper in self.papers) and self.current_ratings() == {None}
            return rating in _IN_A_REVIEW if self.screening else rating is Rating.LATER or not owned

        return self._action("", partial(self.rate, rating), applies, *keys)

    def _link(self, text: str, link: Callable[[Record], str], key: str) -> QAction:
        def follow() -> None:
            links.follow(self._session, link(self.papers[0].record))

        return self._action(text, follow, lambda: self._single() and link(self.papers[0].record), key)

    def _with_ids(
        self, text: str, command: Callable[[Session, list[int]], None], key: str | QKeySequence.StandardKey
    ) -> QAction:
        return self._action(text, lambda: command(self._session, self._ids()), lambda: True, key)

    def _ids(self) -> list[int]:
        return [paper.id for paper in self.papers]

    def _single(self) -> bool:
        return len(self.papers) == 1

    def _on_reading_list(self) -> bool:
        return not self.screening and self.current_ratings() <= set(WANTED)

    def _all_read(self) -> bool:
        judgements = (self._session.snapshot.judgements.get(paper.id) for paper in self.papers)
        return bool(self.papers) and all(judgement and judgement.read_at for judgement in judgements)

    def _toggle_read(self) -> None:
        triage.mark_read(self._session, self.papers, not self._all_read())

    def _more_like(self) -> None:
        self._session.visit(View.SIMILAR, self.papers[0])

    def _update(self) -> None:
        for action, applies in self._conditions.items():
            action.setEnabled(bool(self.papers and applies()))
        for rating, action in self.ratings.items():
            action.setText((_CAPTIONS | _IN_A_REVIEW if self.screening else _CAPTIONS)[rating])
        self.read.setText("Mark as unread" if self._all_read() else "Mark as read")
        self.updated.emit()
