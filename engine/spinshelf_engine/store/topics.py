"""Topics, and the papers that the user put in them or took out."""

from collections.abc import Iterable

import msgspec
from sqlite_utils import Database

from spinshelf_engine.domain.topics import Topic, TopicKind
from spinshelf_engine.store import decisions
from spinshelf_engine.store.database import writing


def topics(db: Database) -> list[Topic]:
    return msgspec.convert(list(db.query("SELECT * FROM topics ORDER BY name")), list[Topic])


def add_topic(db: Database, name: str, kind: TopicKind, value: str, results_id: int | None = None) -> Topic:
    sql = "INSERT INTO topics (name, kind, value, results_id) VALUES (?, ?, ?, ?)"
    return Topic(
        db.execute(sql, [name, kind, value, results_id]).lastrowid or 0, name, kind, value, results_id
    )


def place_papers(db: Database, topic_id: int, paper_ids: Iterable[int], *, removed: bool = False) -> None:
    db.conn.executemany(
        "INSERT INTO topic_papers (paper_id, topic_id, removed) VALUES (?, ?, ?)"
        " ON CONFLICT DO UPDATE SET removed = excluded.removed",
        [(paper_id, topic_id, removed) for paper_id in paper_ids],
    )


def placed_papers(db: Database, topic_id: int, *, removed: bool = False) -> set[int]:
    sql = "SELECT paper_id FROM topic_papers WHERE topic_id = ? AND removed = ?"
    return {row[0] for row in db.execute(sql, [topic_id, removed])}


def rename_topic(db: Database, topic_id: int, name: str) -> None:
    db.execute("UPDATE topics SET name = ? WHERE id = ?", [name, topic_id])


def set_text(db: Database, topic_id: int, text: str) -> None:
    db.execute("UPDATE topics SET value = ? WHERE id = ? AND kind = ?", [text, topic_id, TopicKind.ABOUT])


def delete_topic(db: Database, topic_id: int) -> None:
    with writing(db):
        decisions.close_review(db, topic_id)
        db.execute("DELETE FROM topics WHERE id = ?", [topic_id])
