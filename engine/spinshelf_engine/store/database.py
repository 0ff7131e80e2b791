"""Transactions, and what every query may need."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from weakref import WeakSet

import msgspec
from sqlite_utils import Database

FILE_NAME = "spinshelf.sqlite"
IN_LIST = "IN (SELECT value FROM json_each(?))"
_writers: WeakSet[Database] = WeakSet()


@contextmanager
def writing(db: Database) -> Iterator[None]:
    """A transaction, which nests. It takes the write lock first: a reader cannot wait to become a writer."""
    with _transaction(db, "BEGIN IMMEDIATE"):
        _writers.add(db)
        yield


def is_writing(db: Database) -> bool:
    """Whether what it reads may yet be rolled back."""
    return db.conn.in_transaction and db in _writers


@contextmanager
def reading(db: Database) -> Iterator[None]:
    """One consistent view across several queries."""
    with _transaction(db, "BEGIN"):
        yield


@contextmanager
def _transaction(db: Database, begin: str) -> Iterator[None]:
    if db.conn.in_transaction:
        yield
        return
    _writers.discard(db)
    db.conn.execute(begin)
    with db.conn:
        yield


def id_list(ids: Iterable[int | str]) -> str:
    """A parameter for `IN_LIST`, which has no limit on its length."""
    return msgspec.json.encode(list(ids)).decode()


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
