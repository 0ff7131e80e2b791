"""Asking the online services about one thing, now. What they find joins the pool, and the library stays as it is.

Each action needs lasting consent, or `agreed` for this once. It raises `ServiceError` offline or with the budget spent.
"""

import re
from collections.abc import Sequence

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.online import parse_identifier
from spinshelf_engine.domain.people import Person
from spinshelf_engine.domain.progress import Progress, quiet
from spinshelf_engine.domain.records import Record
from spinshelf_engine.domain.text import tidy
from spinshelf_engine.fetch import on_request, searching
from spinshelf_engine.fetch.session import also_named, opened
from spinshelf_engine.identity.published import is_published
from spinshelf_engine.profile.library import paper_id_of
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.services.web import CLOCK, Clock

_YEAR = re.compile(r"\d{1,4}")


def search(
    profile: Profile, text: str, *, agreed: bool = False, progress: Progress = quiet, clock: Clock = CLOCK
) -> list[int]:
    """The papers for some words, a question, a title, or a DOI or other id, best first."""
    text = _given(text)
    name = "" if _YEAR.fullmatch(text) else parse_identifier(text)
    with opened(profile, agreed, clock, progress) as session:
        session.progress("Searching online", 0, 0)
        if name:
            if work := session.index.work(name):
                return on_request.keep(session, [also_named(work, name)])
            if len(text.split()) <= 2:
                return list(on_request.look_up(session, {0: Record(ids=(name,))}, explore=False).values())
        return on_request.keep(session, searching.search(session, text))


def references(
    profile: Profile,
    paper_id: int | str,
    *,
    agreed: bool = False,
    progress: Progress = quiet,
    clock: Clock = CLOCK,
) -> list[int]:
    """Fetches what a paper cites."""
    with opened(profile, agreed, clock, progress) as session:
        return on_request.references(session, paper_id_of(profile, paper_id))


def citers(
    profile: Profile,
    paper_id: int | str,
    *,
    agreed: bool = False,
    progress: Progress = quiet,
    clock: Clock = CLOCK,
) -> list[int]:
    """Fetches what cites a paper. Of more than 1,000: the newest 500, and the 500 most cited."""
    with opened(profile, agreed, clock, progress) as session:
        return on_request.citers(session, paper_id_of(profile, paper_id))


def people(
    profile: Profile,
    name_or_orcid: str,
    *,
    agreed: bool = False,
    progress: Progress = quiet,
    clock: Clock = CLOCK,
) -> list[Person]:
    """The namesakes, each with a hint to choose by and their keys. Nothing is stored."""
    with opened(profile, agreed, clock, progress) as session:
        session.progress("Finding people", 0, 0)
        return session.index.people(_given(name_or_orcid))


def works_by(
    profile: Profile,
    keys: Sequence[str],
    *,
    with_references: bool = False,
    agreed: bool = False,
    progress: Progress = quiet,
    clock: Clock = CLOCK,
) -> list[int]:
    """The papers of the person with these keys, newest first. References and citers only join the pool."""
    with opened(profile, agreed, clock, progress) as session:
        return on_request.works_by(session, keys, with_references=with_references)


def records(
    profile: Profile,
    records: Sequence[Record],
    *,
    explore: bool = True,
    agreed: bool = False,
    progress: Progress = quiet,
    clock: Clock = CLOCK,
) -> list[int | None]:
    """The paper of each bare record, such as a manuscript's reference. None if it is unpublished or not found."""
    public = {number: record for number, record in enumerate(records) if is_published(record)}
    with opened(profile, agreed, clock, progress) as session:
        found = on_request.look_up(session, public, explore=explore)
    return [found.get(number) for number in range(len(records))]


def _given(text: str) -> str:
    if not tidy(text):
        raise InputError("There is nothing to search for. Give some words, a name or an identifier.")
    return tidy(text)
