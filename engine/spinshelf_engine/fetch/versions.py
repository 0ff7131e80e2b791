"""Finding the published version of a preprint in the library."""

from functools import partial

from spinshelf_engine.domain import identifiers
from spinshelf_engine.domain.records import Record
from spinshelf_engine.fetch import verifying
from spinshelf_engine.fetch.consent import public_library
from spinshelf_engine.fetch.routes import chunks
from spinshelf_engine.fetch.session import Session
from spinshelf_engine.identity.likeness import share_an_author
from spinshelf_engine.identity.same_paper import is_preprint
from spinshelf_engine.profile.privacy import outgoing
from spinshelf_engine.services.abilities import Catalogue, TitleFinder
from spinshelf_engine.store import online_records, papers
from spinshelf_engine.store.database import writing

_WHAT = "the published versions of your preprints"
_BATCHES = 5
_TITLES = 20
"""In one fetch. The next goes on with the following preprints."""


def find_published(session: Session) -> None:
    """Asks those who may have been told of one, and then searches for the same title."""
    for service in session.services:
        if isinstance(service, Catalogue) and service.links_versions:
            preprints = _preprints(session)
            named = {names[0]: id_ for id_, own in preprints.items() if (names := service.known_as(own))}
            for batch in list(chunks(list(named), service.batch_size))[:_BATCHES]:
                session.progress(f"Finding {_WHAT}", 0, 0)
                ask = partial(service.published_as, batch)
                links = session.attempt(service, f"{_WHAT} at {service.name}", ask, needed=False) or {}
                for name in filter(links.get, batch):
                    _attach(session, named[name], preprints[named[name]], links[name])

    preprints = {id_: own for id_, own in _preprints(session).items() if own.title}
    for done, (paper_id, own) in enumerate(list(preprints.items())[:_TITLES]):
        session.progress(f"Finding {_WHAT}", done, min(len(preprints), _TITLES))
        for finder in session.services:
            if isinstance(finder, TitleFinder) and not finder.is_dear:
                what = f"{_WHAT} at {finder.name}"
                found = session.attempt(finder, what, partial(finder.titled, own), needed=False) or []
                match = verifying.by_title(own, [record for record in found if not is_preprint(record)]).match
                if match and match.doi:
                    _attach(session, paper_id, own, match.doi)
        session.log.preprints_after = paper_id


def _preprints(session: Session) -> dict[int, Record]:
    """Those that were checked longest ago come first."""
    library = public_library(session.profile)
    said = outgoing(session.profile, [paper_id for paper_id, own in library.items() if is_preprint(own)])
    unpublished = (id_ for id_, each in said.items() if all(is_preprint(s.record) for s in each))
    return {
        id_: library[id_]
        for id_ in sorted(unpublished, key=lambda id_: (id_ <= session.log.preprints_after, id_))
    }


def _attach(session: Session, paper_id: int, own: Record, doi: str) -> None:
    """A title may change on the way to print, but not every author."""
    ask = partial(session.index.work, identifiers.of_doi(doi))
    work = session.attempt(session.index, _WHAT, ask, needed=False)
    with writing(session.db):
        current = papers.current_id(session.db, paper_id)
        if work and current and not (work.ancillary or is_preprint(work)) and share_an_author(own, work):
            online_records.attach(session.db, session.source(), current, work)
