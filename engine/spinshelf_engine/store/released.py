"""Papers that show no sign of being published, and that the user lets leave the machine anyway."""

from sqlite_utils import Database


def titles(db: Database) -> dict[int, str]:
    """By paper, the title that the user saw. Another record that joins the paper is not released with it."""
    return dict(db.execute("SELECT paper_id, title FROM released").fetchall())


def add(db: Database, paper_id: int, title: str) -> None:
    db.execute("INSERT OR REPLACE INTO released VALUES (?, ?)", [paper_id, title])


def remove(db: Database, paper_id: int) -> None:
    db.execute("DELETE FROM released WHERE paper_id = ?", [paper_id])
