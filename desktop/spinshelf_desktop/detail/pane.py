"""The selected paper, under buttons that stay put."""

from functools import partial

from msgspec import Struct
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLayout, QStackedWidget, QWidget

from spinshelf_desktop.commands.selection import Selection
from spinshelf_desktop.detail import citations, facts, quotations
from spinshelf_desktop.detail.notes import Notes
from spinshelf_desktop.detail.why import Why
from spinshelf_desktop.look import theme, wording
from spinshelf_desktop.session import Change, Session
from spinshelf_desktop.widgets.basics import Button, Line, aside, menu_button, tabs
from spinshelf_desktop.widgets.cards import Card
from spinshelf_desktop.widgets.feedback import Placeholder
from spinshelf_desktop.widgets.layout import STRETCH, Part, Scroller, boxed, column, refill, row, rule
from spinshelf_desktop.work import queries
from spinshelf_desktop.work.child import Bug
from spinshelf_desktop.work.tasks import Latest, WhenFree
from spinshelf_engine import ops
from spinshelf_engine.domain.lists import Citations, Query, Start
from spinshelf_engine.domain.ranking import Kind, Reason
from spinshelf_engine.domain.topics import Topic
from spinshelf_engine.domain.user_data import Rating
from spinshelf_engine.domain.wording import counted

_HINTS = {
    Rating.KEEP: "Add to your library and reading list, and recommend more like it",
    Rating.LATER: "Put on your reading list, without adding it to your library",
    Rating.DISMISS: "Hide it, and recommend fewer like it",
    Rating.KNOWN: "Hide it, and learn nothing from that",
}
_DIFFERENCE = ("Keep adds it to your library and reading list.", "Later, to your reading list only.")
_WHEN_OWNED = ("It is in your library already.", "Later puts it on your reading list.")
_IN_A_REVIEW = ("Include also adds it to your library.", "Maybe sets it aside for a second look.")
_WHY, _REFERENCES, _CITED_BY = range(3)
_DWELL_MILLISECONDS = 60
_RANKING_DWELL_MILLISECONDS = 250
"""A paper that comes with no reasons takes a ranking to explain, which must not hold up the next key."""


class Context(Struct, frozen=True):
    """What the page wants said about its papers."""

    topic: Topic | None = None
    start: Start = None
    """What the papers were compared with, if that is neither the topic nor the library."""
    origin: str = "Your library"
    """What to call the papers that the reasons start from."""
    says_rank: bool = False
    """The list is not in the order of taste, so the pane says where a paper ranks."""
    peeking: bool = False
    screening: bool = False
    """Each paper awaits a decision in this list, even one that is owned or was rated elsewhere."""
    pile: Rating | None = None
    """While screening, the decision that they have."""


class DetailPane(QWidget):
    def __init__(self, session: Session, selection: Selection) -> None:
        super().__init__()
        self._session, self._selection = session, selection
        self.card: Card | None = None
        self._context = Context()
        self._source_query, self._tab_query = Latest(session.tasks), Latest(session.tasks)
        self._dwell = WhenFree(session.tasks, 0, self._ask_for_the_rest)
        self._on_show: dict[QLayout, object] = {}
        self._unfolded = False
        self._explained: int | None = None
        self.buttons = {rating: self._rating_button(rating) for rating in Rating}
        self._tools = {
            selection.pdf: self._tool(selection.pdf, Button("PDF", look="quiet")),
            selection.open: self._tool(selection.open, Button("", icon="open", look="icon")),
        }
        self._more = menu_button("More actions", selection.fill_menu)
        tools = row(*self._tools.values(), self._more, gap=0)
        self._difference = [Line(text, "muted", theme.font(0.88)) for text in _DIFFERENCE]
        below = row(column(*self._difference, gap=0), tools)
        below.setStretch(0, 1)
        bar = boxed(
            column(row(*self.buttons.values(), STRETCH, gap=6), below, gap=6, margins=(20, 12, 12, 7))
        )
        self.back = Button("Back to the last paper", icon="back", look="link")
        self.tabs = tabs("About this paper", "Why", "References", "Cited by")
        self.tabs.currentChanged.connect(self._change_tab)
        self._heading = facts.Heading(session, partial(self.tabs.setCurrentIndex, _CITED_BY))
        self.notes = Notes(session)
        self._tab, self._particulars = column(), column()
        self.scroller = Scroller("Paper details")
        self.scroller.fill(
            column(
                row(self.back, STRETCH),
                self._heading,
                self.notes,
                column(self.tabs, self._tab, gap=12),
                self._particulars,
                STRETCH,
                gap=14,
                margins=(20, 14, 10, 24),
            )
        )
        self._placeholder = Placeholder()
        self._body = QStackedWidget()
        self._body.addWidget(self._placeholder)
        self._body.addWidget(self.scroller)
        self.setLayout(column(bar, rule(), self._body, gap=0))
        selection.updated.connect(self._follow_actions)
        selection.note.triggered.connect(partial(self._edit, self.notes.note))
        selection.tag.triggered.connect(partial(self._edit, self.notes.tags))
        selection.walk.triggered.connect(self._next_tab)
        session.changed.connect(self._follow_change)
        self.show_cards([], Context())

    def show_cards(self, cards: list[Card], context: Context) -> None:
        # A manuscript's reference that is stored nowhere has a negative id, and cannot be acted on.
        self._selection.choose(
            [card for card in cards if card.paper.id > 0], context.topic, context.screening, context.pile
        )
        card, before = cards[0] if len(cards) == 1 else None, self.card
        if card and (card, context) == (before, self._context):
            return
        self.card, self._context = card, context
        self._source_query.drop()
        self._tab_query.drop()
        self.notes.show_paper(card.paper.id if card and card.paper.id > 0 else None)
        self._body.setCurrentWidget(self.scroller if card else self._placeholder)
        if card:
            self._show_card(card, before)
        elif cards:
            self._placeholder.tell(
                "copy",
                f"{counted(len(cards), 'paper')} selected",
                "Rate them together, export them, or make them a topic.",
                ("Make a topic…", self._selection.topic.trigger),
            )
        else:
            self._placeholder.tell("file", "No paper selected")

    def _edit(self, editor: QWidget) -> None:
        editor.setFocus()
        self.scroller.ensureWidgetVisible(self.notes)

    def _next_tab(self) -> None:
        self.tabs.setCurrentIndex((self.tabs.currentIndex() + 1) % self.tabs.count())
        self.scroller.ensureWidgetVisible(self.tabs, 0, self.scroller.height() // 2)

    def _show_card(self, card: Card, before: Card | None) -> None:
        """The user may be reading, so what has not changed stays as it is."""
        if not before or before.paper.id != card.paper.id:
            self._clear(self._tab)
            self._clear(self._particulars)
            self.scroller.verticalScrollBar().setValue(0)
        if not before or before.paper != card.paper:
            self._heading.show_paper(card.paper)
        self.back.setVisible(self._context.peeking)
        self.tabs.setVisible(card.paper.id > 0)
        self._dwell.start(
            _DWELL_MILLISECONDS if card.reasons or card.paper.in_library else _RANKING_DWELL_MILLISECONDS
        )

    def _change_tab(self) -> None:
        self._on_show.pop(self._tab, None)
        self._ask_for_the_rest()

    def _ask_for_the_rest(self) -> None:
        card, context, tab = self.card, self._context, self.tabs.currentIndex()
        if not card:
            return
        if card.paper.id < 0:
            self._show_particulars(card, ())
            return
        if tab == _WHY:
            asked = self._tab_query.ask(
                queries.explanation,
                card.paper,
                card.recommended,
                context.start or context.topic,
                context.says_rank,
                card.paper.id == self._explained,
            )
            asked.then(partial(self._show_why, card)).otherwise(self._show_failure)
        else:
            question = Citations(card.paper, tab == _CITED_BY)
            found = self._tab_query.ask(ops.listing.find, Query(among=question, top=None, brief=True))
            found.otherwise(self._show_failure)
            found.then(lambda it: self._put(self._tab, None, citations.listing(self._session, question, it)))
        # The paper may be gone by now; its list will say so.
        said = self._source_query.ask(ops.papers.paper, card.paper.id).otherwise(lambda _: None)
        said.then(lambda detail: self._show_particulars(card, detail.said, detail.is_removable))

    def _show_why(self, card: Card, explanation: queries.Explanation) -> None:
        self._heading.light(_matching_words(explanation.reasons))
        if self._on_show.get(self._tab) == (explanation, card.passage):
            return
        why: Part = None
        if explanation.has_more:
            why = row(
                Button("How is it linked to the rest of your library?", self._explain, look="link"), STRETCH
            )
        if explanation.reasons:
            why = Why(
                self._session,
                card.paper.id,
                explanation.reasons,
                explanation.citers,
                self._context.origin,
                self._unfolded,
            )
            why.toggled.connect(partial(self._toggle_why, card, explanation))
        found = quotations.passage(self._session, card.paper, card.passage) if card.passage else None
        said = (
            None if explanation.reasons else quotations.said_of_it(self._session, explanation.citers.values())
        )
        parts = column(found, *map(aside, explanation.notes), why, said, gap=10)
        self._put(self._tab, (explanation, card.passage), parts)

    def _explain(self) -> None:
        self._explained = self.card.paper.id if self.card else None
        self._ask_for_the_rest()

    def _toggle_why(self, card: Card, explanation: queries.Explanation) -> None:
        self._unfolded = not self._unfolded
        self._on_show.pop(self._tab)
        self._show_why(card, explanation)

    def _show_particulars(
        self, card: Card, said: tuple[ops.papers.SourceRecord, ...], is_removable: bool = False
    ) -> None:
        if self._on_show.get(self._particulars) != (card.paper, said):
            layout = column(rule(), facts.particulars(self._session, card.paper, said, is_removable), gap=14)
            self._put(self._particulars, (card.paper, said), layout)

    def _show_failure(self, error: Exception) -> None:
        if isinstance(error, Bug):
            self._session.tasks.failed.emit(error)
        self._put(self._tab, None, column(aside(str(error))))

    def _put(self, place: QLayout, shown: object, layout: QLayout) -> None:
        self._on_show[place] = shown
        with self.scroller.keeping_focus():
            refill(place, boxed(layout))

    def _clear(self, place: QLayout) -> None:
        self._on_show.pop(place, None)
        with self.scroller.keeping_focus():
            refill(place)

    def _follow_change(self, change: Change) -> None:
        if change & Change.ALL:
            self._dwell.start()

    def _rating_button(self, rating: Rating) -> Button:
        def toggle() -> None:
            # A click takes no focus, so the next keys would go into the next paper's note.
            if self.notes.note.hasFocus() or self.notes.tags.hasFocus():
                self.notes.left.emit()
            self._selection.rate(None if self._selection.current_ratings() == {rating} else rating)
            self._follow_actions()

        button = Button(rating.capitalize(), toggle, rating)
        button.setCheckable(True)
        return button

    def _tool(self, action: QAction, button: Button) -> Button:
        button.clicked.connect(action.trigger)
        button.setAccessibleName(action.iconText())
        button.setToolTip(wording.with_keys(action.iconText(), action.shortcut()))
        return button

    def _follow_actions(self) -> None:
        ratings = self._selection.current_ratings()
        for rating, button in self.buttons.items():
            action = self._selection.ratings[rating]
            hint = action.iconText() if self._selection.screening else _HINTS[rating]
            button.rename(action.iconText())
            button.setToolTip(wording.with_keys(hint, action.shortcut()))
            button.setEnabled(action.isEnabled())
            button.setChecked(ratings == {rating})
        screening = self._selection.screening
        self.buttons[Rating.KNOWN].setVisible(not screening)
        owned = bool(ratings) and not self.buttons[Rating.KEEP].isEnabled()
        texts = _IN_A_REVIEW if screening else _WHEN_OWNED if owned else _DIFFERENCE
        for line, text in zip(self._difference, texts, strict=True):
            line.setText(text)
        for action, button in self._tools.items():
            button.setEnabled(action.isEnabled())
        self._more.setEnabled(bool(ratings))


def _matching_words(reasons: tuple[Reason, ...]) -> set[str]:
    """Those that a reason's sentence names. All that it has in evidence would light half the abstract."""
    return {
        word
        for reason in reasons
        if reason.kind in (Kind.WORDS, Kind.TAG)
        for each in reason.evidence
        for word in map(str.strip, (each.via or "").split(","))
        if word and f"“{word}”" in reason.text
    }
