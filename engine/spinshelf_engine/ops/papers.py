"""Looking at papers, and correcting merges."""

from msgspec import Struct

from spinshelf_engine.model.desk import Judgement
from spinshelf_engine.model.errors import InputError
from spinshelf_engine.model.identifiers import parse_doi
from spinshelf_engine.model.records import Paper, Record, Role
from spinshelf_engine.model.sources import Source, SourceKind
from spinshelf_engine.ops.shelf import Shelf
from spinshelf_engine.store import desk, papers, sources
from spinshelf_engine.store.database import reading
from spinshelf_engine.store.filing import filing


class Said(Struct, frozen=True):
    """What one source says about a paper."""

    record_id: int
    source: Source
    record: Record


class PaperDetail(Struct, frozen=True):
    paper: Paper
    judgement: Judgement | None
    said: tuple[Said, ...]
    """More than one means that records were merged; `separate` takes one out."""


def library(shelf: Shelf) -> list[Paper]:
    """The papers of the linked libraries and those kept here, in order of arrival."""
    return list(library_by_id(shelf).values())


def library_by_id(shelf: Shelf) -> dict[int, Paper]:
    with reading(shelf.db):
        linked, kept = linked_papers(shelf), frozenset(papers.kept_ids(shelf.db))
        version = papers.state(shelf.db), kept
        return shelf.remember(
            "library", version, lambda: linked | papers.load(shelf.db, kept - linked.keys())
        )


def linked_papers(shelf: Shelf) -> dict[int, Paper]:
    """The library without the papers that were only kept here."""
    with reading(shelf.db):
        return shelf.remember(
            "linked papers",
            papers.state(shelf.db),
            lambda: papers.load(shelf.db, papers.ids_in_role(shelf.db, Role.LIBRARY)),
        )


def search_library(shelf: Shelf, text: str) -> set[int]:
    """The library papers that have every word in their title, authors, venue, year, tags or abstract."""
    owned = library_by_id(shelf).keys()
    if named := _named_by_doi(shelf, text):
        return named & owned
    return papers.search(shelf.db, text, among=owned) if text.strip() else set(owned)


def search_pool(shelf: Shelf, text: str, limit: int = 50) -> list[Paper]:
    """Papers outside the library that have every word, those that have them in the title first."""
    found = (_named_by_doi(shelf, text) or papers.search(shelf.db, text)) - library_by_id(shelf).keys()
    in_title = papers.search(shelf.db, text, column="title")
    best = sorted(found, key=lambda paper_id: (paper_id not in in_title, -paper_id))[:limit]
    return papers_by_id(shelf, best)


def _named_by_doi(shelf: Shelf, text: str) -> set[int]:
    """A DOI names one paper, also when it is typed as a link or with a label."""
    doi = parse_doi(text)
    found = papers.find(shelf.db, Record(doi=doi)) if doi else None
    return set() if found is None else {found}


def papers_by_id(shelf: Shelf, paper_ids: list[int]) -> list[Paper]:
    """In the order asked for, without those that no longer exist."""
    loaded = papers.load(shelf.db, paper_ids)
    return [loaded[paper_id] for paper_id in paper_ids if paper_id in loaded]


def paper_id_of(shelf: Shelf, name: int | str) -> int:
    """The paper that an id names today, or a clear error."""
    text = str(name).strip()
    found = papers.current_id(shelf.db, int(text)) if text.isdecimal() and len(text) < 19 else None
    if found is None:
        raise InputError(
            f"There is no paper with the id {text!r}. An id is the number in brackets that "
            "`spinshelf recommend`, `list` and `pool search` show."
        )
    return found


def paper(shelf: Shelf, paper_id: int | str) -> PaperDetail:
    with reading(shelf.db):
        paper_id = paper_id_of(shelf, paper_id)
        linked = {source.id: source for source in sources.linked(shelf.db)}
        said = papers.statements_of(shelf.db, [paper_id])[paper_id]
        return PaperDetail(
            papers.load(shelf.db, [paper_id])[paper_id],
            desk.judgements(shelf.db).get(paper_id),
            tuple(Said(s.id, linked[s.source_id], s.record) for s in said),
        )


def merged_papers(shelf: Shelf) -> list[Paper]:
    """The library papers that are made of several records from files or Zotero."""
    with reading(shelf.db):
        online = {source.id for source in sources.linked(shelf.db) if source.kind is SourceKind.ONLINE}
        owned = library_by_id(shelf)
        said = papers.statements_of(shelf.db, owned)
        return [p for p in owned.values() if sum(s.source_id not in online for s in said[p.id]) > 1]


def separate(shelf: Shelf, record_id: int) -> int:
    """Undoes a merge: the record becomes a paper of its own, and later syncs leave it so. Returns its id."""
    with filing(shelf.db) as filer:
        statement = next(papers.statements(shelf.db, "records.id = ?", [record_id]), None)
        if statement is None:
            raise InputError(f"There is no record {record_id}. See a paper's records with: spinshelf show ID")
        if len(papers.statements_of(shelf.db, [statement.paper_id])[statement.paper_id]) == 1:
            raise InputError("That record is already a paper of its own.")
        return filer.separate(statement)


def merge(shelf: Shelf, paper_id: int, other_id: int) -> None:
    """Makes two papers one, under the first one's id."""
    with filing(shelf.db) as filer:
        survivor, other = paper_id_of(shelf, paper_id), paper_id_of(shelf, other_id)
        if survivor == other:
            raise InputError("Those two are already one paper.")
        filer.pin(other)
        filer.join(survivor, other)


def colleagues(shelf: Shelf) -> dict[str, set[int]]:
    """Each colleague's papers, by name. Sources linked under one name are one colleague."""
    found: dict[str, set[int]] = {}
    for source in sources.linked(shelf.db):
        if source.role is Role.COLLEAGUE:
            found.setdefault(source.name, set()).update(papers.ids_from(shelf.db, source.id))
    return found


def colleague_papers(shelf: Shelf, name: str) -> list[Paper]:
    return papers_by_id(shelf, sorted(colleagues(shelf).get(name, ())))
