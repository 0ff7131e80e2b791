"""Where Zotero keeps its database, and how to read it while Zotero runs."""

import configparser
import json
import os
import re
import shutil
import sqlite3
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from spinshelf_engine.domain.errors import InputError

_DATABASE = "zotero.sqlite"
_TABLES = frozenset({"items", "itemData", "itemDataValues", "itemCreators"})
_SNAP, _FLATPAK = "snap/zotero-snap/common", ".var/app/org.zotero.Zotero"
_PREFERENCE = re.compile(
    r'^user_pref\("extensions\.zotero\.(dataDir|useDataDir|baseAttachmentPath)",\s*(".*"|true)\);', re.M
)
_ATTEMPTS = 4
_PAUSE_SECONDS = 0.25


def find_zotero() -> Path | None:
    """The database of this user's Zotero: where its settings say, or else in a usual place."""
    chosen = [
        Path(each["dataDir"]) for each in _preferences() if each.get("useDataDir") and "dataDir" in each
    ]
    usual = [Path.home() / place for place in ("Zotero", f"{_SNAP}/Zotero", f"{_FLATPAK}/data/Zotero")]
    return next(filter(None, map(zotero_database, chosen + usual)), None)


class Attachments:
    """Where the files of a Zotero database are."""

    def __init__(self, database: Path) -> None:
        self._storage = database.parent / "storage"
        self._base = next(filter(None, (each.get("baseAttachmentPath") for each in _preferences())), "")

    def file(self, key: str, path: str | None) -> str:
        """The file of an attachment, or "" if it is not on this machine."""
        scheme, _, rest = (path or "").partition(":")
        places = {
            "storage": self._storage / str(key) / Path(rest).name,
            "attachments": Path(self._base, rest),
        }
        file = places.get(scheme, Path(path or ""))
        return str(file) if file.is_absolute() and os.path.isfile(file) else ""  # noqa: PTH113 (is_file can raise)


def zotero_database(path: Path) -> Path | None:
    """The database, if `path` is one of Zotero's or a folder that holds one."""
    try:
        database = path / _DATABASE if path.is_dir() else path
        if not database.is_file():
            return None
        with database.open("rb") as file:
            if file.read(16) != b"SQLite format 3\0":
                return None
    except (OSError, ValueError):
        return None
    # An immutable connection takes no lock and makes no side files. SQLite wants a Windows share's
    # server in the path of the address, not as its host.
    address = re.sub("^file://(?!/)", "file:////", database.resolve().as_uri()) + "?immutable=1"
    try:
        with closing(sqlite3.connect(address, uri=True)) as connection:
            tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
    except (sqlite3.Error, UnicodeError):
        # Damaged, or caught in mid-write: reading it will tell which.
        return database if database.name == _DATABASE else None
    return database if tables >= _TABLES else None


def zotero_files(database: Path) -> list[Path]:
    """The files whose size and time of change tell that the library has changed."""
    logs = [database.with_name(database.name + ending) for ending in ("-wal", "-journal")]
    return [database, *(log for log in logs if log.exists())]


@contextmanager
def snapshot(database: Path) -> Iterator[sqlite3.Connection]:
    """A private, consistent copy. Zotero locks the original, and keeps recent edits in its WAL."""
    cause = "Zotero kept writing to it"
    for attempt in range(_ATTEMPTS):
        time.sleep(attempt * _PAUSE_SECONDS)
        with tempfile.TemporaryDirectory(prefix="spinshelf-") as folder:
            try:
                if not _copy(database, Path(folder)):
                    continue
            except OSError as error:
                cause = error.strerror or str(error)
                continue
            # Opened for writing, so that SQLite can replay the log into the copy.
            with closing(sqlite3.connect(Path(folder) / database.name)) as connection:
                if _is_sound(connection):
                    connection.text_factory = lambda data: data.decode(errors="replace")
                    yield connection
                    return
            cause = "it is damaged"
    raise InputError(f"{database} cannot be read: {cause}. Close Zotero and try again.")


def _copy(database: Path, folder: Path) -> bool:
    def state() -> list[tuple[Path, int, int]]:
        return [(file, file.stat().st_size, file.stat().st_mtime_ns) for file in zotero_files(database)]

    before = state()
    for file, _, _ in before:
        shutil.copyfile(file, folder / file.name)
    return state() == before


def _is_sound(connection: sqlite3.Connection) -> bool:
    try:
        return bool(connection.execute("PRAGMA quick_check(1)").fetchone() == ("ok",))
    except (sqlite3.Error, UnicodeError):
        return False


def _preferences() -> Iterator[dict[str, Any]]:
    """Those of the default profile of each Zotero that is installed."""
    home = Path.home()
    settings = {
        "win32": [Path(os.environ.get("APPDATA", home / "AppData/Roaming")) / "Zotero/Zotero"],
        "darwin": [home / "Library/Application Support/Zotero"],
    }.get(sys.platform, [home / root / ".zotero/zotero" for root in ("", _SNAP, _FLATPAK)])
    for folder in settings:
        with suppress(OSError, ValueError, configparser.Error):
            profiles = configparser.ConfigParser(interpolation=None, strict=False)
            profiles.read(folder / "profiles.ini", encoding="utf-8-sig")
            listed = [profile for profile in profiles.values() if "Path" in profile]
            for chosen in ([profile for profile in listed if profile.get("Default") == "1"] or listed[-1:])[
                :1
            ]:
                text = (folder / chosen["Path"] / "prefs.js").read_text(encoding="utf-8")
                yield {name: json.loads(value) for name, value in _PREFERENCE.findall(text)}
