"""What the parts of one fetch share: the clients, the progress, and what is remembered between fetches."""

from collections import Counter
from collections.abc import Sequence
from datetime import date

from msgspec import Struct
from msgspec.structs import replace

from spinshelf_engine.domain import identifiers
from spinshelf_engine.domain.online import RECOMMENDATIONS_UPDATED, Ending, Outcome
from spinshelf_engine.domain.progress import Progress
from spinshelf_engine.domain.records import Record
from spinshelf_engine.domain.sources import Source
from spinshelf_engine.domain.text import distinct
from spinshelf_engine.fetch import advice
from spinshelf_engine.profile.library import library_by_id
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.services.arxiv import Arxiv
from spinshelf_engine.services.crossref import Crossref
from spinshelf_engine.services.openalex import OpenAlex
from spinshelf_engine.services.web import Clock, Unavailable
from spinshelf_engine.store import online_records, settings
from spinshelf_engine.store.database import writing

_FIRST_CANDIDATES = 200
_REFUSALS_OF_A_KIND = 3


class Log(Struct):
    """Stored after every phase."""

    phase: int = 0
    began: date | None = None
    """None between fetches."""
    latest_id: int = 0
    """Of the papers that were there when it began."""
    path_weights: dict[str, float] | None = None
    """As they were when it first needed them."""
    stuck_on: str = ""
    """What kept failing when it was last interrupted."""
    skipped: list[str] = []
    outcome: Outcome | None = None
    """None while it runs, and so after a crash."""
    last_success: date | None = None
    searches: tuple[date, int] | None = None
    """The latest day with title searches, and how many there were."""
    recheck_after: int = 0
    """The library paper with which the last check for retractions ended."""


def read_log(profile: Profile) -> Log:
    return settings.get(profile.db, "fetch", Log, Log())


def candidate_ids(profile: Profile) -> set[int]:
    return online_records.paper_ids(profile.db) - library_by_id(profile).keys()


def also_named(record: Record, identifier: str) -> Record:
    """The record, with the secondary DOI or former id for which a service returned it."""
    known = identifier in identifiers.assigned(record)
    return record if known else replace(record, ids=distinct([*record.ids, identifier]))


class Session:
    def __init__(self, profile: Profile, clock: Clock, progress: Progress) -> None:
        self.profile, self.db, self.clock = profile, profile.db, clock
        self.log = read_log(profile)
        self.today = clock.now().date()
        self.openalex = OpenAlex(clock, self._repeat_progress)
        self.crossref = Crossref(clock, self._repeat_progress)
        self.arxiv = Arxiv(clock, self._repeat_progress)
        self.services = (self.openalex, self.crossref, self.arxiv)
        self._progress = progress
        self._position = ("Connecting", 0, 0)
        self._refusals: Counter[str] = Counter()
        self._goes_on_regardless = False
        self._spent: Unavailable | None = None

    def source(self, service: type[OpenAlex | Crossref | Arxiv] = OpenAlex) -> Source:
        return online_records.source_of(self.db, service.name)

    def save(self) -> None:
        with writing(self.db):
            settings.put(self.db, "fetch", self.log)

    def progress(self, stage: str, done: int, total: int) -> None:
        self._position = stage, done, total
        self._repeat_progress()

    def update_recommendations(self, *, to_decide: bool = False) -> None:
        advice.prepare(self.profile, self.progress, to_decide=to_decide)
        self._progress(RECOMMENDATIONS_UPDATED, 0, 0)

    def works(self, names: Sequence[str]) -> list[Record]:
        """The works with these identifiers, in that order.

        Everyone behind one address shares the keyless budget, so it may be gone before the first request.
        Free single lookups then stand in, until there is something to recommend.
        """
        if not self._spent:
            try:
                return _in_order(names, self.openalex.works(names))
            except Unavailable as error:
                if error.ending is not Ending.BUDGET:
                    raise
                self._spent = error
        if len(candidate_ids(self.profile)) >= _FIRST_CANDIDATES:
            raise self._spent
        singles = {name: self.openalex.work(name) for name in names}
        # Only what the filter would have found, so that the rest of the fetch goes as it would have.
        return [work for name, work in singles.items() if work and name in identifiers.assigned(work)]

    def skip(self, what: str, cause: Exception, *, for_good: bool = False) -> None:
        """Notes that a kind of request was refused. After a few refusals, it is not made again."""
        if not any(note.startswith(f"Skipped {what}:") for note in self.log.skipped):
            self.log.skipped.append(f"Skipped {what}: {cause}")
        self._refusals[what] += _REFUSALS_OF_A_KIND if for_good else 1

    def skips(self, what: str) -> bool:
        return self._refusals[what] >= _REFUSALS_OF_A_KIND

    def is_isolated(self, fault: Unavailable) -> bool:
        """Whether the rest of the fetch could go on in spite of this fault."""
        passing = fault.ending in (Ending.NETWORK, Ending.SERVICE) and not fault.until
        return passing and self.openalex.is_up()

    def stop_or_skip(self, what: str, fault: Unavailable) -> None:
        """Stops the fetch, so that nothing is missed; but what fails in two fetches running is left out."""
        if self.log.stuck_on != what and not self._goes_on_regardless:
            self.log.stuck_on = what
            raise Unavailable(f"{fault} If it fails again, the fetch goes on without {what}.", fault.ending)
        self._goes_on_regardless = True
        self.skip(what, fault, for_good=True)

    def _repeat_progress(self) -> None:
        """Also the way to learn of a cancellation while a client waits."""
        self._progress(*self._position)


def _in_order(names: Sequence[str], works: list[Record]) -> list[Record]:
    position = {name: place for place, name in enumerate(names)}

    def place(work: Record) -> int:
        return min(position.get(name, len(names)) for name in identifiers.assigned(work))

    return sorted(works, key=place)
