"""The user's own word on what may leave the machine: the papers that they released, and those that they hold back."""

from sqlite_utils import Database

from spinshelf_engine.store.sources import IS_ONLINE, IS_RETAINED


def titles(db: Database) -> dict[int, str]:
    """Of each released paper, the title that the user saw."""
    return dict(db.execute("SELECT paper_id, title FROM released").fetchall())


def held(db: Database) -> set[int]:
    """After a merge a paper may be both. It is then held back."""
    return {paper_id for (paper_id,) in db.execute("SELECT paper_id FROM held")}


def add(db: Database, paper_id: int, title: str) -> None:
    db.execute("DELETE FROM held WHERE paper_id = ?", [paper_id])
    db.execute("INSERT OR REPLACE INTO released VALUES (?, ?)", [paper_id, title])


def hold(db: Database, paper_id: int) -> None:
    db.execute("DELETE FROM released WHERE paper_id = ?", [paper_id])
    db.execute("INSERT OR IGNORE INTO held VALUES (?)", [paper_id])


def possibly_private(db: Database) -> set[int]:
    """Spares reading a pool of a million: a plain article in a catalogue is public, as is all that a service says."""
    sql = (
        f"SELECT paper_id FROM records WHERE NOT {IS_ONLINE} AND ({IS_RETAINED}"
        " OR source_id IN (SELECT id FROM sources WHERE role != 'pool')"
        """ OR instr(data, '"caution":') OR instr(data, '"kind":') OR instr(data, '"file":'))"""
    )
    return held(db) | {paper_id for (paper_id,) in db.execute(sql)}
