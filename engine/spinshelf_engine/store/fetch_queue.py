"""Where a fetch has got to: its queue, what it has explored, and the search for each library paper."""

from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

import msgspec
from msgspec import Struct
from sqlite_utils import Database

from spinshelf_engine.domain.intentions import Intention
from spinshelf_engine.domain.records import Record

_MOST_REFUSALS = 3
_decode_intention = msgspec.json.Decoder(Intention).decode


class Lookup(Struct, frozen=True, omit_defaults=True):
    basis: int
    """A hash of what the user's record says, or 0. When that changes, the search starts again."""
    tried: tuple[str, ...] = ()
    waiting: bool = False
    """A way that costs little is still to be tried."""
    missed: bool = False
    """A way had to be left out."""
    retry_on: date | None = None
    found: str = ""
    """The identifier that a service, or the user, has given it."""
    doubt: Record | None = None
    doubt_by: str = ""
    by_user: bool = False


class Queued(NamedTuple):
    id: int
    intention: Intention


def lookups(db: Database) -> dict[int, Lookup]:
    decode = msgspec.json.Decoder(Lookup).decode
    return {paper_id: decode(data) for paper_id, data in db.execute("SELECT paper_id, data FROM lookups")}


def save_lookup(db: Database, paper_id: int, lookup: Lookup) -> None:
    """Does nothing for a paper that has meanwhile been merged away or removed."""
    sql = "INSERT OR REPLACE INTO lookups SELECT id, ? FROM papers WHERE id = ?"
    db.execute(sql, [msgspec.json.encode(lookup).decode(), paper_id])


def enqueue(db: Database, intentions: Iterable[Intention]) -> None:
    rows = [(msgspec.json.encode(intention).decode(),) for intention in intentions]
    db.conn.executemany("INSERT OR IGNORE INTO queue (task) VALUES (?)", rows)


def queued(db: Database) -> list[Queued]:
    rows = db.execute("SELECT id, task FROM queue WHERE NOT parked ORDER BY id")
    return [Queued(task_id, _decode_intention(task)) for task_id, task in rows]


def dequeue(db: Database, task_id: int) -> None:
    db.execute("DELETE FROM queue WHERE id = ?", [task_id])


def park(db: Database, task_id: int, *, refused: bool) -> None:
    """Leaves an intention for the next fetch, unless it has been refused too often."""
    db.execute("UPDATE queue SET parked = 1, refusals = refusals + ? WHERE id = ?", [refused, task_id])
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
