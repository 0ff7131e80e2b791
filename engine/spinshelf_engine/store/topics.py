"""Topics, and the papers that the user put in them."""

from collections.abc import Iterable

import msgspec
from sqlite_utils import Database

from spinshelf_engine.domain.topics import Topic, TopicKind
from spinshelf_engine.store.database import writing


def topics(db: Database) -> list[Topic]:
    return msgspec.convert(list(db.query("SELECT * FROM topics ORDER BY name")), list[Topic])


def add_topic(db: Database, name: str, kind: TopicKind, value: str, paper_ids: Iterable[int]) -> Topic:
    with writing(db):
        topic_id = db.table("topics").insert({"name": name, "kind": kind, "value": value}).last_rowid or 0
        db.conn.executemany(
            "INSERT INTO topic_papers VALUES (?, ?, 0)", [(id_, topic_id) for id_ in set(paper_ids)]
        )
    return Topic(topic_id, name, kind, value)


def chosen_papers(db: Database, topic_id: int) -> set[int]:
    return {row[0] for row in db.execute("SELECT paper_id FROM topic_papers WHERE topic_id = ?", [topic_id])}


def rename_topic(db: Database, topic_id: int, name: str) -> None:
    db.execute("UPDATE topics SET name = ? WHERE id = ?", [name, topic_id])


def delete_topic(db: Database, topic_id: int) -> None:
    db.execute("DELETE FROM topics WHERE id = ?", [topic_id])
