"""What every list of papers is asked for with, and what it gives back."""

from enum import Enum, auto
from typing import TypeAlias

from msgspec import Struct

from spinshelf_engine.domain.news import LibraryChange, Visit
from spinshelf_engine.domain.people import Person
from spinshelf_engine.domain.preferences import Facet, Preference
from spinshelf_engine.domain.ranking import Filters, Learned, Recommendation
from spinshelf_engine.domain.records import Paper, Record
from spinshelf_engine.domain.topics import Topic

WINDOW = "window"


class References(Struct, frozen=True):
    """A manuscript's. One that is stored nowhere has a negative id."""

    papers: tuple[Paper, ...]
    manuscript: Record


class Citations(Struct, frozen=True):
    """A paper's references or, if `citing`, the papers that cite it."""

    paper: Paper
    citing: bool


class Named(Struct, frozen=True):
    """The papers of an author, tag or venue, as one paper names it."""

    paper_id: int
    facet: Facet
    name: str


class New(Struct, frozen=True):
    """The recent papers that were never shown. The window and each format of the digest keep their own place."""

    channel: str = WINDOW


Start: TypeAlias = Topic | str | Paper | References | None
"""What papers are compared with: a topic, a text that is searched for, one paper, references, or else the library."""
Among: TypeAlias = New | Citations | Named | Person | tuple[int, ...] | None
"""The candidates. With None, whatever the user has neither got nor rated; a search and references leave out nothing."""


class Query(Struct, frozen=True):
    start: Start = None
    among: Among = None
    filters: Filters = Filters()
    top: int | None = 50
    """None is all the named candidates, or as many new papers as are good. New's alerts are not counted."""
    model: str | None = None
    specificity: float | None = None
    """Both stand in for the settings, which hold only for the library and its topics."""
    online: bool = False
    """First ask the services for the text, the citations or the person; for a topic, also around its papers."""
    brief: bool = False
    """Leave each card's evidence until it is opened."""
    chief_only: bool = False
    """Leave out all reasons of a recommendation but its `chief_links`."""
    in_notes: bool = True
    in_full_texts: bool = True
    """Whether a search looks there too."""


class Status(Enum):
    """Why a list has no cards; or, of New, no good ones."""

    FOUND = auto()
    NOT_PREPARED = auto()
    NO_START = auto()
    NO_CANDIDATES = auto()
    FILTERED_OUT = auto()
    NOT_LINKED = auto()
    NOTHING_ARRIVED = auto()
    NOTHING_GOOD = auto()


class Listing(Struct, frozen=True):
    query: Query = Query()
    cards: list[Recommendation] = []
    status: Status = Status.FOUND
    trouble: str = ""
    """Why a service did not answer in full. The cards are then of the papers that were already here."""
    more: int = 0
    """How many further papers are known to exist; in New, the strong ones that had no room."""
    people: list[Person] = []
    """Whose papers these are, or who goes by the name that was searched for."""
    preference: Preference | None = None
    """Whether the user follows this author, tag or venue, or wants less."""
    learned: Learned | None = None
    stand_in: bool = False
    """The chosen model has yet to read the papers, so `paths` ranked them."""
    changes: list[LibraryChange] = []
    visit: Visit | None = None
    """The last two are New's."""
    added: int = 0
    """How many papers that the services brought were not here before."""

    @property
    def papers(self) -> list[Paper]:
        return [card.paper for card in self.cards]
