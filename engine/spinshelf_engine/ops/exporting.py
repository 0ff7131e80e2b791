"""Papers and notes for the programs that the user writes in: as text, as files, and as files that stay current."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from hashlib import sha256
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from spinshelf_engine import exporters
from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.progress import Progress, quiet
from spinshelf_engine.domain.records import Role
from spinshelf_engine.domain.topics import Topic
from spinshelf_engine.domain.user_data import Rating
from spinshelf_engine.domain.wording import counted
from spinshelf_engine.exporters import markdown
from spinshelf_engine.exporters.markdown import Noted
from spinshelf_engine.exporters.types import kind_of
from spinshelf_engine.identity.merging import distinct_tags
from spinshelf_engine.ops.citation_keys import keys_of
from spinshelf_engine.ops.operation import operation
from spinshelf_engine.profile.library import library_by_id, papers_by_id
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.profile.topics import topic_paper_ids, topics
from spinshelf_engine.services import zotero_connector
from spinshelf_engine.services.zotero_connector import Collection as Collection
from spinshelf_engine.store import decisions, files, papers, sources, user_data

MARKDOWN, PAGES = "markdown", "markdown-files"
FORMATS = {
    **{name: (each.label, each.ending) for name, each in exporters.FORMATS.items()},
    MARKDOWN: ("Notes as Markdown", ".md"),
    PAGES: ("Notes as a Markdown file for each paper", ""),
}
"""The label and the ending of each. One without an ending fills a folder."""
_LIST = "exports.json"
"""Beside the database, since a restore must not forget what was written."""


class Shelf(StrEnum):
    KEPT = "Kept papers"
    READING = "Reading list"
    LIBRARY = "Library"


class Export(Struct, frozen=True):
    path: str
    format: str
    chosen: Shelf | Topic
    current: bool
    """It is written again whenever its papers change."""
    written: dict[str, str] = {}
    """By name, the hash of each file as it was last written here."""
    epoch: str = ""
    trouble: str = ""
    """Why it is not up to date, or ""."""

    @property
    def title(self) -> str:
        return title_of(self.chosen)


def title_of(chosen: Shelf | Topic) -> str:
    return chosen.name if isinstance(chosen, Topic) else chosen.value


def paper_ids(profile: Profile, chosen: Shelf | Topic) -> list[int]:
    if isinstance(chosen, Topic):
        return sorted(topic_paper_ids(profile, chosen))
    if chosen is Shelf.LIBRARY:
        return list(library_by_id(profile))
    wanted = (Rating.KEEP,) if chosen is Shelf.KEPT else (Rating.KEEP, Rating.LATER)
    return sorted(
        each.paper_id for each in decisions.judgements(profile.db).values() if each.rating in wanted
    )


def export_papers(profile: Profile, paper_ids: Iterable[int], format: str, title: str = "Notes") -> str:
    """The text of one file. A paper has the same key in every export."""
    noted, keys = _noted(profile, paper_ids)
    if format == MARKDOWN:
        return markdown.write(title, list(noted.values()))
    # Pandoc knows no aliases, so a paper is repeated under each key. Nothing cites from RIS.
    most = 1 if format == "ris" else None
    records = [
        replace(each.record, key=key) for paper_id, each in noted.items() for key in keys[paper_id][:most]
    ]
    return exporters.format_named(format).write(records)


def export_to(
    profile: Profile, path: Path, format: str, chosen: Shelf | Topic, *, current: bool = False
) -> Export:
    """Writes a file, or a folder of them, over nothing but what an earlier export left there."""
    path = path.expanduser().resolve()
    with _listed(profile) as listed:
        earlier = listed.get(str(path))
        written = earlier.written if earlier else {}
        # Asked for anew, a file that was deleted is written again. And one that stays current goes on doing so.
        written = {name: digest for name, digest in written.items() if (path / name).exists()}
        current = current or bool(earlier and earlier.current)
        export = _written(profile, Export(str(path), format, chosen, current, written))
        if export.trouble and not (format == PAGES and export.written):
            raise InputError(export.trouble)
        listed[export.path] = export
    return export


def current_exports(profile: Profile) -> list[Export]:
    return [each for each in _read(profile).values() if each.current]


def stop(profile: Profile, path: Path) -> None:
    """The files stay as they are."""
    with _listed(profile) as listed:
        export = listed.get(str(path.expanduser().resolve()))
        if not (export and export.current):
            raise InputError(f"{path} is no export that is kept current.")
        listed[export.path] = replace(export, current=False, trouble="")


def refresh(profile: Profile) -> list[Export]:
    """Brings the exports that are kept current up to date. Returns those that have met a new trouble."""
    if not current_exports(profile):
        return []
    with _listed(profile) as listed:
        before = dict(listed)
        listed |= {path: _written(profile, each) for path, each in before.items() if each.current}
    return [each for path, each in listed.items() if each.trouble not in ("", before[path].trouble)]


def is_behind(profile: Profile) -> bool:
    """Whether an export may be out of date because of what was done through this profile, or of a restore."""
    epochs = {each.epoch for each in current_exports(profile)}
    return bool(epochs) and (profile.db.conn.total_changes > 0 or epochs != {papers.state(profile.db).epoch})


@operation()
def zotero_collections(profile: Profile, *, progress: Progress = quiet) -> list[Collection]:
    progress("Waiting for Zotero", 0, 0)
    return zotero_connector.collections()


@operation()
def add_to_zotero(
    profile: Profile, paper_ids: Iterable[int], collection: str, *, progress: Progress = quiet
) -> None:
    """Hands papers, with their notes and tags, to the running Zotero. Raises `ServiceError` if it is closed."""
    progress("Waiting for Zotero", 0, 0)
    noted, _ = _noted(profile, paper_ids)
    zotero_connector.add_to_zotero(
        [(each.record, each.tags, each.note) for each in noted.values()], collection
    )


def _noted(profile: Profile, paper_ids: Iterable[int]) -> tuple[dict[int, Noted], dict[int, list[str]]]:
    """Each paper with the user's work on it, and all the keys of each."""
    db, chosen = profile.db, papers_by_id(profile, list(paper_ids))
    keys, said = keys_of(profile, chosen), papers.statements_of(db, (paper.id for paper in chosen))
    notes, tags, judged = user_data.notes(db), user_data.tags(db), decisions.judgements(db)
    noted = {}
    for paper in chosen:
        linked = (tag for each in said[paper.id] if each.role is Role.LIBRARY for tag in each.record.tags)
        noted[paper.id] = Noted(
            replace(paper.record, key=keys[paper.id][0], kind=kind_of(paper.record)),
            distinct_tags([*tags.get(paper.id, ()), *linked]),
            notes.get(paper.id, ""),
            judged[paper.id].reason if paper.id in judged else "",
        )
    return noted, keys


def _written(profile: Profile, export: Export) -> Export:
    """Writes what has changed, and deletes the page of a paper that has left; but no file that the user touched."""
    path, written, touched = Path(export.path), dict(export.written), []
    try:
        export = replace(export, chosen=_as_it_is_now(profile, export), epoch=papers.state(profile.db).epoch)
        linked = (Path(each.location) for each in sources.linked(profile.db) if each.kind.is_on_disk)
        if path.is_file() and path in map(Path.resolve, linked):
            raise InputError(
                f"Spinshelf reads {path.name}, so it will not write over it. Choose another name."
            )
        contents = {name: text.encode() for name, text in _texts(profile, export).items()}
        if export.format == PAGES and not written:
            path.mkdir(exist_ok=True)
        for name in sorted(contents.keys() | written.keys()):
            file, wanted = path / name, _digest(contents.get(name))
            # In a folder, a page that the user has made their own is no trouble until it falls behind.
            if name and wanted == written.get(name):
                continue
            found = _digest(file.read_bytes() if file.exists() else None)
            if found not in (written.get(name), wanted):
                touched += [file.name] if wanted else []
            elif wanted:
                if found != wanted:
                    files.write_whole(file, contents[name])
                written[name] = wanted
            else:
                file.unlink(missing_ok=True)
                del written[name]
        trouble = _left_alone(touched)
    except InputError as error:
        trouble = str(error)
    except OSError as error:
        trouble = f"{path} cannot be written: {error.strerror}."
    return replace(export, written=written, trouble=trouble)


def _texts(profile: Profile, export: Export) -> dict[str, str]:
    """By name in the export's folder. An export that is one file has no name but its path."""
    chosen = paper_ids(profile, export.chosen)
    if export.format == PAGES:
        return markdown.write_each(list(_noted(profile, chosen)[0].values()))
    return {"": export_papers(profile, chosen, export.format, export.title)}


def _as_it_is_now(profile: Profile, export: Export) -> Shelf | Topic:
    if not isinstance(topic := export.chosen, Topic):
        return topic
    # After a restore, a topic's id may be given to another.
    is_restored = export.epoch not in ("", papers.state(profile.db).epoch)
    for each in topics(profile):
        if each.name == topic.name if is_restored else each.id == topic.id:
            return each
    raise InputError(f"The topic “{topic.name}” is gone, so {Path(export.path).name} stays as it is.")


def _left_alone(names: list[str]) -> str:
    if not names:
        return ""
    others = f", with {counted(len(names) - 1, 'other file')}" if names[1:] else ""
    return (
        f"{names[0]} was changed or deleted, so it was left alone{others}. "
        "To write it afresh, move it away and export again."
    )


def _digest(data: bytes | None) -> str | None:
    return None if data is None else sha256(data).hexdigest()


def _read(profile: Profile) -> dict[str, Export]:
    return files.load(profile.home / _LIST, dict[str, Export], {})


@contextmanager
def _listed(profile: Profile) -> Iterator[dict[str, Export]]:
    """The exports by path, to be changed by one process at a time."""
    from filelock import FileLock  # Slow to import, and rarely needed.

    with FileLock(profile.home / "exports.lock"):
        before = _read(profile)
        listed = dict(before)
        yield listed
        if listed != before:
            files.save(profile.home / _LIST, listed)
