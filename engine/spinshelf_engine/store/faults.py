"""Telling failures of the disk and damage to the database from bugs."""

import errno
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager

from sqlite_utils import Database

from spinshelf_engine.domain.errors import DamagedProfileError, ProfileError
from spinshelf_engine.domain.hashing import hash64
from spinshelf_engine.store.schema import FORMAT_NAMES, migrations

DAMAGED = "The profile's database is damaged."

_NO_ROOM = "The disk is full or failing, so the change was not saved. Free some space."
_NO_ACCESS = "The profile folder cannot be written. Check its permissions and free space."
_BUSY = "Another Spinshelf is busy with this profile. Try again when it has finished."
_OUTSIDE_CAUSES = {
    sqlite3.SQLITE_FULL: _NO_ROOM,
    sqlite3.SQLITE_IOERR: _NO_ROOM,
    sqlite3.SQLITE_READONLY: _NO_ACCESS,
    sqlite3.SQLITE_CANTOPEN: _NO_ACCESS,
    sqlite3.SQLITE_PERM: _NO_ACCESS,
    sqlite3.SQLITE_BUSY: _BUSY,
    sqlite3.SQLITE_LOCKED: _BUSY,
}


@contextmanager
def plain_errors() -> Iterator[None]:
    """Turns failures of the disk and the database into messages. Bugs pass through."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        if _code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise DamagedProfileError(DAMAGED) from error
        if _code(error) in _OUTSIDE_CAUSES:
            raise ProfileError(_OUTSIDE_CAUSES[_code(error)]) from error
        raise
    except BrokenPipeError:
        raise  # `spinshelf list | head` has not failed.
    except OSError as error:
        if sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename:
            raise BrokenPipeError(errno.EPIPE, error.strerror) from error  # It is how Windows says so.
        place = f" ({error.filename})" if error.filename else ""
        raise ProfileError(
            f"{error.strerror or error}{place}. Check the free space and the permissions, then try again."
        ) from error


def is_damage(error: Exception) -> bool:
    """For the error of a query that any whole database answers."""
    return _code(error) not in _OUTSIDE_CAUSES


@contextmanager
def any_error_as_damage() -> Iterator[None]:
    """Around work that cannot fail on a whole database, unless the disk does."""
    try:
        yield
    except (sqlite3.DatabaseError, ValueError) as error:
        if is_damage(error):
            raise DamagedProfileError(DAMAGED) from error
        raise


def is_whole(connection: sqlite3.Connection) -> bool:
    """Reads all of the database. SQLite keeps no checksums, so each record is held against its digest."""
    try:
        return (
            connection.execute("PRAGMA integrity_check(1)").fetchone() == ("ok",)
            and _has_every_column(connection)
            and connection.execute("PRAGMA foreign_key_check").fetchone() is None
            and connection.execute("SELECT epoch, revision FROM state").fetchone() is not None
            and all(
                data is not None and hash64(data) == digest
                for digest, data in connection.execute("SELECT digest, CAST(data AS BLOB) FROM records")
            )
        )
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        if is_damage(error):
            return False
        raise


def _has_every_column(connection: sqlite3.Connection) -> bool:
    sql = (
        "SELECT t.name, c.name FROM sqlite_master AS t, pragma_table_info(t.name) AS c WHERE t.type = 'table'"
    )
    (number,) = connection.execute("PRAGMA user_version").fetchone()
    if number > len(FORMAT_NAMES):
        return True
    with closing(Database(memory=True, execute_plugins=False)) as model:
        migrations.apply(model, stop_before=FORMAT_NAMES[number:])
        return number > 0 and set(model.conn.execute(sql)) <= set(connection.execute(sql))


def _code(error: Exception) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
