"""Reviews: topics that screen searches of their own."""

from msgspec import Struct

RECALL_PERCENT = 95
SIGNIFICANCE = 0.05


class SearchFile(Struct, frozen=True):
    name: str
    records: int
    unreadable: int
    """Entries that could not be read, and so are in no other count."""


class Protocol(Struct, frozen=True):
    criteria: str
    reasons: tuple[str, ...]
    """For excluding, in the order of their keys."""


class Counts(Struct, frozen=True):
    """For PRISMA. Every record is a duplicate, or is in one of the four piles."""

    files: tuple[SearchFile, ...]
    included: int
    maybe: int
    excluded: int
    left: int
    reasons: dict[str, int]
    """Of the exclusions that have one, the commonest first."""
    finds: tuple[bool, ...]
    """Whether each study that was screened since the last file came was an include or a maybe, in order."""
    stop_p: float
    """See `rank.stopping`."""

    @property
    def identified(self) -> int:
        return sum(file.records for file in self.files)

    @property
    def screened(self) -> int:
        return self.included + self.maybe + self.excluded

    @property
    def duplicates(self) -> int:
        return self.identified - self.screened - self.left

    @property
    def may_stop(self) -> bool:
        return self.stop_p < SIGNIFICANCE
