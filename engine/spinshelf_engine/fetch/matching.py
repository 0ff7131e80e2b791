"""Finding the library's own papers online. Each paper goes through the `WAYS` until one finds it."""

from collections.abc import Callable, Collection, Sequence
from datetime import timedelta
from typing import NamedTuple

from msgspec.structs import replace

from spinshelf_engine.domain import identifiers
from spinshelf_engine.domain.hashing import hash64
from spinshelf_engine.domain.records import Record
from spinshelf_engine.fetch import verifying
from spinshelf_engine.fetch.routes import chunks
from spinshelf_engine.fetch.session import Session, also_named
from spinshelf_engine.fetch.verifying import Verdict
from spinshelf_engine.identity.merging import as_shown
from spinshelf_engine.profile.library import library_by_id
from spinshelf_engine.profile.privacy import outgoing
from spinshelf_engine.services import arxiv, crossref, openalex
from spinshelf_engine.services.web import Refused, Unavailable
from spinshelf_engine.store import fetch_queue, online_records, papers
from spinshelf_engine.store.database import writing
from spinshelf_engine.store.fetch_queue import Lookup, LookupStep

_FIRST_PAPERS = 1000
_FIRST_TITLES = 15
_SEARCHES_A_DAY = 12
_MOST_SEARCHES = 60
_RETRY_AFTER = timedelta(days=30)


class Sought(NamedTuple):
    """A library paper that OpenAlex has not described yet."""

    paper_id: int
    own: Record
    lookup: Lookup

    @property
    def names(self) -> list[str]:
        return openalex.known_as(self.own)

    @property
    def has_public_title(self) -> bool:
        return bool(self.own.title)


class Way(NamedTuple):
    label: str
    service: type[openalex.OpenAlex | crossref.Crossref | arxiv.Arxiv]
    batch: int
    group: Callable[[Sought], str]
    """Papers with the same answer can share a request. "" if this way is of no use for the paper."""
    ask: Callable[[Session, Sequence[Sought]], list[Verdict]]


def enrol(session: Session, *, retry: bool) -> bool:
    """Starts the search for papers that are new or edited, and says whether there were any."""
    stored, started = fetch_queue.lookups(session.db), False
    with writing(session.db):
        for paper_id, own in _own_records(session).items():
            basis = hash64(repr((own.title, own.year, own.authors[:1], identifiers.assigned(own))))
            old = stored.get(paper_id)
            is_due = retry and old and old.retry_on and old.retry_on <= session.today
            if old is None or (not old.by_user and (old.basis != basis or is_due)):
                fetch_queue.save_lookup(session.db, paper_id, Lookup(basis))
                started = True
    return started


def match_first(session: Session) -> None:
    """Just enough for first recommendations: the latest papers that are quick to find."""
    library = sorted(
        library_by_id(session.profile).values(), key=lambda p: (p.record.added, p.id), reverse=True
    )
    own = _own_records(session, [paper.id for paper in library])
    library = [paper for paper in library if paper.id in own]
    named = [paper.id for paper in library if openalex.known_as(own[paper.id])]
    nameless = [paper.id for paper in library if not openalex.known_as(own[paper.id])]
    _take(session, LookupStep.BATCH, set(named[:_FIRST_PAPERS]))
    if len(named) < min(_FIRST_TITLES, len(nameless)):
        for step in (
            LookupStep.BATCH,
            LookupStep.SINGLE,
            LookupStep.REGISTRY,
            LookupStep.TITLE,
            LookupStep.FOUND_DOI,
        ):
            _take(session, step, set(nameless[:_FIRST_TITLES]))


def match_rest(session: Session) -> None:
    for step in WAYS:
        if step is not LookupStep.SEARCH:
            _take(session, step)


def search_titles(session: Session) -> None:
    """The dear way comes last, when the harvest may have brought the paper anyway, and is rationed."""
    _take(session, LookupStep.SEARCH)


def _own_records(session: Session, paper_ids: Collection[int] | None = None) -> dict[int, Record]:
    """Papers as they were before any service spoke; by default, those that OpenAlex has not described."""
    if paper_ids is None:
        paper_ids = library_by_id(session.profile).keys() - papers.ids_from(session.db, session.source().id)
    online = set(online_records.source_ids(session.db).values())
    return {
        paper_id: as_shown([s for s in said if s.source_id not in online] or said)
        for paper_id, said in outgoing(session.profile, paper_ids).items()
    }


def _take(session: Session, step: LookupStep, among: Collection[int] | None = None) -> None:
    """Takes one step for all the papers that wait at it."""
    way, stored = WAYS[step], fetch_queue.lookups(session.db)
    groups: dict[str, list[Sought]] = {}
    for paper_id, own in _own_records(session).items():
        if paper_id in stored and stored[paper_id].step is step and (among is None or paper_id in among):
            sought = Sought(paper_id, own, stored[paper_id])
            groups.setdefault(way.group(sought), []).append(sought)
    with writing(session.db):
        for sought in groups.pop("", []):
            _settle(session, step, sought, Verdict())

    batches = [batch for name in sorted(groups) for batch in chunks(groups[name], way.batch)]
    for done, batch in enumerate(batches):
        session.progress(f"Finding your papers {way.label}", done, len(batches))
        if step is LookupStep.SEARCH and _searches_today(session) >= _search_ration(session):
            return
        verdicts = _ask(session, way, batch)
        with writing(session.db):
            for place, sought in enumerate(batch):
                _settle(session, step, sought, verdicts[place] if verdicts else None)
            session.save()


def _ask(session: Session, way: Way, batch: Sequence[Sought]) -> list[Verdict] | None:
    """None if this way has to be left out for now."""
    what = f"finding your papers {way.label}"
    if session.skips(what) or session.skips(way.service.name):
        return None
    try:
        return way.ask(session, batch)
    except Refused as refusal:
        session.skip(what, refusal)
    except Unavailable as fault:
        if way.service is arxiv.Arxiv:
            session.skip(what, fault, for_good=True)
        elif way.service is crossref.Crossref and session.openalex.is_up():
            session.stop_or_skip(way.service.name, fault)
        elif session.is_isolated(fault):
            session.stop_or_skip(what, fault)
        else:
            raise
    return None


def _settle(session: Session, step: LookupStep, sought: Sought, verdict: Verdict | None) -> None:
    """Stores what a step found, and moves the paper on. With no verdict, the next fetch tries again."""
    paper_id = papers.current_id(session.db, sought.paper_id)
    if paper_id is None:
        return
    steps, service = list(LookupStep), WAYS[step].service
    retry_on = (sought.lookup.retry_on or session.today + _RETRY_AFTER) if verdict else session.today
    lookup = replace(sought.lookup, step=steps[steps.index(step) + 1], retry_on=retry_on)
    if verdict and verdict.match:
        is_attached = online_records.attach(session.db, session.source(service), paper_id, verdict.match)
        if is_attached and step is LookupStep.TITLE:
            lookup = replace(lookup, found_doi=identifiers.of_doi(verdict.match.doi))
        else:
            lookup = replace(lookup, step=LookupStep.DONE)
    elif verdict and verdict.doubt and (step is LookupStep.TITLE or not lookup.doubt):
        lookup = replace(lookup, doubt=verdict.doubt)
    fetch_queue.save_lookup(session.db, paper_id, lookup)


def _verified(batch: Sequence[Sought], names: Sequence[str], found: Sequence[Record]) -> list[Verdict]:
    by_name = {name: record for record in found for name in identifiers.assigned(record)}
    return [
        verifying.by_identifier(also_named(sought.own, name), by_name.get(name))
        for sought, name in zip(batch, names, strict=True)
    ]


def _in_a_batch(session: Session, batch: Sequence[Sought]) -> list[Verdict]:
    names = [sought.names[0] for sought in batch]
    return _verified(batch, names, session.works(names))


def _singly(session: Session, batch: Sequence[Sought]) -> list[Verdict]:
    """Batches miss secondary DOIs, former ids, and works outside OpenAlex's core."""
    verdict = Verdict()
    for name in batch[0].names:
        if work := session.openalex.work(name):
            verdict = verifying.by_identifier(batch[0].own, also_named(work, name))
            if verdict.match:
                break
    return [verdict]


def _in_the_registry(session: Session, batch: Sequence[Sought]) -> list[Verdict]:
    dois = [sought.own.doi for sought in batch]
    return _verified(batch, [identifiers.of_doi(doi) for doi in dois], session.crossref.works(dois))


def _by_title(session: Session, batch: Sequence[Sought]) -> list[Verdict]:
    return [verifying.by_title(batch[0].own, session.crossref.described(batch[0].own))]


def _by_found_doi(session: Session, batch: Sequence[Sought]) -> list[Verdict]:
    names = [sought.lookup.found_doi for sought in batch]
    in_bulk = [name for name in names if openalex.filter_for(name)]
    found = session.works(in_bulk) if in_bulk else []
    returned = {name for work in found for name in identifiers.assigned(work)}
    for name in names:
        if name not in returned and (work := session.openalex.work(name)):
            found.append(also_named(work, name))
    return _verified(batch, names, found)


def _as_a_preprint(session: Session, batch: Sequence[Sought]) -> list[Verdict]:
    names = [arxiv.name_of(sought.own) for sought in batch]
    return _verified(batch, names, session.arxiv.works(names))


def _by_search(session: Session, batch: Sequence[Sought]) -> list[Verdict]:
    found = session.openalex.titled(batch[0].own.title)
    session.log.searches = session.log.began or session.today, _searches_today(session) + 1
    return [verifying.by_title(batch[0].own, found)]


def _searches_today(session: Session) -> int:
    """A fetch counts to the day on which it began, however long it was interrupted."""
    day, count = session.log.searches or (None, 0)
    return count if day == session.log.began else 0


def _search_ration(session: Session) -> int:
    """The first fetch needs its credits for the harvest. Later ones have more to spare for a large library."""
    later = min(len(library_by_id(session.profile)) // 100, _MOST_SEARCHES) if session.log.last_success else 0
    return max(_SEARCHES_A_DAY, later)


def _search_turn(sought: Sought) -> str:
    """Papers with no DOI go first: one whose DOI nobody knows is seldom there under its title."""
    if not sought.has_public_title or sought.lookup.found_doi:
        return ""
    return "later" if sought.own.doi or sought.lookup.doubt else "first"


def _all_if(condition: object) -> str:
    return "all" if condition else ""


WAYS = {
    LookupStep.BATCH: Way(
        "by their identifiers",
        openalex.OpenAlex,
        openalex.DOIS_PER_CALL,
        lambda sought: openalex.filter_for(sought.names[0]) if sought.names else "",
        _in_a_batch,
    ),
    LookupStep.SINGLE: Way("one by one", openalex.OpenAlex, 1, lambda sought: _all_if(sought.names), _singly),
    LookupStep.REGISTRY: Way(
        "by DOI at Crossref",
        crossref.Crossref,
        crossref.DOIS_PER_CALL,
        lambda sought: _all_if(sought.own.doi and identifiers.of_doi(sought.own.doi).startswith("doi:")),
        _in_the_registry,
    ),
    LookupStep.TITLE: Way(
        "by title at Crossref",
        crossref.Crossref,
        1,
        lambda sought: _all_if(sought.has_public_title and (sought.lookup.doubt or not sought.own.doi)),
        _by_title,
    ),
    LookupStep.FOUND_DOI: Way(
        "by the DOIs from Crossref",
        openalex.OpenAlex,
        openalex.DOIS_PER_CALL,
        lambda sought: _all_if(sought.lookup.found_doi),
        _by_found_doi,
    ),
    LookupStep.PREPRINT: Way(
        "at arXiv",
        arxiv.Arxiv,
        arxiv.IDS_PER_CALL,
        lambda sought: _all_if(arxiv.name_of(sought.own) and arxiv.Arxiv.addresses_in_use()),
        _as_a_preprint,
    ),
    LookupStep.SEARCH: Way("by title at OpenAlex", openalex.OpenAlex, 1, _search_turn, _by_search),
}
