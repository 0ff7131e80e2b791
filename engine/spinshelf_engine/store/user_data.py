"""The user's own work on single papers: ratings and their history, notes and tags."""

from collections.abc import Iterable

import msgspec
from sqlite_utils import Database

from spinshelf_engine.domain.user_data import Judgement, Rating, RatingChange
from spinshelf_engine.store.database import IN_LIST, id_list, now, writing


def judgements(db: Database) -> dict[int, Judgement]:
    """By paper, the latest first."""
    step = "SELECT max(step) FROM history WHERE paper_id = ratings.paper_id"
    rows = list(db.query(f"SELECT * FROM ratings ORDER BY rated_at DESC, ({step}) DESC, paper_id"))
    return {judgement.paper_id: judgement for judgement in msgspec.convert(rows, list[Judgement])}


def new_step(db: Database) -> int:
    db.execute("UPDATE state SET step = step + 1")
    return int(db.execute("SELECT step FROM state").fetchone()[0])


def last_step(db: Database) -> int:
    sql = "SELECT ifnull(max(step), 0) FROM (SELECT step FROM history UNION ALL SELECT step FROM decisions)"
    return int(db.execute(sql).fetchone()[0])


def rate(
    db: Database, step: int, paper_id: int, rating: Rating | None, reason: str, topic_id: int | None
) -> None:
    """Adds a line to the history, unless the paper has that rating already.

    A paper that moves between Later and Keep holds on to the reason and the topic that it came with.
    """
    sql = "SELECT rating, read_at, reason, topic_id FROM ratings WHERE paper_id = ?"
    old, read_at, old_reason, old_topic_id = db.execute(sql, [paper_id]).fetchone() or (None, None, "", None)
    if old == rating:
        return
    if {old, rating} == {Rating.KEEP, Rating.LATER}:
        reason, topic_id = old_reason or reason, topic_id or old_topic_id
    db.execute(
        "INSERT INTO history (step, paper_id, rating, at, previous_read_at, reason, topic_id)"
        " VALUES (?, ?, ?, ?, ?, ?, ?)",
        [step, paper_id, rating, now(), read_at, reason, topic_id],
    )
    follow_history(db, paper_id)


def undo(db: Database) -> list[int]:
    """Takes back the last step of the history or of a screening, and returns its papers."""
    with writing(db):
        step = [last_step(db)]
        read = dict(db.execute("SELECT paper_id, previous_read_at FROM history WHERE step = ?", step))
        screened = [row[0] for row in db.execute("SELECT paper_id FROM decisions WHERE step = ?", step)]
        db.execute("DELETE FROM history WHERE step = ?", step)
        db.execute("DELETE FROM decisions WHERE step = ?", step)
        for paper_id, read_at in read.items():
            follow_history(db, paper_id)
            db.execute("UPDATE ratings SET read_at = ? WHERE paper_id = ?", [read_at, paper_id])
    return list(dict.fromkeys([*read, *screened]))


def follow_history(db: Database, paper_id: int) -> None:
    """Makes the paper's rating the last line of its history."""
    last = db.execute(
        "SELECT rating, at, reason, (SELECT id FROM topics WHERE id = topic_id) FROM history"
        " WHERE paper_id = ? ORDER BY step DESC",
        [paper_id],
    ).fetchone()
    if last and last[0]:
        db.execute(
            "INSERT INTO ratings (rating, rated_at, reason, topic_id, paper_id) VALUES (?1, ?2, ?3, ?4, ?5)"
            " ON CONFLICT DO UPDATE SET rating = ?1, rated_at = ?2, reason = ?3, topic_id = ?4",
            [*last, paper_id],
        )
    else:
        db.execute("DELETE FROM ratings WHERE paper_id = ?", [paper_id])


def history(db: Database) -> list[RatingChange]:
    rows = db.query(
        "SELECT *, lag(rating) OVER (PARTITION BY paper_id ORDER BY step) AS previous"
        " FROM history ORDER BY step DESC, paper_id"
    )
    return msgspec.convert(list(rows), list[RatingChange])


def mark_read(db: Database, paper_id: int, read: bool) -> None:
    db.execute("UPDATE ratings SET read_at = ? WHERE paper_id = ?", [now() if read else None, paper_id])


def notes(db: Database) -> dict[int, str]:
    return dict(db.execute("SELECT paper_id, text FROM notes"))


def set_note(db: Database, paper_id: int, text: str) -> None:
    db.execute("DELETE FROM notes WHERE paper_id = ?", [paper_id])
    if text:
        db.execute("INSERT INTO notes VALUES (?, ?, ?)", [paper_id, text, now()])


def tags(db: Database) -> dict[int, tuple[str, ...]]:
    """By paper, those that the user gave it here."""
    found: dict[int, tuple[str, ...]] = {}
    for paper_id, tag in db.execute("SELECT paper_id, tag FROM tags ORDER BY rowid"):
        found[paper_id] = (*found.get(paper_id, ()), tag)
    return found


def set_tags(db: Database, paper_id: int, chosen: Iterable[str]) -> None:
    db.execute("DELETE FROM tags WHERE paper_id = ?", [paper_id])
    db.conn.executemany("INSERT INTO tags VALUES (?, ?)", [(paper_id, tag) for tag in chosen])


def combine(db: Database, survivor: int, other: int) -> None:
    """Before two papers become one: what either would lose, because a paper has room for only one of it."""
    both = [id_list([survivor, other])]
    written = notes(db)
    if survivor in written and other in written and written[survivor] != written[other]:
        set_note(db, survivor, f"{written[survivor]}\n\n{written[other]}")
    db.execute(
        f"UPDATE ratings SET read_at = (SELECT max(read_at) FROM ratings WHERE paper_id {IN_LIST})"
        f" WHERE paper_id {IN_LIST}",
        both * 2,
    )
    # That one of them was cleared later must not clear the other's rating.
    db.execute(
        f"DELETE FROM history WHERE paper_id {IN_LIST}"
        f" AND step > (SELECT max(step) FROM history JOIN ratings USING (paper_id) WHERE paper_id {IN_LIST})",
        both * 2,
    )
