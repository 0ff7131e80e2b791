"""The one log of decisions. Ratings, screening, History and undo all read it."""

import time
from collections.abc import Iterable

import msgspec
from sqlite_utils import Database

from spinshelf_engine.domain.user_data import EVERYWHERE, Judgement, Rating, RatingChange
from spinshelf_engine.store.database import IN_LIST, id_list, now

_JUDGEMENT = (
    "paper_id, rating, at AS rated_at, read_at, reason, (SELECT id FROM topics WHERE id = topic_id) topic_id"
)


def judgements(db: Database) -> dict[int, Judgement]:
    """The ratings that count outside reviews, by paper, the latest first."""
    return _by_paper(db, f"SELECT {_JUDGEMENT} FROM ratings ORDER BY step DESC, paper_id")


def in_review(db: Database, scope: int) -> dict[int, Judgement]:
    """The decisions that stand in one review, by paper, the earliest first."""
    sql = f"SELECT {_JUDGEMENT} FROM standing WHERE scope = ? AND scope AND rating NOT NULL ORDER BY step, paper_id"
    return _by_paper(db, sql, scope)


def in_reviews(db: Database) -> dict[int, Judgement]:
    """Each paper's latest decision in any review."""
    return _by_paper(db, f"SELECT {_JUDGEMENT} FROM standing WHERE scope AND rating NOT NULL ORDER BY step")


def _by_paper(db: Database, sql: str, *parameters: int) -> dict[int, Judgement]:
    return {each.paper_id: each for each in msgspec.convert(list(db.query(sql, parameters)), list[Judgement])}


def kept(db: Database, topic_id: int | None = None) -> set[int]:
    """All the kept papers, or those that were kept from one topic's list."""
    sql = "SELECT paper_id FROM ratings WHERE rating = 'keep' AND (?1 IS NULL OR topic_id = ?1)"
    return {row[0] for row in db.conn.execute(sql, [topic_id])}


def new_step(db: Database) -> int:
    """A restore turns the count back, and an open window still holds its steps. The clock keeps new ones apart."""
    db.execute("UPDATE state SET step = max(step + 1, ?)", [time.time_ns() // 1_000_000])
    return int(db.execute("SELECT step FROM state").fetchone()[0])


def decide(
    db: Database,
    step: int,
    paper_id: int,
    rating: Rating | None,
    reason: str = "",
    topic_id: int | None = None,
    scope: int = EVERYWHERE,
) -> bool:
    """Adds a line, unless the paper has that rating already. In a review, an exclusion's `reason` is its ground.

    A paper that moves between Later and Keep holds on to the reason and the topic that it came with.
    """
    before = f"standing WHERE scope = {scope:d}" if scope else "ratings WHERE 1"
    sql = f"SELECT rating, read_at, reason, topic_id FROM {before} AND paper_id = ?"
    old, read_at, old_reason, old_topic_id = db.execute(sql, [paper_id]).fetchone() or (None, None, "", None)
    has_new_reason = bool(scope) and rating is Rating.DISMISS and reason not in ("", old_reason)
    if old == rating and not has_new_reason:
        return False
    if {old, rating} == {Rating.KEEP, Rating.LATER}:
        reason, topic_id = old_reason or reason, topic_id or old_topic_id
    db.execute(
        "INSERT INTO decisions VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        [paper_id, scope, step, rating, reason, topic_id, now(), read_at if rating else None],
    )
    return True


def undo(db: Database, step: int | None = None) -> list[int]:
    """Takes back a step, by default the last, and returns its papers."""
    sql = "DELETE FROM decisions WHERE step = ifnull(?, (SELECT max(step) FROM decisions)) RETURNING paper_id"
    return sorted({row[0] for row in db.conn.execute(sql, [step]).fetchall()})


def history(db: Database) -> list[RatingChange]:
    """Every line, the latest first."""
    rows = db.query(
        "SELECT *, lag(rating) OVER (PARTITION BY paper_id, scope ORDER BY step) AS previous FROM decisions"
        " ORDER BY step DESC, paper_id"
    )
    return msgspec.convert(list(rows), list[RatingChange])


def mark_read(db: Database, paper_id: int, read: bool) -> None:
    _set_read_at(db, [paper_id], now() if read else None)


def _set_read_at(db: Database, paper_ids: Iterable[int], at: str | None) -> None:
    lines = f"SELECT paper_id, scope, step FROM ratings WHERE paper_id {IN_LIST}"
    db.execute(
        f"UPDATE decisions SET read_at = ? WHERE (paper_id, scope, step) IN ({lines})",
        [at, id_list(paper_ids)],
    )


def close_review(db: Database, scope: int) -> None:
    """Forgets its decisions. The papers that it included stay in the library."""
    lines = "SELECT paper_id, scope, step FROM ratings WHERE scope = ?"
    db.execute(
        f"UPDATE OR REPLACE decisions SET scope = 0 WHERE (paper_id, scope, step) IN ({lines})", [scope]
    )
    db.execute("DELETE FROM decisions WHERE scope = ? AND scope", [scope])


def combine(db: Database, pair: list[int]) -> None:
    """Before two papers become one. It is read if either was, and that one was cleared must not clear the other.

    The later rating stands; but in a review the more inclusive does, since a wrong exclusion loses a study.
    """
    both = [id_list(pair)]
    _set_read_at(
        db, pair, db.execute(f"SELECT max(read_at) FROM ratings WHERE paper_id {IN_LIST}", both).fetchone()[0]
    )
    best_last = db.execute(
        f"SELECT scope, paper_id, step FROM standing WHERE paper_id {IN_LIST} AND rating NOT NULL"
        " ORDER BY scope AND rating = 'keep', scope AND rating = 'later', step, paper_id = ?",
        [*both, pair[0]],
    )
    for scope, (winner, step) in {row[0]: row[1:] for row in best_last}.items():
        db.execute(
            f"DELETE FROM decisions WHERE paper_id {IN_LIST} AND paper_id != ? AND scope = ? AND step >= ?",
            [*both, winner, scope, step],
        )


def note_listed(db: Database, reasons: dict[int, str], topic_id: int | None) -> None:
    db.conn.executemany(
        "INSERT OR REPLACE INTO listed SELECT id, ?, ? FROM papers WHERE id = ?",
        [(reason, topic_id, paper_id) for paper_id, reason in reasons.items()],
    )


def last_listed(db: Database, paper_id: int) -> tuple[str, int | None]:
    """The headline with which a paper was last printed, and the topic whose list that was."""
    return db.execute("SELECT reason, topic_id FROM listed WHERE paper_id = ?", [paper_id]).fetchone() or (
        "",
        None,
    )
