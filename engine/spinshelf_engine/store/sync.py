"""Bringing a source's stored records in line with what it says now."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice

from sqlite_utils import Database

from spinshelf_engine.domain.progress import Progress, quiet
from spinshelf_engine.domain.records import Problem, Record
from spinshelf_engine.domain.sources import Report, Source, Statement
from spinshelf_engine.domain.wording import counted
from spinshelf_engine.identity.edits import earlier_versions
from spinshelf_engine.store import departures, papers, sources
from spinshelf_engine.store.database import IN_LIST, id_list, now, writing
from spinshelf_engine.store.paper_writer import digest, writing_papers

_SUSPICIOUS_LOSS = 20
"""Losing more than half of a source is taken for an accident from this many papers on."""


def sync(
    db: Database,
    link: Callable[[], Source],
    entries: Iterable[Record | Problem],
    *,
    batch: int | None = None,
    only_add: bool = False,
    trust_removals: bool = False,
    same_text: bool = False,
    progress: Progress = quiet,
) -> Report:
    """Applies additions, edits and deletions, in one transaction or in one for each `batch` entries.

    `link` gives the source. It runs in the first transaction, so that a failed import links nothing.
    `same_text` says that the source has not changed, so that any difference comes from a better importer.
    """
    report, present, succeeded = Report(), set[int](), set[int]()
    for chunk, is_last in _chunks(entries, batch):
        records = {digest(entry): entry for entry in chunk if isinstance(entry, Record)}
        report.problems += [entry for entry in chunk if isinstance(entry, Problem)]
        report.records += len(chunk)
        present.update(records)
        with writing_papers(db) as writer:
            source = link()
            is_all = is_last and report.records == len(chunk)
            stored = _stored(db, source, None if is_all else {r.key for r in records.values()})
            new = {
                fingerprint: record for fingerprint, record in records.items() if fingerprint not in stored
            }
            gone = [] if only_add else [record_id for old, record_id in stored.items() if old not in present]
            writer.leaving.update(gone)
            earlier = _predecessors(db, source, new, gone, same_text)
            succeeded.update(old.id for old in earlier.values())
            for done, (fingerprint, record) in enumerate(new.items()):
                if batch is None and done % 500 == 0:
                    progress("Filing papers", done, len(new))
                report.added += writer.add(source.id, record, succeeds=earlier.get(fingerprint))
            if is_last and not only_add:
                missing = _missing(db, source, present, report, trust_removals or same_text)
                departures.remember(db, set(missing) - succeeded)
                writer.remove(missing)
    report.merged = report.records - report.added - len(report.problems)
    return report


def upsert(
    db: Database, source: Source, records: Iterable[Record], pins: Mapping[str, int] | None = None
) -> int:
    """Adds records or replaces those with the same key, and counts the new papers.

    `pins` names, by key, the paper that a record is known to describe.
    """
    added, replaced = 0, []
    with writing_papers(db) as writer:
        by_key = {record.key: record for record in records}
        returning = departures.edited_or_moved(db, source.id, dict(enumerate(by_key.values())))
        for place, (key, record) in enumerate(by_key.items()):
            pin = (pins or {}).get(key)
            earlier = next(papers.statements(db, "source_id = ? AND key = ?", [source.id, key]), None)
            if earlier and earlier.record == record and pin in (None, earlier.paper_id):
                continue
            added += writer.add(source.id, record, succeeds=earlier or returning.get(place), paper_id=pin)
            replaced += [earlier.id] if earlier else []
        writer.remove(replaced)
        db.execute("UPDATE sources SET trouble = '' WHERE trouble = ?", [sources.LEFT_OUT])
    return added


def unlink(db: Database, source: Source) -> None:
    with writing(db):
        for group in sources.linked(db):
            if group.parent_id == source.id:
                unlink(db, group)
        empty(db, source)
        db.execute("DELETE FROM sources WHERE id = ?", [source.id])


def empty(db: Database, source: Source) -> int:
    """Removes the source's records, and counts them."""
    with writing_papers(db) as writer:
        record_ids = [row[0] for row in db.execute("SELECT id FROM records WHERE source_id = ?", [source.id])]
        departures.remember(db, record_ids)
        departures.forget(db, source.id)
        writer.remove(record_ids)
    return len(record_ids)


def _chunks(
    entries: Iterable[Record | Problem], size: int | None
) -> Iterator[tuple[Sequence[Record | Problem], bool]]:
    remaining = iter(entries)
    while True:
        chunk = list(islice(remaining, size))
        yield chunk, len(chunk) != size
        if len(chunk) != size:
            return


def _stored(db: Database, source: Source, keys: set[str] | None) -> dict[int, int]:
    """The ids of the source's records by digest: all of them, or those with these keys."""
    sql = "SELECT digest, id FROM records WHERE source_id = ?"
    if keys is None:
        return dict(db.conn.execute(sql, [source.id]))
    return dict(db.conn.execute(f"{sql} AND key {IN_LIST}", [source.id, id_list(keys)]))


def _predecessors(
    db: Database, source: Source, new: dict[int, Record], gone: list[int], same_text: bool
) -> dict[int, Statement]:
    """The earlier version of each new record that has one, by digest."""
    found = departures.unchanged(db, source.id, new)

    def others() -> dict[int, Record]:
        return {fingerprint: record for fingerprint, record in new.items() if fingerprint not in found}

    if gone and others():
        found |= earlier_versions(others(), papers.statements_by_id(db, gone), same_text=same_text)
    return found | departures.edited_or_moved(db, source.id, others())


def _missing(
    db: Database, source: Source, present: set[int], report: Report, trust_removals: bool
) -> list[int]:
    """The records that must go, because the source no longer has them."""
    live, missing = set(), []
    rows = db.execute("SELECT id, paper_id, key, digest FROM records WHERE source_id = ?", [source.id])
    for record_id, paper_id, key, fingerprint in rows:
        if fingerprint in present:
            live.add(paper_id)
        else:
            missing.append((record_id, paper_id, key))
    superseded = [record_id for record_id, paper_id, _ in missing if paper_id in live]
    unreadable = {problem.key for problem in report.problems if problem.key}
    gone = {record: paper for record, paper, key in missing if paper not in live and key not in unreadable}

    lost, trouble = len(set(gone.values())), ""
    if lost and not trust_removals and (cause := _accident(report, lost, len(live))):
        trouble = f"It {cause}, so what is missing from it was kept ({counted(lost, 'paper')})."
        report.held, lost, gone = lost, 0, {}
    report.removed = lost
    sources.update(db, source.id, synced_at=now(), trouble=trouble)
    return [*superseded, *gone]


def _accident(report: Report, lost: int, remaining: int) -> str:
    """Why the loss of papers does not look like the user's wish, or ""."""
    if any(problem.cut_short for problem in report.problems):
        return "ends in the middle of an entry"
    none_stayed = remaining <= report.added
    if lost > remaining and (lost >= _SUSPICIOUS_LOSS or none_stayed):
        return "has lost most of its entries"
    return ""
