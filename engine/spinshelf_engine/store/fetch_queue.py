"""Where a fetch has got to: its queue, what it has explored, and the search for each library paper."""

from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

import msgspec
from msgspec import Struct
from sqlite_utils import Database

from spinshelf_engine.domain.intentions import Intention
from spinshelf_engine.domain.records import Record
from spinshelf_engine.store.sources import IS_ONLINE

_MOST_REFUSALS = 3
BY_USER = "(json_extract(data, '$.by_user') IS NOT NULL)"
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
    wrong: tuple[str, ...] = ()
    """The identifiers of the works that the user said it is not."""


class Queued(NamedTuple):
    id: int
    intention: Intention


def lookups(db: Database) -> dict[int, Lookup]:
    """By paper. A correction follows its paper through a merge, and outranks what a fetch found."""
    decode = msgspec.json.Decoder(Lookup).decode
    rows = db.execute(
        f"SELECT coalesce(former_ids.paper_id, lookups.paper_id), data FROM lookups"
        f" LEFT JOIN former_ids ON former_ids.id = lookups.paper_id WHERE id IS NULL OR {BY_USER}"
        f" ORDER BY {BY_USER}, id IS NULL"
    )
    return {paper_id: decode(data) for paper_id, data in rows}


def rejected(db: Database) -> set[int]:
    """The papers that the user said not to look up again."""
    return {paper_id for paper_id, lookup in lookups(db).items() if lookup.by_user and not lookup.found}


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
    online = f"FROM records WHERE {IS_ONLINE}"
    db.execute(f"INSERT OR REPLACE INTO pruned SELECT key, paper_id, source_id {online}")
    db.execute(f"DELETE FROM lookups WHERE NOT {BY_USER} AND paper_id IN (SELECT paper_id {online})")
    db.execute("DELETE FROM explored WHERE kind IN (SELECT location FROM sources WHERE kind = 'online')")
    db.execute(
        "UPDATE settings SET value = json_remove(value, '$.phase', '$.began', '$.outcome', '$.feeds_read')"
        " WHERE name = 'fetch'"
    )


def take_forgotten(db: Database, source_id: int) -> list[str]:
    """The keys that a backup left out, in the order in which they first came. They are given only once."""
    rows = db.execute(
        "SELECT key FROM pruned WHERE left_out_of = ? ORDER BY former_id", [source_id]
    ).fetchall()
    db.execute("UPDATE pruned SET left_out_of = NULL WHERE left_out_of IS NOT NULL")
    return [key for (key,) in rows]


def start_afresh(db: Database) -> None:
    """Forgets all that fetches have done, but not the user's corrections."""
    db.execute(f"DELETE FROM lookups WHERE NOT {BY_USER}")
    db.execute("UPDATE lookups SET data = json_remove(data, '$.tried')")
    db.execute("DELETE FROM settings WHERE name = 'fetch'")
    for table in ("queue", "explored"):
        db.execute(f"DELETE FROM {table}")
