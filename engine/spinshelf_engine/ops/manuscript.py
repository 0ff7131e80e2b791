"""What a manuscript does not cite yet. Checking one changes neither the library nor the weights."""

from collections import defaultdict
from pathlib import Path

from msgspec import Struct

from spinshelf_engine import importers
from spinshelf_engine.domain.errors import ServiceError
from spinshelf_engine.domain.lists import Listing, Query, References
from spinshelf_engine.domain.progress import Progress, quiet
from spinshelf_engine.domain.records import Paper, Problem, Record
from spinshelf_engine.domain.wording import counted
from spinshelf_engine.fetch import on_request
from spinshelf_engine.fetch.session import opened
from spinshelf_engine.identity import published, same_paper
from spinshelf_engine.importers.documents.drafts import DRAFT_ENDINGS as DRAFT_ENDINGS
from spinshelf_engine.importers.documents.drafts import NoBibliography as NoBibliography
from spinshelf_engine.ops.listing import find
from spinshelf_engine.ops.operation import operation
from spinshelf_engine.profile.privacy import outgoing_references
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.services.crossref import Crossref
from spinshelf_engine.services.openalex import OpenAlex
from spinshelf_engine.services.web import CLOCK, Clock
from spinshelf_engine.store import online_records, papers, settings
from spinshelf_engine.store.database import writing

_KNOW_RETRACTIONS = (OpenAlex.name, Crossref.name)


class Manuscript(Struct, frozen=True):
    bib: str
    """The manuscript itself, or any file that holds its references."""
    cited: str | None = None
    """If `bib` is a bibliography, the text that says which entries are really cited."""


class Reference(Struct, frozen=True):
    paper: Paper
    """One that is neither in the library nor in the pool has a negative id, as it has in evidence."""
    keys: tuple[str, ...]
    """Its entries in the file, by key or else by author and year. More than one is a duplicate."""
    retracted: bool
    checked: bool
    """A source that knows about retractions has described it."""
    private: bool
    """Nothing of it may be sent, so it is never looked up."""
    published_as: Record | None
    """For a preprint, the version that has since appeared."""

    @property
    def matched(self) -> bool:
        return self.paper.id > 0

    @property
    def published_note(self) -> str:
        newer = self.published_as
        if newer is None:
            return ""
        return f"Now published in {', '.join(str(part) for part in (newer.venue, newer.year, newer.doi) if part)}"


class ManuscriptCheck(Struct, frozen=True):
    records: int
    matched: int
    """Entries that the library or the pool knows. The others still count, through their authors and words."""
    references: list[Reference]
    suggestions: Listing
    missing_keys: list[str]
    """Keys that the text cites and the .bib lacks."""
    problems: list[Problem]
    trouble: str = ""
    """Why the references could not be looked up online."""
    looked_up: bool = False
    """They were, to the end."""
    warnings: tuple[str, ...] = ()
    """About a file of references as a whole."""

    @property
    def retracted(self) -> list[Reference]:
        return [reference for reference in self.references if reference.retracted]

    @property
    def duplicates(self) -> list[Reference]:
        return [reference for reference in self.references if len(reference.keys) > 1]

    @property
    def since_published(self) -> list[Reference]:
        return [reference for reference in self.references if reference.published_as]

    @property
    def unchecked(self) -> int:
        """The entries that may be retracted for all that is known, the unreadable ones among them."""
        return self.records - sum(len(each.keys) for each in self.references if each.checked)

    @property
    def is_worth_looking_up(self) -> bool:
        return not self.looked_up and any(not (each.checked or each.private) for each in self.references)

    @property
    def remarks(self) -> list[str]:
        """What may have been misread, what the look-up found, and how little the suggestions may stand on."""
        said = list(self.warnings)
        if self.looked_up:
            found = sum(each.checked for each in self.references)
            said.append(f"The look-up found {found:,} of {counted(len(self.references), 'reference')}.")
            if private := sum(each.private and not each.checked for each in self.references):
                said.append(f"It did not ask about {private:,} that may be private.")
        if not self.matched and self.suggestions.cards:
            said.append("No reference is known, so the suggestions rest on words and names alone.")
        return said

    @property
    def verdict(self) -> str:
        """What can be said about retractions, and no more."""
        retracted, checked = len(self.retracted), self.records - self.unchecked
        unchecked = f"{self.unchecked:,} could not be checked for retraction"
        if retracted:
            said = f"{counted(retracted, 'reference')} {'is' if retracted == 1 else 'are'} retracted"
            return f"{said}, and {unchecked}." if self.unchecked else f"{said}."
        if not self.unchecked:
            return "No reference is retracted."
        others = f"The other {checked:,} are" if checked > 1 else "The other one is"
        return f"{unchecked}. {others} not retracted." if checked else f"{unchecked}."


@operation()
def check_manuscript(
    profile: Profile,
    bib: Path,
    *,
    cited: Path | None = None,
    top: int = 30,
    online: bool = False,
    progress: Progress = quiet,
    clock: Clock = CLOCK,
) -> ManuscriptCheck:
    """Suggests up to `top` papers from the library, and as many others.

    `online` first looks up the published references and fetches around them, which needs consent.
    The manuscript's own title and abstract steer the ranking, and are never sent.
    """
    entries, own, missing, warnings = importers.read_manuscript(bib, cited, progress)
    records = [entry for entry in entries if isinstance(entry, Record)]
    found: list[int | None] = [None] * len(records)
    trouble = ""
    if online:
        try:
            with opened(profile, progress, clock) as session:
                found = on_request.look_up(session, records)
        except ServiceError as error:
            trouble = str(error)
    references = _references(profile, records, found)
    query = Query(References(tuple(each.paper for each in references), own), top=top)
    return ManuscriptCheck(
        len(entries),
        sum(len(each.keys) for each in references if each.matched),
        references,
        find(profile, query, progress=progress),
        list(missing),
        [entry for entry in entries if isinstance(entry, Problem)],
        trouble,
        looked_up=online and not trouble,
        warnings=warnings,
    )


def manuscripts(profile: Profile) -> list[Manuscript]:
    """Those that the window lists, the latest first."""
    return settings.get(profile.db, "manuscripts", list[Manuscript], [])


def remember_manuscript(profile: Profile, bib: Path, cited: Path | None = None) -> Manuscript:
    manuscript = Manuscript(str(bib.resolve()), str(cited.resolve()) if cited else None)
    with writing(profile.db):
        forget_manuscript(profile, manuscript)
        settings.put(profile.db, "manuscripts", [manuscript, *manuscripts(profile)])
    return manuscript


def forget_manuscript(profile: Profile, manuscript: Manuscript) -> None:
    with writing(profile.db):
        others = [each for each in manuscripts(profile) if each.bib != manuscript.bib]
        settings.put(profile.db, "manuscripts", others)


def _references(profile: Profile, records: list[Record], found: list[int | None]) -> list[Reference]:
    entries: dict[int, list[Record]] = defaultdict(list)
    guests: dict[int, Paper] = {}
    by_mark: dict[str, list[Paper]] = defaultdict(list)
    for record, online_id in zip(records, found, strict=True):
        paper_id = (online_id and papers.current_id(profile.db, online_id)) or papers.find(profile.db, record)
        if paper_id is None:
            marks = same_paper.marks(record)
            alike = (guest for mark in marks for guest in by_mark[mark])
            twins = (guest.id for guest in alike if same_paper.match(record, guest.record))
            paper_id = next(twins, -1 - len(guests))
            if paper_id not in guests:
                guests[paper_id] = Paper(paper_id, record)
                for mark in marks:
                    by_mark[mark].append(guests[paper_id])
        entries[paper_id].append(record)
    known, said = papers.load(profile.db, entries) | guests, papers.statements_of(profile.db, entries)
    services = online_records.source_ids(profile.db)
    informed = {services[name] for name in _KNOW_RETRACTIONS if name in services}

    def reference(paper_id: int, cited: list[Record]) -> Reference:
        statements = said.get(paper_id, [])
        described = [each.record for each in statements]
        retracted = any(each.retracted for each in (*cited, *described))
        newer = _published_version(profile, cited[0], described)
        # That its preprint stands says nothing about an article.
        is_checked = any(
            each.source_id in informed
            and (same_paper.is_preprint(cited[0]) or not same_paper.is_preprint(each.record))
            for each in statements
        )
        is_private = not any(outgoing_references(profile, cited))
        return Reference(
            known[paper_id], tuple(map(_label, cited)), retracted, retracted or is_checked, is_private, newer
        )

    return [reference(paper_id, cited) for paper_id, cited in entries.items()]


def _published_version(profile: Profile, cited: Record, described: list[Record]) -> Record | None:
    if not same_paper.is_preprint(cited):
        return None
    whole = next((each for each in (cited, *described) if same_paper.work_key(each)), None)
    namesakes = [each.record for each in papers.alike(profile.db, whole)] if whole else []
    versions = [
        each for each in namesakes if whole and same_paper.work_key(each) == same_paper.work_key(whole)
    ]
    return next(filter(published.is_published_version, (*described, *versions)), None)


def _label(record: Record) -> str:
    people = record.authors or record.editors
    named = f"{people[0].family} {record.year or ''}".strip() if people else ""
    return record.key or named or record.doi or record.title or record.ids[0]
