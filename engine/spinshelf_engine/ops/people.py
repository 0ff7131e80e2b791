"""Finding people and their papers, and saying which of them the user is."""

from contextlib import suppress

from msgspec.structs import replace

from spinshelf_engine.domain.errors import InputError, ServiceError
from spinshelf_engine.domain.found import Found
from spinshelf_engine.domain.people import ORCID, Person, parse_orcid
from spinshelf_engine.domain.progress import Progress, quiet
from spinshelf_engine.domain.user_data import Rating
from spinshelf_engine.domain.wording import counted
from spinshelf_engine.fetch import on_request
from spinshelf_engine.fetch.session import Session, opened
from spinshelf_engine.ops import recommending, triage
from spinshelf_engine.ops.exploring import asked_online, of_person, with_outcome
from spinshelf_engine.ops.operation import operation
from spinshelf_engine.profile import graph, people
from spinshelf_engine.profile.library import library_by_id, paper_id_of, papers_by_id
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.rank.model import Corpus
from spinshelf_engine.store import decisions
from spinshelf_engine.store import people as stored_people
from spinshelf_engine.store.database import writing

_WROTE, _CITED = "You wrote it.", "You cited it."
_MOST_NAMESAKES = 20
_MOST_REFERENCES = 300
"""So many of the works that the user cites most start their library."""


@operation()
def find_people(
    profile: Profile, text: str, *, online: bool = False, progress: Progress = quiet
) -> list[Person]:
    """The people with this name or ORCID. Those who are here stand in if the service fails, or knows nobody."""
    corpus = graph.corpus(profile)
    here = [person for person, _ in people.called(profile, corpus, text, _MOST_NAMESAKES)] if corpus else []
    if not online:
        return here
    try:
        with opened(profile, progress) as session:
            found = on_request.people(session, text)
    except ServiceError:
        if here:
            return here
        raise
    if not parse_orcid(text):
        readings = people.readings_of(text)
        found = [person for person in found if people.goes_by(person, readings)] or ([] if here else found)
    return [people.completed(profile, corpus, each)[0] if corpus else each for each in found] or here


@operation()
def papers_by(
    profile: Profile,
    person: Person,
    *,
    online: bool = False,
    progress: Progress = quiet,
) -> Found:
    trouble = _fetch(profile, person, progress, with_references=False) if online else ""
    corpus = graph.corpus(profile, progress)
    if corpus is None:
        return Found(people=[person], note=recommending.NOT_PREPARED)
    return with_outcome(of_person(profile, corpus, person), trouble)


def me(profile: Profile) -> Person | None:
    person = stored_people.me(profile.db)
    return person and replace(person, paper_count=len(stored_people.own_ids(profile.db)))


@operation(saves=True)
def set_me(
    profile: Profile,
    person: Person,
    *,
    online: bool = False,
    progress: Progress = quiet,
) -> Found:
    """Marks a person's publications as the user's. An empty library is started from them and what they cite.

    So is one that holds nothing but such a start, which puts a wrong choice right.
    """
    is_empty = library_by_id(profile).keys() <= _started_with(profile)
    trouble = _fetch(profile, person, progress, with_references=is_empty) if online else ""
    corpus = graph.current_corpus(profile, progress)
    person, _ = people.completed(profile, corpus, person)
    with writing(profile.db):
        person = stored_people.keep(profile.db, person)
        stored_people.set_me(profile.db, person.id)
        people.refresh(profile, corpus)
        own = stored_people.own_ids(profile.db)
        note = f"You are {person.name}, with {counted(len(own), 'publication')} here."
        if is_empty and own:
            cited = _start_library(profile, corpus, own)
            note += f" Your library starts from these and {counted(cited, 'paper')} that they cite."
    return replace(publications(profile), note=f"{note} {trouble}".strip(), failed=bool(trouble))


def publications(profile: Profile) -> Found:
    """The user, and their papers with the newest first."""
    if stored_people.me(profile.db):
        graph.corpus(profile)
    if not (person := me(profile)):
        return Found(note="Spinshelf does not know who you are. Tell it your name or ORCID.")
    own = papers_by_id(profile, sorted(stored_people.own_ids(profile.db)))
    return Found(sorted(own, key=lambda paper: -(paper.record.year or 0)), [person])


def clear_me(profile: Profile) -> None:
    """Papers that started the library stay in it."""
    with writing(profile.db):
        stored_people.set_me(profile.db, None)


def _fetch(profile: Profile, person: Person, progress: Progress, *, with_references: bool) -> str:
    """Says what went wrong, if anything did. A name is never sent: it may be known only from a private paper."""

    def ask(session: Session) -> list[int]:
        keys = _service_keys(person)
        for paper_id, _ in () if keys else person.authorships:
            # A published paper of theirs, once it is found online, says who they are there.
            with suppress(InputError):
                on_request.references(session, paper_id_of(profile, paper_id))
            if keys := _service_keys(
                people.completed(profile, graph.current_corpus(profile, progress), person)[0]
            ):
                break
        if not keys:
            raise ServiceError(f"No paper by {person.name} was found online. Search for their name or ORCID.")
        return on_request.works_by(session, keys, with_references=with_references)

    return asked_online(profile, ask, progress)[1]


def _service_keys(person: Person) -> list[str]:
    return [key for key in person.keys if key.startswith(("openalex:", ORCID))]


def _started_with(profile: Profile) -> set[int]:
    judged = decisions.judgements(profile.db).values()
    return {
        each.paper_id for each in judged if each.rating is Rating.KEEP and each.reason in (_WROTE, _CITED)
    }


def _start_library(profile: Profile, corpus: Corpus, own: frozenset[int]) -> int:
    """Keeps them in one step, which Undo takes back, and as read, so that the reading list stays empty."""
    spin, earlier = corpus.spin, _started_with(profile)
    rated = decisions.judgements(profile.db).keys() - earlier
    times_cited = spin.citations.forward[spin.known_positions(own)].sum(axis=0) * spin.papers["offered"]
    by_count = spin.ids((-times_cited).argsort(kind="stable")[: (times_cited > 0).sum()])
    cited = [each for each in by_count if each not in own and each not in rated][:_MOST_REFERENCES]
    triage.rate(profile, sorted(earlier.difference(own, cited)), None)
    reasons = dict.fromkeys(sorted(own), _WROTE) | dict.fromkeys(cited, _CITED)
    triage.rate(profile, reasons, Rating.KEEP, reason=reasons)
    for paper_id in [*own, *cited]:
        decisions.mark_read(profile.db, paper_id, True)
    return len(cited)
