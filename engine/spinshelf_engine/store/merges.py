"""Making two papers one, in a way that can be taken back.

A merge notes what each paper had in every table of `USER_WORK`, and what the two had together. When it is
taken back, that tells each paper's own work from what the user has done since.
"""

import sqlite3
from contextlib import suppress
from typing import Any

import msgspec
from sqlite_utils import Database

from spinshelf_engine.store import decisions, user_data
from spinshelf_engine.store.database import IN_LIST, id_list
from spinshelf_engine.store.schema import USER_WORK

_Row = dict[str, Any]
_Work = dict[str, list[_Row]]
"""A paper's rows, by table."""


def merge(db: Database, survivor: int, other: int) -> None:
    ours, theirs = _work_on(db, survivor), _work_on(db, other)
    if theirs:
        user_data.combine(db, survivor, other)
        decisions.combine(db, [survivor, other])
        for table in theirs:
            db.execute(f"UPDATE OR IGNORE {table} SET paper_id = ? WHERE paper_id = ?", [survivor, other])
            db.execute(f"DELETE FROM {table} WHERE paper_id = ?", [other])
    work = msgspec.json.encode([ours, theirs, _work_on(db, survivor)] if theirs else [{}, {}, {}])
    pair = [survivor, other]
    db.execute("UPDATE records SET paper_id = ?1, origin = ifnull(origin, ?2) WHERE paper_id = ?2", pair)
    db.execute("DELETE FROM former_ids WHERE id IN (?, ?)", pair)
    db.execute("UPDATE former_ids SET paper_id = ? WHERE paper_id = ?", pair)
    db.execute(
        "INSERT INTO former_ids (id, paper_id, merged_into, work) VALUES (?2, ?1, ?1, ?3)",
        [*pair, work.decode()],
    )
    db.execute("DELETE FROM papers WHERE id = ?", [other])


def take_back(db: Database, survivor: int) -> int | None:
    """Undoes the paper's latest merge, and returns the paper that is its own again. None if there is none."""
    sql = "SELECT id, work FROM former_ids WHERE paper_id = ?1 AND merged_into = ?1 AND work NOT NULL"
    if not (latest := db.execute(f"{sql} ORDER BY number DESC", [survivor]).fetchone()):
        return None
    other, work = latest
    db.execute("DELETE FROM former_ids WHERE id = ?", [other])
    db.execute("INSERT INTO papers (id, revision) VALUES (?, 0)", [other])
    within = db.execute(
        "WITH RECURSIVE within (id) AS (SELECT ?1 UNION SELECT former.id FROM former_ids AS former"
        " JOIN within ON merged_into = within.id WHERE paper_id = ?2) SELECT id FROM within",
        [other, survivor],
    )
    moved = [other, survivor, id_list(row[0] for row in within)]
    db.execute(f"UPDATE former_ids SET paper_id = ? WHERE paper_id = ? AND id {IN_LIST}", moved)
    db.execute(f"UPDATE records SET paper_id = ? WHERE paper_id = ? AND origin {IN_LIST}", moved)
    _deal_out(db, survivor, other, *msgspec.json.decode(work, type=list[_Work]))
    return int(other)


def _deal_out(db: Database, survivor: int, other: int, ours: _Work, theirs: _Work, merged: _Work) -> None:
    """What is new since the merge stays with the survivor, and what was deleted is gone from both."""
    current = _work_on(db, survivor)
    for table in USER_WORK:
        if not (table in theirs or table in ours):
            continue
        kept, given, then, now = (_by_key(db, table, work) for work in (ours, theirs, merged, current))
        for key in then.keys() - now.keys():
            kept.pop(key, None)
            given.pop(key, None)
        for key, row in now.items():
            if row != then.get(key):
                (given if key in given and key not in kept else kept)[key] = row
        db.execute(f"DELETE FROM {table} WHERE paper_id = ?", [survivor])
        for paper_id, rows in ((survivor, kept), (other, given)):
            for row in rows.values():
                _insert(db, table, row | {"paper_id": paper_id})


def _work_on(db: Database, paper_id: int) -> _Work:
    found = {
        table: list(db.query(f"SELECT * FROM {table} WHERE paper_id = ?", [paper_id])) for table in USER_WORK
    }
    return {table: rows for table, rows in found.items() if rows}


def _by_key(db: Database, table: str, work: _Work) -> dict[tuple[Any, ...], _Row]:
    """The rows without their paper, by the rest of their primary key. Without one, a whole row is its key."""
    primary = [name for (name,) in db.execute("SELECT name FROM pragma_table_info(?) WHERE pk", [table])]
    rows = (row | {"paper_id": None} for row in work.get(table, ()))
    return {tuple(row[name] for name in primary or row): row for row in rows}


def _insert(db: Database, table: str, row: _Row) -> None:
    # It may name a topic or a person that has since been deleted.
    with suppress(sqlite3.IntegrityError):
        db.execute(
            f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})", [*row.values()]
        )
