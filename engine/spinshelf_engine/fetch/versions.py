"""Finding the published version of a preprint."""

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import product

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

_WHAT = "the published versions of preprints"
_BATCHES = 5
_TITLES = 20
"""In one fetch. The next goes on with the following preprints."""


def find_published(session: Session) -> None:
    preprints = _preprints(session)
    attach_published(session, preprints)
    session.log.preprints_after = list(preprints)[:_TITLES][-1] if preprints else 0


def attach_published(session: Session, preprints: Mapping[int, Record]) -> None:
    """Asks those who may have been told of one, and then searches for the same title."""
    waiting = dict(preprints)
    for paper_id, doi in _links(session, waiting):
        ask = partial(session.index.work, identifiers.of_doi(doi))
        work = session.attempt(session.index, _WHAT, ask, needed=False)
        # A title may change on the way to print, but not every author.
        if work and not (work.ancillary or is_preprint(work)) and share_an_author(preprints[paper_id], work):
            waiting.pop(paper_id, None)
            with writing(session.db):
                if current := papers.current_id(session.db, paper_id):
                    online_records.attach(session.db, session.source(), current, work)


def _links(session: Session, waiting: Mapping[int, Record]) -> Iterator[tuple[int, str]]:
    """DOIs that may be those of the published versions. The caller takes the settled out of `waiting`."""
    for service in session.services:
        if isinstance(service, Catalogue) and service.links_versions:
            named = {
                names[0]: paper_id for paper_id, own in waiting.items() if (names := service.known_as(own))
            }
            for batch in list(chunks(list(named), service.batch_size))[:_BATCHES]:
                session.progress(f"Finding {_WHAT}", 0, 0)
                ask = partial(service.published_as, batch)
                links = session.attempt(service, f"{_WHAT} at {service.name}", ask, needed=False) or {}
                yield from ((named[name], links[name]) for name in batch if links.get(name))

    finders = [each for each in session.services if isinstance(each, TitleFinder) and not each.is_costly]
    titled = [(paper_id, own) for paper_id, own in waiting.items() if own.title][:_TITLES]
    for done, ((paper_id, own), finder) in enumerate(product(titled, finders)):
        session.progress(f"Finding {_WHAT}", done, len(titled) * len(finders))
        found = session.attempt(
            finder, f"{_WHAT} at {finder.name}", partial(finder.titled, own), needed=False
        )
        match = verifying.by_title(own, [record for record in found or () if not is_preprint(record)]).match
        if match and match.doi:
            yield paper_id, match.doi


def _preprints(session: Session) -> dict[int, Record]:
    """Those that were checked longest ago come first."""
    library = public_library(session.profile)
    said = outgoing(session.profile, [paper_id for paper_id, own in library.items() if is_preprint(own)])
    unpublished = (id_ for id_, each in said.items() if all(is_preprint(s.record) for s in each))
    return {
        id_: library[id_]
        for id_ in sorted(unpublished, key=lambda id_: (id_ <= session.log.preprints_after, id_))
    }
