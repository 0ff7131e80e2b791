"""An open profile."""

import os
import sqlite3
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Self

from platformdirs import user_data_path

from spinshelf_engine.domain.cache import Cache
from spinshelf_engine.domain.errors import DamagedProfileError
from spinshelf_engine.domain.progress import Progress, quiet
from spinshelf_engine.store.faults import DAMAGED, is_whole, plain_errors
from spinshelf_engine.store.opening import connect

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
        self.cache = Cache()
        self.agreed = False
        """The user has agreed to go online for this command or job, whatever their lasting consent."""
        self.ask: Callable[[], bool] = lambda: False
        """How the front end asks for that, at the moment when something would be sent."""
        self.watching: Callable[[], AbstractContextManager[Progress]] = lambda: nullcontext(quiet)
        """How it shows the progress of an operation."""
        self.has_saved = False
        with plain_errors():
            self.db = connect(self.home)

    def outside_version(self) -> int:
        """A number that changes whenever another connection has written to the database."""
        return int(self.db.execute("PRAGMA data_version").fetchone()[0])

    def close(self) -> None:
        self.cache = Cache()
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
