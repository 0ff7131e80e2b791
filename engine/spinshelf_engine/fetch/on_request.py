"""What the user asks for and waits on. What is found joins the pool, and the stored queue stays as it is."""

import re
from collections import deque
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.intentions import PAGE_SIZE, Intention, Listing, Order, Query, Works
from spinshelf_engine.domain.online import parse_identifier
from spinshelf_engine.domain.people import Person
from spinshelf_engine.domain.records import Record
from spinshelf_engine.domain.text import tidy
from spinshelf_engine.fetch import routes, searching
from spinshelf_engine.fetch.harvesting import answer
from spinshelf_engine.fetch.matching import to_seek
from spinshelf_engine.fetch.methods import Sought, methods
from spinshelf_engine.fetch.routes import ROUTES, Basis, Seed, chunks
from spinshelf_engine.fetch.session import Session, also_named
from spinshelf_engine.fetch.versions import attach_published
from spinshelf_engine.identity.same_paper import is_preprint
from spinshelf_engine.profile.privacy import outgoing_references
from spinshelf_engine.services.replies import Refused, Unavailable
from spinshelf_engine.store import fetch_queue, online_records, papers
from spinshelf_engine.store.database import writing
from spinshelf_engine.store.fetch_queue import Lookup

_MOST_PAGES = 10
_PAGES_AROUND_A_PERSON = 8
_PAGES_AROUND_RECORDS = 32
_ASKED_AROUND = "seeds of a topic"
_YEAR = re.compile(r"\d{1,4}")


def search(session: Session, text: str) -> list[int]:
    """The papers for some words, a question, a title, or a DOI or other id, best first."""
    text = _given(text)
    session.progress("Searching online", 0, 0)
    if not _YEAR.fullmatch(text) and (name := parse_identifier(text)):
        if work := session.index.work(name):
            return _keep(session, [also_named(work, name)])
        if len(text.split()) <= 2:
            typed = Record(ids=(name,))
            return list(_papers_of(session, [Sought(0, typed, typed, Lookup(0))], explore=False).values())
    return _keep(session, searching.search(session, text))


def references(session: Session, paper_id: int) -> list[int]:
    names = _work(session, paper_id).references[: _MOST_PAGES * PAGE_SIZE]
    stored = session.stored_names()
    missing = [name for name in names if name not in stored]
    found = _carry_out(session, [Works("what it cites", some) for some in chunks(missing, PAGE_SIZE)])
    keys = {name: work.key for work in found for name in work.ids}
    return _paper_ids(session, [keys.get(name) or name.partition(":")[2] for name in names])


def citers(session: Session, paper_id: int) -> list[int]:
    """Of more than 1,000: the newest 500, and the 500 most cited."""
    work = _work(session, paper_id)
    query = Query(citing=tuple(each.ids[0] for each in session.described([paper_id]).get(paper_id, [work])))
    orders = list(Order) if (work.cited_by_count or 0) > _MOST_PAGES * PAGE_SIZE else [Order.NEWEST]
    lists = [Listing("what cites it", query, order, _MOST_PAGES // len(orders)) for order in orders]
    return _paper_ids(session, [each.key for each in _carry_out(session, lists)])


def people(session: Session, name_or_orcid: str) -> list[Person]:
    """The namesakes, each with a hint to choose by and their keys. Nothing is stored."""
    session.progress("Finding people", 0, 0)
    return session.index.people(_given(name_or_orcid))


def works_by(session: Session, keys: Iterable[str], *, with_references: bool = False) -> list[int]:
    """The papers of the person with these keys, newest first. References and citers only join the pool."""
    if not (known := session.index.person_keys(keys)):
        raise InputError(
            f"{session.index.name} cannot be asked about this person. Find them by name or ORCID."
        )
    works = _carry_out(session, [Listing("their work", Query(authors=known), Order.NEWEST, _MOST_PAGES)])
    works = [work for work in works if not work.ancillary]
    if with_references:
        basis = _ground(session, works)
        cited = routes.references("what their work cites", basis, _PAGES_AROUND_A_PERSON)
        _explore(session, [*cited, *routes.citing("what cites their work", basis, _PAGES_AROUND_A_PERSON)])
    return _paper_ids(session, [work.key for work in works])


def look_up(session: Session, cited: Sequence[Record]) -> list[int | None]:
    """The paper of each of a manuscript's references, and those around them. None if private or not found."""
    told = outgoing_references(session.profile, cited)
    sought = [Sought(number, cited[number], each, Lookup(0)) for number, each in enumerate(told) if each]
    found = _papers_of(session, sought, explore=True)
    return [found.get(number) for number in range(len(cited))]


def around(session: Session, paper_ids: Collection[int]) -> None:
    """Brings the papers around those of these that it has not been asked about before."""
    unknown = set(paper_ids) - session.described(paper_ids).keys() - fetch_queue.rejected(session.db)
    for paper_id, found in _find(session, to_seek(session, unknown).values()).items():
        with writing(session.db):
            if (work := found.get(session.index.name)) and (
                current := papers.current_id(session.db, paper_id)
            ):
                online_records.attach(session.db, session.source(), current, work)
    explored = fetch_queue.explored(session.db, _ASKED_AROUND)
    works = [
        work for each in session.described(paper_ids).values() for work in each if work.ids[0] not in explored
    ]
    _explore_around(session, works)
    with writing(session.db):
        fetch_queue.mark_explored(session.db, _ASKED_AROUND, (work.ids[0] for work in works))


def _papers_of(session: Session, records: Iterable[Sought], *, explore: bool) -> dict[int, int]:
    """The paper of each bare record that is found, under the record's number."""
    found, paper_ids = _find(session, records), {}
    with writing(session.db):
        for number, each in found.items():
            for service, record in each.items():
                source = online_records.source_of(session.db, service)
                online_records.keep(session.db, source, [record])
                stored = online_records.with_keys(session.db, source, [record.key])
                paper_ids[number] = stored[record.key].paper_id
    latest = {number: list(each.values())[-1] for number, each in found.items()}
    attach_published(session, {paper_ids[n]: record for n, record in latest.items() if is_preprint(record)})
    if explore:
        index = session.index.name
        _explore_around(session, [each[index] for each in found.values() if index in each])
    return {number: papers.current_id(session.db, id_) or id_ for number, id_ in paper_ids.items()}


def _find(session: Session, records: Iterable[Sought]) -> dict[int, dict[str, Record]]:
    """What each service says about each record. A service that fails, other than the index, is left out."""
    waiting = {each.paper_id: each._replace(lookup=_known(session, each.own)) for each in records}
    found: dict[int, dict[str, Record]] = {}
    failing, unasked = set(), None
    for method in methods(session):
        batches = [] if method.is_costly else method.batches(waiting.values())
        for done, batch in enumerate(batches):
            session.progress(f"Finding papers {method.name}", done, len(batches))
            try:
                verdicts = [] if method.service in failing else method.ask(batch)
            except Refused:
                continue
            except Unavailable as fault:
                if method.service is session.index:
                    raise
                failing.add(method.service)
                unasked = unasked or (None if method.service.optional else fault)
                continue
            for sought, verdict in zip(batch, verdicts, strict=False):
                waiting[sought.paper_id] = sought._replace(lookup=method.after(sought.lookup, verdict))
                if verdict.match:
                    found.setdefault(sought.paper_id, {})[method.service.name] = verdict.match
                    if method.service is session.index:
                        del waiting[sought.paper_id]
    if unasked and not found:
        raise unasked
    return found


def _known(session: Session, own: Record) -> Lookup:
    """A record that was found before is read again by its id, for a retraction, with no search by title."""
    paper_id = papers.find(session.db, own)
    works = (
        session.described([paper_id]).get(paper_id) if paper_id and not session.index.known_as(own) else None
    )
    return Lookup(0, found=works[-1].ids[0] if works else "")


def _work(session: Session, paper_id: int) -> Record:
    """What the index says about a stored paper today."""
    if works := session.described([paper_id]).get(paper_id):
        session.progress("Finding the paper", 0, 0)
        fresh = session.index.work(works[-1].ids[0])
        if fresh and fresh.key == works[-1].key:
            _keep(session, [fresh])
        return fresh or works[-1]
    if paper_id in fetch_queue.rejected(session.db):
        raise InputError("You rejected this paper's match. Match it to the right work by its DOI.")
    if not (sought := to_seek(session, [paper_id])):
        raise InputError("Nothing was sent, because this paper is held back. Release it to look it up.")
    work = _find(session, sought.values()).get(paper_id, {}).get(session.index.name)
    if work is None:
        raise InputError(f"{session.index.name} does not know this paper, so its links cannot be looked up.")
    with writing(session.db):
        online_records.attach(session.db, session.source(), paper_id, work)
    return work


def _ground(session: Session, works: Iterable[Record]) -> Basis:
    seeds = [Seed(work, 1.0) for work in {work.key: work for work in works}.values()]
    return Basis(seeds, seeds, set(), session.stored_names(), {})


def _explore_around(session: Session, works: Sequence[Record]) -> None:
    basis = _ground(session, works)
    plans = (route.explore(route.name, basis, round(_PAGES_AROUND_RECORDS * route.share)) for route in ROUTES)
    _explore(session, [intention for plan in plans for intention in plan] if works else [])


def _explore(session: Session, intentions: Sequence[Intention]) -> None:
    """What was asked for is already there, so a part of its surroundings that is refused can be done without."""
    for done, intention in enumerate(intentions):
        with suppress(Refused):
            _carry_out(session, [intention], (done, len(intentions)))


def _carry_out(
    session: Session, intentions: Iterable[Intention], place: tuple[int, int] = (0, 0)
) -> list[Record]:
    waiting, works = deque(intentions), list[Record]()
    while waiting:
        session.progress(f"Finding {waiting[0].route}", *place)
        found = answer(session, waiting.popleft())
        waiting.extend(found.further)
        works += found.works
        online_records.keep(session.db, session.source(), found.works)
    return works


def _keep(session: Session, works: Sequence[Record]) -> list[int]:
    """Stores the index's records, and gives their papers in the same order."""
    with writing(session.db):
        online_records.keep(session.db, session.source(), works)
        return _paper_ids(session, [work.key for work in works])


def _given(text: str) -> str:
    if not tidy(text):
        raise InputError("There is nothing to search for. Give some words, a name or an identifier.")
    return tidy(text)


def _paper_ids(session: Session, keys: Sequence[str]) -> list[int]:
    stored = online_records.with_keys(session.db, session.source(), keys)
    return list(dict.fromkeys(stored[key].paper_id for key in keys if key in stored))
