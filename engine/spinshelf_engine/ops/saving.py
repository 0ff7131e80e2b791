"""Writing a file that the user asked for."""

from pathlib import Path

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.importers.manuscript import bibliographies
from spinshelf_engine.ops.manuscript import manuscripts
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.store import database, files, sources


def save_text(profile: Profile, path: Path, text: str | bytes) -> None:
    """Writes all of it or nothing, and never over a file that Spinshelf reads."""
    if path.exists() and any(file.exists() and file.samefile(path) for file in _files_in_use(profile)):
        raise InputError(f"Spinshelf reads {path.name}, so it will not write over it. Choose another name.")
    files.write_whole(path, text.encode() if isinstance(text, str) else text)


def _files_in_use(profile: Profile) -> list[Path]:
    linked = [source.location for source in sources.linked(profile.db) if source.kind.is_on_disk]
    checked = [name for each in manuscripts(profile) for name in (each.bib, each.cited) if name]
    named = [file for name in checked for file in bibliographies(Path(name))]
    return [profile.home / database.FILE_NAME, *map(Path, linked + checked), *named]
