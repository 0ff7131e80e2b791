"""Records from online services: keeping them, tying them to library papers, and pruning them."""

from collections.abc import Collection, Iterable, Sequence

from msgspec.structs import replace
from sqlite_utils import Database

from spinshelf_engine.domain import identifiers
from spinshelf_engine.domain.records import Record, Role
from spinshelf_engine.domain.sources import Source, SourceKind, Statement
from spinshelf_engine.domain.text import distinct
from spinshelf_engine.store import papers, reviews, sources, sync
from spinshelf_engine.store.database import IN_LIST, id_list, writing
from spinshelf_engine.store.paper_writer import worked_on, writing_papers


def source_of(db: Database, service: str) -> Source:
    return sources.ensure(db, SourceKind.ONLINE, Role.POOL, service, service)


def source_ids(db: Database) -> dict[str, int]:
    """Of the services that are linked, by name."""
    return {source.location: source.id for source in sources.linked(db) if source.kind is SourceKind.ONLINE}


def paper_ids(db: Database) -> set[int]:
    """The papers that some service has described."""
    return {paper_id for (paper_id,) in db.execute(f"SELECT paper_id FROM records WHERE {sources.IS_ONLINE}")}


def last_paper_id(db: Database) -> int:
    """The highest id that any paper has had. One that comes back after pruning or a restore is below it."""
    return int(
        db.execute("SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'papers'").fetchone()[0]
    )


def keys(db: Database, source: Source) -> set[str]:
    return {key for (key,) in db.execute("SELECT key FROM records WHERE source_id = ?", [source.id])}


def with_keys(db: Database, source: Source, wanted: Iterable[str]) -> dict[str, Statement]:
    parameters = [source.id, id_list(wanted)]
    return {s.record.key: s for s in papers.statements(db, f"source_id = ? AND key {IN_LIST}", parameters)}


def keep(db: Database, source: Source, records: Sequence[Record]) -> int:
    """Stores candidates, and counts the new papers."""
    with writing(db):
        earlier = with_keys(db, source, (record.key for record in records))
        records = [_with_aliases(record, earlier.get(record.key)) for record in records]
        revived = _revive(db, [record for record in records if record.key not in earlier])
        added = sync.upsert(db, source, records, revived)
        db.execute(f"UPDATE records SET pinned = 0 WHERE paper_id {IN_LIST}", [id_list(revived.values())])
    return added


def attach(db: Database, source: Source, paper_id: int, record: Record, *, by_user: bool = False) -> bool:
    """Ties a verified record to a library paper, unless the user has set the two apart."""
    with writing_papers(db) as writer:
        earlier = with_keys(db, source, [record.key]).get(record.key)
        if earlier and earlier.paper_id != paper_id:
            others = papers.statements_of(db, [earlier.paper_id])[earlier.paper_id]
            is_owned = any(statement.role is Role.LIBRARY for statement in others)
            if is_owned or reviews.keeps_apart(db, paper_id, earlier.paper_id, source.id):
                # Two entries of a library or a review are one work. The user must say whether they are one paper.
                record = replace(record, key=f"{record.key}@{paper_id}")
            elif earlier.pinned and not by_user:
                return False
            else:
                writer.join(paper_id, earlier.paper_id)
    # A pin would keep the paper from merging with a duplicate, so it is used only where it is needed.
    pins = {record.key: paper_id} if by_user or papers.find(db, record) != paper_id else {}
    sync.upsert(db, source, [_with_aliases(record, earlier)], pins)
    return True


def detach(db: Database, paper_id: int, only: Collection[str] | None = None) -> list[str]:
    """Makes what the services say a paper of its own, so that no later fetch merges it back.

    `only` limits that to the records with one of these identifiers. It gives those of the detached records.
    """
    with writing_papers(db) as writer:
        said = list(papers.statements(db, f"paper_id = ? AND {sources.IS_ONLINE}", [paper_id]))
        said = [s for s in said if only is None or set(only) & set(identifiers.assigned(s.record))]
        parts = [writer.separate(statement) for statement in said]
        for other in parts[1:]:
            writer.join(parts[0], other)
    return [name for statement in said for name in identifiers.assigned(statement.record)]


def supersede(db: Database, source: Source, old: Statement, record: Record) -> None:
    """Replaces the record of a work that the service has merged into another."""
    with writing(db):
        attach(db, source, old.paper_id, _with_aliases(record, old))
        with writing_papers(db) as writer:
            writer.remove([old.id])


def prunable(db: Database) -> set[int]:
    """The papers that only services brought, and that the user has done nothing with."""
    sql = (
        f"SELECT paper_id FROM records GROUP BY paper_id HAVING min({sources.IS_ONLINE}) AND NOT max(pinned)"
    )
    return {paper_id for (paper_id,) in db.execute(sql)} - worked_on(db)


def prune(db: Database, paper_ids: Collection[int]) -> None:
    with writing_papers(db) as writer:
        where = f"FROM records WHERE paper_id {IN_LIST}"
        doomed = [id_list(prunable(db).intersection(paper_ids))]
        db.execute(f"INSERT OR REPLACE INTO pruned SELECT key, paper_id, NULL {where}", doomed)
        writer.remove([record_id for (record_id,) in db.execute(f"SELECT id {where}", doomed)])


def _with_aliases(record: Record, earlier: Statement | None) -> Record:
    """Other papers may cite a work by an id that the service no longer gives for it."""
    return replace(record, ids=distinct([*record.ids, *earlier.record.ids])) if earlier else record


def _revive(db: Database, records: Iterable[Record]) -> dict[str, int]:
    """Gives pruned papers their old ids, by key. With a new id, they would be announced as new again."""
    revived = {}
    for record in records:
        row = db.conn.execute("SELECT former_id FROM pruned WHERE key = ?", [record.key]).fetchone()
        if row and papers.current_id(db, row[0]) is None and papers.find(db, record) is None:
            db.execute("INSERT INTO papers (id, revision) VALUES (?, 0)", row)
            revived[record.key] = row[0]
    return revived
