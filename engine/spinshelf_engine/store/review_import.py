"""Copying a search into a review, with what was decided about its records elsewhere."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace
from sqlite_utils import Database

from spinshelf_engine.domain.progress import Progress
from spinshelf_engine.domain.records import Record, Screened
from spinshelf_engine.domain.sources import Report
from spinshelf_engine.domain.user_data import Rating
from spinshelf_engine.domain.wording import counted, quoted
from spinshelf_engine.identity.merging import distinct_tags
from spinshelf_engine.store import decisions, reviews, topics, user_data
from spinshelf_engine.store.paper_writer import PaperWriter, digest, writing_papers


def take(db: Database, topic_id: int, records: Sequence[Record], report: Report, progress: Progress) -> None:
    """Every record is stored, even one that the file has twice, since each counts as identified.

    It completes the report, whose `added` are the studies that are new to the review.
    """
    with writing_papers(db) as writer:
        before = len(reviews.paper_ids(db, topic_id))
        has_decisions = any(record.screened and record.screened.rating for record in records)
        if has_decisions or not _is_there(db, topic_id, report.source, records):
            step = decisions.new_step(db)
            report.source_id = reviews.add_file(db, topic_id, report.source, step, len(report.problems))
            stored = _store(db, writer, report.source_id, records, progress)
            said = [
                (paper, r.screened) for paper, r in zip(stored.values(), records, strict=True) if r.screened
            ]
            _keep_notes_and_tags(db, writer, said)
            report.warnings += _decide(db, topic_id, step, said)
            report.added = max(len(reviews.paper_ids(db, topic_id)) - before, 0)
            # Such a file is the review's own export, back from another tool.
            if has_decisions and not report.added:
                writer.remove(stored)
                db.execute("DELETE FROM sources WHERE id = ?", [report.source_id])
                report.source_id = 0
    if not report.source_id:
        report.warnings.append("The review has its records already, so they were not counted again.")
    report.merged = len(records) - report.added


def _store(
    db: Database, writer: PaperWriter, source_id: int, records: Sequence[Record], progress: Progress
) -> dict[int, int]:
    """Gives the paper of each stored record, in order."""
    for done, record in enumerate(records):
        if done % 500 == 0:
            progress("Finding duplicates", done, len(records))
        writer.add(source_id, replace(record, screened=None))
    return dict(db.execute("SELECT id, paper_id FROM records WHERE source_id = ? ORDER BY id", [source_id]))


def _is_there(db: Database, topic_id: int, name: str, records: Sequence[Record]) -> bool:
    sql = "SELECT digest FROM records WHERE source_id = ? ORDER BY id"
    namesakes = (source_id for source_id, file in reviews.files(db, topic_id).items() if file.name == name)
    return any(
        db.execute(sql, [source_id]).fetchall() == [(digest(replace(r, screened=None)),) for r in records]
        for source_id in namesakes
    )


def _keep_notes_and_tags(db: Database, writer: PaperWriter, said: list[tuple[int, Screened]]) -> None:
    notes, tags = user_data.notes(db), user_data.tags(db)
    for paper_id, screened in said:
        if screened.note not in notes.get(paper_id, ""):
            notes[paper_id] = f"{notes.get(paper_id, '')}\n\n{screened.note}".strip()
            user_data.set_note(db, paper_id, notes[paper_id])
        if screened.tags:
            tags[paper_id] = distinct_tags([*tags.get(paper_id, ()), *screened.tags])
            user_data.set_tags(db, paper_id, tags[paper_id])
            writer.touch([paper_id])


def _decide(db: Database, topic_id: int, step: int, said: list[tuple[int, Screened]]) -> list[str]:
    """Gives the warnings. What was decided here stands, and of two duplicates the more inclusive decision does.

    A paper that the user named as known is included.
    """
    known = topics.placed_papers(db, topic_id) & reviews.paper_ids(db, topic_id)
    offered = [(paper_id, Rating.KEEP, "") for paper_id in known]
    in_file = [(paper_id, each.rating, each.reason) for paper_id, each in said if each.rating]
    offered += sorted(in_file, key=lambda each: (list(Rating).index(each[1]), not each[2]))
    standing = {paper_id: each.rating for paper_id, each in decisions.in_review(db, topic_id).items()}
    for paper_id, rating, reason in offered:
        if paper_id not in standing:
            standing[paper_id] = rating
            reason = (
                reviews.listed_reason(db, topic_id, reason) if reason and rating is Rating.DISMISS else ""
            )
            decisions.decide(db, step, paper_id, rating, reason, topic_id, topic_id)
    stands = Counter(standing[paper_id] is rating for paper_id, rating, _ in in_file)
    warnings = [f"{counted(stands[True], 'decision')} in it came along."] if stands[True] else []
    if stands[False]:
        warnings.append(
            f"{counted(stands[False], 'decision')} in it gave way to one made here, or to a duplicate's."
        )
    if unclear := [each.unclear for paper_id, each in said if each.unclear and paper_id not in standing]:
        warnings.append(
            f"{counted(len(unclear), 'decision')} in it, such as {quoted(unclear[0], 30)}, could not be read, so those "
            "records are left to screen. Write include, maybe or exclude there, and add the file again."
        )
    return warnings
