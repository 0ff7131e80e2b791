"""Backups, and the export of the user's own data."""

from contextlib import suppress
from datetime import datetime
from pathlib import Path

import msgspec

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.progress import Progress, quiet
from spinshelf_engine.domain.sources import SourceKind
from spinshelf_engine.ops.operation import operation
from spinshelf_engine.profile.library import library_by_id
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.profile.topics import topic_paper_ids
from spinshelf_engine.store import backups as stored
from spinshelf_engine.store import (
    database,
    decisions,
    fetch_queue,
    paper_writer,
    papers,
    people,
    settings,
    sources,
)
from spinshelf_engine.store import preferences as stored_preferences
from spinshelf_engine.store import topics as stored_topics
from spinshelf_engine.store.schema import FORMAT_NAMES, USER_WORK

_IRREPLACEABLE = (
    *USER_WORK,
    "topics",
    "people",
    "settings",
    "records WHERE pinned",
    f"lookups WHERE {fetch_queue.BY_USER}",
    "departed WHERE data NOT NULL",
    f"sources WHERE kind = '{SourceKind.PASTED}'",
)


class Backup(msgspec.Struct, frozen=True):
    path: Path
    made_at: datetime


def backups(home: Path) -> list[Backup]:
    """Newest first. It needs no open profile, because the database may be damaged."""
    return [Backup(path, stored.made_at(path)) for path in stored.existing(home)]


@operation()
def back_up(profile: Profile, *, progress: Progress = quiet) -> Path:
    progress("Backing up", 0, 0)
    return stored.write(profile.home / database.FILE_NAME, "manual")


def backup_is_due(profile: Profile) -> bool:
    """Once a day, from the time that the profile holds work which no source could bring back."""
    return stored.is_due(profile.home) and any(
        profile.db.execute(f"SELECT 1 FROM {rows} LIMIT 1").fetchone() for rows in _IRREPLACEABLE
    )


@operation()
def back_up_if_due(profile: Profile, *, progress: Progress = quiet) -> Path | None:
    if not backup_is_due(profile):
        return None
    progress("Backing up", 0, 0)
    return stored.write(profile.home / database.FILE_NAME, stored.ROUTINE)


def restore(home: Path, backup: Path | None = None) -> Path:
    """Puts a backup in place of the database: by default the newest that is whole, and that no restore made.

    Close this process's profiles first. The next sync reads the candidates of linked files again.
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


def export_user_data(profile: Profile) -> str:
    """All that the user made here, with every paper that it names, as JSON."""
    db = profile.db
    with database.reading(db):
        named = library_by_id(profile) | papers.load(db, paper_writer.worked_on(db))
        data = {
            "format": len(FORMAT_NAMES),
            "papers": list(named.values()),
            "ratings": list(decisions.judgements(db).values()),
            "history": [line for line in decisions.history(db) if not line.scope],
            **{table: list(db.query(f"SELECT * FROM {table}")) for table in USER_WORK},
            "decisions": list(db.query("SELECT * FROM decisions WHERE scope ORDER BY step, paper_id")),
            "topic_words": list(db.query("SELECT * FROM topic_words")),
            "topics": [
                msgspec.structs.asdict(topic) | {"papers": sorted(topic_paper_ids(profile, topic))}
                for topic in stored_topics.topics(db)
            ],
            **{table: list(db.query(f"SELECT * FROM {table}")) for table in ("reviews", "review_files")},
            "preferences": stored_preferences.preferences(db),
            "people": list(people.people(db).values()),
            "placed_records": [
                {
                    "paper": said.paper_id,
                    "source": said.source_id,
                    "key": said.record.key,
                    "title": said.record.title,
                }
                for said in papers.statements(db, "pinned")
            ],
            "rejected_matches": sorted(fetch_queue.rejected(db)),
            "sources": sources.linked(db),
            "settings": settings.everything(db),
        }
    return msgspec.json.format(msgspec.json.encode(data)).decode()
