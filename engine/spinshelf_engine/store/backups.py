"""Copies of the database, kept in the profile folder."""

import re
import shutil
import sqlite3
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from spinshelf_engine.domain.errors import DamagedProfileError, InputError
from spinshelf_engine.store import faults
from spinshelf_engine.store.schema import FORMAT_NAMES

ROUTINE = "routine"
REPLACED = "before-restore"
_INTERVAL = timedelta(days=1)
_KEPT_OF_EACH_KIND = 3
_STAMP = "%Y%m%dT%H%M%S.%f"
_STAMPED = re.compile(r"\d{8}T\d{6}\.\d{6}_")


def existing(home: Path, kind: str = "*") -> list[Path]:
    """Backups, newest first."""
    return _stamped(home, f"*_{kind}.sqlite")


def made_at(backup: Path) -> datetime:
    return datetime.strptime(backup.name.partition("_")[0], _STAMP).replace(tzinfo=UTC)


def is_due(home: Path) -> bool:
    # A backup from the future, made while the clock was wrong, must not put off all others.
    return all(abs(datetime.now(UTC) - made_at(backup)) > _INTERVAL for backup in existing(home, ROUTINE))


def write(database: Path, kind: str) -> Path:
    """Makes a backup. It takes its name only once it is checked, and only then do older ones go.

    It leaves out what can be read or fetched again, unless the database is of another version's format.
    """
    home = database.parent
    target = _new_name(home, f"{kind}.sqlite")
    partial = target.with_suffix(".partial")
    try:
        with closing(sqlite3.connect(database)) as live, faults.any_error_as_damage():
            if _number(live, "PRAGMA user_version") != len(FORMAT_NAMES):
                live.execute("VACUUM INTO ?", [str(partial)])
            else:
                from spinshelf_engine.store import small_copy

                small_copy.write(database, partial)
        with closing(sqlite3.connect(partial)) as copy:
            if not faults.is_whole(copy):
                raise DamagedProfileError(faults.DAMAGED)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
    abandoned = [left for left in _stamped(home, "*.partial*") if made_at(target) - made_at(left) > _INTERVAL]
    # What a restore replaced may be in no other backup, so it is never deleted.
    earlier = [backup for backup in existing(home, kind) if backup != target and kind != REPLACED]
    for old in [*earlier[_KEPT_OF_EACH_KIND - 1 :], *abandoned]:
        old.unlink(missing_ok=True)
    return target


def restore(backup: Path, database: Path) -> None:
    """Replaces the database's content. What it held is kept in the backups folder, even if damaged."""
    staged = _new_name(database.parent, "restoring.partial")
    try:
        _stage(backup, staged)
        if database.exists() and _backed_up(database):
            _write_through(staged, database)
            return
        for part in (database, Path(f"{database}-wal")):
            with suppress(FileNotFoundError):
                shutil.copyfile(part, _new_name(database.parent, f"{part.name}.damaged"))
        try:
            with faults.any_error_as_damage():
                _write_through(staged, database)
        except DamagedProfileError:
            # No program can have opened this one, so Windows too lets it be replaced.
            for part in sorted(database.parent.glob(f"{database.name}*"), reverse=True):
                part.unlink()
            staged.replace(database)
    finally:
        staged.unlink(missing_ok=True)


def _stage(backup: Path, staged: Path) -> None:
    with closing(sqlite3.connect(staged)) as copy:
        if not backup.is_file():
            raise InputError(f"{backup} does not exist. Choose another backup.")
        # A database from a copied profile has its latest changes in a log, which "immutable" would ignore.
        file = backup.resolve()
        access = "mode=ro" if Path(f"{file}-wal").exists() else "immutable=1"
        try:
            with closing(sqlite3.connect(f"{file.as_uri()}?{access}", uri=True)) as source:
                number = source.execute("PRAGMA user_version").fetchone()[0]
                source.backup(copy)
        except sqlite3.DatabaseError as error:
            if not faults.is_damage(error):
                raise
            raise InputError(f"{backup} cannot be restored ({error}). Choose another backup.") from error
        if number > len(FORMAT_NAMES):
            raise InputError(f"{backup} was written by a newer Spinshelf. Update Spinshelf to restore it.")
        if not faults.is_whole(copy):
            raise InputError(f"{backup} is damaged, or no backup of Spinshelf's. Choose another backup.")
        with copy:
            copy.execute("UPDATE state SET epoch = lower(hex(randomblob(8)))")
        copy.execute("PRAGMA journal_mode = WAL")


def _write_through(staged: Path, database: Path) -> None:
    """Through SQLite, so that a window which has the database open follows."""
    with closing(sqlite3.connect(staged)) as source, closing(sqlite3.connect(database)) as target:
        if (size := _number(target, "PRAGMA page_size")) != _number(source, "PRAGMA page_size"):
            source.executescript(f"PRAGMA journal_mode = DELETE; PRAGMA page_size = {size}; VACUUM")
            source.execute("PRAGMA journal_mode = WAL")
        # The ids that were given since the backup must never name other papers.
        with source, suppress(DamagedProfileError), faults.any_error_as_damage():
            last = _number(target, "SELECT ifnull(max(seq), 0) FROM sqlite_sequence WHERE name = 'papers'")
            source.execute("UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = 'papers'", [last])
        source.backup(target)


def _backed_up(database: Path) -> bool:
    """False if it is too damaged for that."""
    with suppress(DamagedProfileError):
        with closing(sqlite3.connect(database)) as current:
            if not faults.is_whole(current):
                return False
        write(database, REPLACED)
        return True
    return False


def _number(connection: sqlite3.Connection, sql: str) -> int:
    return int(connection.execute(sql).fetchall()[0][0])


def _new_name(home: Path, ending: str) -> Path:
    (home / "backups").mkdir(exist_ok=True)
    return home / "backups" / f"{datetime.now(UTC).strftime(_STAMP)}_{ending}"


def _stamped(home: Path, pattern: str) -> list[Path]:
    """Without any files that the user put there."""
    return sorted(
        (file for file in (home / "backups").glob(pattern) if _STAMPED.match(file.name)), reverse=True
    )
