"""For you, a topic's own list, and More like this."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QMenu, QSizePolicy, QSlider, QWidget

from spinshelf_desktop.commands import online, sources, topics
from spinshelf_desktop.detail.pane import Context
from spinshelf_desktop.look import theme, wording
from spinshelf_desktop.session import Change, Place, Session, View
from spinshelf_desktop.views.triage import TriagePage
from spinshelf_desktop.views.welcome import Welcome
from spinshelf_desktop.widgets.basics import Button, Label, menu_button
from spinshelf_desktop.widgets.cards import Card, CardList
from spinshelf_desktop.widgets.filters import FilterBar
from spinshelf_desktop.widgets.layout import row
from spinshelf_desktop.widgets.stand_in import StandInNotice
from spinshelf_engine import ops
from spinshelf_engine.domain.ranking import Filters
from spinshelf_engine.domain.records import Paper
from spinshelf_engine.domain.wording import counted

_PAGE = 30
_STEPS = 4
_UNPREPARED = "Spinshelf has not yet learned from these papers."


class Specificity(QWidget):
    """The one control between the field's foundations and papers specific to this reader."""

    def __init__(self, session: Session) -> None:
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
        self._show_setting()
        self.slider.valueChanged.connect(
            lambda step: session.change(
                Change.ORDER, partial(ops.settings.change_settings, specificity=step / _STEPS)
            )
        )
        session.snapshot_changed.connect(self._show_setting)

    def _show_setting(self) -> None:
        if not self.slider.isSliderDown():
            with QSignalBlocker(self.slider):
                self.slider.setValue(round(self._session.snapshot.settings.specificity * _STEPS))


class RankedPage(TriagePage):
    """A ranking that can be filtered, and that grows as the user nears its end."""

    uses_chosen_model = True

    def __init__(self, session: Session, around: Callable[[CardList], QWidget] | None = None) -> None:
        super().__init__(session, around)
        self.filters = FilterBar("Search recommendations", Specificity(session))
        self.stand_in = StandInNotice(session)
        self.search = self.filters.words
        self.filters.changed.connect(self.sort_afresh)
        self.search.left.connect(self.take_focus)
        self._top = _PAGE
        self._has_more = False
        self.list.verticalScrollBar().valueChanged.connect(self._extend)
        session.tasks.jobs_changed.connect(self._follow_jobs)
        self._note: str | None = None
        """Why the list is empty; None while it is not."""

    def enter(self, place: Place, returning: bool = False) -> None:
        if place.subject != self.place.subject:
            self.filters.clear()
        super().enter(place, returning)

    def reload(self) -> None:
        if self.from_top and self.wanted is None:
            self._top = _PAGE
        rank = self.ranker(self._top, self.filters.filters())

        def ranked(profile: ops.Profile) -> tuple[ops.recommending.Ranking, bool]:
            ranking = rank(profile)
            if not ranking.recommendations and ops.learning.needs_preparing(profile):
                ranking = ops.recommending.Ranking([], _UNPREPARED)
            return ranking, self.uses_chosen_model and ops.taste.paths_stands_in(profile, ranking)

        def show(found: tuple[ops.recommending.Ranking, bool]) -> None:
            ranking, stands_in = found
            self.stand_in.setVisible(stands_in)
            self.show_ranking(ranking)

        self.load(show, ranked)

    def ranker(self, top: int, filters: Filters) -> Callable[[ops.Profile], ops.recommending.Ranking]:
        return partial(ops.recommending.recommend, top=top, topic=self.topic, filters=filters)

    def show_ranking(self, ranking: ops.recommending.Ranking) -> None:
        cards = [Card.of(each, with_topic=self.topic is None) for each in ranking.recommendations]
        self._has_more = len(cards) >= self._top
        self._note = None if cards else ranking.note
        self.subtitle.setText(self._basis(ranking) if cards else "")
        self.controls.setVisible(bool(cards) or self.filters.active)
        self.show_ranked(cards)
        if not cards:
            self.explain_empty(ranking.note)

    def _basis(self, ranking: ops.recommending.Ranking) -> str:
        snapshot = self.session.snapshot
        chosen = f"Chosen from {counted(snapshot.overview.pool, 'paper')}"
        if ranking.personal:
            return f"{chosen}, by what matters in {'this topic' if self.topic else 'your library'}"
        if snapshot.settings.model == "paths":
            return f"{chosen}. As you rate them, Spinshelf learns what matters to you"
        if snapshot.settings.model == "cah":
            return f"{chosen}, by their meaning and links" if self.stand_in.isHidden() else chosen
        return ranking.note

    def explain_empty(self, note: str) -> None:
        session = self.session
        overview = session.snapshot.overview
        widen = (
            ("Find papers online…", partial(online.fetch, session)),
            ("Add local metadata…", partial(sources.add_metadata, session)),
        )
        if self.filters.active:
            self.show_empty(
                "filter",
                "No recommendation matches",
                "Try fewer words, or wider years.",
                ("Clear the filters", self.filters.clear),
            )
        elif session.tasks.jobs and (overview.pool or session.tasks.jobs[-1].op is not ops.learning.prepare):
            self.show_empty(
                "later", f"{session.tasks.jobs[0].title}…", "Your recommendations will appear here."
            )
        elif not overview.library:
            self.show_no_library("library", "Recommendations start from the papers that you already have.")
        elif not overview.pool:
            text = (
                "Your library is in. Now Spinshelf needs papers to choose from: it can look for them online, or "
                "read them from a file."
            )
            self.show_empty("online", "One more step", text, *widen)
        elif note == _UNPREPARED:
            self.show_empty(
                "for-you",
                "Not ranked yet",
                note,
                ("Learn now", partial(session.announce, Change.ORDER)),
            )
        else:
            self.show_empty("for-you", "Nothing to recommend", note, *widen)

    def show_on_map(self) -> None:
        self.session.visit(View.MAP, self.topic, next((card.paper.id for card in self.selected()), None))

    def _follow_jobs(self) -> None:
        # The end of a job reloads the page; until then, the page knows nothing new.
        if self._note is not None and self.session.tasks.jobs:
            self.explain_empty(self._note)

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
        self.arrange(
            (self.resort, Button("Map", self.show_on_map, "map", "quiet")), self.filters, self.stand_in
        )

    def ranker(self, top: int, filters: Filters) -> Callable[[ops.Profile], ops.recommending.Ranking]:
        def rank(profile: ops.Profile) -> ops.recommending.Ranking:
            ranking = ops.recommending.recommend(profile, top=top, filters=filters)
            if filters == Filters():
                ops.last_list.keep_list(profile, ranking)
            return ranking

        return rank

    def _show_last(self, ranking: ops.recommending.Ranking | None) -> None:
        if ranking:
            self.show_ranked([Card.of(each, with_topic=True) for each in ranking.recommendations])

    def explain_empty(self, note: str) -> None:
        overview = self.session.snapshot.overview
        if overview.library or overview.pool or self.session.tasks.jobs:
            super().explain_empty(note)
        else:
            self.show_alone(self._welcome)


class TopicPage(RankedPage):
    view = View.TOPIC

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        own = Button("Its papers", lambda: session.visit(View.LIBRARY, self.topic), "library", "quiet")
        more = menu_button("Topic actions", self._fill_menu)
        self.arrange(
            (self.resort, own, Button("Map", self.show_on_map, "map", "quiet"), more),
            self.filters,
            self.stand_in,
        )

    def enter(self, place: Place, returning: bool = False) -> None:
        super().enter(place, returning)
        self.title.setText(self.topic.name if self.topic else "")

    def _fill_menu(self, menu: QMenu) -> None:
        if self.topic:
            topics.fill_menu(self.session, self.topic, menu)


class SimilarPage(RankedPage):
    view = View.SIMILAR
    context = Context(origin="Starting from")
    uses_chosen_model = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.arrange((self.resort,), self.filters, self.stand_in)

    def ranker(self, top: int, filters: Filters) -> Callable[[ops.Profile], ops.recommending.Ranking]:
        return partial(ops.recommending.more_like, paper_id=self._paper.id, top=top, filters=filters)

    def show_ranking(self, ranking: ops.recommending.Ranking) -> None:
        super().show_ranking(ranking)
        self.subtitle.setText(wording.title(self._paper.record))

    @property
    def _paper(self) -> Paper:
        assert isinstance(self.place.subject, Paper)
        return self.place.subject
