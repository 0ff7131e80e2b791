"""Entries that left their source. One that comes back, there or in another, takes up its old place."""

from collections.abc import Iterable, Mapping

import msgspec
from msgspec.structs import replace
from sqlite_utils import Database

from spinshelf_engine.domain.records import Record, Role
from spinshelf_engine.domain.sources import Statement
from spinshelf_engine.identity import edits
from spinshelf_engine.identity.merging import without_private
from spinshelf_engine.store import papers
from spinshelf_engine.store.database import IN_LIST, id_list

_COLUMNS = "digest, source_id, former_id, pinned, late, data"
_LIVES_ON = (
    "EXISTS (SELECT 1 FROM records AS copy WHERE copy.paper_id = records.paper_id AND copy.key = records.key"
    " AND copy.key != '' AND copy.origin IS records.origin AND copy.pinned >= records.pinned"
    " AND copy.source_id != records.source_id)"
)


def remember(db: Database, record_ids: Iterable[int]) -> None:
    """Of most, only the digest is kept. Those that the user has placed or worked on are known even if edited."""
    leaving = [id_list(record_ids)]
    db.execute(
        f"INSERT OR REPLACE INTO departed ({_COLUMNS}) SELECT digest, source_id, ifnull(origin, paper_id),"
        f" pinned, late, NULL FROM records WHERE id {IN_LIST}",
        leaving,
    )
    matters = f"records.id {IN_LIST} AND (pinned OR paper_id IN ({papers.WORKED_ON})) AND NOT {_LIVES_ON}"
    for said in papers.statements(db, matters, leaving):
        bare = replace(without_private(said.record), abstract="", tags=(), references=(), related=())
        db.execute(
            "UPDATE departed SET data = ?"
            " WHERE (source_id, digest) = (SELECT source_id, digest FROM records WHERE id = ?)",
            [msgspec.json.encode(bare).decode(), said.id],
        )


def forget(db: Database, source_id: int) -> None:
    """For a source that is unlinked. The user's corrections wait for its entries to be linked again."""
    db.execute("DELETE FROM departed WHERE source_id = ? AND data IS NULL", [source_id])


def unchanged(db: Database, source_id: int, new: Mapping[int, Record]) -> dict[int, Statement]:
    """What these records were when they left this source, by digest."""
    where, parameters = f"departed WHERE source_id = ? AND digest {IN_LIST}", [source_id, id_list(new)]
    found = {
        row[0]: _statement(row, new[row[0]])
        for row in db.execute(f"SELECT {_COLUMNS} FROM {where}", parameters)
    }
    if found:
        db.execute(f"DELETE FROM {where}", parameters)
    return found


def edited_or_moved(db: Database, source_id: int, new: Mapping[int, Record]) -> dict[int, Statement]:
    """The same for records that were edited while they were away, or that left another source."""
    rows = db.execute(f"SELECT {_COLUMNS} FROM departed WHERE data NOT NULL").fetchall() if new else []
    away = [
        replace(_statement(row, msgspec.json.decode(row[-1], type=Record)), id=-n)
        for n, row in enumerate(rows)
    ]
    found = edits.earlier_versions(new, [old for old in away if old.source_id == source_id])
    rest = {digest: record for digest, record in new.items() if digest not in found} if away else {}
    foreign = [old for old in away if old.source_id != source_id]
    for digest, old in edits.moved(rest, foreign).items():
        # Where the user set two like records apart, any further copy belongs to the one that is still here.
        if old.record.key == rest[digest].key or papers.find(db, rest[digest]) is None:
            found[digest] = old
    used = [rows[-old.id][:2] for old in found.values()]
    db.conn.executemany("DELETE FROM departed WHERE digest = ? AND source_id = ?", used)
    return found


def _statement(row: tuple[int, ...], record: Record) -> Statement:
    _, source_id, former_id, pinned, late, _ = row
    return Statement(0, former_id, source_id, Role.IGNORED, bool(pinned), record, former_id, bool(late))
