"""Today's preprints, for a library that has arXiv papers."""

from collections import Counter

from spinshelf_engine.domain.records import Record
from spinshelf_engine.fetch.session import Session
from spinshelf_engine.identity.merging import as_shown
from spinshelf_engine.profile.library import library_by_id
from spinshelf_engine.profile.privacy import outgoing
from spinshelf_engine.services import arxiv
from spinshelf_engine.services.web import Refused, Unavailable
from spinshelf_engine.store import online_records

_MOST_CATEGORIES = 5
_LEAST_SHARE = 0.15
"""Of the commonest category's count. A stray cross-listing would bring hundreds of papers a day."""


def fetch_preprints(session: Session) -> None:
    """arXiv is often down, and its feed cannot be caught up with later, so a failure stops nothing."""
    public = map(as_shown, outgoing(session.profile, library_by_id(session.profile)).values())
    owned = [record for record in public if arxiv.name_of(record)]
    if not owned or not arxiv.Arxiv.addresses_in_use():
        return
    session.progress("Finding today's preprints", 0, 0)
    try:
        if categories := _categories(session, owned[-arxiv.IDS_PER_CALL :]):
            announced = session.arxiv.announced(categories)
            online_records.keep(session.db, session.source(arxiv.Arxiv), announced)
    except (Refused, Unavailable) as fault:
        session.skip("today's preprints", fault)


def _categories(session: Session, owned: list[Record]) -> list[str]:
    described = [record for record in owned if record.arxiv_categories]
    if unknown := [arxiv.name_of(record) for record in owned if not record.arxiv_categories]:
        found = session.arxiv.works(unknown)
        online_records.keep(session.db, session.source(arxiv.Arxiv), found)
        described += found
    counts = Counter(
        name for record in described for name in record.arxiv_categories if arxiv.is_category(name)
    )
    commonest = counts.most_common(_MOST_CATEGORIES)
    return [name for name, count in commonest if count >= _LEAST_SHARE * commonest[0][1]]
