"""Small named values, stored as JSON."""

from typing import TypeVar

import msgspec
from sqlite_utils import Database

T = TypeVar("T")


def get(db: Database, name: str, kind: type[T], default: T) -> T:
    row = db.execute("SELECT value FROM settings WHERE name = ?", [name]).fetchone()
    return msgspec.json.decode(row[0], type=kind) if row else default


def put(db: Database, name: str, value: object) -> None:
    db.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", [name, msgspec.json.encode(value).decode()])


def everything(db: Database) -> dict[str, object]:
    return {
        name: msgspec.json.decode(value) for name, value in db.execute("SELECT name, value FROM settings")
    }
