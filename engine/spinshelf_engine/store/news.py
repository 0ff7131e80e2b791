"""What the window and each format of the digest, the channels, have said about each paper."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from typing import NamedTuple

from sqlite_utils import Database

from spinshelf_engine.store.database import IN_LIST, id_list


class Notice(StrEnum):
    PASSED = "passed"
    """It arrived, and was not good enough to show."""
    SHOWN = "shown"
    WAITING = "waiting"
    """It was shown, and is too good to go before it is rated."""
    RETRACTED = "retracted"
    PUBLISHED = "published"


class FirstVisit(NamedTuple):
    latest: int
    """The latest year of the papers that were known."""
    year: int


def first_visit(db: Database, channel: str) -> FirstVisit | None:
    row = db.execute("SELECT latest, year FROM first_visits WHERE channel = ?", [channel]).fetchone()
    return FirstVisit(*row) if row else None


def visit(db: Database, channel: str, first: FirstVisit) -> None:
    db.execute("INSERT OR IGNORE INTO first_visits VALUES (?, ?, ?)", [channel, *first])


def said(db: Database, channel: str, what: Notice) -> set[int]:
    """The papers of which the channel has said this, under whatever id they had then."""
    rows = db.conn.execute(
        "SELECT paper_id FROM announced CROSS JOIN marks USING (mark) CROSS JOIN records ON id = record_id"
        " WHERE channel = ? AND what = ?",
        (channel, what),
    )
    return {paper_id for (paper_id,) in rows}


def say(db: Database, channel: str, what: Notice, paper_ids: Iterable[int]) -> None:
    db.execute(
        "INSERT OR IGNORE INTO announced SELECT ?, ?, mark FROM records CROSS JOIN marks ON record_id = id"
        f" WHERE paper_id {IN_LIST}",
        [channel, what, id_list(paper_ids)],
    )


@contextmanager
def kept_through_new_marks(db: Database) -> Iterator[None]:
    """Around work that gives the records other marks."""
    before = db.execute(
        "SELECT DISTINCT channel, what, record_id FROM announced CROSS JOIN marks USING (mark)"
    )
    announced = before.fetchall()
    yield
    db.conn.executemany(
        "INSERT OR IGNORE INTO announced SELECT ?, ?, mark FROM marks WHERE record_id = ?", announced
    )


def size(db: Database, channel: str) -> int:
    """It grows whenever the channel says something."""
    return int(db.execute("SELECT count(*) FROM announced WHERE channel = ?", [channel]).fetchone()[0])
