"""Where records come from, and what reading them did."""

import os
from enum import StrEnum

from msgspec import Struct

from spinshelf_engine.domain.records import Problem, Record, Role


class SourceKind(StrEnum):
    FILE = "file"
    ZOTERO = "zotero"
    ZOTERO_GROUP = "zotero-group"
    PASTED = "pasted"
    ONLINE = "online"
    SEARCH = "search"
    """A review's own copy of a file of search results."""
    CITED = "cited"
    """Holds the references of the library's PDFs."""
    RETAINED = "retained"
    """Holds the last record of a paper that the user worked on, once its own source has dropped it."""

    @property
    def is_built_in(self) -> bool:
        return self in (SourceKind.CITED, SourceKind.RETAINED)

    @property
    def is_on_disk(self) -> bool:
        return self in (SourceKind.FILE, SourceKind.ZOTERO)


class Source(Struct, frozen=True):
    id: int
    kind: SourceKind
    role: Role
    name: str
    """For a colleague, the colleague's name."""
    location: str
    """A path, a Zotero group's id, or a service's name."""
    parent_id: int | None
    """For a Zotero group, the source that is its database."""
    stamp: str
    """Sizes and times of its files when they were last read."""
    synced_at: str
    trouble: str
    """Why the last sync failed or held back, or ""."""

    @property
    def is_missing(self) -> bool:
        return self.kind.is_on_disk and not os.path.exists(self.location)  # noqa: PTH110 (Path.exists can raise)


class Statement(Struct, frozen=True):
    """A stored record, with the source that gave it."""

    id: int
    paper_id: int
    source_id: int
    role: Role
    pinned: bool
    """The user, or a verified match, put it with this paper; automatic merging leaves it there."""
    record: Record
    origin: int = 0
    """The paper that it belonged to before any merge."""
    late: bool = False
    """The user had worked on its paper before it came, so it is not what they judged."""


class Report(Struct):
    """What an import did. `added + merged + len(problems) == records`."""

    source: str = ""
    format: str = ""
    records: int = 0
    added: int = 0
    merged: int = 0
    removed: int = 0
    held: int = 0
    """Papers that left the source but were kept, because the source looks incomplete."""
    problems: list[Problem] = []
    warnings: list[str] = []
    """Whole sentences about what the source as a whole lacks, such as a column."""
    source_id: int = 0
    full_texts: int = 0
    """How many PDFs were read whole."""

    def include(self, other: "Report") -> None:
        self.records += other.records
        self.added += other.added
        self.merged += other.merged
        self.removed += other.removed
        self.held += other.held
        self.problems += other.problems
        self.warnings += other.warnings
