"""Finding papers online: consent, the key, fetching, coverage, and correcting a match."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import timedelta

from filelock import FileLock, Timeout

from spinshelf_engine.domain import identifiers
from spinshelf_engine.domain.errors import InputError, ProfileError, ServiceError
from spinshelf_engine.domain.online import (
    Checkup,
    Disclosure,
    Ending,
    FetchReport,
    KeyPlace,
    MatchState,
    Outcome,
    PaperMatch,
    parse_identifier,
)
from spinshelf_engine.domain.progress import Progress, quiet
from spinshelf_engine.domain.records import Record
from spinshelf_engine.domain.text import distinct
from spinshelf_engine.domain.wording import listed
from spinshelf_engine.fetch import consent
from spinshelf_engine.fetch.run import run
from spinshelf_engine.fetch.session import also_named, candidate_ids, opened, read_log
from spinshelf_engine.fetch.starting import has_a_start
from spinshelf_engine.identity.merging import as_shown
from spinshelf_engine.ops import linking
from spinshelf_engine.ops.operation import operation
from spinshelf_engine.profile import meaning
from spinshelf_engine.profile.library import library_by_id, paper_id_of
from spinshelf_engine.profile.privacy import outgoing
from spinshelf_engine.profile.profile import Profile, default_home
from spinshelf_engine.profile.settings import get_settings
from spinshelf_engine.services import keys, registry
from spinshelf_engine.services.abilities import Supplement
from spinshelf_engine.services.web import CLOCK, Clock, Service
from spinshelf_engine.store import fetch_queue, online_records, papers
from spinshelf_engine.store.database import reading, writing
from spinshelf_engine.store.fetch_queue import Lookup

NEVER_SENT = (
    "Papers that you look up, and the references of a manuscript that you check, count as your papers. The "
    "manuscript's text is never sent. Nor are your notes, tags, collections, ratings and file paths, any text read "
    "from a PDF, or anything of a draft or of a paper that you hold back."
)


def disclosures() -> list[Disclosure]:
    """What a fetch would send, and to whom. Show it, with `NEVER_SENT`, before asking for consent."""
    return _disclosed(registry.in_use()) + meaning.disclosures(default_home())


def to_agree(profile: Profile) -> list[Disclosure]:
    """What to show before going online: everything at first, and later only a new host that is of use."""
    services = _disclosed(consent.still_to_ask(profile))
    return services and services + meaning.to_agree(profile)


def sent_for_one_question() -> str:
    """What a search, or a question about one paper or person, would send. A supplement is not asked for those."""
    asked = (each for each in registry.in_use() if not issubclass(each, Supplement))
    index, *others = (f"{each.name} ({', '.join(each.addresses_in_use())})" for each in asked)
    return (
        f"This sends {index} only what you are asking about: the text or name, or a published paper's identifier "
        f"or title; and any key that you set. A paper that it lacks is sought at {listed(others)}."
    )


def has_consent(profile: Profile) -> bool:
    """Whether lasting consent covers every service."""
    return consent.agreed_to(profile) == registry.in_use()


def may_go_online(profile: Profile) -> bool:
    """Whether lasting consent covers enough for a fetch. It leaves out the services that were added since."""
    return consent.covers_the_index(profile)


def set_consent(profile: Profile, given: bool) -> None:
    consent.store(profile, given)


def key_place(*, look: bool = False) -> KeyPlace:
    """Where the OpenAlex key comes from. `look` opens the keyring even if no key was put there from here."""
    return keys.find(default_home(), anyway=look)[0]


def set_key(key: str) -> None:
    """Puts the user's OpenAlex key in the system keyring. An empty one removes it."""
    if key.strip():
        keys.save(default_home(), key.strip())
    else:
        keys.forget(default_home())


def refresh_is_due(profile: Profile, *, clock: Clock = CLOCK) -> bool:
    """Whether to fetch now, unasked: the user chose that, and a day has passed or the budget is renewed."""
    if not (get_settings(profile).refresh_daily and may_go_online(profile) and has_a_start(profile)):
        return False
    if last := last_fetch(profile):
        return last.ending is Ending.CRASHED or clock.now() >= (last.resume_at or last.at + timedelta(days=1))
    return not read_log(profile).began


@operation()
def fetch(profile: Profile, *, progress: Progress = quiet, clock: Clock = CLOCK) -> FetchReport:
    """Enriches the library and fills the pool, or goes on with an interrupted fetch.

    A spent budget or a failing service is no exception: the report's
    outcome tells of it. `progress` gets the stage `RECOMMENDATIONS_UPDATED` whenever the lists have improved.
    """
    consent.allowed(profile)
    linking.sync_if_unread(profile, progress=progress)
    if not has_a_start(profile):
        raise InputError(
            "There is nothing to start from. Import a library, add a topic about a question, or say who you are."
        )
    before = last_fetch(profile)
    with _only_fetch(profile), opened(profile, progress, clock, is_patient=True) as session:
        outcome = run(session)
    matches = coverage(profile)
    states = Counter(found.state for found in matches)
    candidates = candidate_ids(profile)
    return FetchReport(
        outcome,
        matched=states[MatchState.MATCHED],
        doubtful=states[MatchState.DOUBTFUL],
        unmatched=states[MatchState.UNMATCHED] + states[MatchState.WAITING],
        candidates=len(candidates),
        added=sum(paper_id > session.log.latest_id for paper_id in candidates),
        requests=sum(service.requests for service in session.services),
        credits=session.index.credits,
        resumed=before.ending if before and before.ending is not Ending.FINISHED else None,
        held_back=sum(found.held_back for found in matches),
    )


def last_fetch(profile: Profile) -> Outcome | None:
    """How the latest fetch ended. None if there has been none, or if one is running now."""
    log = read_log(profile)
    if log.outcome or not log.began:
        return log.outcome
    try:
        with _only_fetch(profile):
            message = "The last search ended abruptly, with nothing lost. The next one goes on from there."
            return read_log(profile).outcome or Outcome(Ending.CRASHED, message, CLOCK.now())
    except ProfileError:
        return None


def candidate_count(profile: Profile) -> int:
    """The papers outside the library that online services have brought."""
    return len(candidate_ids(profile))


def coverage(profile: Profile) -> list[PaperMatch]:
    """For each library paper, whether it was found online."""
    with reading(profile.db):
        library, lookups = library_by_id(profile), fetch_queue.lookups(profile.db)
        online = set(online_records.source_ids(profile.db).values())
        matches, public = [], outgoing(profile, library)
        for paper_id, said in papers.statements_of(profile.db, library).items():
            paper, lookup = library[paper_id], lookups.get(paper_id)
            if described := [statement for statement in said if statement.source_id in online]:
                matches.append(PaperMatch(paper, MatchState.MATCHED, as_shown(described)))
            elif lookup and lookup.doubt:
                matches.append(PaperMatch(paper, MatchState.DOUBTFUL, lookup.doubt))
            elif paper_id not in public:
                matches.append(PaperMatch(paper, MatchState.UNMATCHED, held_back=True))
            elif lookup and not (lookup.waiting or lookup.missed):
                matches.append(PaperMatch(paper, MatchState.UNMATCHED))
            else:
                matches.append(PaperMatch(paper, MatchState.WAITING))
        return matches


@operation(saves=True)
def accept_match(profile: Profile, paper_id: int | str) -> None:
    """Says that the doubtful match is right. It needs no network; the next fetch explores around it."""
    with writing(profile.db):
        paper_id = _correctable(profile, paper_id)
        lookup = fetch_queue.lookups(profile.db).get(paper_id)
        if not (lookup and lookup.doubt) or paper_id in online_records.paper_ids(profile.db):
            raise InputError("That paper has no doubtful match.", about="match")
        _tie(profile, paper_id, lookup.doubt, lookup.doubt_by)


@operation(saves=True)
def reject_match(profile: Profile, paper_id: int | str) -> None:
    """Says that the match, sure or doubtful, is wrong. The paper is not looked up again."""
    with writing(profile.db):
        paper_id = _correctable(profile, paper_id)
        earlier = fetch_queue.lookups(profile.db).get(paper_id, Lookup(0))
        doubted = identifiers.assigned(earlier.doubt) if earlier.doubt else ()
        wrong = distinct([*earlier.wrong, *doubted, *online_records.detach(profile.db, paper_id)])
        fetch_queue.save_lookup(profile.db, paper_id, Lookup(0, by_user=True, wrong=wrong))


@operation(saves=True)
def set_match(
    profile: Profile,
    paper_id: int | str,
    identifier: str,
    *,
    progress: Progress = quiet,
    clock: Clock = CLOCK,
) -> Record:
    """Matches a paper to the work with this DOI, or PubMed, arXiv or OpenAlex id, and returns that work."""
    paper_id, name = _correctable(profile, paper_id), parse_identifier(identifier)
    if not name:
        raise InputError(f"{identifier!r} is not a DOI, PubMed id, arXiv id or OpenAlex id.")
    with opened(profile, progress, clock) as session:
        work = session.index.work(name)
    if work is None:
        raise InputError(
            f"{session.index.name} knows no work with the identifier {name}. Check it, or try another."
        )
    with writing(profile.db):
        reject_match(profile, paper_id)
        _tie(profile, paper_id, also_named(work, name), session.index.name)
    return work


@operation()
def doctor(profile: Profile, *, progress: Progress = quiet, clock: Clock = CLOCK) -> list[Checkup]:
    """Makes one small request to each service, about nothing of the user's. Asking for it is the consent."""
    checkups, in_use = [], registry.in_use()
    for done, kind in enumerate(in_use):
        progress(f"Asking {kind.name}", done, len(in_use))
        with closing(kind(clock, home=profile.home)) as service:
            service.attempts = 1
            try:
                healthy, detail = True, service.check()
            except ServiceError as error:
                healthy, detail = False, str(error)
        checkups.append(Checkup(kind.name, kind.addresses_in_use()[-1], healthy, detail))
    return checkups


def _disclosed(services: Iterable[type[Service]]) -> list[Disclosure]:
    return [Disclosure(service.name, service.addresses_in_use(), service.sent) for service in services]


@contextmanager
def _only_fetch(profile: Profile) -> Iterator[None]:
    try:
        lock = FileLock(profile.home / "fetch.lock").acquire(timeout=0.2)
    except Timeout:
        raise ProfileError("A fetch is already running for this profile. Wait until it has ended.") from None
    with lock:
        yield


def _correctable(profile: Profile, name: int | str) -> int:
    paper_id = paper_id_of(profile, name)
    if paper_id not in library_by_id(profile):
        raise InputError("That paper is not in the library, so it has no match to correct.")
    online = online_records.source_ids(profile.db).values()
    if all(said.source_id in online for said in papers.statements_of(profile.db, [paper_id])[paper_id]):
        raise InputError("That paper came from an online service, so it has no match to correct.")
    return paper_id


def _tie(profile: Profile, paper_id: int, found: Record, service: str) -> None:
    """The next fetch asks the index about the work, unless the index has described it."""
    source = online_records.source_of(profile.db, service)
    online_records.attach(profile.db, source, paper_id, found, by_user=True)
    names, earlier = identifiers.assigned(found), fetch_queue.lookups(profile.db).get(paper_id, Lookup(0))
    wrong = tuple(name for name in earlier.wrong if name not in names)
    fetch_queue.save_lookup(profile.db, paper_id, Lookup(0, found=names[0], by_user=True, wrong=wrong))
