"""Opening the database, and bringing it to the current format."""

import sqlite3
from pathlib import Path

from sqlite_utils import Database

from spinshelf_engine.domain.errors import DamagedProfileError, ProfileError
from spinshelf_engine.store import backups, faults, news, papers, search
from spinshelf_engine.store.database import FILE_NAME, reading, writing
from spinshelf_engine.store.schema import FORMAT_NAMES, migrations

_BUSY_SECONDS = 60


def connect(home: Path) -> Database:
    """Opens the profile's database, creating or upgrading it. A newer one is refused untouched."""
    home.mkdir(parents=True, exist_ok=True, mode=0o700)
    file = home / FILE_NAME
    if not (file.exists() and file.stat().st_size) and backups.existing(home):
        raise DamagedProfileError(
            f"The profile's database is missing or empty. To start afresh, move {home} away."
        )
    db = Database(sqlite3.connect(file, timeout=_BUSY_SECONDS), execute_plugins=False)
    try:
        if _applied(db, home) < len(FORMAT_NAMES):
            from filelock import FileLock  # Slow to import, and rarely needed.

            with FileLock(home / "upgrade.lock"):
                _upgrade(db, home)
        db.execute("PRAGMA foreign_keys = ON")
        db.execute("PRAGMA cache_size = -64000")
        db.execute("PRAGMA journal_size_limit = 64000000")
    except BaseException:
        db.close()
        raise
    return db


def _applied(db: Database, home: Path) -> int:
    # One view, because another process may be creating the tables at this moment.
    with faults.any_error_as_damage(), reading(db):
        names, tables = [migration.name for migration in migrations.applied(db)], db.table_names()
        number = db.execute("PRAGMA user_version").fetchone()[0]
    if number > len(FORMAT_NAMES) or not set(names) <= set(FORMAT_NAMES):
        raise ProfileError(
            f"The profile in {home} was written by a newer Spinshelf. Update Spinshelf to open it."
        )
    if not names and tables:
        raise ProfileError(
            f"{home / FILE_NAME} is not a Spinshelf database. Move it away, or use another folder."
        )
    return len(names)


def _upgrade(db: Database, home: Path) -> None:
    applied = _applied(db, home)
    if 0 < applied < len(FORMAT_NAMES):
        backups.write(home / FILE_NAME, f"format-{applied}")
    db.enable_wal()
    with writing(db):
        migrations.apply(db)
        _index_anew(db)
        db.execute(f"PRAGMA user_version = {len(FORMAT_NAMES)}")


def _index_anew(db: Database) -> None:
    """The indexes are made by today's code, which no migration may call. So each upgrade makes them again."""
    with news.kept_through_new_marks(db):
        db.execute("DELETE FROM marks")
        marked = (
            (mark, each.id) for each in papers.statements(db, "1") for mark in papers.mark_hashes(each.record)
        )
        db.conn.executemany("INSERT INTO marks VALUES (?, ?)", marked)
    search.rebuild(db, ((each.id, each.record) for each in papers.statements(db, "1")))
