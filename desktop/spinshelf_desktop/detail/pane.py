"""The selected paper, under buttons that stay put."""

from functools import partial

from msgspec import Struct
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLayout, QStackedWidget, QWidget

from spinshelf_desktop.commands.selection import Selection
from spinshelf_desktop.detail import facts
from spinshelf_desktop.detail.why import Why
from spinshelf_desktop.look import wording
from spinshelf_desktop.session import Change, Session
from spinshelf_desktop.widgets.basics import Button, Callback, aside, heading, menu_button
from spinshelf_desktop.widgets.cards import Card
from spinshelf_desktop.widgets.feedback import Placeholder
from spinshelf_desktop.widgets.layout import STRETCH, Scroller, boxed, column, refill, row, rule
from spinshelf_desktop.work.tasks import Latest
from spinshelf_engine import ops
from spinshelf_engine.domain.ranking import Kind, Reason
from spinshelf_engine.domain.records import Paper
from spinshelf_engine.domain.topics import Topic
from spinshelf_engine.domain.user_data import Rating
from spinshelf_engine.domain.wording import counted

_HINTS = {
    Rating.KEEP: "Add to your library and reading list, and recommend more like it",
    Rating.LATER: "Put on your reading list",
    Rating.DISMISS: "Hide it, and recommend fewer like it",
}


class Context(Struct, frozen=True):
    """What the page wants said about its papers."""

    topic: Topic | None = None
    origin: str = "Your papers"
    """What to call the papers that the reasons start from."""
    rank_first: bool = False
    """The question is where the paper ranks, even if it is owned or rated."""


class DetailPane(QWidget):
    def __init__(self, session: Session, selection: Selection) -> None:
        super().__init__()
        self._session, self._selection = session, selection
        self.card: Card | None = None
        self._context = Context()
        self._back: Callback | None = None
        self._source_query, self._rank_query = Latest(session.tasks), Latest(session.tasks)
        self._why: Why | None = None
        self._abstract: facts.Folded | None = None
        self._rank = column()
        self._provenance = column()
        self.buttons = {rating: self._rating_button(rating) for rating in Rating}
        self._tools = {
            selection.similar: self._tool(selection.similar, "similar"),
            selection.open: self._tool(selection.open, "open"),
        }
        self._more = menu_button("More actions", selection.fill_menu)
        tools = row(*self._tools.values(), self._more, gap=0)
        self._bar = boxed(row(*self.buttons.values(), STRETCH, tools, gap=6, margins=(20, 12, 12, 11)))
        self.scroller = Scroller("Paper details")
        self._placeholder = Placeholder()
        self._body = QStackedWidget()
        self._body.addWidget(self._placeholder)
        self._body.addWidget(self.scroller)
        self.setLayout(column(self._bar, rule(), self._body, gap=0))
        selection.updated.connect(self._follow_actions)
        session.changed.connect(self._follow_change)
        self.show_cards([], Context())

    def show_cards(self, cards: list[Card], context: Context) -> None:
        # A manuscript's reference that is stored nowhere has a negative id, and cannot be acted on.
        self._selection.choose([card.paper for card in cards if card.paper.id > 0])
        card = cards[0] if len(cards) == 1 else None
        if card and (card, context) == (self.card, self._context):
            return
        self._back = None
        same_paper = card and self.card and (card.paper, context) == (self.card.paper, self._context)
        self.card, self._context = card, context
        if card and same_paper and card.reasons:
            # The user may be reading the abstract, so only the reasons are replaced.
            self._show_reasons(card.paper, "Why this paper", "", card.reasons)
            if self._abstract:
                self._abstract.light(_matching_words(card))
        else:
            self._redraw()
        if len(cards) > 1:
            self._placeholder.tell(
                "copy",
                f"{counted(len(cards), 'paper')} selected",
                "Rate them together, export them, or make them a topic.",
                ("Make a topic…", self._selection.topic.trigger),
            )
        elif not cards:
            self._placeholder.tell("file", "No paper selected")

    def peek(self, paper: Paper, back: Callback) -> None:
        """Shows a paper that is not in the list, under a way back to the one that is."""
        self.show_cards([Card(paper)], Context(self._context.topic))
        self._back = back
        self._redraw()

    def _redraw(self) -> None:
        self._why = None
        self._source_query.drop()
        self._rank_query.drop()
        self._body.setCurrentWidget(self.scroller if self.card else self._placeholder)
        if self.card:
            self.scroller.fill(self._page(self.card), keep_place=False)
            self._ask_for_the_rest(self.card)

    def _page(self, card: Card) -> QLayout:
        record = card.paper.record
        folded = bool(card.reasons) or self._is_ranked(card)
        self._abstract = facts.abstract(record, _matching_words(card), folded)
        self._rank, self._provenance = column(), column()
        rank_first = self._context.rank_first
        if card.reasons:
            self._show_reasons(card.paper, "Why this paper", "", card.reasons)
        return column(
            row(Button("Back", self._back, "back", "link"), STRETCH) if self._back else None,
            facts.header(record),
            self._rank if rank_first else None,
            self._abstract,
            None if rank_first else self._rank,
            *facts.particulars(record),
            self._provenance,
            STRETCH,
            gap=16,
            margins=(20, 16, 20, 24),
        )

    def _is_ranked(self, card: Card) -> bool:
        settled = card.paper.in_library or card.paper.id < 0 or self._session.rating_of(card.paper.id)
        return self._context.rank_first or not settled

    def _ask_for_the_rest(self, card: Card) -> None:
        # The paper may be gone by now; its list will say so.
        if not card.reasons and self._is_ranked(card):
            ranked = self._rank_query.ask(ops.recommending.why_not, card.paper.id, topic=self._context.topic)
            ranked.then(partial(self._show_rank, card)).otherwise(lambda _: None)
        self._source_query.ask(ops.papers.paper, card.paper.id).then(self._show_sources).otherwise(
            lambda _: None
        )

    def _show_rank(self, card: Card, standing: ops.recommending.Standing) -> None:
        reasons = standing.recommendation.reasons if standing.recommendation else ()
        title = f"Ranked {standing.rank:,} of {standing.out_of:,}" if standing.rank else "Not in your list"
        self._show_reasons(card.paper, title, standing.note, reasons)

    def _show_reasons(self, paper: Paper, title: str, note: str, reasons: tuple[Reason, ...]) -> None:
        unfolded = bool(self._why and self._why.unfolded)
        self._why = Why(self._session, paper.id, reasons, self._context.origin, unfolded) if reasons else None
        refill(self._rank, boxed(column(heading(title), aside(note) if note else None, self._why)))

    def _show_sources(self, detail: ops.papers.PaperDetail) -> None:
        refill(self._provenance, boxed(facts.provenance(self._session, detail.said)))

    def _follow_change(self, change: Change) -> None:
        if self.card and (change & Change.PAPERS or not self.card.reasons):
            self._ask_for_the_rest(self.card)

    def _rating_button(self, rating: Rating) -> Button:
        def toggle() -> None:
            self._selection.rate(None if self._selection.current_ratings() == {rating} else rating)
            self._follow_actions()

        button = Button(rating.capitalize(), toggle, rating)
        button.setCheckable(True)
        button.setToolTip(f"{_HINTS[rating]} ({self._selection.ratings[rating].shortcut().toString()})")
        return button

    def _tool(self, action: QAction, icon: str) -> Button:
        button = Button(action.iconText(), action.trigger, icon, "icon")
        button.setToolTip(wording.tooltip(f"{action.iconText()} ({action.shortcut().toString()})"))
        return button

    def _follow_actions(self) -> None:
        ratings = self._selection.current_ratings()
        for rating, button in self.buttons.items():
            button.setEnabled(self._selection.ratings[rating].isEnabled())
            button.setChecked(ratings == {rating})
        for action, button in self._tools.items():
            button.setEnabled(action.isEnabled())
        self._more.setEnabled(bool(ratings))


def _matching_words(card: Card) -> set[str]:
    matching = (reason for reason in card.reasons if reason.kind in (Kind.WORDS, Kind.TAG))
    vias = (each.via or "" for reason in matching for each in reason.evidence)
    return {word.strip() for via in vias for word in via.split(",")} - {""}
