"""The ways to find a given paper online, made from what the services can answer."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from spinshelf_engine.domain import identifiers
from spinshelf_engine.domain.records import Record
from spinshelf_engine.fetch import verifying
from spinshelf_engine.fetch.routes import chunks
from spinshelf_engine.fetch.session import Session, also_named, by_name
from spinshelf_engine.fetch.verifying import Verdict
from spinshelf_engine.identity.same_paper import is_preprint
from spinshelf_engine.services.abilities import Catalogue, Supplement, TitleFinder
from spinshelf_engine.services.web import Service
from spinshelf_engine.store.fetch_queue import Lookup

_BY_TITLE, _BY_AUTHORS = "by title", "by their authors"


class Sought(NamedTuple):
    paper_id: int
    own: Record
    """What the answers are compared with. No request is made from it."""
    told: Record
    """The part of it that may be sent."""
    lookup: Lookup


class Method(NamedTuple):
    service: Service
    how: str
    batch: int
    group: Callable[[Sought], str]
    """Papers with the same answer can share a request. "" if this method is of no use for the paper."""
    ask: Callable[[Sequence[Sought]], list[Verdict]]
    is_costly: bool = False

    @property
    def name(self) -> str:
        """Stored with each paper for which it was tried."""
        return f"{self.how} at {self.service.name}"

    def batches(self, waiting: Iterable[Sought]) -> list[tuple[Sought, ...]]:
        groups: dict[str, list[Sought]] = {}
        for sought in waiting:
            groups.setdefault(self.group(sought), []).append(sought)
        return [batch for name in sorted(groups) if name for batch in chunks(groups[name], self.batch)]

    def after(self, lookup: Lookup, verdict: Verdict) -> Lookup:
        """A DOI that was found is asked for at the index. Of two doubts, that of a free search is kept."""
        if verdict.match and verdict.match.doi and not lookup.found:
            return replace(lookup, found=identifiers.of_doi(verdict.match.doi))
        if verdict.doubt and (
            not lookup.doubt or (self.how in (_BY_TITLE, _BY_AUTHORS) and not self.is_costly)
        ):
            return replace(lookup, doubt=verdict.doubt, doubt_by=self.service.name)
        return lookup


def methods(session: Session) -> list[Method]:
    """The cheapest and surest first."""
    catalogues = [each for each in session.services if isinstance(each, Catalogue)]
    others = [each for each in catalogues if each is not session.index and not isinstance(each, Supplement)]
    finders = [each for each in session.services if isinstance(each, TitleFinder)]
    by_search = [_by_search(finder, how) for finder in finders for how in (_BY_TITLE, _BY_AUTHORS)]
    by_identifier = [_in_batches(session.index, session.works), _singly(session)]
    by_identifier += [_in_batches(catalogue, catalogue.works) for catalogue in others]
    return sorted([*by_identifier, *by_search, _by_found_id(session)], key=lambda method: method.is_costly)


def _in_batches(catalogue: Catalogue, works: Callable[[Sequence[str]], list[Record]]) -> Method:
    def group(sought: Sought) -> str:
        names = catalogue.known_as(sought.told)
        return catalogue.batch_of(names[0]) if names and not sought.lookup.found else ""

    def ask(batch: Sequence[Sought]) -> list[Verdict]:
        names = [catalogue.known_as(sought.told)[0] for sought in batch]
        return _verified(batch, names, works(names))

    return Method(catalogue, "by identifier", catalogue.batch_size, group, ask)


def _singly(session: Session) -> Method:
    """Batches miss secondary DOIs, former ids, and works outside the index's core."""

    def ask(batch: Sequence[Sought]) -> list[Verdict]:
        verdict = Verdict()
        for name in session.index.known_as(batch[0].told):
            if not verdict.match and (work := session.index.work(name)):
                verdict = verifying.by_identifier(batch[0].own, also_named(work, name))
        return [verdict]

    def group(sought: Sought) -> str:
        return "all" if session.index.known_as(sought.told) and not sought.lookup.found else ""

    return Method(session.index, "one by one", 1, group, ask)


def _by_search(finder: TitleFinder, how: str) -> Method:
    def can_ask(told: Record) -> bool:
        if how == _BY_TITLE:
            return bool(told.title) or (verifying.has_place(told) and not finder.is_costly)
        return bool(told.authors and told.year) and not (told.title or told.volume)

    def group(sought: Sought) -> str:
        """Papers with no DOI go first: one whose DOI nobody knows is seldom there under its title."""
        own, lookup = sought.own, sought.lookup
        if lookup.found or not can_ask(sought.told):
            return ""
        has_doi = own.doi and not is_preprint(own)
        if finder.is_costly:
            return "later" if has_doi or lookup.doubt else "first"
        return "all" if lookup.doubt or not has_doi else ""

    def ask(batch: Sequence[Sought]) -> list[Verdict]:
        told = batch[0].told
        found = finder.titled(told) if how == _BY_TITLE else finder.written_by(told.authors, told.year or 0)
        return [verifying.by_title(batch[0].own, found)]

    return Method(finder, how, 1, group, ask, finder.is_costly)


def _by_found_id(session: Session) -> Method:
    def group(sought: Sought) -> str:
        found, is_users = sought.lookup.found, sought.lookup.by_user
        is_new = found and (is_users or found not in identifiers.assigned(sought.own))
        return (session.index.batch_of(found) or "alone") if is_new else ""

    def ask(batch: Sequence[Sought]) -> list[Verdict]:
        names = [sought.lookup.found for sought in batch]
        found = session.works(names) if session.index.batch_of(names[0]) else []
        returned = by_name(found)
        for name in names:
            if name not in returned and (work := session.index.work(name)):
                found.append(also_named(work, name))
        return _verified(batch, names, found)

    return Method(session.index, "by the identifiers found", session.index.batch_size, group, ask)


def _verified(batch: Sequence[Sought], names: Sequence[str], found: Sequence[Record]) -> list[Verdict]:
    returned = by_name(found)
    return [
        Verdict(returned.get(name))
        if sought.lookup.by_user
        else verifying.by_identifier(also_named(sought.own, name), returned.get(name))
        for sought, name in zip(batch, names, strict=True)
    ]
