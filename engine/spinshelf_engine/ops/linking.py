"""Linking files and Zotero, and keeping up with them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec import Struct

from spinshelf_engine import importers
from spinshelf_engine.domain.errors import Cancelled, InputError
from spinshelf_engine.domain.progress import Progress, quiet
from spinshelf_engine.domain.records import Record, Role
from spinshelf_engine.domain.sources import Report, Source, SourceKind
from spinshelf_engine.domain.text import tidy
from spinshelf_engine.importers import find_zotero as find_zotero
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.store import paper_writer, papers, sync
from spinshelf_engine.store import sources as stored
from spinshelf_engine.store.database import writing

_POOL_BATCH = 5_000
"""A pool is stored in steps, so that memory stays bounded and a rating never waits long for the write lock."""
_GROUP_ROLES = (Role.LIBRARY, Role.COLLEAGUE, Role.IGNORED)
_FAILED = "failed "
"""Before a stamp, it says that a sync should try again, though nothing has changed."""


class _Place(Struct, frozen=True):
    """A source that may not be linked yet."""

    kind: SourceKind
    role: Role
    name: str
    location: str


class LinkedSource(Struct, frozen=True):
    source: Source
    records: int


def sources(profile: Profile) -> list[LinkedSource]:
    counts = stored.record_counts(profile.db)
    visible = (source for source in stored.linked(profile.db) if source.kind is not SourceKind.RETAINED)
    return [LinkedSource(source, counts.get(source.id, 0)) for source in visible]


def import_source(
    profile: Profile,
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
    path = _real(path)
    database = importers.zotero_database(path)
    kind, name = (SourceKind.ZOTERO, "Zotero") if database else (SourceKind.FILE, path.name)
    if colleague or role is Role.COLLEAGUE:
        role, name = Role.COLLEAGUE, tidy(colleague or "")
        if not name:
            raise InputError("A colleague needs a name.")
    place = _Place(kind, role, name, str(database or path))
    was_linked = stored.find(profile.db, kind, role, place.location)
    try:
        return _read(profile, place, trust_removals, progress)
    except InputError:
        # The steps of a pool are stored one by one.
        if not was_linked and (begun := stored.find(profile.db, kind, role, place.location)):
            sync.unlink(profile.db, begun)
        raise


def import_text(profile: Profile, text: str, *, progress: Progress = quiet) -> Report:
    """Adds pasted identifiers or entries to the library. Each paste adds to the earlier ones."""
    reading = importers.read_text(text)
    link = partial(stored.ensure, profile.db, SourceKind.PASTED, Role.LIBRARY, "Pasted papers", "")
    report = sync.sync(profile.db, link, reading.entries, only_add=True, progress=progress)
    report.source, report.format = "Pasted papers", reading.format
    return report


def changed_sources(profile: Profile) -> list[Source]:
    """The linked files that differ from when they were last read. It costs one `stat` for each."""
    return [source for source in _on_disk(profile) if _stamp(source) != source.stamp.removeprefix(_FAILED)]


def sync_sources(profile: Profile, *, progress: Progress = quiet) -> list[Report]:
    """Reads every changed source again. One that cannot be read keeps its papers, and notes its trouble."""
    reports = []
    for source in _on_disk(profile):
        stamp = _stamp(source)
        if stamp == source.stamp:
            continue
        try:
            reports.append(_read(profile, source, False, progress))
        except InputError as error:
            stored.update(
                profile.db, source.id, stamp=_FAILED + stamp, trouble=f"{error} Its papers were kept."
            )
    return reports


def set_group_role(profile: Profile, source_id: int, role: Role, *, progress: Progress = quiet) -> Report:
    """Makes a Zotero group part of the library, a colleague, or ignored."""
    group = stored.get(profile.db, source_id)
    if group.parent_id is None or role not in _GROUP_ROLES:
        raise InputError("Only a Zotero group has a choice of role: library, colleague or ignored.")
    with writing(profile.db):
        if role is Role.IGNORED:
            return Report(group.name, "Zotero", removed=_ignore(profile, group))
        with paper_writer.writing_papers(profile.db) as writer:
            stored.update(profile.db, group.id, role=role)
            writer.touch(papers.ids_from(profile.db, group.id))
        return _read(profile, stored.get(profile.db, group.parent_id), False, progress)


def unlink(profile: Profile, source_id: int, *, progress: Progress = quiet) -> None:
    """Removes what this source alone brought. Papers that the user rated or put in a topic stay."""
    source = stored.get(profile.db, source_id)
    if source.kind is SourceKind.RETAINED:
        raise InputError("That is no linked source. See them with: spinshelf sources")
    progress("Unlinking", 0, 0)
    if source.parent_id is None:
        sync.unlink(profile.db, source)
    else:
        # A group that was only forgotten would come back with the next sync of its database.
        _ignore(profile, source)


def _ignore(profile: Profile, group: Source) -> int:
    with writing(profile.db):
        removed = sync.empty(profile.db, group)
        stored.update(profile.db, group.id, role=Role.IGNORED, trouble="")
    return removed


def _on_disk(profile: Profile) -> list[Source]:
    return [s for s in stored.linked(profile.db) if s.kind.is_on_disk]


def _real(path: Path) -> Path:
    try:
        real = path.expanduser().resolve()
        str(real).encode()
    except (RuntimeError, ValueError) as error:
        raise InputError(
            f"{str(path)!r} is no path that can be linked. Check it, or rename the file."
        ) from error
    return real


def _read(profile: Profile, place: _Place | Source, trust_removals: bool, progress: Progress) -> Report:
    path, stamp = Path(place.location), _stamp(place)

    def link() -> Source:
        source = stored.ensure(profile.db, place.kind, place.role, place.name, place.location)
        stored.update(profile.db, source.id, name=place.name)
        return source

    def note(**columns: str) -> None:
        if source := stored.find(profile.db, place.kind, place.role, place.location):
            stored.update(profile.db, source.id, **columns)

    try:
        if place.kind is SourceKind.ZOTERO:
            report = _sync_zotero(profile, path, link, trust_removals, progress)
        else:
            reading = importers.read_file(path, progress)
            batch = _POOL_BATCH if place.role is Role.POOL else None
            report = sync.sync(
                profile.db,
                link,
                reading.entries,
                batch=batch,
                trust_removals=trust_removals,
                progress=progress,
            )
            report.format = reading.format
    except Cancelled:
        # Without this, the window would at once start again what the user has just stopped.
        note(stamp=_FAILED + stamp, trouble="Reading it was cancelled. Sync to read the rest.")
        raise
    note(stamp=stamp)
    report.source = place.name
    return report


def _sync_zotero(
    profile: Profile, database: Path, link: Callable[[], Source], trust_removals: bool, progress: Progress
) -> Report:
    if not importers.zotero_database(database):
        raise InputError(f"{database} is missing, or is no longer a Zotero database.")
    libraries = importers.read_zotero(database, progress)
    if not any(isinstance(entry, Record) for library in libraries for entry in library.entries):
        raise InputError(f"{database} is a Zotero database with no papers in it.")
    report = Report(format="Zotero")
    with writing(profile.db):
        main = link()
        entries = {}
        for library in libraries:
            if library.group_id is None:
                entries[main.id] = library.entries
            else:
                role = Role.IGNORED if main.role is Role.COLLEAGUE else main.role
                group = stored.ensure(
                    profile.db, SourceKind.ZOTERO_GROUP, role, library.name, str(library.group_id), main.id
                )
                stored.update(profile.db, group.id, name=library.name)
                entries[group.id] = library.entries
        for part in stored.linked(profile.db):
            if main.id in (part.id, part.parent_id) and part.role is not Role.IGNORED:
                find = partial(stored.get, profile.db, part.id)
                said = entries.get(part.id, [])
                report.include(
                    sync.sync(profile.db, find, said, trust_removals=trust_removals, progress=progress)
                )
    return report


def _stamp(place: _Place | Source) -> str:
    path = Path(place.location)
    files = importers.zotero_files(path) if place.kind is SourceKind.ZOTERO else [path]
    return " ".join(map(_size_and_time, files))


def _size_and_time(file: Path) -> str:
    try:
        status = file.stat()
    except OSError:
        return "absent"
    return f"{status.st_size}@{status.st_mtime_ns}"
