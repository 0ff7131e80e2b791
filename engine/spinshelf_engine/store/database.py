"""Opening the database, and writing to it."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

import msgspec
from filelock import FileLock
from sqlite_utils import Database

from spinshelf_engine.model.errors import DamagedProfileError, ProfileError
from spinshelf_engine.store import backups
from spinshelf_engine.store.schema import FORMAT_NAMES, migrations

FILE_NAME = "spinshelf.sqlite"
_BUSY_SECONDS = 60


def connect(home: Path) -> Database:
    """Opens the profile's database, creating or upgrading it. A newer one is refused untouched."""
    home.mkdir(parents=True, exist_ok=True, mode=0o700)
    db = Database(sqlite3.connect(home / FILE_NAME, timeout=_BUSY_SECONDS), execute_plugins=False)
    try:
        if _applied(db, home) < len(FORMAT_NAMES):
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
    names = [migration.name for migration in migrations.applied(db)]
    if not set(names) <= set(FORMAT_NAMES) or db.execute("PRAGMA user_version").fetchone()[0] > len(
        FORMAT_NAMES
    ):
        raise ProfileError(
            f"The profile in {home} was written by a newer Spinshelf. Update Spinshelf to open it."
        )
    if not names and db.table_names():
        raise ProfileError(
            f"{home / FILE_NAME} is not a Spinshelf database. Move it away, or use another folder."
        )
    return len(names)


def _upgrade(db: Database, home: Path) -> None:
    applied = _applied(db, home)
    if 0 < applied < len(FORMAT_NAMES):
        backups.write(db, home, f"format-{applied}")
    db.enable_wal()
    with writing(db):
        migrations.apply(db)
        db.execute(f"PRAGMA user_version = {len(FORMAT_NAMES)}")


@contextmanager
def writing(db: Database) -> Iterator[None]:
    """A transaction, which nests. It takes the write lock first: a reader cannot wait to become a writer."""
    with _transaction(db, "BEGIN IMMEDIATE"):
        yield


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
    db.conn.execute(begin)
    with db.conn:
        yield


@contextmanager
def plain_errors() -> Iterator[None]:
    """Turns failures of the disk and the database into messages. Bugs pass through."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        raise _explained(error) from error
    except OSError as error:
        place = f" ({error.filename})" if error.filename else ""
        raise ProfileError(
            f"{error.strerror or error}{place}. Check the free space and the permissions, then try again."
        ) from error


def _explained(error: sqlite3.DatabaseError) -> Exception:
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
            return DamagedProfileError(
                "The profile's database is damaged. Restore a backup: spinshelf restore"
            )
        case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
            return ProfileError("The disk is full or failing, so the change was not saved. Free some space.")
        case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
            return ProfileError("The profile folder cannot be written. Check its permissions and free space.")
        case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
            return ProfileError(
                "Another Spinshelf is busy with this profile. Try again when it has finished."
            )
    return error


def id_list(ids: Iterable[int]) -> str:
    """A parameter for `IN (SELECT value FROM json_each(?))`, which has no limit on its length."""
    return msgspec.json.encode(list(ids)).decode()


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
