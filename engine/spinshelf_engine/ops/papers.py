"""Looking at papers, and correcting merges."""

from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.records import Paper, Record, Role
from spinshelf_engine.domain.sources import Source, SourceKind
from spinshelf_engine.domain.user_data import Judgement, Rating
from spinshelf_engine.ops.operation import operation
from spinshelf_engine.profile import full_texts
from spinshelf_engine.profile.library import colleagues as colleagues
from spinshelf_engine.profile.library import library_by_id
from spinshelf_engine.profile.library import paper_id_of as paper_id_of
from spinshelf_engine.profile.library import papers_by_id as papers_by_id
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.store import decisions, papers, sources, user_data
from spinshelf_engine.store.database import reading
from spinshelf_engine.store.paper_writer import writing_papers


class SourceRecord(Struct, frozen=True):
    """What one source says about a paper."""

    record_id: int
    source: Source
    record: Record


class PaperDetail(Struct, frozen=True):
    paper: Paper
    judgement: Judgement | None
    said: tuple[SourceRecord, ...]
    """More than one means that records were merged; `separate` takes one out."""
    note: str = ""
    tags: tuple[str, ...] = ()
    """The user's own."""

    @property
    def is_removable(self) -> bool:
        """Whether it was pasted into the library, and no linked source puts it there too."""
        return {s.source.kind for s in self.said if s.source.role is Role.LIBRARY} == {SourceKind.PASTED}


def library(profile: Profile) -> list[Paper]:
    """The papers of the linked libraries and those kept here, in order of arrival."""
    return list(library_by_id(profile).values())


def paper(profile: Profile, paper_id: int | str) -> PaperDetail:
    with reading(profile.db):
        paper_id = paper_id_of(profile, paper_id)
        linked = {source.id: source for source in sources.linked(profile.db)}
        said = papers.statements_of(profile.db, [paper_id])[paper_id]
        return PaperDetail(
            papers.load(profile.db, [paper_id])[paper_id],
            decisions.judgements(profile.db).get(paper_id),
            tuple(
                SourceRecord(s.id, linked[s.source_id], _keyed(profile, linked[s.source_id], s.record))
                for s in said
            ),
            user_data.notes(profile.db).get(paper_id, ""),
            user_data.tags(profile.db).get(paper_id, ()),
        )


def _keyed(profile: Profile, source: Source, record: Record) -> Record:
    """A reference's key means nothing to the user, and the name of the PDF that it stands in does."""
    if source.kind is not SourceKind.CITED:
        return record
    return replace(record, key=Path(full_texts.citing_path(profile, record)).name)


def merged_papers(profile: Profile) -> list[Paper]:
    """The library papers that are made of several records from files or Zotero."""
    with reading(profile.db):
        kinds = SourceKind.ONLINE, SourceKind.CITED
        others = {source.id for source in sources.linked(profile.db) if source.kind in kinds}
        owned = library_by_id(profile)
        said = papers.statements_of(profile.db, owned)
        return [p for p in owned.values() if sum(s.source_id not in others for s in said[p.id]) > 1]


@operation(saves=True)
def separate(profile: Profile, record_id: int) -> int:
    """Undoes a merge, and returns the record's paper. Each side has its own work again, and syncs leave it so."""
    with writing_papers(profile.db) as writer:
        statement = next(papers.statements(profile.db, "records.id = ?", [record_id]), None)
        if statement is None:
            raise InputError(f"There is no record {record_id}.", about="record")
        if len(papers.statements_of(profile.db, [statement.paper_id])[statement.paper_id]) == 1:
            raise InputError("That record is already a paper of its own.")
        return writer.separate(statement, with_its_work=True)


@operation(saves=True)
def merge(profile: Profile, paper_id: int | str, other_id: int | str) -> None:
    """Makes two papers one, under the first one's id."""
    with writing_papers(profile.db) as writer:
        survivor, other = paper_id_of(profile, paper_id), paper_id_of(profile, other_id)
        if survivor == other:
            raise InputError("Those two are already one paper.")
        writer.join(survivor, other)
        writer.pin(survivor)


@operation(saves=True)
def remove(profile: Profile, paper_id: int | str) -> None:
    """Takes a pasted or kept paper out of the library. Its note, tags and history stay."""
    with writing_papers(profile.db) as writer:
        detail = paper(profile, paper_id)
        owned = [said for said in detail.said if said.source.role is Role.LIBRARY]
        if not detail.paper.in_library:
            raise InputError("That paper is not in your library.")
        if linked := [said.source.name for said in owned if said.source.kind is not SourceKind.PASTED]:
            raise InputError(
                f"That paper comes from {linked[0]}. Delete it there, and the library will follow."
            )
        if detail.judgement and detail.judgement.rating is Rating.KEEP:
            decisions.decide(profile.db, decisions.new_step(profile.db), detail.paper.id, None)
        writer.remove([said.record_id for said in owned])
