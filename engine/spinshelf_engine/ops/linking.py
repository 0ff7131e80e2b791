"""Linking files and Zotero, and keeping up with them."""

import os
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial
from itertools import chain, islice
from pathlib import Path

from msgspec import Struct
from sqlite_utils import Database

from spinshelf_engine import importers
from spinshelf_engine.domain.errors import Cancelled, InputError, ProfileError
from spinshelf_engine.domain.progress import Progress, quiet
from spinshelf_engine.domain.records import Problem, Record, Role
from spinshelf_engine.domain.sources import Report, Source, SourceKind
from spinshelf_engine.domain.text import tidy
from spinshelf_engine.importers import find_zotero as find_zotero
from spinshelf_engine.ops import full_texts
from spinshelf_engine.ops.operation import operation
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
    visible = (source for source in stored.linked(profile.db) if not source.kind.is_built_in)
    return [LinkedSource(source, counts.get(source.id, 0)) for source in visible]


@operation()
def import_source(
    profile: Profile,
    path: Path,
    *,
    role: Role = Role.LIBRARY,
    colleague: str | None = None,
    trust_removals: bool = False,
    entries_only: bool = False,
    progress: Progress = quiet,
) -> Report:
    """Links and reads a file, a folder of PDFs or Zotero. One that is linked in this role, or has moved, is synced.

    Naming a colleague makes the papers theirs. `trust_removals` applies deletions that look like an accident.
    `entries_only` leaves the full texts for later.
    """
    path = _absolute(path)
    database = importers.zotero_database(path)
    kind, name = (SourceKind.ZOTERO, "Zotero") if database else (SourceKind.FILE, path.name)
    if colleague or role is Role.COLLEAGUE:
        role, name = Role.COLLEAGUE, tidy(colleague or "")
        if not name:
            raise InputError("A colleague needs a name.")
    place = _Place(kind, role, name, str(database or path))
    was_linked = stored.linked(profile.db)
    try:
        report = _read(profile, place, trust_removals, progress)
    except InputError:
        # The steps of a pool are stored one by one.
        begun = stored.find(profile.db, kind, role, place.location)
        if begun and all(source.id != begun.id for source in was_linked):
            sync.unlink(profile.db, begun)
        raise
    return report if entries_only else full_texts.read(profile, report, progress=progress)


@operation()
def import_text(profile: Profile, text: str, *, progress: Progress = quiet) -> Report:
    """Adds pasted identifiers or entries to the library. Each paste adds to the earlier ones."""
    reading = importers.read_text(text)
    link = partial(stored.ensure, profile.db, SourceKind.PASTED, Role.LIBRARY, "Pasted papers", "")
    report = sync.sync(profile.db, link, reading.entries, only_add=True, progress=progress)
    report.source, report.format = "Pasted papers", reading.format
    report.warnings += reading.warnings
    return report


def changed_sources(profile: Profile) -> list[Source]:
    """The linked files that differ from when they were last read. It costs one `stat` for each."""
    return [source for source in _on_disk(profile) if _stamp(source) != source.stamp.removeprefix(_FAILED)]


@operation()
def sync_sources(profile: Profile, *, only: Role | None = None, progress: Progress = quiet) -> list[Report]:
    """Reads every changed source again. One that cannot be read keeps its papers, and notes its trouble."""
    reports = []
    _drop_copied(profile)
    for source in _on_disk(profile):
        stamp = _stamp(source)
        if stamp == source.stamp or only not in (None, source.role):
            continue
        try:
            reports.append(_read(profile, source, False, progress))
        except InputError as error:
            is_left_out = source.trouble.endswith(stored.FILE_LEFT_OUT)
            fate = stored.FILE_LEFT_OUT if is_left_out else "Its papers were kept."
            stored.update(profile.db, source.id, stamp=_FAILED + stamp, trouble=f"{error} {fate}")
    if only is None:
        report = full_texts.read(profile, reports[-1] if reports else None, progress=progress)
        if not reports and (report.full_texts or report.warnings):
            reports.append(report)
    return reports


@operation()
def sync_if_unread(profile: Profile, *, progress: Progress = quiet) -> None:
    """Syncs if a source has not been read since an upgrade, as its records may look published and not be."""
    if any(not source.stamp for source in _on_disk(profile)):
        sync_sources(profile, progress=progress)


@operation()
def set_group_role(profile: Profile, source_id: int, role: Role, *, progress: Progress = quiet) -> Report:
    """Makes a Zotero group part of the library, a colleague, or ignored."""
    group = stored.get(profile.db, source_id)
    if group.parent_id is None or role not in _GROUP_ROLES:
        raise InputError("Only a Zotero group has a choice of role: library, colleague or ignored.")
    with writing(profile.db):
        if role is Role.IGNORED:
            report = Report(group.name, "Zotero", removed=_ignore(profile, group))
        else:
            with paper_writer.writing_papers(profile.db) as writer:
                stored.update(profile.db, group.id, role=role)
                writer.touch(papers.ids_from(profile.db, group.id))
            report = _read(profile, stored.get(profile.db, group.parent_id), False, progress)
    return full_texts.read(profile, report, progress=progress)


@operation()
def unlink(profile: Profile, source_id: int, *, progress: Progress = quiet) -> None:
    """Removes what this source alone brought. Papers that the user worked on stay."""
    source = stored.get(profile.db, source_id)
    if source.kind.is_built_in:
        raise InputError("That is no linked source.", about="source")
    if source.kind is SourceKind.SEARCH:
        raise InputError(
            f"{source.name} is a review's own copy of a search. It goes when the review is deleted."
        )
    progress("Unlinking", 0, 0)
    if source.parent_id is None:
        sync.unlink(profile.db, source)
    else:
        # A group that was only forgotten would come back with the next sync of its database.
        _ignore(profile, source)
    full_texts.read(profile, progress=progress)


def _drop_copied(profile: Profile) -> None:
    """Unlinks each missing file that was linked again under another name before it went."""
    files = [source for source in _on_disk(profile) if source.kind is SourceKind.FILE]
    for old in files:
        if old.is_missing:
            later = (
                new for new in files if new.id > old.id and _is_same_owner(old, new) and not new.is_missing
            )
            if any(stored.is_copy_of(profile.db, new, old) for new in later):
                sync.unlink(profile.db, old)


def _is_same_owner(a: Source, b: _Place | Source) -> bool:
    return a.role is b.role and (a.role is not Role.COLLEAGUE or a.name == b.name)


def _ignore(profile: Profile, group: Source) -> int:
    with writing(profile.db):
        removed = sync.empty(profile.db, group)
        stored.update(profile.db, group.id, role=Role.IGNORED, trouble="")
    return removed


def _rename(db: Database, source: Source, name: str) -> None:
    with paper_writer.writing_papers(db) as writer:
        stored.update(db, source.id, name=name)
        # Reasons name a colleague, and an open window reads the name again only with a new revision.
        if source.role is Role.COLLEAGUE and source.name != name:
            writer.touch([])


def _on_disk(profile: Profile) -> list[Source]:
    return [s for s in stored.linked(profile.db) if s.kind.is_on_disk]


def _absolute(path: Path) -> Path:
    """A symbolic link stays one, so that it is followed to wherever it points next."""
    try:
        path = path.expanduser().absolute()
        f"{path}{path.resolve()}".encode()
    except (RuntimeError, ValueError) as error:
        raise InputError(
            f"{str(path)!r} is no path that can be linked. Check it, or rename the file."
        ) from error
    return path.resolve() if ".." in path.parts else path


class _Link:
    """The source that one reading of a place goes into, in however many steps."""

    def __init__(self, profile: Profile, place: _Place | Source) -> None:
        self._db, self._place = profile.db, place
        self._epoch = papers.state(profile.db).epoch
        self._alike = [s for s in stored.linked(profile.db) if (s.kind, s.role) == (place.kind, place.role)]
        here = (s for s in self._alike if os.path.realpath(s.location) == os.path.realpath(place.location))
        self.source = min(here, key=lambda source: source.location != place.location, default=None)

    def recognise(self, entries: Sequence[Record | Problem], *, is_all: bool = True) -> None:
        """Takes up a missing source, if these are its entries."""
        missing = (s for s in self._alike if s.is_missing and _is_same_owner(s, self._place))
        self.source = self.source or stored.moved_here(self._db, missing, entries, is_all=is_all)

    def __call__(self) -> Source:
        place = self._place
        if self._is_broken():
            raise ProfileError(
                f"The profile was restored, or {place.name} unlinked, while it was read. Try again."
            )
        self.source = self.source or stored.ensure(
            self._db, place.kind, place.role, place.name, place.location
        )
        _rename(self._db, self.source, place.name)
        # Importing the file that a link points to does not stop the link from being followed.
        if os.path.realpath(self.source.location) != place.location:
            stored.update(self._db, self.source.id, location=place.location)
        return self.source

    def note(self, **columns: str) -> None:
        with writing(self._db):
            if self.source and not self._is_broken():
                stored.update(self._db, self.source.id, **columns)

    def _is_broken(self) -> bool:
        is_unlinked = self.source is not None and all(s.id != self.source.id for s in stored.linked(self._db))
        return is_unlinked or papers.state(self._db).epoch != self._epoch


def _read(profile: Profile, place: _Place | Source, trust_removals: bool, progress: Progress) -> Report:
    path, stamp, link = Path(os.path.realpath(place.location)), _stamp(place), _Link(profile, place)
    same_text = link.source is not None and _is_only_read_again(link.source)
    apply = partial(
        sync.sync, profile.db, trust_removals=trust_removals, same_text=same_text, progress=progress
    )
    try:
        if place.kind is SourceKind.ZOTERO:
            report = _sync_zotero(profile, path, link, apply, progress)
        else:
            reading = importers.read_file(path, progress, cache=profile.home / "cache")
            batch, entries = _POOL_BATCH if place.role is Role.POOL else None, iter(reading.entries)
            first = list(islice(entries, batch))
            link.recognise(first, is_all=len(first) != batch)
            report = apply(link, chain(first, entries), batch=batch)
            report.format = reading.format
            report.warnings += reading.warnings
    except Cancelled:
        # Without this, the window would at once start again what the user has just stopped.
        link.note(stamp=_FAILED + stamp, trouble="Reading it was cancelled. Sync to read the rest.")
        raise
    link.note(stamp=stamp)
    report.source, report.source_id = place.name, link.source.id if link.source else 0
    return report


def _is_only_read_again(source: Source) -> bool:
    """Whether a file is as it was when last read, and an upgrade or a restore has cleared its stamp."""
    file = Path(source.location)
    if source.stamp or source.trouble or not source.synced_at or source.is_missing:
        return False
    read_at = datetime.fromisoformat(source.synced_at).timestamp()
    # A file that was moved or copied here can bring an earlier time of change with it.
    changed_at = max(file.stat().st_mtime, file.stat().st_ctime, file.lstat().st_ctime)
    return source.kind is SourceKind.FILE and file.is_file() and changed_at < read_at + 1


def _sync_zotero(
    profile: Profile, database: Path, link: _Link, apply: Callable[..., Report], progress: Progress
) -> Report:
    if not importers.zotero_database(database):
        raise InputError(f"{database} is missing, or is no longer a Zotero database.")
    libraries = importers.read_zotero(database, progress)
    everything = [entry for library in libraries for entry in library.entries]
    if not any(isinstance(entry, Record) for entry in everything):
        raise InputError(f"{database} is a Zotero database with no papers in it.")
    link.recognise(everything)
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
                _rename(profile.db, group, library.name)
                entries[group.id] = library.entries
        for part in stored.linked(profile.db):
            if main.id in (part.id, part.parent_id) and part.role is not Role.IGNORED:
                report.include(apply(partial(stored.get, profile.db, part.id), entries.get(part.id, [])))
    return report


def _stamp(place: _Place | Source) -> str:
    path = Path(os.path.realpath(place.location))
    if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on an overlong name)
        from spinshelf_engine.importers.documents.pdf_folder import stamp_of

        return stamp_of(path)
    files = importers.zotero_files(path) if place.kind is SourceKind.ZOTERO else [path]
    return " ".join(map(_size_and_time, files))


def _size_and_time(file: Path) -> str:
    try:
        status = file.stat()
    except OSError:
        return "absent"
    return f"{status.st_size}@{status.st_mtime_ns}"
