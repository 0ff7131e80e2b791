"""What the parts of one fetch share: the clients, the progress, and what is remembered between fetches."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from datetime import date
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from spinshelf_engine.domain import identifiers
from spinshelf_engine.domain.online import RECOMMENDATIONS_UPDATED, Ending, Outcome
from spinshelf_engine.domain.progress import Progress, quiet
from spinshelf_engine.domain.records import Record
from spinshelf_engine.domain.sources import Source
from spinshelf_engine.domain.text import distinct
from spinshelf_engine.fetch import advice, consent
from spinshelf_engine.profile.library import library_by_id
from spinshelf_engine.profile.privacy import outgoing
from spinshelf_engine.profile.profile import Profile, default_home
from spinshelf_engine.services import keys
from spinshelf_engine.services.abilities import Index
from spinshelf_engine.services.replies import Refused, Unavailable
from spinshelf_engine.services.web import CLOCK, Clock, Service
from spinshelf_engine.store import fetch_queue, online_records, settings
from spinshelf_engine.store.database import writing

T = TypeVar("T")
_FIRST_CANDIDATES = 200
_REFUSALS_OF_A_KIND = 3
_WHILE_THE_USER_WAITS = 3, 15
"""The attempts at one request, and the seconds spent on them."""


class Log(Struct):
    """Stored after every phase."""

    phase: int = 0
    began: date | None = None
    """None between fetches."""
    latest_id: int = 0
    """Of the papers that were there when it began."""
    path_weights: dict[str, float] | None = None
    """As they were when it first needed them."""
    failing: list[str] = []
    """What kept failing while the rest worked."""
    failed_before: list[str] = []
    skipped: list[str] = []
    capped: set[str] = set()
    outcome: Outcome | None = None
    """None while it runs, and so after a crash."""
    last_success: date | None = None
    searches: tuple[date, int] | None = None
    """The latest day with title searches, and how many there were."""
    recheck_after: int = 0
    """The library paper with which the last check for retractions ended."""
    preprints_after: int = 0
    """The same for the search for published versions."""
    feeds_read: dict[str, date] = {}
    """The day up to which each feed was read in full."""
    guessed: list[int] = []
    """The best papers of the topics that began as a text, as they were when it began."""


def read_log(profile: Profile) -> Log:
    return settings.get(profile.db, "fetch", Log, Log())


def candidate_ids(profile: Profile) -> set[int]:
    return online_records.paper_ids(profile.db) - library_by_id(profile).keys()


def also_named(record: Record, identifier: str) -> Record:
    """The record, with the secondary DOI or former id for which a service returned it."""
    known = identifier in identifiers.assigned(record)
    return record if known else replace(record, ids=distinct([*record.ids, identifier]))


def by_name(records: Iterable[Record]) -> dict[str, Record]:
    """Each record under each of its identifiers."""
    return {name: record for record in records for name in identifiers.assigned(record)}


class Session:
    def __init__(
        self, profile: Profile, kinds: Iterable[type[Service]], clock: Clock, progress: Progress
    ) -> None:
        self.profile, self.db, self.clock = profile, profile.db, clock
        self.log = read_log(profile)
        self.today = clock.now().date()
        self.services = [kind(clock, self._repeat_progress, default_home()) for kind in kinds]
        self.index = next(service for service in self.services if isinstance(service, Index))
        self._progress = progress
        self._position = ("Connecting", 0, 0)
        self._refusals: Counter[str] = Counter()
        self._spent: Unavailable | None = None

    def source(self, service: Service | None = None) -> Source:
        return online_records.source_of(self.db, (service or self.index).name)

    def described(self, paper_ids: Iterable[int]) -> dict[int, list[Record]]:
        """What the index says about those of these papers that it knows. A preprint and its article are two works."""
        source_id, said = self.source().id, outgoing(self.profile, paper_ids)
        works = {id_: [s.record for s in each if s.source_id == source_id] for id_, each in said.items()}
        return {paper_id: records for paper_id, records in works.items() if records}

    def stored_names(self) -> set[str]:
        return {self.index.schemes[0] + key for key in online_records.keys(self.db, self.source())}

    def save(self) -> None:
        with writing(self.db):
            settings.put(self.db, "fetch", self.log)

    def close(self) -> None:
        for service in self.services:
            service.close()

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
                return _in_order(names, self.index.works(names))
            except Unavailable as error:
                if error.ending is not Ending.BUDGET:
                    raise
                self._spent = error
        if len(candidate_ids(self.profile)) >= _FIRST_CANDIDATES:
            raise self._spent
        singles = {name: self.index.work(name) for name in names}
        # Only what the batch would have found, so that the rest of the fetch goes as it would have.
        return [work for name, work in singles.items() if work and name in identifiers.assigned(work)]

    def attempt(self, service: Service, what: str, ask: Callable[[], T], *, needed: bool = True) -> T | None:
        """The answer, or None if this kind of request has to be left out. Only an outage is raised."""
        if self._refusals[what] >= _REFUSALS_OF_A_KIND:
            return None
        try:
            return ask()
        except Refused as refusal:
            self._skip(what, refusal, 1)
        except Unavailable as fault:
            if not (service.optional or self._is_isolated(service, fault)):
                raise
            if needed and not service.optional:
                self.log.failing.append(what)
            self._skip(what, fault, _REFUSALS_OF_A_KIND)
        return None

    def _skip(self, what: str, cause: Exception, refusals: int) -> None:
        if not any(note.startswith(f"Skipped {what}:") for note in self.log.skipped):
            self.log.skipped.append(f"Skipped {what}: {cause}")
        self._refusals[what] += refusals

    def _is_isolated(self, service: Service, fault: Unavailable) -> bool:
        passing = fault.ending in (Ending.NETWORK, Ending.SERVICE)
        return (passing or service is not self.index) and self.index.is_up()

    def _repeat_progress(self) -> None:
        """Also the way to learn of a cancellation while a client waits."""
        self._progress(*self._position)


def opened(
    profile: Profile,
    progress: Progress = quiet,
    clock: Clock = CLOCK,
    *,
    is_patient: bool = False,
) -> closing[Session]:
    """A session with the services that the user has agreed to."""
    kinds, db = consent.allowed(profile), profile.db
    if settings.get(db, "look for a key", bool, False):
        keys.find(default_home(), anyway=True)
        with writing(db):
            settings.put(db, "look for a key", False)
    index = next(kind for kind in kinds if issubclass(kind, Index))
    with writing(db):
        if index.name not in online_records.source_ids(db):
            # The first time, or the user has unlinked all that was fetched.
            fetch_queue.start_afresh(db)
    session = Session(profile, kinds, clock, progress)
    for service in () if is_patient else session.services:
        service.attempts, service.patience = _WHILE_THE_USER_WAITS
    return closing(session)


def _in_order(names: Sequence[str], works: list[Record]) -> list[Record]:
    position = {name: place for place, name in enumerate(names)}

    def place(work: Record) -> int:
        return min(position.get(name, len(names)) for name in identifiers.assigned(work))

    return sorted(works, key=place)
