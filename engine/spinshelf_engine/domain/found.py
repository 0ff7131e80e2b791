"""Where a search or a link leads."""

from msgspec import Struct

from spinshelf_engine.domain.people import Person
from spinshelf_engine.domain.preferences import Preference
from spinshelf_engine.domain.records import Paper


class Found(Struct, frozen=True):
    papers: list[Paper] = []
    """The best first."""
    people: list[Person] = []
    more: int = 0
    """How many further papers are known to exist."""
    note: str = ""
    """Why there are no papers or no more, or what went wrong online."""
    failed: bool = False
    """A service was asked and did not answer in full, so these are the papers that were already here."""
    preference: Preference | None = None
    """Whether the user follows this author, tag or venue, or wants less."""
