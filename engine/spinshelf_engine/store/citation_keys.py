"""The citation keys that exports have given, and those in the user's own libraries."""

from collections.abc import Iterable

from sqlite_utils import Database


def given(db: Database) -> dict[int, list[str]]:
    """By paper, the earliest first."""
    found: dict[int, list[str]] = {}
    for paper_id, key in db.execute("SELECT paper_id, key FROM citation_keys ORDER BY number"):
        found.setdefault(paper_id, []).append(key)
    return found


def give(db: Database, keys: Iterable[tuple[int, str]]) -> None:
    db.conn.executemany("INSERT OR REPLACE INTO citation_keys (paper_id, key) VALUES (?, ?)", keys)


def in_the_library(db: Database) -> set[tuple[int, str]]:
    """Each paper with each key that the user's own sources have for it."""
    return set(
        db.execute(
            "SELECT paper_id, ifnull(json_extract(data, '$.citation_key'), key) FROM records"
            " WHERE source_id IN (SELECT id FROM sources WHERE role = 'library')"
        )
    )
