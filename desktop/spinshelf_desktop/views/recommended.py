"""For you, a topic's own list, and More like this."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QApplication, QMenu, QSizePolicy, QSlider, QWidget

from spinshelf_desktop.commands import online, sources, topics
from spinshelf_desktop.detail.pane import Context
from spinshelf_desktop.look import theme, wording
from spinshelf_desktop.session import Change, Place, Session, View
from spinshelf_desktop.views.triage import TriagePage
from spinshelf_desktop.views.welcome import Welcome
from spinshelf_desktop.widgets.basics import Button, Label, menu_button, offer
from spinshelf_desktop.widgets.cards import Card
from spinshelf_desktop.widgets.feedback import Offer
from spinshelf_desktop.widgets.filters import FilterBar
from spinshelf_desktop.widgets.layout import row
from spinshelf_desktop.widgets.stand_in import StandInNotice
from spinshelf_desktop.widgets.topic_words import TopicWords
from spinshelf_engine import ops
from spinshelf_engine.domain import list_wording
from spinshelf_engine.domain.list_wording import WEAKER
from spinshelf_engine.domain.lists import Listing, Query, Status
from spinshelf_engine.domain.models import MODELS
from spinshelf_engine.domain.ranking import Filters, Recommendation, Strength
from spinshelf_engine.domain.records import Paper
from spinshelf_engine.domain.topics import TopicKind
from spinshelf_engine.domain.wording import counted

_PAGE = 30
_STEPS = 4
_UNPREPARED = "Spinshelf has not yet learned from these papers."


class Specificity(QWidget):
    """The one control between the field's foundations and papers specific to this reader."""

    def __init__(self, session: Session, act_here: Callable[[], None] | None = None) -> None:
        """It moves the setting, unless it is to act on one list alone."""
        super().__init__()
        self._session = session
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(-_STEPS, _STEPS)
        self.slider.setPageStep(1)
        self.slider.setTracking(False)
        self.slider.setFixedWidth(84)
        self.slider.setAccessibleName("From foundations to papers specific to me")
        self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setToolTip(
            "To the left, the classics of your field. To the right, papers that suit you in particular."
        )
        ends = [Label(end, "muted", theme.font(0.9)) for end in ("Foundations", "Specific")]
        self.setLayout(row(ends[0], self.slider, ends[1], gap=6, margins=(4, 0, 4, 0)))
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        if act_here:
            self.slider.valueChanged.connect(lambda: act_here())
        else:
            self._show_setting()
            self.slider.valueChanged.connect(
                lambda: session.change_settings(Change.ORDER, specificity=self.value)
            )
            session.snapshot_changed.connect(self._show_setting)

    @property
    def value(self) -> float:
        return self.slider.value() / _STEPS

    def _show_setting(self) -> None:
        if not self.slider.isSliderDown():
            with QSignalBlocker(self.slider):
                self.slider.setValue(round(self._session.snapshot.settings.specificity * _STEPS))


class RankedPage(TriagePage):
    """A ranking that can be filtered, and that grows as the user nears its end."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.filters = FilterBar("Search recommendations")
        self.specificity = Specificity(session, self.sort_afresh if self.view is View.SIMILAR else None)
        self.stand_in = StandInNotice(session)
        self.search = self.filters.words
        self.filters.changed.connect(self.sort_afresh)
        self.search.left.connect(self.take_focus)
        self._top = _PAGE
        self._has_more = False
        self.list.verticalScrollBar().valueChanged.connect(self._extend)
        session.tasks.jobs_changed.connect(self._follow_jobs)
        self._ranking: Listing | None = None

    def enter(self, place: Place, returning: bool = False) -> None:
        if place.subject != self.place.subject:
            self.filters.clear()
        super().enter(place, returning)

    def reload(self) -> None:
        if self.from_top and self.wanted is None:
            self._top = _PAGE
        self._ranking = None
        self.load(self.show_ranking, self.rank, self.asked())

    def asked(self) -> Query:
        return Query(self.topic, filters=self.filters.filters(), top=self._top, brief=True)

    def rank(self, profile: ops.Profile, query: Query) -> Listing:
        """On the worker thread."""
        listing = ops.listing.find(profile, query)
        if not listing.cards and ops.learning.needs_preparing(profile):
            return Listing(query, status=Status.NOT_PREPARED)
        return listing

    def show_ranking(self, ranking: Listing) -> None:
        self.stand_in.setVisible(ranking.stand_in)
        cards = self.cards_of(ranking)
        self._has_more = len(ranking.cards) >= self._top and self.weaker < _PAGE // 2
        self._ranking = ranking
        self.controls.setVisible(bool(cards) or self.filters.active)
        self.specificity.setVisible(bool(cards))
        self.show_ranked(cards)
        self._describe()

    def _describe(self) -> None:
        """The subtitle, or why the list is empty."""
        ranking = self._ranking
        if ranking:
            self.subtitle.setText(self.basis(ranking) if ranking.cards else "")
            if not ranking.cards:
                self.explain_empty(ranking)

    def cards_of(self, ranking: Listing) -> list[Card]:
        """Weak papers are folded away, unless they were searched for or there are no others."""
        items = ranking.cards
        good = [each for each in items if each.strength is not Strength.WEAK or self.filters.active] or items
        weak = [each for each in items if each.strength is Strength.WEAK] if len(good) < len(items) else []
        sections = ("", good), (WEAKER, weak)
        cards = [Card.of(each, name, self.topic is None) for name, part in sections for each in part]
        return self.folded(cards, is_all=len(items) < self._top)

    def basis(self, ranking: Listing) -> str:
        chosen = f"Chosen from {counted(self.session.snapshot.overview.pool, 'paper')}"
        if not self.filters.active and all(each.strength is Strength.WEAK for each in ranking.cards):
            return "No close match. More may be online"
        if MODELS[self.session.snapshot.settings.model].needs_encoder and not ranking.stand_in:
            return f"{chosen}, by their meaning and links"
        return chosen

    def explain_empty(self, listing: Listing) -> None:
        session = self.session
        overview = session.snapshot.overview
        widen = self.way_online(), ("Add a file…", partial(sources.add_to_pool, session))
        if self.filters.active:
            self.show_empty(
                "filter",
                "No recommendation matches",
                "Try fewer words, or wider years.",
                ("Clear the filters", self.filters.clear),
            )
        elif (jobs := session.tasks.changing) and (overview.pool or jobs[-1].op is not ops.learning.prepare):
            self.show_empty("later", f"{jobs[0].title}…", "Your recommendations will appear here.")
        elif not (overview.library or session.snapshot.topics):
            self.show_no_library("library", "Recommendations start from the papers that you already have.")
        elif not overview.pool:
            text = "Spinshelf needs papers to choose from. It can look for them online, or read them from a file."
            self.show_empty("online", "One more step", text, *widen)
        elif listing.status is Status.NOT_PREPARED:
            self.show_empty("for-you", "Not ranked yet", _UNPREPARED, ("Learn now", session.learn_now))
        else:
            self.show_empty("for-you", "Nothing to recommend", list_wording.note(listing), *widen)

    def way_online(self) -> Offer:
        return "Find papers", partial(online.fetch, self.session)

    def _follow_jobs(self) -> None:
        # The end of a job reloads the page; until then, the page knows nothing new.
        if self.session.tasks.changing and not QApplication.activeModalWidget():
            self._describe()

    def _extend(self, scrolled: int) -> None:
        near_the_end = (
            scrolled > 0 and self.list.verticalScrollBar().maximum() - scrolled < self.list.height()
        )
        if near_the_end and self._has_more:
            self._has_more = False
            self._top += _PAGE
            self.at_work = True
            self.reload()


class ForYouPage(RankedPage):
    view = View.FOR_YOU

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._welcome = Welcome(session)
        self.adopt(self._welcome)
        session.tasks.run(ops.last_list.last_list).then(self._show_last)
        taste = Button("Your taste", partial(session.visit, View.TASTE), "taste", "quiet")
        self.arrange((self.resort, taste), self.filters, self.stand_in, beside=self.specificity)

    def rank(self, profile: ops.Profile, query: Query) -> Listing:
        listing = super().rank(profile, query)
        if query.filters == Filters():
            ops.last_list.keep_list(profile, listing.cards)
        return listing

    def _show_last(self, cards: list[Recommendation] | None) -> None:
        if cards:
            self.show_ranked(self.cards_of(Listing(cards=cards)))

    def explain_empty(self, listing: Listing) -> None:
        snapshot = self.session.snapshot
        if snapshot.overview.library or snapshot.topics or self.session.tasks.changing:
            super().explain_empty(listing)
        else:
            self.show_alone(self._welcome)


class TopicPage(RankedPage):
    view = View.TOPIC

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._online = Button("Find papers", self._find_papers, "online", "quiet")
        more = menu_button("Topic actions", self._fill_menu)
        self.words = TopicWords(session)
        tools = self.resort, self._online, more
        self.arrange(tools, self.filters, self.words, self.stand_in, beside=self.specificity)

    def show_ranking(self, ranking: Listing) -> None:
        super().show_ranking(ranking)
        self.words.show_topic(self.topic)

    @property
    def _about(self) -> str:
        return self.topic.value if self.topic and self.topic.kind is TopicKind.ABOUT else ""

    def enter(self, place: Place, returning: bool = False) -> None:
        super().enter(place, returning)
        self.title.setText(self.topic.name if self.topic else "")
        sent = "Looks online around the papers that you kept here, and sends this text:"
        self._online.setToolTip(wording.tooltip(sent, self._about) if self._about else "")

    def way_online(self) -> Offer:
        return "Find papers", self._find_papers

    def _find_papers(self) -> None:
        if self._about:
            online.complete(self.session, Query(self.topic))
        else:
            online.fetch(self.session)

    def _fill_menu(self, menu: QMenu) -> None:
        if self.topic:
            offer(menu, "Show its map", partial(self.session.visit, View.MAP, self.topic))
            topics.fill_menu(self.session, self.topic, menu)


class SimilarPage(RankedPage):
    view = View.SIMILAR

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.arrange((self.resort,), self.filters, self.stand_in, beside=self.specificity)

    def enter(self, place: Place, returning: bool = False) -> None:
        assert isinstance(place.subject, Paper)
        self.context = Context(start=place.subject, origin="Starting from")
        super().enter(place, returning)

    def asked(self) -> Query:
        return replace(super().asked(), start=self._paper, specificity=self.specificity.value)

    def basis(self, ranking: Listing) -> str:
        return wording.title(self._paper.record)

    @property
    def _paper(self) -> Paper:
        assert isinstance(self.place.subject, Paper)
        return self.place.subject
