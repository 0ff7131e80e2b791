"""One log of decisions, in the place of the ratings, their history and the decisions of screenings."""

from collections.abc import Iterator
from typing import Any

import msgspec
from sqlite_utils import Database

_Row = dict[str, Any]
_OLD_TABLES = ("ratings", "history", "decisions")


def migrate(db: Database) -> None:
    lines = list(_lines(*(list(db.query(f"SELECT * FROM {table}")) for table in _OLD_TABLES)))
    db.executescript("""
        DROP TABLE ratings; DROP TABLE history; DROP TABLE decisions;

        -- `scope` is 0, or the review in which alone the decision counts. A null `rating` clears the one before.
        -- `topic_id` is the list in which it was made. Papers that were rated together share a `step`.
        CREATE TABLE decisions (
            paper_id INTEGER NOT NULL REFERENCES papers,
            scope INTEGER NOT NULL,
            step INTEGER NOT NULL,
            rating TEXT CHECK (rating IN ('keep', 'later', 'dismiss', 'known')),
            reason TEXT NOT NULL,
            topic_id INTEGER,
            at TEXT NOT NULL,
            read_at TEXT,
            PRIMARY KEY (paper_id, scope, step)
        ) WITHOUT ROWID;
        -- A paper's last line in each scope. SQLite takes the other columns from the row that has the maximum.
        CREATE VIEW standing AS SELECT paper_id, scope, max(step) AS step, rating, reason, topic_id, at, read_at
        FROM decisions WHERE scope = 0 OR scope IN (SELECT id FROM topics) GROUP BY paper_id, scope;
        -- What counts outside reviews. A paper that one includes is kept, until the user says otherwise.
        CREATE VIEW ratings AS SELECT * FROM (
            SELECT paper_id, scope, max(step) AS step, rating, reason, topic_id, at, read_at
            FROM standing WHERE scope = 0 OR rating = 'keep' GROUP BY paper_id
        ) WHERE rating NOT NULL;

        -- The list that last printed each paper, to which a later command's rating belongs.
        CREATE TABLE listed (
            paper_id INTEGER PRIMARY KEY REFERENCES papers ON DELETE CASCADE,
            reason TEXT NOT NULL,
            topic_id INTEGER REFERENCES topics ON DELETE SET NULL
        );
    """)
    db.conn.executemany(
        "INSERT INTO decisions VALUES (:paper_id, :scope, :step, :rating, :reason, :topic_id, :at, :read_at)",
        lines,
    )
    # A merge has noted its papers' rows, so that it can be taken back.
    for number, noted in db.execute("SELECT number, work FROM former_ids WHERE work NOT NULL").fetchall():
        parts = msgspec.json.decode(noted)
        for work in parts:
            if converted := list(_lines(*(work.pop(table, []) for table in _OLD_TABLES))):
                work["decisions"] = converted
        db.execute(
            "UPDATE former_ids SET work = ? WHERE number = ?", [msgspec.json.encode(parts).decode(), number]
        )


def _lines(ratings: list[_Row], history: list[_Row], screened: list[_Row]) -> Iterator[_Row]:
    """A keep in a screening had a twin in the history, and taking it back had another. Each pair becomes one line."""
    reviews = {(row["paper_id"], row["step"]): _line(row, row["topic_id"], "", None) for row in screened}
    read_at = {row["paper_id"]: row["read_at"] for row in ratings}
    lines = []
    for row in sorted(history, key=lambda row: -row["step"]):
        lines.append(_line(row, 0, row["reason"], read_at.get(row["paper_id"])))
        read_at[row["paper_id"]] = row["previous_read_at"]
    rated = set()
    for line in reversed(lines):
        twin = reviews.get((line["paper_id"], line["step"]))
        if twin and twin["rating"] == line["rating"] == "keep":
            twin |= {"reason": line["reason"], "read_at": line["read_at"]}
        elif not twin or line["rating"] or line["paper_id"] in rated:
            rated.add(line["paper_id"])
            yield line
    yield from reviews.values()


def _line(row: _Row, scope: int, reason: str, read_at: str | None) -> _Row:
    kept = {name: row[name] for name in ("paper_id", "step", "rating", "topic_id", "at")}
    return kept | {"scope": scope, "reason": reason, "read_at": read_at}
