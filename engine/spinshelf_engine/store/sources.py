"""The linked sources."""

from collections.abc import Iterable, Sequence

import msgspec
from sqlite_utils import Database

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.records import Problem, Record, Role
from spinshelf_engine.domain.sources import Source, SourceKind
from spinshelf_engine.store.database import writing

FILE_LEFT_OUT = (
    "A backup leaves out the candidates from this file that you had not worked on. "
    "They come back only if the file does."
)
LEFT_OUT = (
    "A backup leaves out the fetched papers that you had not worked on. The next fetch brings them back."
)
IS_ONLINE, IS_RETAINED = (
    f"source_id IN (SELECT id FROM sources WHERE kind = '{kind}')"
    for kind in (SourceKind.ONLINE, SourceKind.RETAINED)
)
"""SQL conditions on `records`."""


def linked(db: Database) -> list[Source]:
    return msgspec.convert(list(db.query("SELECT * FROM sources ORDER BY id")), list[Source])


def get(db: Database, source_id: int) -> Source:
    for source in linked(db):
        if source.id == source_id:
            return source
    raise InputError(f"There is no source {source_id}.", about="source")


def ensure(
    db: Database, kind: SourceKind, role: Role, name: str, location: str, parent_id: int | None = None
) -> Source:
    """The source at this location, linked now if it was not.

    One file can be linked in several roles. A Zotero group has one, which the user may have changed.
    """
    with writing(db):
        for source in linked(db):
            same_place = (source.kind, source.location, source.parent_id) == (kind, location, parent_id)
            if same_place and (source.role is role or parent_id is not None):
                return source
        row = {"kind": kind, "role": role, "name": name, "location": location, "parent_id": parent_id}
        return get(db, db.table("sources").insert(row).last_rowid or 0)


def find(db: Database, kind: SourceKind, role: Role, location: str) -> Source | None:
    return next((s for s in linked(db) if (s.kind, s.role, s.location) == (kind, role, location)), None)


def moved_here(
    db: Database, missing: Iterable[Source], entries: Sequence[Record | Problem], *, is_all: bool
) -> Source | None:
    """The missing source that had these entries: at least half of its own, or else half of this sample."""
    titles = {entry.title or entry.doi for entry in entries if isinstance(entry, Record)}
    sql = (
        "SELECT coalesce(json_extract(data, '$.title'), json_extract(data, '$.doi'), '') FROM records"
        " WHERE source_id IN (SELECT id FROM sources WHERE ? IN (id, parent_id))"
    )
    shares = {}
    for source in missing:
        had = {title for (title,) in db.execute(sql, [source.id])}
        shares[source] = len(had & titles) / max(len(had) if is_all else min(len(had), len(titles)), 1)
    return max((source for source in shares if shares[source] >= 0.5), key=shares.__getitem__, default=None)


def is_copy_of(db: Database, copy: Source, original: Source) -> bool:
    """Whether it has, or has had, every entry of the original, and not far more."""
    lacking = db.execute(
        "SELECT 1 FROM records AS old WHERE source_id = ?2 AND NOT EXISTS (SELECT 1 FROM records WHERE +source_id = ?1"
        " AND paper_id = old.paper_id AND (digest = old.digest OR (key != '' AND key = old.key)))"
        " AND NOT EXISTS (SELECT 1 FROM departed WHERE source_id = ?1 AND digest = old.digest) LIMIT 1",
        [copy.id, original.id],
    ).fetchall()
    counts = {} if lacking else record_counts(db)
    return 0 < counts.get(copy.id, 0) <= 2 * counts.get(original.id, 0)


def update(db: Database, source_id: int, **columns: str) -> None:
    changes = ", ".join(f"{name} = ?" for name in columns)
    db.execute(f"UPDATE sources SET {changes} WHERE id = ?", [*columns.values(), source_id])


def record_counts(db: Database) -> dict[int, int]:
    return dict(db.execute("SELECT source_id, count(*) FROM records GROUP BY source_id").fetchall())
