"""The user's own notes and tags."""

from collections.abc import Iterable

from sqlite_utils import Database

from spinshelf_engine.store.database import now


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
    """Before two papers become one, which has room for only one note."""
    written = notes(db)
    if survivor in written and other in written and written[survivor] != written[other]:
        set_note(db, survivor, f"{written[survivor]}\n\n{written[other]}")
