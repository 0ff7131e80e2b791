"""What may leave the machine. `_judged` decides, and every request and all that is passed on is made from it."""

from collections.abc import Iterable
from enum import IntEnum
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from spinshelf_engine.domain import identifiers
from spinshelf_engine.domain.records import Caution, Record, Role
from spinshelf_engine.domain.sources import Source, SourceKind, Statement
from spinshelf_engine.domain.text import title_key
from spinshelf_engine.domain.wording import quoted
from spinshelf_engine.identity import published, titles
from spinshelf_engine.identity.merging import as_public, as_published, as_shown, without_private
from spinshelf_engine.profile.full_texts import citing_path, files
from spinshelf_engine.profile.library import library_by_id
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.store import papers, released, settings, sources
from spinshelf_engine.store.database import reading


class Clearance(IntEnum):
    """What a service may be told of a record. Each includes those before it."""

    NOTHING = 0
    IDENTIFIER = 1
    AUTHORS = 2
    """And the year. The titles that come back are compared here."""
    TITLE = 3


class _Judged(NamedTuple):
    statement: Statement
    """Without tags and links. What only its library knows goes when it is cut down or merged."""
    clearance: Clearance
    caution: Caution | None
    """Why it may not be passed on."""


class _Choices(NamedTuple):
    held: set[int]
    released: dict[int, str]

    @classmethod
    def of(cls, profile: Profile) -> "_Choices":
        return cls(released.held(profile.db), released.titles(profile.db))

    def overrule(self, paper_id: int, record: Record, caution: Caution | None) -> Caution | None:
        """A release is of the title that the user saw, and not of another record that has joined the paper."""
        if paper_id in self.held:
            return Caution.HELD
        return (
            None
            if paper_id in self.released and titles.same(record.title, self.released[paper_id])
            else caution
        )


def outgoing(profile: Profile, paper_ids: Iterable[int]) -> dict[int, list[Statement]]:
    """What requests are made from: each paper's records, cut down to what a service may be told.

    A paper of which nothing may be told is left out.
    """
    told = {
        paper_id: [
            replace(each.statement, record=_cut(each.statement.record, each.clearance))
            for each in said
            if each.clearance
        ]
        for paper_id, said in _judged(profile, paper_ids).items()
    }
    return {paper_id: statements for paper_id, statements in told.items() if statements}


def outgoing_references(profile: Profile, cited: Iterable[Record]) -> list[Record | None]:
    """The same for records that are not stored. What the user decided about a paper holds for them too."""
    choices = _Choices.of(profile)

    def told(record: Record) -> Record | None:
        paper_id = papers.find(profile.db, record) if any(choices) else None
        clearance = _clearance(record, choices.overrule(paper_id or 0, record, published.caution_of(record)))
        return _cut(record, clearance) if clearance else None

    return list(map(told, cited))


def public_records(profile: Profile, paper_ids: Iterable[int]) -> dict[int, Record]:
    """Papers as they may be passed on, to a colleague or to another program. The others are left out."""
    public = {paper_id: _public(said) for paper_id, said in _judged(profile, paper_ids).items()}
    return {paper_id: record for paper_id, record in public.items() if record}


def to_share(profile: Profile, paper_ids: Iterable[int]) -> list[Record]:
    """The public records and, for a colleague to look up, the DOI alone of an entry that only lacks proof."""

    def bare(said: list[_Judged]) -> Record | None:
        # A PDF may only quote its DOI, and a draft's may be reserved.
        entries = (
            each for each in said if each.clearance and each.caution not in (Caution.PDF, Caution.UNPUBLISHED)
        )
        return next((Record(doi=doi) for each in entries if (doi := each.statement.record.doi)), None)

    return [
        record for said in _judged(profile, paper_ids).values() if (record := _public(said) or bare(said))
    ]


def cautions(profile: Profile, paper_ids: Iterable[int]) -> dict[int, Caution]:
    """Why, for those of these papers that `public_records` leaves out."""
    found = {paper_id: _caution(said) for paper_id, said in _judged(profile, paper_ids).items()}
    return {paper_id: caution for paper_id, caution in found.items() if caution}


def unnamed_ids(profile: Profile) -> set[int]:
    """Every paper whose title, as a card or a reason gives it, must not stand in anything that is passed on."""

    def may_be_named(said: list[_Judged]) -> bool:
        public, statements = _public(said), [each.statement for each in said]
        given = {title_key(merged(statements).title) for merged in (as_shown, as_published)}
        return public is not None and given == {title_key(public.title)}

    judged = _judged(profile, released.possibly_private(profile.db))
    return {paper_id for paper_id, said in judged.items() if not may_be_named(said)}


def stand_ins(profile: Profile) -> dict[str, str]:
    """Each title that others may not see, and what to call its paper."""
    found: dict[str, str] = {}
    for said in _judged(profile, released.possibly_private(profile.db)).values():
        records, public = [each.statement.record for each in said], _public(said)
        if public:
            own = [record.title for record in records if title_key(record.title) != title_key(public.title)]
            found |= dict.fromkeys(own, quoted(public.title))
        else:
            name = (
                "one of your unpublished papers"
                if _caution(said) is Caution.UNPUBLISHED
                else "a private paper"
            )
            found |= {record.title or record.doi: name for record in records}
    return found


def held_back_names(profile: Profile) -> set[str]:
    """The identifiers and titles of the papers that the user holds back, which an earlier plan may still name."""
    said = papers.statements_of(profile.db, released.held(profile.db))
    records = [each.record for statements in said.values() for each in statements]
    return {name for record in records for name in (*identifiers.assigned(record), record.title)}


def _judged(profile: Profile, paper_ids: Iterable[int]) -> dict[int, list[_Judged]]:
    db = profile.db
    with reading(db):
        said, choices, library = (
            papers.statements_of(db, paper_ids),
            _Choices.of(profile),
            library_by_id(profile),
        )
        linked = {source.id: source for source in sources.linked(db)}
        last_of_old_formats = settings.get(db, "last record of format 2", int, 0)

    def is_cited_in_public(reference: Record) -> bool:
        """What a private PDF cites would tell what it is about."""
        owners = files(profile).get(citing_path(profile, reference))
        return bool(owners and all(map(is_public, owners)))

    @cache
    def is_public(paper_id: int) -> bool:
        statements = papers.statements_of(db, [paper_id]).get(paper_id, [])
        own = paper(paper_id, [each for each in statements if not linked[each.source_id].kind.is_built_in])
        return any(not each.caution for each in own)

    def judged(statement: Statement, is_confirmed: bool, is_candidate: bool) -> _Judged:
        record, source = statement.record, linked[statement.source_id]
        is_online = source.kind is SourceKind.ONLINE
        is_catalogue = statement.role is Role.POOL and source.kind is not SourceKind.RETAINED
        caution = (
            None
            if is_online
            else published.caution_of(published.as_article(record) if is_catalogue else record)
        )
        is_old = statement.id <= last_of_old_formats and not _was_read(linked[source.parent_id or source.id])
        if is_old and not is_online and caution in (None, Caution.NO_PROOF):
            caution = Caution.OLD_IMPORT
        caution = choices.overrule(statement.paper_id, record, caution)
        clearance = _clearance(record, caution)
        if caution and source.kind.is_built_in and record.is_from_a_pdf and not is_cited_in_public(record):
            clearance = Clearance.NOTHING
        if is_online:
            return _Judged(statement, clearance, caution)
        if is_confirmed:
            # From now on the service's record speaks for the paper.
            clearance, caution = min(clearance, Clearance.IDENTIFIER), caution or Caution.NO_PROOF
        is_listed = is_catalogue and (is_candidate or not (is_old or is_confirmed))
        if is_listed and caution is not Caution.HELD and published.is_catalogued(record):
            caution = None
        # A colleague's tags are as private as the user's. Those of a Zotero group, or of a search
        # that was screened before, may be the user's.
        if not is_catalogue or source.kind is SourceKind.SEARCH:
            record = replace(record, tags=())
        if not (is_catalogue and is_candidate):
            # A saved address may itself be the permission to read, and nothing in it tells.
            record = replace(record, url="", open_access_url="")
        return _Judged(replace(statement, record=record), clearance, caution)

    def paper(paper_id: int, statements: list[Statement]) -> list[_Judged]:
        is_confirmed = any(linked[each.source_id].kind is SourceKind.ONLINE for each in statements)
        return [judged(each, is_confirmed, paper_id not in library) for each in statements]

    return {paper_id: paper(paper_id, statements) for paper_id, statements in said.items()}


def _clearance(record: Record, caution: Caution | None) -> Clearance:
    if caution is None:
        return Clearance.TITLE
    if caution in (Caution.NO_PROOF, Caution.REMARK) and record.authors and record.year:
        return Clearance.AUTHORS
    is_named = caution is not Caution.HELD and published.is_registered(record)
    return Clearance.IDENTIFIER if is_named else Clearance.NOTHING


def _cut(record: Record, clearance: Clearance) -> Record:
    if clearance is Clearance.TITLE:
        return without_private(record)
    bare = Record(doi=record.doi, ids=record.ids, arxiv_categories=record.arxiv_categories)
    if clearance is Clearance.IDENTIFIER:
        return bare
    return replace(bare, kind=record.kind, authors=record.authors, year=record.year)


def _public(said: list[_Judged]) -> Record | None:
    """A draft that was merged with its published version stays home, and the published record speaks for both."""
    statements = [each.statement for each in said if not each.caution]
    # A citation key is the user's own note, such as "competitor2024".
    return replace(as_public(statements), key="") if statements else None


def _caution(said: list[_Judged]) -> Caution | None:
    found = [each.caution for each in said]
    return None if None in found else next(each for each in Caution if each in found)


def _was_read(source: Source) -> bool:
    return bool(source.stamp) and not source.trouble
