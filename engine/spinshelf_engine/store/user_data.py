"""The user's own work on single papers: ratings and their history."""

from collections.abc import Iterable

import msgspec
from sqlite_utils import Database

from spinshelf_engine.domain.user_data import Judgement, Rating, RatingChange
from spinshelf_engine.store.database import now, writing


def judgements(db: Database) -> dict[int, Judgement]:
    """By paper, the latest first."""
    rows = list(db.query("SELECT * FROM ratings ORDER BY rated_at DESC, paper_id"))
    return {judgement.paper_id: judgement for judgement in msgspec.convert(rows, list[Judgement])}


def rate(db: Database, paper_ids: Iterable[int], rating: Rating | None) -> bool:
    with writing(db):
        step, at, earlier = _last_step(db) + 1, now(), judgements(db)
        for paper_id in dict.fromkeys(paper_ids):
            old = earlier.get(paper_id)
            previous, previous_at, read_at = (
                (old.rating, old.rated_at, old.read_at) if old else (None, None, None)
            )
            if previous is not rating:
                change = [step, paper_id, rating, previous, at, previous_at, read_at]
                db.execute("INSERT INTO history VALUES (?, ?, ?, ?, ?, ?, ?)", change)
                _set(db, paper_id, rating, at, read_at)
        return _last_step(db) == step


def undo(db: Database) -> list[int]:
    """Takes back the last step of the history, and returns its papers."""
    with writing(db):
        step = _last_step(db)
        sql = "SELECT paper_id, previous, previous_at, previous_read_at FROM history WHERE step = ?"
        rows = db.execute(sql, [step]).fetchall()
        for row in rows:
            _set(db, *row)
        db.execute("DELETE FROM history WHERE step = ?", [step])
    return [row[0] for row in rows]


def history(db: Database) -> list[RatingChange]:
    return msgspec.convert(list(db.query("SELECT * FROM history ORDER BY step DESC")), list[RatingChange])


def mark_read(db: Database, paper_id: int, read: bool) -> None:
    db.execute("UPDATE ratings SET read_at = ? WHERE paper_id = ?", [now() if read else None, paper_id])


def _last_step(db: Database) -> int:
    return int(db.execute("SELECT coalesce(max(step), 0) FROM history").fetchone()[0])


def _set(db: Database, paper_id: int, rating: str | None, at: str, read_at: str | None) -> None:
    if rating is None:
        db.execute("DELETE FROM ratings WHERE paper_id = ?", [paper_id])
    else:
        db.execute("INSERT OR REPLACE INTO ratings VALUES (?, ?, ?, ?)", [paper_id, rating, at, read_at])
