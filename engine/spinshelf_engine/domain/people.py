"""People, as apart from the names that papers give them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from spinshelf_engine.domain.records import Author, Paper

ORCID = "orcid:"
_ORCID = re.compile(
    r"(?:.*orcid(?:\.org/| ?id)?[: ]*)?(\d{4})\W?(\d{4})\W?(\d{4})\W?(\d{3}[\dx])/?(?:[?#].*)?"
)


class Authorship(NamedTuple):
    paper_id: int
    name: str
    """As that paper gives it."""


class Person(Struct, frozen=True):
    name: str
    hint: str = ""
    """What tells them from a namesake: years and co-authors, or a workplace."""
    paper_count: int = 0
    keys: tuple[str, ...] = ()
    """What services and files call them, such as "openalex:A123" and "orcid:0000-0002-1825-0097"."""
    authorships: tuple[Authorship, ...] = ()
    """A few of their papers, through which they are found however their name comes to be spelled."""
    id: int = 0
    """0 until something points to them. Only then are they stored."""

    @property
    def orcid(self) -> str:
        return next((key.removeprefix(ORCID) for key in self.keys if key.startswith(ORCID)), "")


def as_one(people: Sequence[Person]) -> Person:
    """For namesakes whom the user knows to be the same."""
    keys = tuple(key for each in people for key in each.keys)
    authorships = tuple(paper for each in people for paper in each.authorships)
    return replace(people[0], keys=keys, authorships=authorships)


def parse_orcid(text: str) -> str:
    """Gives "0000-0002-1825-0097" for an ORCID that is bare, labelled or a link; else ""."""
    found = _ORCID.fullmatch(text.strip().lower())
    return "-".join(found.groups()).upper() if found else ""


class Publications(Struct, frozen=True):
    """The user, and their papers with the newest first."""

    person: Person | None
    papers: list[Paper]
    started_with: int | None = None
    """If they have just started the library, how many of the papers that they cite came along."""
    trouble: str = ""


def keys_of(author: Author) -> list[str]:
    """The source's key for an author, and their ORCID."""
    orcid = author.orcid or parse_orcid(author.key.partition(":")[2])
    return [key for key in (author.key, orcid and ORCID + orcid) if key]
