"""Putting records with their papers, and taking them away. Every change to papers goes through here."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager

import msgspec
from msgspec.structs import replace
from sqlite_utils import Database

from spinshelf_engine.domain.hashing import hash64
from spinshelf_engine.domain.records import Record, Role
from spinshelf_engine.domain.sources import SourceKind, Statement
from spinshelf_engine.identity import edits, same_paper
from spinshelf_engine.identity.merging import as_public
from spinshelf_engine.store import papers, sources, user_data
from spinshelf_engine.store.database import IN_LIST, id_list, writing
from spinshelf_engine.store.schema import USER_WORK

_encode = msgspec.json.Encoder().encode
_WORKED_ON = " UNION ".join(f"SELECT paper_id FROM {table}" for table in USER_WORK)


def digest(record: Record) -> int:
    return hash64(_encode(record))


def worked_on(db: Database) -> set[int]:
    """The papers that a rating, topic or preference names."""
    return {row[0] for row in db.execute(_WORKED_ON)}


@contextmanager
def writing_papers(db: Database) -> Iterator["PaperWriter"]:
    """One transaction of changes to papers."""
    with writing(db):
        writer = PaperWriter(db)
        yield writer
        writer.finish()


class PaperWriter:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._sql = db.conn.execute
        self._revision = papers.state(db).revision + 1
        self._unindexed: list[int] = []
        self._changed = False
        self.leaving: set[int] = set()
        """Records that the caller will remove. They have no say in where an edited record belongs."""

    def add(
        self,
        source_id: int,
        record: Record,
        *,
        succeeds: Statement | None = None,
        paper_id: int | None = None,
        former_id: int | None = None,
    ) -> bool:
        """Stores a record with the paper that it describes, and says whether that paper is new.

        `succeeds` is the entry's earlier version, which the caller removes afterwards. `paper_id` pins it.
        A new paper takes `former_id`, if that is free.
        """
        marks = papers.mark_hashes(record)
        if succeeds and succeeds.pinned and paper_id is None:
            paper_id = papers.current_id(self._db, succeeds.paper_id)
        pinned = paper_id is not None
        if paper_id is None:
            paper_id = self._paper_for(record, marks, succeeds)
        is_new = paper_id is None
        if paper_id is None:
            paper_id = self._new_paper(former_id)
        else:
            self.touch([paper_id])
        self._insert(source_id, paper_id, record, marks, pinned)
        return is_new

    def remove(self, record_ids: Collection[int]) -> None:
        """Deletes records, and the papers that only they brought. Those that the user worked on stay."""
        if not record_ids:
            return
        doomed = id_list(record_ids)
        affected = {row[0] for row in self._sql(f"SELECT paper_id FROM records WHERE id {IN_LIST}", [doomed])}
        leaving = set(record_ids)
        for paper_id, said in papers.statements_of(self._db, affected & worked_on(self._db)).items():
            if all(statement.id in leaving for statement in said):
                self._retain(paper_id, as_public(said))
        self._index()
        self._sql(f"DELETE FROM records WHERE id {IN_LIST}", [doomed])
        self.touch(affected)
        self._sql(
            f"DELETE FROM papers WHERE id {IN_LIST}"
            " AND NOT EXISTS (SELECT 1 FROM records WHERE paper_id = papers.id)",
            [id_list(affected)],
        )

    def separate(self, statement: Statement) -> int:
        """Makes a record a paper of its own, for good, and returns that paper."""
        paper_id = self._new_paper()
        self._sql("UPDATE records SET paper_id = ?, pinned = 1 WHERE id = ?", [paper_id, statement.id])
        self.touch([statement.paper_id])
        return paper_id

    def pin(self, paper_id: int) -> None:
        """Keeps a paper's records where they are put, whatever later edits say."""
        self._sql("UPDATE records SET pinned = 1 WHERE paper_id = ?", [paper_id])

    def join(self, survivor: int, other: int) -> None:
        """Makes two papers one. Where both were rated, the later rating stands."""
        user_data.combine(self._db, survivor, other)
        for table in ("records", "former_ids", *USER_WORK):
            self._sql(f"UPDATE OR IGNORE {table} SET paper_id = ? WHERE paper_id = ?", [survivor, other])
            self._sql(f"DELETE FROM {table} WHERE paper_id = ?", [other])
        user_data.follow_history(self._db, survivor)
        self._sql("DELETE FROM papers WHERE id = ?", [other])
        self._sql("INSERT INTO former_ids VALUES (?, ?)", [other, survivor])
        self.touch([survivor])

    def touch(self, paper_ids: Iterable[int]) -> None:
        """Tells the graph's cache to read these papers again."""
        self._changed = True
        self._sql(f"UPDATE papers SET revision = ? WHERE id {IN_LIST}", [self._revision, id_list(paper_ids)])

    def finish(self) -> None:
        if not self._changed:
            return
        self._index()
        self._sql(
            "DELETE FROM records WHERE source_id IN (SELECT id FROM sources WHERE kind = ?) AND EXISTS"
            " (SELECT 1 FROM records AS other WHERE other.paper_id = records.paper_id"
            " AND other.source_id != records.source_id)",
            [SourceKind.RETAINED],
        )
        self._sql("UPDATE state SET revision = max(revision, ?)", [self._revision])

    def _paper_for(self, record: Record, marks: list[int], succeeds: Statement | None) -> int | None:
        candidates = papers.sharing_marks(self._db, marks)
        if not (candidates or succeeds):
            return None
        found = papers.matches(record, candidates)
        if succeeds:
            # An earlier record of this sync may have merged its paper into another.
            own = papers.current_id(self._db, succeeds.paper_id) or succeeds.paper_id
            candidates[own] = [
                other
                for other in papers.statements_of(self._db, [own]).get(own, [])
                if other.id != succeeds.id and other.id not in self.leaving
            ]
            found.pop(own, None)
            if not any(edits.parts_them(succeeds.record, record, s.record) for s in candidates[own]):
                found = {own: same_paper.Match.IDENTIFIER} | found
        if not found:
            return None
        best, *others = found
        home = best
        for other in others:
            by_identifier = min(found[best], found[other]) is same_paper.Match.IDENTIFIER
            if _are_one(candidates[home], candidates[other], by_identifier):
                candidates[min(home, other)] = candidates[home] + candidates[other]
                self.join(min(home, other), max(home, other))
                home = min(home, other)
        return home

    def _new_paper(self, former_id: int | None = None) -> int:
        self._changed = True
        free_id = None if former_id is None or papers.current_id(self._db, former_id) else former_id
        return self._sql("INSERT INTO papers VALUES (?, ?)", (free_id, self._revision)).lastrowid or 0

    def _insert(self, source_id: int, paper_id: int, record: Record, marks: list[int], pinned: bool) -> None:
        data = _encode(record)
        record_id = self._sql(
            "INSERT INTO records (source_id, paper_id, key, digest, pinned, data) VALUES (?, ?, ?, ?, ?, ?)",
            (source_id, paper_id, record.key, hash64(data), pinned, data.decode()),
        ).lastrowid
        self._unindexed.append(record_id or 0)
        self._db.conn.executemany("INSERT INTO marks VALUES (?, ?)", [(mark, record_id) for mark in marks])

    def _retain(self, paper_id: int, record: Record) -> None:
        shelter = sources.ensure(self._db, SourceKind.RETAINED, Role.POOL, "Papers that you worked on", "")
        self._insert(
            shelter.id, paper_id, replace(record, key=str(paper_id)), papers.mark_hashes(record), False
        )

    def _index(self) -> None:
        self._sql(
            "INSERT INTO search (rowid, title, authors, venue, tags, numbers, abstract)"
            f" SELECT * FROM record_text WHERE id {IN_LIST}",
            [id_list(self._unindexed)],
        )
        self._unindexed.clear()


def _are_one(ours: list[Statement], theirs: list[Statement], by_identifier: bool) -> bool:
    """Whether two papers that one record matches are the same. A vague record can match two that are not."""
    if any(statement.pinned for statement in ours + theirs):
        return False
    pairs = [(a.record, b.record) for a in ours for b in theirs]
    if any(same_paper.conflict(a, b) for a, b in pairs):
        return False
    return by_identifier or not pairs or any(same_paper.match(a, b) for a, b in pairs)
