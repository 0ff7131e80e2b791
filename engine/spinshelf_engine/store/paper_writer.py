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
from spinshelf_engine.identity.merging import as_judged, without_private
from spinshelf_engine.store import merges, papers, reviews, search, sources
from spinshelf_engine.store.database import IN_LIST, id_list, writing

_to_json = msgspec.json.Encoder().encode


class _Place(msgspec.Struct, frozen=True):
    """How a record belongs to its paper. `Statement` explains the fields."""

    pinned: bool
    origin: int = 0
    late: bool = False


def _encode(record: Record) -> bytes:
    # An author's empty ORCID is left out, so that digests are what they were before there was one.
    return _to_json(record).replace(b',""]', b"]")


def digest(record: Record) -> int:
    return hash64(_encode(record))


def worked_on(db: Database) -> set[int]:
    """The papers that any of the user's work names."""
    return {row[0] for row in db.execute(papers.WORKED_ON)}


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
        self._unindexed: list[tuple[int, Record]] = []
        self._changed = False
        self._worked_on: set[int] | None = None
        self.leaving: set[int] = set()
        """Records that the caller will remove. They have no say in where an edited record belongs."""

    def add(
        self,
        source_id: int,
        record: Record,
        *,
        succeeds: Statement | None = None,
        paper_id: int | None = None,
    ) -> bool:
        """Stores a record with the paper that it describes, and says whether that paper is new.

        `succeeds` is the entry's earlier version: one that has departed, or that the caller removes afterwards.
        `paper_id` pins it.
        """
        marks, pinned = papers.mark_hashes(record), paper_id is not None or bool(succeeds and succeeds.pinned)
        own = papers.current_id(self._db, succeeds.origin) if succeeds else None
        if not pinned:
            paper_id = self._paper_for(source_id, record, marks, succeeds, own)
        elif paper_id is None:
            paper_id = own
        is_new = paper_id is None
        if paper_id is None:
            paper_id = self._new_paper(succeeds.origin if succeeds and not own else None)
            own = own or paper_id
        else:
            self.touch([paper_id])
        place = _Place(pinned)
        if succeeds and own == paper_id:
            place = _Place(pinned, succeeds.origin, succeeds.late)
        if not is_new:
            place = self._settle(paper_id, record, place)
        self._insert(source_id, paper_id, record, marks, place)
        return is_new

    def remove(self, record_ids: Collection[int]) -> None:
        """Deletes records, and the papers that only they brought.

        One that the user worked on stays, with a record of each paper that was merged into it.
        """
        if not record_ids:
            return
        doomed, leaving = id_list(record_ids), set(record_ids)
        affected = {row[0] for row in self._sql(f"SELECT paper_id FROM records WHERE id {IN_LIST}", [doomed])}
        parts: dict[int, list[Statement]] = {}
        for said in papers.statements_of(self._db, affected & worked_on(self._db)).values():
            for statement in said:
                parts.setdefault(statement.origin, []).append(statement)
        self._delete(record_ids)
        for part in parts.values():
            if all(statement.id in leaving for statement in part):
                self._retain(as_judged(part))
        self.touch(affected)
        self._sql(
            f"DELETE FROM papers WHERE id {IN_LIST}"
            " AND NOT EXISTS (SELECT 1 FROM records WHERE paper_id = papers.id)",
            [id_list(affected)],
        )

    def separate(self, statement: Statement, *, with_its_work: bool = False) -> int:
        """Sets a record apart from the rest of its paper, for good, and returns the paper that it then has.

        `with_its_work`, it takes along all that it had before a merge, or the id and the work of a paper
        that the user judged by this record.
        """
        together = [
            row[0] for row in self._sql("SELECT id FROM records WHERE paper_id = ?", [statement.paper_id])
        ]
        paper_id = self._separate(statement, with_its_work)
        reviews.follow_records(self._db, set(papers.owners(self._db, together).values()))
        return paper_id

    def _separate(self, statement: Statement, with_its_work: bool) -> int:
        (now,) = papers.statements_by_id(self._db, [statement.id])
        if now.paper_id != statement.paper_id:  # It has just left along with another record.
            return now.paper_id
        paper_id = now.paper_id
        said = papers.statements_of(self._db, [paper_id])[paper_id]
        part = [other for other in said if other.origin == now.origin]
        was_judged = with_its_work and as_judged(part) == now
        was_merged_in = now.origin != paper_id and (
            with_its_work or all(s.role is not Role.LIBRARY for s in part)
        )
        if with_its_work:
            self.pin(paper_id)
        self._sql("UPDATE records SET pinned = 1 WHERE id = ?", [now.id])
        self.touch([paper_id])
        if part != said and (was_judged or was_merged_in):
            return self._unmerge(paper_id, now.origin)
        stays = was_judged and paper_id in worked_on(self._db)
        new_id = self._new_paper()
        self._sql(
            f"UPDATE records SET paper_id = ?, origin = NULL, late = 0 WHERE id {IN_LIST}",
            [new_id, id_list(other.id for other in said if (other != now) == stays)],
        )
        return paper_id if stays else new_id

    def pin(self, paper_id: int) -> None:
        """Keeps a paper's records where they are put, whatever later edits say."""
        self._sql("UPDATE records SET pinned = 1 WHERE paper_id = ?", [paper_id])

    def join(self, survivor: int, other: int) -> None:
        """Makes two papers one. `decisions.combine` says which rating stands."""
        if survivor == other:
            return
        merges.merge(self._db, survivor, other)
        self._worked_on = None
        self.touch([survivor])

    def touch(self, paper_ids: Iterable[int]) -> None:
        """Tells the graph's cache to read these papers again."""
        self._changed = True
        self._sql(f"UPDATE papers SET revision = ? WHERE id {IN_LIST}", [self._revision, id_list(paper_ids)])

    def finish(self) -> None:
        if not self._changed:
            return
        self._index()
        self._sql("UPDATE state SET revision = max(revision, ?)", [self._revision])

    def _unmerge(self, paper_id: int, wanted: int) -> int:
        """Takes merges back until one of the papers is as it was, and makes the others one again."""
        pieces = [paper_id]
        while other := merges.take_back(self._db, papers.current_id(self._db, wanted) or wanted):
            pieces.insert(1, other)
        self.touch(pieces)
        rest = [piece for piece in pieces if piece != wanted]
        rest.sort(key=lambda piece: piece != paper_id and not papers.latest_of(self._db, piece))
        for other in rest[1:]:
            self.join(rest[0], other)
        return wanted

    def _paper_for(
        self, source_id: int, record: Record, marks: list[int], succeeds: Statement | None, own: int | None
    ) -> int | None:
        candidates = papers.sharing_marks(self._db, marks)
        if not (candidates or own):
            return None
        found = papers.matches(record, candidates)
        if succeeds and own:
            said = papers.latest_of(self._db, own)
            # While an entry was away, what it left behind may have been edited into another paper.
            if succeeds.id > 0 or any(edits.are_alike(succeeds.record, other.record) for other in said):
                candidates[own] = [s for s in said if s.id != succeeds.id and s.id not in self.leaving]
                found.pop(own, None)
                if not any(edits.parts_them(succeeds.record, record, s.record) for s in candidates[own]):
                    found = {own: same_paper.Match.IDENTIFIER} | found
        if not found:
            return None
        best, *others = found
        home = best
        for other in others:
            by_identifier = min(found[best], found[other]) is same_paper.Match.IDENTIFIER
            are_one = _are_one(candidates[home], candidates[other], by_identifier)
            if are_one and not reviews.keeps_apart(self._db, home, other, source_id):
                candidates[min(home, other)] = candidates[home] + candidates[other]
                self.join(min(home, other), max(home, other))
                home = min(home, other)
        return home

    def _settle(self, paper_id: int, record: Record, place: _Place) -> _Place:
        """A record's place in a paper that has others. It replaces a retained record of the same work."""
        if self._worked_on is None:
            self._worked_on = worked_on(self._db)
        is_worked_on = paper_id in self._worked_on
        special = (
            "SELECT 1 FROM records WHERE paper_id = ?1 AND pinned"
            " UNION ALL SELECT 1 FROM former_ids WHERE paper_id = ?1"
        )
        if not (is_worked_on or self._sql(f"{special} LIMIT 1", [paper_id]).fetchone()):
            return place
        said = papers.latest_of(self._db, paper_id)
        if said and not place.origin:
            twin = max(said, key=lambda s: (same_paper.match(record, s.record), s.record.key == record.key))
            is_alike, was_merged = edits.are_alike(twin.record, record), len({s.origin for s in said}) > 1
            is_copy = is_alike and twin.record.key == record.key
            pinned = place.pinned or (twin.pinned and (is_copy or (is_alike and was_merged)))
            place = _Place(pinned, twin.origin, twin.late if is_copy else is_worked_on)
        for old in papers.statements(self._db, f"paper_id = ? AND +{sources.IS_RETAINED}", [paper_id]):
            if old.origin == place.origin and edits.are_alike(old.record, record):
                self._delete([old.id])
                place = _Place(place.pinned or old.pinned, old.origin, old.late)
        return place

    def _new_paper(self, former_id: int | None = None) -> int:
        """`former_id` is that of a paper that is away, or of one that was merged into it."""
        self._changed = True
        sql = "INSERT INTO papers VALUES (ifnull((SELECT paper_id FROM former_ids WHERE id = ?1), ?1), ?2)"
        return self._sql(sql, (former_id, self._revision)).lastrowid or 0

    def _insert(
        self,
        source_id: int,
        paper_id: int,
        record: Record,
        marks: list[int],
        place: _Place,
        id_: int | None = None,
    ) -> None:
        data, origin = _encode(record), place.origin if place.origin not in (0, paper_id) else None
        record_id = self._sql(
            "INSERT INTO records (id, source_id, paper_id, key, digest, pinned, origin, late, data)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                id_,
                source_id,
                paper_id,
                record.key,
                hash64(data),
                int(place.pinned),
                origin,
                int(place.late),
                data.decode(),
            ),
        ).lastrowid
        self._unindexed.append((record_id or 0, record))
        self._db.conn.executemany("INSERT INTO marks VALUES (?, ?)", [(mark, record_id) for mark in marks])

    def _retain(self, last: Statement) -> None:
        """Keeps a record that has just been deleted, under its id and without what only a library knows."""
        shelter = sources.ensure(self._db, SourceKind.RETAINED, Role.POOL, "Papers that you worked on", "")
        tags = last.record.tags if last.role is Role.POOL else ()
        record = replace(without_private(last.record), key=str(last.origin), tags=tags)
        place = _Place(last.pinned, last.origin, last.late)
        self._insert(shelter.id, last.paper_id, record, papers.mark_hashes(record), place, last.id)

    def _delete(self, record_ids: Collection[int]) -> None:
        self._index()
        search.remove(
            self._db, ((each.id, each.record) for each in papers.statements_by_id(self._db, record_ids))
        )
        self._sql(f"DELETE FROM records WHERE id {IN_LIST}", [id_list(record_ids)])

    def _index(self) -> None:
        """In bulk, which is faster than one by one."""
        search.add(self._db, self._unindexed)
        self._unindexed.clear()


def _are_one(ours: list[Statement], theirs: list[Statement], by_identifier: bool) -> bool:
    """Whether two papers that one record matches are the same. A vague record can match two that are not."""
    if any(statement.pinned for statement in ours + theirs):
        return False
    pairs = [(a.record, b.record) for a in ours for b in theirs]
    if any(same_paper.conflict(a, b) for a, b in pairs):
        return False
    return by_identifier or not pairs or any(same_paper.match(a, b) for a, b in pairs)
