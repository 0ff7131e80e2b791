"""Topics, and the papers that the user put in them or took out."""

from collections.abc import Iterable

import msgspec
from sqlite_utils import Database

from spinshelf_engine.domain.reviews import Protocol
from spinshelf_engine.domain.topics import Topic, TopicKind, TopicWord
from spinshelf_engine.store import decisions, reviews, sources, sync
from spinshelf_engine.store.database import writing


def topics(db: Database) -> list[Topic]:
    rows = db.query("SELECT *, id IN (SELECT topic_id FROM reviews) AS is_review FROM topics ORDER BY name")
    return msgspec.convert(list(rows), list[Topic], strict=False)


def add_topic(db: Database, name: str, kind: TopicKind, value: str, is_review: bool = False) -> Topic:
    sql = "INSERT INTO topics (name, kind, value) VALUES (?, ?, ?)"
    topic_id = db.execute(sql, [name, kind, value]).lastrowid or 0
    if is_review:
        reviews.set_protocol(db, topic_id, Protocol("", ()))
    return Topic(topic_id, name, kind, value, is_review)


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


def words(db: Database, topic_id: int) -> list[TopicWord]:
    sql = "SELECT text, wanted FROM topic_words WHERE topic_id = ? ORDER BY NOT wanted, rowid"
    return [TopicWord(text, bool(wanted)) for text, wanted in db.execute(sql, [topic_id])]


def set_word(db: Database, topic_id: int, word: TopicWord) -> None:
    db.execute("DELETE FROM topic_words WHERE topic_id = ? AND text = ?", [topic_id, word.text])
    if word.wanted is not None:
        db.execute("INSERT INTO topic_words VALUES (?, ?, ?)", [topic_id, word.text, word.wanted])


def delete_topic(db: Database, topic_id: int) -> None:
    with writing(db):
        decisions.close_review(db, topic_id)
        db.execute("DELETE FROM topic_papers WHERE topic_id = ?", [topic_id])
        for source_id in reviews.files(db, topic_id):
            sync.unlink(db, sources.get(db, source_id))
        db.execute("DELETE FROM topics WHERE id = ?", [topic_id])
