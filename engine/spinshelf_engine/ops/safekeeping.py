"""Backups, the export of the user's own data, and the error log."""

import platform
import re
import traceback
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import msgspec

from spinshelf_engine import __version__
from spinshelf_engine.model.errors import InputError
from spinshelf_engine.model.progress import Progress, quiet
from spinshelf_engine.model.sources import SourceKind
from spinshelf_engine.ops.papers import library_by_id
from spinshelf_engine.ops.shelf import Shelf
from spinshelf_engine.ops.topic import topic_paper_ids
from spinshelf_engine.sources import keys
from spinshelf_engine.store import backups as stored
from spinshelf_engine.store import database, desk, filing, papers, settings, sources
from spinshelf_engine.store.schema import FORMAT_NAMES

_LABELLED_KEY = re.compile(r"(Bearer |api_key=)[^\s&'\"]+")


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
    db = shelf.db
    pasted = (source for source in sources.linked(db) if source.kind is SourceKind.PASTED)
    return stored.is_due(shelf.home) and bool(filing.worked_on(db) or desk.topics(db) or any(pasted))


def back_up_if_due(shelf: Shelf, *, progress: Progress = quiet) -> Path | None:
    if not backup_is_due(shelf):
        return None
    progress("Backing up", 0, 0)
    return stored.write(shelf.db, shelf.home, stored.ROUTINE)


def restore(home: Path, backup: Path | None = None) -> Path:
    """Puts a backup in place of the database: by default the newest that is whole, and that no restore made.

    Close this process's shelves first.
    """
    home.mkdir(parents=True, exist_ok=True, mode=0o700)
    if backup:
        stored.restore(backup, home / database.FILE_NAME)
        return backup
    replaced = stored.existing(home, stored.REPLACED)
    for candidate in stored.existing(home):
        with suppress(InputError):
            if candidate not in replaced:
                return restore(home, candidate)
    raise InputError(f"There is no backup that can be restored. To start afresh, move {home} away.")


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
            "placed_records": [
                {
                    "paper": said.paper_id,
                    "source": said.source_id,
                    "key": said.record.key,
                    "title": said.record.title,
                }
                for said in papers.statements(db, "pinned")
            ],
            "sources": sources.linked(db),
            "settings": settings.everything(db),
        }
    return msgspec.json.format(msgspec.json.encode(data)).decode()


def write_log(home: Path, error: BaseException) -> Path:
    """Appends an unexpected error's traceback to the profile's log, without any variable's value or key."""
    home.mkdir(parents=True, exist_ok=True, mode=0o700)
    log = home / "errors.log"
    heading = f"{database.now()} Spinshelf {__version__}, {platform.platform()}"
    with log.open("a", encoding="utf-8", errors="backslashreplace") as file:
        file.write(f"{heading}\n{_without_keys(''.join(traceback.format_exception(error)))}\n")
    return log


def _without_keys(text: str) -> str:
    """An error's message may quote a header or an address."""
    if key := keys.find()[1]:
        text = text.replace(key, "[key]").replace(repr(key)[1:-1], "[key]")
    return _LABELLED_KEY.sub(r"\1[key]", text)
