"""Screening a search: the results that are left, the likeliest first, and how the keeps have come."""

from functools import partial

from msgspec.structs import replace

from spinshelf_desktop.commands import sharing, topics
from spinshelf_desktop.detail.pane import Context
from spinshelf_desktop.session import Place, Session, View
from spinshelf_desktop.views.triage import TriagePage
from spinshelf_desktop.widgets.basics import Button, menu_button
from spinshelf_desktop.widgets.cards import Card
from spinshelf_desktop.widgets.keeps_plot import KeepsPlot
from spinshelf_engine import ops
from spinshelf_engine.domain.lists import Listing, Query
from spinshelf_engine.domain.reviews import Counts
from spinshelf_engine.domain.topics import Topic
from spinshelf_engine.domain.user_data import Rating
from spinshelf_engine.domain.wording import counted

_SHOWN = 30
_DRY_SPELL = 20


class ScreeningPage(TriagePage):
    view = View.SCREENING
    context = Context(screening=True)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.mark_ratings()
        self.plot = KeepsPlot()
        export = Button("Export decisions…", self._export, "export", "quiet")
        more = menu_button("Topic actions", lambda menu: topics.fill_menu(session, self._topic, menu))
        self.arrange((self.resort, export, more), self.plot)

    def enter(self, place: Place, returning: bool = False) -> None:
        super().enter(place, returning)
        self.title.setText(self._topic.name)

    def reload(self) -> None:
        self.load(self._show, _next_papers, self._topic)

    def _reached(self) -> list[Card]:
        """Only the paper being read keeps its place, since the order that learns is the point here."""
        return self.list.cards[: self.list.currentIndex().row() + 1]

    @property
    def _topic(self) -> Topic:
        assert self.topic
        return self.topic

    def _export(self) -> None:
        sharing.export_decisions(self.session, self._topic)

    def _show(self, found: tuple[Listing, Counts]) -> None:
        ranking, so_far = found
        self.subtitle.setText(f"{so_far.screened:,} rated · {so_far.included:,} kept · {so_far.left:,} left")
        self.plot.show_ratings([Rating.KEEP if found else Rating.DISMISS for found in so_far.finds])
        self.show_ranked([replace(Card.of(each), strength=None) for each in ranking.cards])
        if ranking.cards:
            return
        if so_far.left:
            self.show_empty(
                "later", "Putting the results in order…", f"{counted(so_far.left, 'paper')} to go."
            )
        else:
            text = "Your search itself may have missed papers, and “Later” leaves a paper undecided."
            kept = ("Show those that you kept", partial(self.session.visit, View.LIBRARY, self.topic))
            self.show_empty(
                "check", "Every paper in this file is rated", text, ("Export decisions…", self._export), kept
            )


def _next_papers(profile: ops.Profile, topic: Topic) -> tuple[Listing, Counts]:
    ranking = ops.listing.find(profile, Query(topic, top=_SHOWN, brief=True))
    return ranking, ops.screening.counts(profile, topic)
