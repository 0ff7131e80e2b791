"""A copy of the database without the candidates that can be read or fetched again."""

import sqlite3
from contextlib import closing
from pathlib import Path

from sqlite_utils import Database

from spinshelf_engine.domain.records import Role
from spinshelf_engine.domain.sources import SourceKind
from spinshelf_engine.store import fetch_queue, papers, search, sources

_LEFT_OUT = "FROM live.records WHERE paper_id NOT IN kept_papers"


def write(database: Path, target: Path) -> None:
    """The copy is a whole database, in which the papers that were left out have only departed."""
    with closing(sqlite3.connect(target)) as connection:
        db = Database(connection, execute_plugins=False)
        db.execute("ATTACH ? AS live", [str(database)])
        for pragma in ("page_size", "user_version"):
            db.execute(f"PRAGMA main.{pragma} = {db.execute(f'PRAGMA live.{pragma}').fetchone()[0]}")
        db.execute("BEGIN")
        with connection:
            # Until the copy has a table of its own, the plain name is that of the live database.
            _choose(db)
            _copy(db, "type = 'table' AND name != 'records'")
            _note_what_is_left_out(db)
            _copy(db, "type != 'table' OR name = 'records'")
            search.add(db, ((each.id, each.record) for each in papers.statements(db, "1")))
            db.execute("DELETE FROM main.sqlite_sequence")
            db.execute("INSERT INTO main.sqlite_sequence SELECT * FROM live.sqlite_sequence")


def _choose(db: Database) -> None:
    """Lists the papers and records to keep: all but those that a source can bring back."""
    renewable = ", ".join(
        str(source.id)
        for source in sources.linked(db)
        if source.kind in (SourceKind.ONLINE, SourceKind.CITED)
        or (
            (source.kind, source.role) == (SourceKind.FILE, Role.POOL)
            and not (source.trouble or source.is_missing)
        )
    )
    db.execute("CREATE TEMP TABLE kept_papers (id INTEGER PRIMARY KEY)")
    db.execute(
        f"INSERT INTO kept_papers {papers.WORKED_ON} UNION SELECT paper_id FROM records WHERE pinned UNION"
        f" SELECT paper_id FROM records WHERE source_id IN (SELECT id FROM sources WHERE id NOT IN ({renewable}))"
    )
    db.execute("CREATE TEMP TABLE kept_records (id INTEGER PRIMARY KEY)")
    db.execute("INSERT INTO kept_records SELECT id FROM records WHERE paper_id IN kept_papers")


def _copy(db: Database, which: str) -> None:
    """Copies parts of the database, without the rows that refer to a paper or record that is left out."""
    schema = db.execute(
        f"SELECT type, name, sql FROM live.sqlite_master WHERE ({which}) AND sql NOT NULL"
        " AND name NOT GLOB 'sqlite_*' AND name NOT GLOB 'search_*' ORDER BY type != 'table', rowid"
    ).fetchall()
    for kind, name, sql in schema:
        db.execute(sql)
        if kind == "table" and name not in ("search", "words"):
            links = db.execute("""SELECT "table", "from" FROM pragma_foreign_key_list(?, 'live')""", [name])
            kept = [
                f"({column} IN kept_{parent} OR {column} IS NULL)"
                for parent, column in [(name, "id"), *links]
                if parent in ("papers", "records")
            ]
            db.execute(f"INSERT INTO main.{name} SELECT * FROM live.{name} WHERE {' AND '.join(kept) or 1}")


def _note_what_is_left_out(db: Database) -> None:
    """So that each paper comes back with the next sync or fetch, under its old id."""
    db.execute(
        "INSERT OR REPLACE INTO departed (source_id, digest, former_id)"
        f" SELECT source_id, digest, ifnull(origin, paper_id) {_LEFT_OUT} AND NOT {sources.IS_ONLINE}"
    )
    # With the stamp of a missing file, one that is there is read again, and one that is gone keeps this notice.
    db.execute(
        f"UPDATE sources SET stamp = 'absent', trouble = ? WHERE kind = ? AND id IN (SELECT source_id {_LEFT_OUT})",
        [sources.FILE_LEFT_OUT, SourceKind.FILE],
    )
    if db.execute(f"SELECT 1 {_LEFT_OUT} AND {sources.IS_ONLINE} LIMIT 1").fetchall():
        fetch_queue.forget_pool(db)
        db.execute("UPDATE sources SET trouble = ? WHERE kind = ?", [sources.LEFT_OUT, SourceKind.ONLINE])
