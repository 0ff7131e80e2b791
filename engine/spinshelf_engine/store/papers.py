"""Reading papers and the records behind them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import msgspec
from msgspec.structs import replace
from sqlite_utils import Database

from spinshelf_engine.domain.errors import DamagedProfileError
from spinshelf_engine.domain.hashing import hash64
from spinshelf_engine.domain.records import Paper, Record, Role
from spinshelf_engine.domain.sources import Statement
from spinshelf_engine.identity import same_paper
from spinshelf_engine.identity.merging import as_shown, distinct_tags
from spinshelf_engine.store import decisions, people, user_data
from spinshelf_engine.store.database import IN_LIST, id_list
from spinshelf_engine.store.faults import DAMAGED
from spinshelf_engine.store.schema import USER_WORK

WORKED_ON = " UNION ".join(
    f"SELECT paper_id FROM {table} WHERE paper_id NOT NULL" for table in USER_WORK if table != "citation_keys"
)
_decode = msgspec.json.Decoder(Record).decode
_ROLES = {role.value: role for role in Role}
_MOST_PER_MARK = 40
"""A mark that more records share, such as a book's DOI on each chapter, says little about identity."""
_MOST_PER_PAPER = 8
"""A new record is compared with a paper's latest records only, because a file can hold thousands of copies."""


class State(NamedTuple):
    epoch: str
    revision: int


def state(db: Database) -> State:
    return State(*db.execute("SELECT epoch, revision FROM state").fetchone())


def statements(db: Database, where: str, parameters: Sequence[object] = ()) -> Iterator[Statement]:
    """The records that meet an SQL condition, in order of paper."""
    rows = db.conn.execute(
        "SELECT records.id, paper_id, source_id, role, pinned, ifnull(origin, paper_id), late, data FROM records"
        f" CROSS JOIN sources ON sources.id = source_id WHERE {where} ORDER BY paper_id, records.id",
        parameters,
    )
    try:
        for record_id, paper_id, source_id, role, pinned, origin, late, data in rows:
            yield Statement(
                record_id, paper_id, source_id, _ROLES[role], bool(pinned), _decode(data), origin, bool(late)
            )
    except Exception as error:
        rows.close()  # An unfinished query keeps the file open, and Windows then lets nothing replace or delete it.
        if isinstance(error, msgspec.DecodeError | KeyError | TypeError):
            raise DamagedProfileError(DAMAGED) from error
        raise


def statements_of(db: Database, paper_ids: Iterable[int]) -> dict[int, list[Statement]]:
    return dict(_by_paper(statements(db, f"paper_id {IN_LIST}", [id_list(paper_ids)])))


def statements_by_id(db: Database, record_ids: Iterable[int]) -> list[Statement]:
    return list(statements(db, f"records.id {IN_LIST}", [id_list(record_ids)]))


def changed_since(db: Database, revision: int) -> Iterator[tuple[int, list[Statement]]]:
    return _by_paper(statements(db, "paper_id IN (SELECT id FROM papers WHERE revision > ?)", [revision]))


def ids_changed_since(db: Database, revision: int) -> list[int]:
    return _column(db, "SELECT id FROM papers WHERE revision > ?", revision)


def count_changed_since(db: Database, revision: int) -> int:
    return int(db.execute("SELECT count(*) FROM papers WHERE revision > ?", [revision]).fetchone()[0])


def _by_paper(found: Iterable[Statement]) -> Iterator[tuple[int, list[Statement]]]:
    return ((paper_id, list(group)) for paper_id, group in groupby(found, key=lambda s: s.paper_id))


def load(db: Database, paper_ids: Iterable[int]) -> dict[int, Paper]:
    """The papers as the user sees them. Ids that no longer exist are left out."""
    kept, tagged, written, loaded = decisions.kept(db), user_data.tags(db), people.own_ids(db), {}
    for paper_id, said in statements_of(db, paper_ids).items():
        record = as_shown(said)
        if paper_id in written:
            record = replace(record, mine=True)
        if paper_id in tagged:
            record = replace(record, tags=distinct_tags([*tagged[paper_id], *record.tags]))
        loaded[paper_id] = Paper(
            paper_id, record, paper_id in kept or any(s.role is Role.LIBRARY for s in said)
        )
    return loaded


def all_ids(db: Database) -> list[int]:
    return _column(db, "SELECT id FROM papers ORDER BY id")


def latest_id(db: Database) -> int:
    return int(db.execute("SELECT coalesce(max(id), 0) FROM papers").fetchone()[0])


def count(db: Database) -> int:
    return int(db.execute("SELECT count(*) FROM papers").fetchone()[0])


def ids_in_role(db: Database, role: Role) -> set[int]:
    sql = "SELECT paper_id FROM records WHERE source_id IN (SELECT id FROM sources WHERE role = ?)"
    return set(_column(db, sql, role))


def ids_from(db: Database, source_id: int) -> set[int]:
    return set(_column(db, "SELECT paper_id FROM records WHERE source_id = ?", source_id))


def current_id(db: Database, paper_id: int) -> int | None:
    """The paper that has this id, or that took it over in a merge."""
    sql = "SELECT id FROM papers WHERE id IN (?1, (SELECT paper_id FROM former_ids WHERE id = ?1)) ORDER BY id != ?1"
    return next(iter(_column(db, sql, paper_id)), None)


def owners(db: Database, record_ids: Iterable[int]) -> dict[int, int]:
    """The paper of each record."""
    return dict(
        db.conn.execute(f"SELECT id, paper_id FROM records WHERE id {IN_LIST}", [id_list(record_ids)])
    )


def mark_hashes(record: Record) -> list[int]:
    return [hash64(mark) for mark in same_paper.marks(record)]


def sharing_marks(db: Database, marks: Iterable[int]) -> dict[int, list[Statement]]:
    """The papers that a record with these marks may belong to."""
    sql = (
        f"SELECT paper_id, id FROM marks JOIN records ON id = record_id WHERE mark = ? LIMIT {_MOST_PER_MARK}"
    )
    sharing = dict(row for mark in marks for row in db.conn.execute(sql, (mark,)))
    return {paper_id: latest_of(db, paper_id, record_id) for paper_id, record_id in sharing.items()}


def alike(db: Database, record: Record) -> list[Statement]:
    """The records of the papers that this one may describe, or be a version of."""
    return [each for said in sharing_marks(db, mark_hashes(record)).values() for each in said]


def latest_of(db: Database, paper_id: int, also: int = 0) -> list[Statement]:
    """Enough of a paper's records to tell whether another belongs to it."""
    chosen = (
        f"SELECT * FROM (SELECT id FROM records WHERE paper_id = ?1 ORDER BY id DESC LIMIT {_MOST_PER_PAPER})"
        " UNION ALL SELECT max(id) FROM records WHERE paper_id = ?1 AND pinned GROUP BY origin UNION ALL SELECT ?2"
    )
    return list(statements(db, f"records.id IN ({chosen})", [paper_id, also]))


def matches(record: Record, candidates: dict[int, list[Statement]]) -> dict[int, same_paper.Match]:
    """Which candidates the record describes, the best first."""
    found = {paper_id: fit for paper_id, said in candidates.items() if (fit := _fit(record, said))}

    def preference(paper_id: int) -> tuple[object, ...]:
        said = candidates[paper_id]
        placed = [s.record for s in said if s.pinned and s.record.key == record.key]
        other_year = all(s.record.year != record.year for s in said)
        return record not in placed, not placed, -found[paper_id], other_year, paper_id

    return (
        {paper_id: found[paper_id] for paper_id in sorted(found, key=preference)} if len(found) > 1 else found
    )


def _fit(record: Record, said: Sequence[Statement]) -> same_paper.Match:
    """Papers that the user merged may contradict each other, so the record need fit only one of them."""
    parts: dict[int, list[Record]] = {}
    for statement in said:
        parts.setdefault(statement.origin if statement.pinned else 0, []).append(statement.record)
    return max(
        (same_paper.match_with_all(record, part) for part in parts.values()), default=same_paper.Match.NONE
    )


def find(db: Database, record: Record) -> int | None:
    """The stored paper that a record describes, without storing anything."""
    return next(iter(matches(record, sharing_marks(db, mark_hashes(record)))), None)


def _column(db: Database, sql: str, *parameters: object) -> list[int]:
    return [row[0] for row in db.conn.execute(sql, parameters)]
