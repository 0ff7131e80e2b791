"""Where a fetch has got to: its queue, what it has explored, and the search for each library paper."""

from collections.abc import Iterable
from datetime import date
from enum import StrEnum
from typing import NamedTuple

import msgspec
from msgspec import Struct
from sqlite_utils import Database

from spinshelf_engine.domain.records import Record

_MOST_REFUSALS = 3


class LookupStep(StrEnum):
    """The ways to look for a library paper, the cheapest and surest first."""

    BATCH = "batch"
    SINGLE = "single"
    REGISTRY = "registry"
    TITLE = "title"
    FOUND_DOI = "found-doi"
    PREPRINT = "preprint"
    SEARCH = "search"
    DONE = "done"


class Lookup(Struct, frozen=True, omit_defaults=True):
    basis: int
    """A hash of what the user's record says. When that changes, the search starts again."""
    step: LookupStep = LookupStep.BATCH
    retry_on: date | None = None
    found_doi: str = ""
    doubt: Record | None = None
    by_user: bool = False


class Works(Struct, frozen=True, tag=True):
    """Fetch these works by their ids."""

    route: str
    keys: tuple[str, ...]
    singly: bool = False


class Listing(Struct, frozen=True, tag=True):
    """Fetch a page of a filtered list, and then the next, up to `pages`."""

    route: str
    condition: str
    sort: str
    pages: int
    page: int = 1


Task = Works | Listing
_decode_task = msgspec.json.Decoder(Task).decode


class Queued(NamedTuple):
    id: int
    task: Task


def lookups(db: Database) -> dict[int, Lookup]:
    decode = msgspec.json.Decoder(Lookup).decode
    return {paper_id: decode(data) for paper_id, data in db.execute("SELECT paper_id, data FROM lookups")}


def save_lookup(db: Database, paper_id: int, lookup: Lookup) -> None:
    """Does nothing for a paper that has meanwhile been merged away or removed."""
    sql = "INSERT OR REPLACE INTO lookups SELECT id, ? FROM papers WHERE id = ?"
    db.execute(sql, [msgspec.json.encode(lookup).decode(), paper_id])


def enqueue(db: Database, tasks: Iterable[Task]) -> None:
    rows = [(msgspec.json.encode(task).decode(),) for task in tasks]
    db.conn.executemany("INSERT OR IGNORE INTO queue (task) VALUES (?)", rows)


def queued(db: Database) -> list[Queued]:
    rows = db.execute("SELECT id, task FROM queue WHERE NOT parked ORDER BY id")
    return [Queued(task_id, _decode_task(task)) for task_id, task in rows]


def dequeue(db: Database, task_id: int) -> None:
    db.execute("DELETE FROM queue WHERE id = ?", [task_id])


def park(db: Database, task_id: int) -> None:
    """Leaves a task for the next fetch, unless it has been left too often."""
    db.execute("UPDATE queue SET parked = 1, refusals = refusals + 1 WHERE id = ?", [task_id])
    db.execute("DELETE FROM queue WHERE refusals >= ?", [_MOST_REFUSALS])


def unpark(db: Database) -> None:
    db.execute("UPDATE queue SET parked = 0")


def explored(db: Database, kind: str) -> set[str]:
    return {key for (key,) in db.execute("SELECT key FROM explored WHERE kind = ?", [kind])}


def mark_explored(db: Database, kind: str, keys: Iterable[str]) -> None:
    db.conn.executemany("INSERT OR IGNORE INTO explored VALUES (?, ?)", [(kind, key) for key in keys])


def forget_pool(db: Database) -> None:
    """For a copy that is about to lose its candidates: the next fetch brings them back, under their old ids."""
    db.execute(
        "INSERT OR REPLACE INTO pruned SELECT key, paper_id FROM records"
        " WHERE source_id IN (SELECT id FROM sources WHERE kind = 'online')"
    )
    start_afresh(db)


def start_afresh(db: Database) -> None:
    """Forgets all that fetches have done, but not the user's corrections."""
    db.execute("DELETE FROM lookups WHERE json_extract(data, '$.by_user') IS NULL")
    db.execute("DELETE FROM settings WHERE name = 'fetch'")
    for table in ("queue", "explored"):
        db.execute(f"DELETE FROM {table}")
