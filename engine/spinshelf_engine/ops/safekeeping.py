"""Backups, the export of the user's own data, and the error log."""

import platform
import traceback
from datetime import datetime
from pathlib import Path

import msgspec

from spinshelf_engine import __version__
from spinshelf_engine.model.errors import InputError
from spinshelf_engine.model.progress import Progress, quiet
from spinshelf_engine.ops.papers import library_by_id
from spinshelf_engine.ops.shelf import Shelf
from spinshelf_engine.ops.topic import topic_paper_ids
from spinshelf_engine.store import backups as stored
from spinshelf_engine.store import database, desk, filing, papers, settings, sources
from spinshelf_engine.store.schema import FORMAT_NAMES


class Backup(msgspec.Struct, frozen=True):
    path: Path
    made_at: datetime


def backups(home: Path) -> list[Backup]:
    """Newest first. It needs no open shelf, because the database may be damaged."""
    return [Backup(path, stored.made_at(path)) for path in stored.existing(home)]


def back_up(shelf: Shelf, *, progress: Progress = quiet) -> Path:
    progress("Backing up", 0, 0)
    return stored.write(shelf.db, shelf.home, "manual")


def backup_is_due(shelf: Shelf) -> bool:
    """Once a day, from the time that the profile holds work which no source could bring back."""
    return stored.is_due(shelf.home) and bool(filing.worked_on(shelf.db) or desk.topics(shelf.db))


def back_up_if_due(shelf: Shelf, *, progress: Progress = quiet) -> Path | None:
    if not backup_is_due(shelf):
        return None
    progress("Backing up", 0, 0)
    return stored.write(shelf.db, shelf.home, stored.ROUTINE)


def restore(home: Path, backup: Path | None = None) -> Path:
    """Puts a backup, by default the newest, in place of the database. Close this process's shelves first."""
    backup = backup or next(iter(stored.existing(home)), None)
    if backup is None:
        raise InputError(f"There is no backup. To start afresh, move {home / database.FILE_NAME} away.")
    home.mkdir(parents=True, exist_ok=True)
    stored.restore(backup, home / database.FILE_NAME)
    return backup


def export_user_data(shelf: Shelf) -> str:
    """All that the user made here, with every paper that it names, as JSON."""
    db = shelf.db
    with database.reading(db):
        named = library_by_id(shelf) | papers.load(db, filing.worked_on(db))
        data = {
            "format": len(FORMAT_NAMES),
            "papers": list(named.values()),
            "ratings": list(desk.judgements(db).values()),
            "history": desk.history(db),
            "topics": [
                msgspec.structs.asdict(topic) | {"papers": sorted(topic_paper_ids(shelf, topic))}
                for topic in desk.topics(db)
            ],
            "preferences": desk.preferences(db),
            "sources": sources.linked(db),
            "settings": settings.everything(db),
        }
    return msgspec.json.format(msgspec.json.encode(data)).decode()


def write_log(home: Path, error: BaseException) -> Path:
    """Appends an unexpected error's traceback, without the values of any variables, to the profile's log."""
    home.mkdir(parents=True, exist_ok=True)
    log = home / "errors.log"
    heading = f"{database.now()} Spinshelf {__version__}, {platform.platform()}"
    with log.open("a", encoding="utf-8") as file:
        file.write(f"{heading}\n{''.join(traceback.format_exception(error))}\n")
    return log
