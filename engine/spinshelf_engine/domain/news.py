"""What New and the digest say."""

from msgspec import Struct

from spinshelf_engine.domain.ranking import Recommendation
from spinshelf_engine.domain.records import Paper

CHANGES = "In your library"
CITES_YOUR_WORK = "Cites your work"
AUTHORS_YOU_FOLLOW = "Authors you follow"


class LibraryChange(Struct, frozen=True):
    """A library paper that has been retracted, or a preprint that has been published."""

    paper: Paper
    text: str
    retracted: bool = False
    doi: str = ""
    """Of the published version."""


class Visit(Struct, frozen=True):
    """What to remember of a visit once its papers have been shown, by id."""

    latest: int
    shown: list[int]
    waiting: list[int]
    passed: list[int]
    retracted: list[int]
    published: list[int]


class Arrivals(Struct, frozen=True):
    """No paper is in two lists."""

    by_topic: dict[str, list[Recommendation]] = {}
    """Without the weak. Papers for the rest of the library come last, under ""."""
    note: str = ""
    """Why there are no good papers, if so."""
    first_visit: bool = False
    changes: list[LibraryChange] = []
    alerts: dict[str, list[Recommendation]] = {}
    """By heading, whatever their strength."""
    waiting: list[Recommendation] = []
    """In the window, the strong papers and alerts of earlier visits that are not yet rated."""
    weak: list[Recommendation] = []
    more: int = 0
    """How many strong papers had no room, and stay new."""
    visit: Visit | None = None

    @property
    def sections(self) -> list[tuple[str, list[Recommendation]]]:
        """The headings and their papers, in the order in which they are shown, after `changes`."""
        rest = "For the rest of your library" if len(self.by_topic) > 1 else "For your library"
        topics = [(topic or rest, items) for topic, items in self.by_topic.items()]
        waiting = [("Still waiting from earlier visits", self.waiting)] if self.waiting else []
        return [*self.alerts.items(), *topics, *waiting]
