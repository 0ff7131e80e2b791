"""An open profile."""

import os
import sqlite3
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any, Self, TypeVar

from platformdirs import user_data_path

from spinshelf_engine.domain.errors import DamagedProfileError
from spinshelf_engine.store.database import connect
from spinshelf_engine.store.faults import DAMAGED, is_whole, plain_errors

T = TypeVar("T")
_UNEXPECTED = (sqlite3.DatabaseError, LookupError, TypeError, ValueError)


def default_home() -> Path:
    chosen = os.environ.get("SPINSHELF_HOME")
    return Path(chosen).expanduser() if chosen else user_data_path("Spinshelf", appauthor=False)


class Profile:
    """The database of one profile, and what has been loaded from it. It belongs to one thread.

    With `auto_refresh`, it brings the graph and the weights up to date before it ranks. Without, as in the
    window, it ranks with what was last prepared, and leaves `prepare` to another process.
    """

    def __init__(self, home: Path | None = None, *, auto_refresh: bool = True) -> None:
        self.home = home or default_home()
        self.auto_refresh = auto_refresh
        self._loaded: dict[str, tuple[Hashable, Any]] = {}
        with plain_errors():
            self.db = connect(self.home)

    def remember(self, name: str, version: Hashable, load: Callable[[], T]) -> T:
        """What `load` gave when last asked for this name, unless the version has changed."""
        if name not in self._loaded or self._loaded[name][0] != version:
            self.forget(name)
            self._loaded[name] = version, load()
        value: T = self._loaded[name][1]
        return value

    def forget(self, name: str) -> None:
        self._loaded.pop(name, None)

    def outside_version(self) -> int:
        """A number that changes whenever another connection has written to the database."""
        return int(self.db.execute("PRAGMA data_version").fetchone()[0])

    def close(self) -> None:
        self._loaded.clear()
        self.db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        try:
            # Damage that SQLite does not notice shows as any error at all, and would be taken for a bug.
            if isinstance(error, _UNEXPECTED) and not is_whole(self.db.conn):
                raise DamagedProfileError(DAMAGED) from error
        finally:
            self.close()
