"""Bringing a source's stored records in line with what it says now."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice

from sqlite_utils import Database

from spinshelf_engine.model import identity
from spinshelf_engine.model.progress import Progress, quiet
from spinshelf_engine.model.records import Problem, Record
from spinshelf_engine.model.sources import Report, Source, Statement
from spinshelf_engine.store import papers, sources
from spinshelf_engine.store.database import now, writing
from spinshelf_engine.store.filing import Filer, digest, filing

_SUSPICIOUS_LOSS = 20
"""Losing more than half of a source is taken for an accident from this many records on."""


def sync(
    db: Database,
    link: Callable[[], Source],
    entries: Iterable[Record | Problem],
    *,
    batch: int | None = None,
    only_add: bool = False,
    trust_removals: bool = False,
    progress: Progress = quiet,
) -> Report:
    """Applies additions, edits and deletions, in one transaction or in one for each `batch` entries.

    `link` gives the source. It runs in the first transaction, so that a failed import links nothing.
    """
    report, present = Report(), set[int]()
    for chunk, is_last in _chunks(entries, batch):
        records = {digest(entry): entry for entry in chunk if isinstance(entry, Record)}
        report.problems += [entry for entry in chunk if isinstance(entry, Problem)]
        report.records += len(chunk)
        present.update(records)
        with filing(db) as filer:
            source = link()
            claimed: set[int] = set()
            for done, (fingerprint, record) in enumerate(records.items()):
                if batch is None and done % 500 == 0:
                    progress("Filing papers", done, len(records))
                same_key = _with_key(db, source, record.key, fingerprint)
                if same_key is not None:
                    gone = [
                        found
                        for found, old in same_key.items()
                        if old not in present and found not in claimed
                    ]
                    earlier = _earlier_version(db, record, gone) if record.key else None
                    claimed.update([earlier.id] if earlier else [])
                    report.added += filer.add(source.id, record, succeeds=earlier)
            if is_last and not only_add:
                _drop_missing(db, filer, source, present, report, trust_removals)
    report.merged = report.records - report.added - len(report.problems)
    return report


def upsert(
    db: Database, source: Source, records: Iterable[Record], pins: Mapping[str, int] | None = None
) -> int:
    """Adds records or replaces those with the same key, and counts the new papers.

    `pins` names, by key, the paper that a record is known to describe.
    """
    added, replaced = 0, []
    with filing(db) as filer:
        for key, record in {record.key: record for record in records}.items():
            pin = (pins or {}).get(key)
            earlier = next(papers.statements(db, "source_id = ? AND key = ?", [source.id, key]), None)
            if earlier and earlier.record == record and pin in (None, earlier.paper_id):
                continue
            added += filer.add(source.id, record, succeeds=earlier, paper_id=pin)
            replaced += [earlier.id] if earlier else []
        filer.remove(replaced)
    return added


def unlink(db: Database, source: Source) -> None:
    with writing(db):
        for group in sources.linked(db):
            if group.parent_id == source.id:
                unlink(db, group)
        empty(db, source)
        db.execute("DELETE FROM sources WHERE id = ?", [source.id])


def empty(db: Database, source: Source) -> None:
    with filing(db) as filer:
        filer.remove(
            [row[0] for row in db.execute("SELECT id FROM records WHERE source_id = ?", [source.id])]
        )


def _chunks(
    entries: Iterable[Record | Problem], size: int | None
) -> Iterator[tuple[Sequence[Record | Problem], bool]]:
    remaining = iter(entries)
    while True:
        chunk = list(islice(remaining, size))
        yield chunk, len(chunk) != size
        if len(chunk) != size:
            return


def _with_key(db: Database, source: Source, key: str, fingerprint: int) -> dict[int, int] | None:
    """The digests of the source's records with this key, by record; None if this very record is stored."""
    where = "FROM records WHERE source_id = ? AND key = ?"
    if db.conn.execute(f"SELECT 1 {where} AND digest = ?", (source.id, key, fingerprint)).fetchone():
        return None
    return dict(db.conn.execute(f"SELECT id, digest {where} LIMIT 20", (source.id, key)).fetchall())


def _earlier_version(db: Database, record: Record, record_ids: list[int]) -> Statement | None:
    stored = (
        found for record_id in record_ids for found in papers.statements(db, "records.id = ?", [record_id])
    )
    return next((old for old in stored if identity.is_edit(old.record, record)), None)


def _drop_missing(
    db: Database, filer: Filer, source: Source, present: set[int], report: Report, trust_removals: bool
) -> None:
    live, missing = set(), []
    rows = db.execute("SELECT id, paper_id, key, digest FROM records WHERE source_id = ?", [source.id])
    for record_id, paper_id, key, fingerprint in rows:
        if fingerprint in present:
            live.add(paper_id)
        else:
            missing.append((record_id, paper_id, key))
    superseded = [record_id for record_id, paper_id, _ in missing if paper_id in live]
    unreadable = {problem.key for problem in report.problems if problem.key}
    gone = [
        record_id for record_id, paper_id, key in missing if paper_id not in live and key not in unreadable
    ]

    cut_short = any(problem.cut_short for problem in report.problems)
    most_lost = len(gone) > len(live) and (len(gone) >= _SUSPICIOUS_LOSS or not live)
    trouble = ""
    if gone and (cut_short or most_lost) and not trust_removals:
        cause = "ends in the middle of an entry" if cut_short else "has lost most of its entries"
        trouble = f"It {cause}, so the {len(gone)} that are missing from it were kept."
        report.held, gone = len(gone), []
    report.removed = len(gone)
    filer.remove(superseded + gone)
    sources.update(db, source.id, synced_at=now(), trouble=trouble)
