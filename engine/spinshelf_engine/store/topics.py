"""Topics, the papers that the user put in them or took out, and the decisions of a screening."""

from collections.abc import Iterable

import msgspec
from sqlite_utils import Database

from spinshelf_engine.domain.topics import Decision, Topic, TopicKind
from spinshelf_engine.domain.user_data import Rating
from spinshelf_engine.store.database import now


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


def kept_papers(db: Database, topic_id: int) -> set[int]:
    sql = "SELECT paper_id FROM ratings WHERE topic_id = ? AND rating = ?"
    return {row[0] for row in db.execute(sql, [topic_id, Rating.KEEP])}


def rename_topic(db: Database, topic_id: int, name: str) -> None:
    db.execute("UPDATE topics SET name = ? WHERE id = ?", [name, topic_id])


def set_text(db: Database, topic_id: int, text: str) -> None:
    db.execute("UPDATE topics SET value = ? WHERE id = ? AND kind = ?", [text, topic_id, TopicKind.ABOUT])


def delete_topic(db: Database, topic_id: int) -> None:
    db.execute("DELETE FROM topics WHERE id = ?", [topic_id])


def decisions(db: Database, topic_id: int) -> dict[int, Decision]:
    """The decision that stands for each paper, the earliest first."""
    standing: dict[int, Decision] = {}
    sql = "SELECT paper_id, rating, at FROM decisions WHERE topic_id = ? ORDER BY step, paper_id"
    for paper_id, rating, at in db.execute(sql, [topic_id]):
        standing.pop(paper_id, None)
        if rating:
            standing[paper_id] = Decision(paper_id, Rating(rating), at)
    return standing


def decide(db: Database, step: int, topic_id: int, paper_ids: Iterable[int], rating: Rating | None) -> None:
    """Notes a rating in one topic, unless it stands already."""
    standing = {paper_id: decision.rating for paper_id, decision in decisions(db, topic_id).items()}
    db.conn.executemany(
        "INSERT INTO decisions (step, paper_id, topic_id, rating, at) VALUES (?, ?, ?, ?, ?)",
        [(step, id_, topic_id, rating, now()) for id_ in set(paper_ids) if standing.get(id_) is not rating],
    )
