"""Copies of the database, kept in the profile folder."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

from sqlite_utils import Database

from spinshelf_engine.model.errors import InputError

ROUTINE = "routine"
_INTERVAL = timedelta(days=1)
_KEPT_OF_EACH_KIND = 3
_STAMP = "%Y%m%dT%H%M%S.%f"


def existing(home: Path, kind: str = "*") -> list[Path]:
    """Backups, newest first."""
    return sorted((home / "backups").glob(f"*_{kind}.sqlite"), reverse=True)


def made_at(backup: Path) -> datetime:
    return datetime.strptime(backup.name.partition("_")[0], _STAMP).replace(tzinfo=UTC)


def is_due(home: Path) -> bool:
    latest = existing(home, ROUTINE)
    return not latest or datetime.now(UTC) - made_at(latest[0]) > _INTERVAL


def write(db: Database, home: Path, kind: str) -> Path:
    """Makes a backup. It takes its name only once it is whole, and only then do older ones go."""
    folder = home / "backups"
    folder.mkdir(exist_ok=True)
    target = folder / f"{datetime.now(UTC).strftime(_STAMP)}_{kind}.sqlite"
    partial = target.with_suffix(".partial")
    try:
        # Unlike a copy of pages, this reads every table, so a damaged database never replaces a good backup.
        db.execute("VACUUM INTO ?", [str(partial)])
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
    abandoned = [left for left in folder.glob("*.partial*") if made_at(target) - made_at(left) > _INTERVAL]
    for old in [*existing(home, kind)[_KEPT_OF_EACH_KIND:], *abandoned]:
        old.unlink(missing_ok=True)
    return target


def restore(backup: Path, database: Path) -> None:
    """Replaces the database's content. What it held is kept in the backups folder, even if damaged."""
    home = database.parent
    with closing(sqlite3.connect("")) as copy:
        _load(backup, copy)
        copy.execute("UPDATE state SET epoch = lower(hex(randomblob(8)))")
        copy.commit()
        try:
            with closing(Database(database, execute_plugins=False)) as current:
                write(current, home, "before-restore")
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode & 0xFF not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise
            stamp = datetime.now(UTC).strftime(_STAMP)
            for part in home.glob(f"{database.name}*"):
                part.replace(home / "backups" / f"{stamp}_{part.name}.damaged")
        with closing(sqlite3.connect(database)) as target:
            copy.backup(target)
            target.execute("PRAGMA journal_mode = WAL")


def _load(backup: Path, into: sqlite3.Connection) -> None:
    try:
        with closing(sqlite3.connect(f"{backup.resolve().as_uri()}?immutable=1", uri=True)) as source:
            source.execute("SELECT epoch FROM state")
            whole = source.execute("PRAGMA quick_check").fetchone()[0] == "ok"
            source.backup(into)
    except sqlite3.DatabaseError as error:
        raise InputError(f"{backup} cannot be restored ({error}). Choose another backup.") from error
    if not whole:
        raise InputError(f"{backup} is damaged. Choose another backup.")
