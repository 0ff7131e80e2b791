"""What the user follows, or wants less of."""

import msgspec
from sqlite_utils import Database

from spinshelf_engine.domain.preferences import Facet, Leaning, Preference
from spinshelf_engine.store.database import writing


def preferences(db: Database) -> list[Preference]:
    return msgspec.convert(list(db.query("SELECT * FROM preferences ORDER BY id")), list[Preference])


def add_preference(db: Database, facet: Facet, name: str, leaning: Leaning, paper_id: int) -> Preference:
    """Replaces any earlier preference about that name."""
    with writing(db):
        db.execute("DELETE FROM preferences WHERE facet = ? AND name = ?", [facet, name])
        row = {"facet": facet, "name": name, "leaning": leaning, "paper_id": paper_id}
        return Preference(db.table("preferences").insert(row).last_rowid or 0, facet, name, leaning, paper_id)


def delete_preference(db: Database, preference_id: int) -> None:
    db.execute("DELETE FROM preferences WHERE id = ?", [preference_id])
