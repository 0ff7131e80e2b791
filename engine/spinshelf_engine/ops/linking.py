"""Linking files and Zotero, and keeping up with them."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from msgspec import Struct

from spinshelf_engine import importers
from spinshelf_engine.model.errors import InputError
from spinshelf_engine.model.progress import Progress, quiet
from spinshelf_engine.model.records import Record, Role
from spinshelf_engine.model.sources import Report, Source, SourceKind
from spinshelf_engine.model.text import tidy
from spinshelf_engine.ops.shelf import Shelf
from spinshelf_engine.store import filing, papers, sync
from spinshelf_engine.store import sources as stored
from spinshelf_engine.store.database import writing

_POOL_BATCH = 5_000
"""A pool is stored in steps, so that memory stays bounded and a rating never waits long for the write lock."""
_GROUP_ROLES = (Role.LIBRARY, Role.COLLEAGUE, Role.IGNORED)


class LinkedSource(Struct, frozen=True):
    source: Source
    records: int


def sources(shelf: Shelf) -> list[LinkedSource]:
    counts = stored.record_counts(shelf.db)
    visible = (source for source in stored.linked(shelf.db) if source.kind is not SourceKind.RETAINED)
    return [LinkedSource(source, counts.get(source.id, 0)) for source in visible]


def import_source(
    shelf: Shelf,
    path: Path,
    *,
    role: Role = Role.LIBRARY,
    colleague: str | None = None,
    trust_removals: bool = False,
    progress: Progress = quiet,
) -> Report:
    """Links and reads a file or a Zotero database; if it is already linked in this role, syncs it.

    Naming a colleague makes the papers theirs. `trust_removals` applies deletions that look like an accident.
    """
    path = path.expanduser().resolve()
    database = importers.zotero_database(path)
    kind, name = (SourceKind.ZOTERO, "Zotero") if database else (SourceKind.FILE, path.name)
    if colleague or role is Role.COLLEAGUE:
        role, name = Role.COLLEAGUE, tidy(colleague or "")
        if not name:
            raise InputError("A colleague needs a name.")
    path = database or path
    stamp = _stamp(kind, path)

    def link() -> Source:
        source = stored.ensure(shelf.db, kind, role, name, str(path))
        stored.update(shelf.db, source.id, name=name)
        return source

    if database:
        report = _sync_zotero(shelf, database, link, trust_removals, progress)
    else:
        reading = importers.read_file(path, progress)
        batch = _POOL_BATCH if role is Role.POOL else None
        report = sync.sync(
            shelf.db, link, reading.entries, batch=batch, trust_removals=trust_removals, progress=progress
        )
        report.format = reading.format
    stored.update(shelf.db, link().id, stamp=stamp)
    report.source = name
    return report


def import_text(shelf: Shelf, text: str, *, progress: Progress = quiet) -> Report:
    """Adds pasted identifiers or entries to the library. Each paste adds to the earlier ones."""
    reading = importers.read_text(text)
    link = partial(stored.ensure, shelf.db, SourceKind.PASTED, Role.LIBRARY, "Pasted papers", "")
    report = sync.sync(shelf.db, link, reading.entries, only_add=True, progress=progress)
    report.source, report.format = "Pasted papers", reading.format
    return report


def changed_sources(shelf: Shelf) -> list[Source]:
    """The linked files that differ from when they were last read. It costs one `stat` for each."""
    on_disk = (s for s in stored.linked(shelf.db) if s.kind in (SourceKind.FILE, SourceKind.ZOTERO))
    return [source for source in on_disk if _stamp(source.kind, Path(source.location)) != source.stamp]


def sync_sources(shelf: Shelf, *, progress: Progress = quiet) -> list[Report]:
    """Reads every changed source again. One that cannot be read keeps its papers, and notes its trouble."""
    reports = []
    for source in changed_sources(shelf):
        stamp = _stamp(source.kind, Path(source.location))
        try:
            reports.append(_read_again(shelf, source, progress))
        except InputError as error:
            stored.update(shelf.db, source.id, stamp=stamp, trouble=f"{error} Its papers were kept.")
    return reports


def set_group_role(shelf: Shelf, source_id: int, role: Role, *, progress: Progress = quiet) -> Report:
    """Makes a Zotero group part of the library, a colleague, or ignored."""
    group = stored.get(shelf.db, source_id)
    if group.parent_id is None or role not in _GROUP_ROLES:
        raise InputError("Only a Zotero group has a choice of role: library, colleague or ignored.")
    with filing.filing(shelf.db) as filer:
        stored.update(shelf.db, group.id, role=role)
        filer.touch(papers.ids_from(shelf.db, group.id))
        return _read_again(shelf, stored.get(shelf.db, group.parent_id), progress)


def unlink(shelf: Shelf, source_id: int, *, progress: Progress = quiet) -> None:
    """Removes what this source alone brought. Papers that the user rated or put in a topic stay."""
    source = stored.get(shelf.db, source_id)
    if source.kind is SourceKind.RETAINED:
        raise InputError("That is no linked source. See them with: spinshelf sources")
    if source.parent_id is not None:
        # A group that was only forgotten would come back with the next sync of its database.
        with writing(shelf.db):
            sync.empty(shelf.db, source)
            stored.update(shelf.db, source.id, role=Role.IGNORED)
        return
    progress("Unlinking", 0, 0)
    sync.unlink(shelf.db, source)


def _read_again(shelf: Shelf, source: Source, progress: Progress) -> Report:
    colleague = source.name if source.role is Role.COLLEAGUE else None
    return import_source(
        shelf, Path(source.location), role=source.role, colleague=colleague, progress=progress
    )


def _sync_zotero(
    shelf: Shelf, database: Path, link: Callable[[], Source], trust_removals: bool, progress: Progress
) -> Report:
    libraries = importers.read_zotero(database, progress)
    if not any(isinstance(entry, Record) for library in libraries for entry in library.entries):
        raise InputError(f"{database} is a Zotero database with no papers in it.")
    report = Report(format="Zotero")
    with writing(shelf.db):
        main = link()
        entries = {}
        for library in libraries:
            if library.group_id is None:
                entries[main.id] = library.entries
            else:
                role = Role.IGNORED if main.role is Role.COLLEAGUE else main.role
                group = stored.ensure(
                    shelf.db, SourceKind.ZOTERO_GROUP, role, library.name, str(library.group_id), main.id
                )
                stored.update(shelf.db, group.id, name=library.name)
                entries[group.id] = library.entries
        for part in stored.linked(shelf.db):
            if part.parent_id == main.id and part.role is Role.IGNORED:
                sync.empty(shelf.db, part)
            elif main.id in (part.id, part.parent_id):
                find = partial(stored.get, shelf.db, part.id)
                said = entries.get(part.id, [])
                report.include(
                    sync.sync(shelf.db, find, said, trust_removals=trust_removals, progress=progress)
                )
    return report


def _stamp(kind: SourceKind, path: Path) -> str:
    files: Iterable[Path] = importers.zotero_files(path) if kind is SourceKind.ZOTERO else [path]
    return " ".join(map(_size_and_time, files))


def _size_and_time(file: Path) -> str:
    try:
        status = file.stat()
    except OSError:
        return "absent"
    return f"{status.st_size}@{status.st_mtime_ns}"
