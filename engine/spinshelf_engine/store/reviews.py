"""A review's own records, and what it holds beside its lines in the log of decisions."""

from collections.abc import Collection

import msgspec
from sqlite_utils import Database

from spinshelf_engine.domain.records import Role
from spinshelf_engine.domain.reviews import Protocol, SearchFile
from spinshelf_engine.domain.sources import SourceKind
from spinshelf_engine.store.database import IN_LIST, id_list, now

_OF_PAPERS = f"FROM records CROSS JOIN review_files USING (source_id) WHERE paper_id {IN_LIST}"


def protocol(db: Database, topic_id: int) -> Protocol:
    sql = "SELECT criteria, reasons FROM reviews WHERE topic_id = ?"
    criteria, reasons = db.execute(sql, [topic_id]).fetchone() or ("", "[]")
    return Protocol(criteria, msgspec.json.decode(reasons, type=tuple[str, ...]))


def set_protocol(db: Database, topic_id: int, new: Protocol) -> None:
    db.execute(
        "INSERT INTO reviews VALUES (?1, ?2, ?3, 0) ON CONFLICT DO UPDATE SET criteria = ?2, reasons = ?3",
        (topic_id, new.criteria, msgspec.json.encode(new.reasons).decode()),
    )


def listed_reason(db: Database, topic_id: int, reason: str) -> str:
    """The reason as the review's list spells it. A new one joins the list."""
    old = protocol(db, topic_id)
    known = next((each for each in old.reasons if each.casefold() == reason.casefold()), None)
    if known is None:
        set_protocol(db, topic_id, Protocol(old.criteria, (*old.reasons, reason)))
    return known or reason


def add_file(db: Database, topic_id: int, name: str, step: int, unreadable: int) -> int:
    """Gives the id of a new source, which has no location and so is never read again."""
    sql = "INSERT INTO sources (kind, role, name, location, synced_at) VALUES (?, ?, ?, '', ?)"
    source_id = db.execute(sql, [SourceKind.SEARCH, Role.POOL, name, now()]).lastrowid or 0
    db.execute("INSERT INTO review_files VALUES (?, ?, ?)", [source_id, topic_id, unreadable])
    db.execute("UPDATE reviews SET step = ? WHERE topic_id = ?", [step, topic_id])
    return source_id


def files(db: Database, topic_id: int) -> dict[int, SearchFile]:
    """By source, in the order in which they came."""
    rows = db.execute(
        "SELECT id, name, (SELECT count(*) FROM records WHERE source_id = sources.id), unreadable"
        " FROM review_files JOIN sources ON id = source_id WHERE topic_id = ? ORDER BY id",
        [topic_id],
    )
    return {source_id: SearchFile(*rest) for source_id, *rest in rows}


def paper_ids(db: Database, topic_id: int) -> set[int]:
    return {
        row[0] for row in db.execute("SELECT paper_id FROM review_records WHERE topic_id = ?", [topic_id])
    }


def screened_since_last_file(db: Database, topic_id: int) -> list[int]:
    """Papers in the order in which each was first decided. Decisions that came in a file have no such order."""
    sql = (
        "SELECT paper_id FROM decisions WHERE scope = ?1 GROUP BY paper_id"
        " HAVING min(step) > (SELECT step FROM reviews WHERE topic_id = ?1) ORDER BY min(step), paper_id"
    )
    return [row[0] for row in db.conn.execute(sql, (topic_id,))]


def told_apart(db: Database) -> set[frozenset[int]]:
    """Pairs of papers."""
    sql = (
        "SELECT a.paper_id, b.paper_id FROM told_apart"
        " JOIN records AS a ON a.id = record_id JOIN records AS b ON b.id = other_id"
    )
    return set(map(frozenset, db.execute(sql)))


def tell_apart(db: Database, paper_id: int, other_id: int) -> None:
    """Notes it of the records that reviews own, which outlast all others."""
    ours, theirs = (
        [row[0] for row in db.execute(f"SELECT id {_OF_PAPERS}", [id_list([each])])]
        for each in (paper_id, other_id)
    )
    db.conn.executemany(
        "INSERT OR IGNORE INTO told_apart VALUES (?, ?)", [(a, b) for a in ours for b in theirs]
    )


def keeps_apart(db: Database, paper_id: int, other_id: int, source_id: int) -> bool:
    """Whether a record from this source must not join two papers, because a review counts them as two studies."""
    sql = f"SELECT topic_id {_OF_PAPERS} GROUP BY topic_id HAVING count(DISTINCT paper_id) = 2"
    sharing = set(db.execute(sql, [id_list([paper_id, other_id])]))
    own = set(db.execute("SELECT topic_id FROM review_files WHERE source_id = ?", [source_id]))
    return bool(sharing - own) or (bool(sharing) and {paper_id, other_id} in told_apart(db))


def follow_records(db: Database, pieces: Collection[int]) -> None:
    """After a paper was split, each review's decisions go to a piece that has one of its records."""
    holders: dict[int, list[int]] = {}
    for topic_id, paper_id in db.execute(
        f"SELECT topic_id, paper_id {_OF_PAPERS} ORDER BY id", [id_list(pieces)]
    ):
        holders.setdefault(topic_id, []).append(paper_id)
    for topic_id, held in holders.items():
        db.execute(
            f"UPDATE OR REPLACE decisions SET paper_id = ? WHERE scope = ? AND paper_id {IN_LIST}",
            [held[0], topic_id, id_list(set(pieces) - set(held))],
        )
