"""Opening the database, and writing to it."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from weakref import WeakSet

import msgspec
from sqlite_utils import Database

from spinshelf_engine.domain.errors import DamagedProfileError, ProfileError
from spinshelf_engine.store import backups, faults
from spinshelf_engine.store.schema import FORMAT_NAMES, migrations

FILE_NAME = "spinshelf.sqlite"
IN_LIST = "IN (SELECT value FROM json_each(?))"
_BUSY_SECONDS = 60
_writers: WeakSet[Database] = WeakSet()


def connect(home: Path) -> Database:
    """Opens the profile's database, creating or upgrading it. A newer one is refused untouched."""
    home.mkdir(parents=True, exist_ok=True, mode=0o700)
    file = home / FILE_NAME
    if not (file.exists() and file.stat().st_size) and backups.existing(home):
        raise DamagedProfileError(
            "The profile's database is missing or empty. Restore a backup: spinshelf restore. "
            f"To start afresh, move {home} away."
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
        db.execute(f"PRAGMA user_version = {len(FORMAT_NAMES)}")


@contextmanager
def writing(db: Database) -> Iterator[None]:
    """A transaction, which nests. It takes the write lock first: a reader cannot wait to become a writer."""
    with _transaction(db, "BEGIN IMMEDIATE"):
        _writers.add(db)
        yield


def is_writing(db: Database) -> bool:
    """Whether what it reads may yet be rolled back."""
    return db.conn.in_transaction and db in _writers


@contextmanager
def reading(db: Database) -> Iterator[None]:
    """One consistent view across several queries."""
    with _transaction(db, "BEGIN"):
        yield


@contextmanager
def _transaction(db: Database, begin: str) -> Iterator[None]:
    if db.conn.in_transaction:
        yield
        return
    _writers.discard(db)
    db.conn.execute(begin)
    with db.conn:
        yield


def id_list(ids: Iterable[int | str]) -> str:
    """A parameter for `IN_LIST`, which has no limit on its length."""
    return msgspec.json.encode(list(ids)).decode()


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
