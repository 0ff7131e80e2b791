"""What all parts of one window share: the open profile, what has changed in it, and where the user is."""

from collections.abc import Callable
from enum import Flag, StrEnum, auto
from functools import partial
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeAlias, TypeVar

from msgspec import Struct
from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from spinshelf_desktop.widgets.feedback import Offer
from spinshelf_desktop.work import queries
from spinshelf_desktop.work.tasks import Job, Lane, Latest, Reply, Tasks, WhenFree
from spinshelf_engine import ops
from spinshelf_engine.domain.lists import Citations, Named
from spinshelf_engine.domain.people import Person
from spinshelf_engine.domain.records import Paper
from spinshelf_engine.domain.topics import Topic
from spinshelf_engine.domain.user_data import Rating
from spinshelf_engine.domain.wording import RATED, SCREENED

P = ParamSpec("P")
T = TypeVar("T")
Subject: TypeAlias = "Topic | Paper | ops.manuscript.Manuscript | str | Named | Citations | Person | None"


class Change(Flag):
    """What a change touched, so that each view reloads only when it must."""

    PAPERS = auto()
    RATINGS = auto()
    TOPICS = auto()
    LEARNED = auto()
    ORDER = auto()
    """The user asked for a different ranking, so a list may reorder even where they are looking."""
    NOTES = auto()
    """Nothing that a ranking depends on."""
    DATA = PAPERS | RATINGS | TOPICS | LEARNED
    """What may change without the user asking."""
    ALL = DATA | ORDER


class View(StrEnum):
    SEARCH = "Search"
    FOR_YOU = "For you"
    NEW = "New"
    READING = "Reading list"
    MAP = "Map"
    LIBRARY = "Library"
    COLLEAGUES = "Colleagues"
    MANUSCRIPTS = "Manuscripts"
    SOURCES = "Sources"
    TASTE = "Your taste"
    HISTORY = "History"
    TOPIC = "Topic"
    SCREENING = "Screening"
    SIMILAR = "More like this"
    LINKED = "Linked papers"
    MERGES = "Merged papers"
    MATCHES = "Online matches"


class Place(Struct, frozen=True):
    view: View
    subject: Subject = None
    paper_id: int | None = None
    """The paper to select there."""
    peeked: Paper | None = None
    """A paper that was reached by a link, and that the detail pane shows in the place of the selected one."""


class Session(QObject):
    changed = Signal(object)
    snapshot_changed = Signal()
    new_counted = Signal()
    rating = Signal(object, object)
    """Papers are about to get a rating."""
    unrated = Signal(object)
    """The last rating of these papers was undone."""
    job_wanted = Signal()
    """The user is about to start a job, which housekeeping should not hold up."""
    remarked = Signal(str, object)
    visited = Signal(object)
    revealed = Signal(object)
    """Show the paper with this id: in the library if it is there, and otherwise as `peeked` does."""
    peeked = Signal(object)
    """Show this paper in the detail pane, and leave the list as it is."""
    profile_wanted = Signal(object)
    sync_wanted = Signal()

    def __init__(self, home: Path, window: QWidget) -> None:
        super().__init__(window)
        self.home, self.window = home, window
        self.tasks = Tasks(home)
        self.snapshot = queries.Snapshot()
        self.new_count = 0
        self.steps: list[int] = []
        """The ratings that were given in this window, for Undo. The worker thread keeps them in order."""
        self._snapshot_query, self._count_query = Latest(self.tasks), Latest(self.tasks)
        self._counting = WhenFree(self.tasks, 50, self._count_new)
        self._exporting = QTimer(self.tasks, singleShot=True, interval=1_500)
        self._exporting.timeout.connect(self.refresh_exports)

    def rating_of(self, paper_id: int) -> Rating | None:
        judgement = self.snapshot.judgements.get(paper_id)
        return judgement.rating if judgement else None

    def standing_of(self, paper: Paper) -> tuple[str, str] | None:
        """An icon and words for a paper that is rated or owned."""
        if rating := self.rating_of(paper.id):
            return rating, RATED[rating]
        if screened := self.snapshot.screened.get(paper.id):
            return screened.rating, f"{SCREENED[screened.rating]} in a review"
        if paper.in_library:
            return ("author", "Yours") if paper.record.mine else ("library", "In library")
        return None

    def topic_named(self, name: str) -> Topic | None:
        return next((topic for topic in self.snapshot.topics if topic.name == name), None)

    def change(
        self, touched: Change, op: Callable[Concatenate[ops.Profile, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> Reply[T]:
        """It is announced even if it fails: a part may be stored, and a list may have run ahead of it."""
        return self.tasks.run(op, *args, **kwargs).always(partial(self.announce, touched))

    def change_settings(self, touched: Change, **changes: Any) -> None:
        self.change(touched, partial(ops.settings.change_settings, **changes))

    def start(
        self,
        title: str,
        op: Callable[[ops.Profile], T],
        touched: Change = Change.ALL,
        lane: Lane = Lane.LOCAL,
        agreed: bool = False,
    ) -> Job[T]:
        """A `change` that is long, and so runs as a job."""
        if lane is Lane.LOCAL:
            self.job_wanted.emit()
        return self.tasks.start(title, op, lane, agreed, bool(touched)).always(
            partial(self.announce, touched)
        )

    def announce(self, touched: Change) -> None:
        self._snapshot_query.ask(queries.snapshot).then(self._keep_snapshot)
        self._counting.start()
        self._exporting.start()
        self.changed.emit(touched)

    def learn_now(self) -> None:
        self.announce(Change.ORDER)

    def say(self, text: str, offer: Offer | None = None) -> None:
        self.remarked.emit(text, offer)

    def visit(self, view: View, subject: Subject = None, paper_id: int | None = None) -> None:
        self.visited.emit(Place(view, subject, paper_id))

    def _keep_snapshot(self, snapshot: queries.Snapshot) -> None:
        self.snapshot = snapshot
        self.snapshot_changed.emit()

    def refresh_exports(self) -> None:
        def tell(troubled: list[ops.exporting.Export]) -> None:
            for export in troubled:
                self.say(export.trouble)

        # A profile that cannot be read has been reported by the snapshot.
        self.tasks.run(ops.exporting.refresh).then(tell).otherwise(lambda _: None)

    def _count_new(self) -> None:
        """It may take a ranking, so it is not in the snapshot, which every list waits behind."""

        def keep(count: int) -> None:
            self.new_count = count
            self.new_counted.emit()

        # A profile that cannot be read has been reported by the snapshot.
        self._count_query.ask(ops.arrivals.count_new).then(keep).otherwise(lambda _: None)
