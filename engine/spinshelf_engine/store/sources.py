"""The linked sources."""

import msgspec
from sqlite_utils import Database

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.records import Role
from spinshelf_engine.domain.sources import Source, SourceKind
from spinshelf_engine.store.database import writing


def linked(db: Database) -> list[Source]:
    return msgspec.convert(list(db.query("SELECT * FROM sources ORDER BY id")), list[Source])


def get(db: Database, source_id: int) -> Source:
    for source in linked(db):
        if source.id == source_id:
            return source
    raise InputError(f"There is no source {source_id}. See them with: spinshelf sources")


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


def update(db: Database, source_id: int, **columns: str) -> None:
    db.table("sources").update(source_id, columns)


def record_counts(db: Database) -> dict[int, int]:
    return dict(db.execute("SELECT source_id, count(*) FROM records GROUP BY source_id").fetchall())
