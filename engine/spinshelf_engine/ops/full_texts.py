"""Reading the library's PDFs whole, and showing what they say."""

import os
from contextlib import closing, suppress
from functools import partial
from itertools import islice
from pathlib import Path

from sqlite_utils import Database

from spinshelf_engine.domain.full_texts import Citer, FullText, PageImage, Passage, Quotation
from spinshelf_engine.domain.progress import Progress, quiet
from spinshelf_engine.domain.records import Role
from spinshelf_engine.domain.sources import Report, SourceKind
from spinshelf_engine.ops.operation import operation
from spinshelf_engine.profile import full_texts
from spinshelf_engine.profile.library import papers_by_id
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.store import full_texts as stored
from spinshelf_engine.store import papers, sources
from spinshelf_engine.store.database import writing
from spinshelf_engine.store.paper_writer import writing_papers

_TRIED = "tried "
_BATCH = 4
"""So few files are stored at a time that the readers seldom wait, and a rating never waits long for the lock."""


def is_due(profile: Profile) -> bool:
    """Whether a source of PDFs has changed since the full texts were last all read."""
    if not ((basis := _basis(profile)) or stored.source(profile.db)):
        return False
    with stored.opened(profile.home) as texts:
        return stored.basis(texts) != basis


@operation()
def read(profile: Profile, report: Report | None = None, *, progress: Progress = quiet) -> Report:
    """Reads each PDF that is new or has changed, forgets those that have left the library, and adds to a report."""
    report = report or Report("Your PDFs", "full texts")
    if not is_due(profile):
        return report
    basis = _basis(profile)
    with stored.opened(profile.home, create=True) as texts:
        _read_changed(profile, texts, report, progress)
        # Last, so that the candidates of a file that was only renamed keep their ids.
        with writing(texts), writing_papers(profile.db) as writer:
            stored.keep_only(profile.db, writer, texts, full_texts.files(profile).keys())
            stored.set_basis(texts, basis)
    return report


def said_of(profile: Profile, paper_id: int) -> dict[int, Citer]:
    """By library paper, what its PDF says of this one."""
    said = {citing: found for (citing, _), found in full_texts.quotations(profile, [paper_id]).items()}
    return {paper.id: Citer(paper, said[paper.id]) for paper in papers_by_id(profile, list(said))}


def page_of(profile: Profile, quotation: Quotation) -> PageImage:
    from spinshelf_engine.importers import workers
    from spinshelf_engine.importers.documents.page_image import render

    return workers.one(partial(render, Passage(quotation.page, quotation.text)), Path(quotation.file), quiet)


def _basis(profile: Profile) -> str:
    """It changes with any source that can name PDFs, and with a restore. "" if there is no such source."""
    stamps = [
        (source.id, source.stamp)
        for source in sources.linked(profile.db)
        if source.role is Role.LIBRARY
        and (
            source.kind in (SourceKind.ZOTERO, SourceKind.ZOTERO_GROUP)
            or source.location.lower().endswith(".pdf")
            or (source.kind is SourceKind.FILE and not os.path.isfile(source.location))  # noqa: PTH113
        )
    ]
    return f"{papers.state(profile.db).epoch} {stamps}" if stamps else ""


def _read_changed(profile: Profile, texts: Database, report: Report, progress: Progress) -> None:
    # The parsers are slow to load, and most syncs need none.
    from spinshelf_engine.importers import workers
    from spinshelf_engine.importers.documents import full_text
    from spinshelf_engine.importers.documents.pdf_folder import file_stamp

    owners, known, epoch = full_texts.files(profile), stored.stamps(texts), papers.state(profile.db).epoch
    unread = {}
    for path in owners:
        # A file on a drive that is away keeps its text. A restore brings no references back, hence the epoch.
        with suppress(OSError):
            if (stamp := f"{epoch} {file_stamp(Path(path))}") != known.get(path):
                unread[Path(path)] = path, stamp
    with closing(workers.each(full_text.read, list(unread), progress, None, "Reading full texts")) as replies:
        while batch := list(islice(replies, _BATCH)):
            with writing(texts), writing_papers(profile.db) as writer:
                for file, reply in batch:
                    path, stamp = unread[file]
                    if isinstance(reply, FullText):
                        report.full_texts += 1
                        stored.put(profile.db, writer, texts, path, stamp, reply)
                    else:
                        report.warnings.append(f"The full text of {file.name} was not read. {reply.why}")
                        # One that is only too slow gets a second chance, and does not hold up every sync.
                        is_final = reply.is_lasting or known.get(path) == _TRIED + stamp
                        stored.put(
                            profile.db, writer, texts, path, stamp if is_final else _TRIED + stamp, FullText()
                        )
            # Only now, or a graph that is built meanwhile would keep these papers without their references.
            with writing_papers(profile.db) as writer:
                writer.touch(paper_id for file, _ in batch for paper_id in owners[unread[file][0]])
            profile.db.execute("PRAGMA shrink_memory")  # Or SQLite's cache would grow with the files.
