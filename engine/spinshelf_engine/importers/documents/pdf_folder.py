"""A folder of PDFs as a source. What each file said is remembered, so that only changed ones are parsed again."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec.structs import replace

from spinshelf_engine import __version__
from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.hashing import hash64
from spinshelf_engine.domain.progress import Progress
from spinshelf_engine.domain.records import Caution, Problem, Record
from spinshelf_engine.importers import fields, limits, workers
from spinshelf_engine.importers.source import Entry

_Said = dict[str, Record | str]
"""By a file's stamp, its record or why it has none."""


def stamp_of(folder: Path) -> str:
    """It changes when a PDF is added, changed, moved or removed."""
    try:
        stamps = _stamps(folder)
    except InputError:
        return "unreadable"
    return f"{len(stamps)} PDFs {hash64(ascii(list(stamps.values())))}"


def file_stamp(file: Path) -> str:
    """It changes with the file, and with the version of Spinshelf, which may read it better."""
    status = file.stat()
    return f"{__version__} {status.st_size}@{status.st_mtime_ns}"


def read_pdfs(path: Path, progress: Progress, cache: Path | None) -> Iterator[Entry]:
    """One entry for each PDF in a folder and those below it, or for the one PDF that `path` is."""
    is_folder = path.is_dir()
    stamps = _stamps(path) if is_folder else {path: ""}
    if not stamps:
        raise InputError(f"{path} is a folder with no PDFs in it. Choose a file, or another folder.")
    memory = cache / f"pdfs-{hash64(ascii(str(path))) % 2**64:x}.json" if cache and is_folder else None
    known = _remembered(memory)
    said = {stamp: known[stamp] for stamp in stamps.values() if stamp in known}
    passing: _Said = {}
    try:
        unread = [file for file, stamp in stamps.items() if stamp not in said]
        for file, reply in workers.each(_paper, unread, progress):
            if isinstance(reply, Record):
                said[stamps[file]] = reply
            else:
                (said if reply.is_lasting else passing)[stamps[file]] = reply.why
    finally:
        # Also after a cancelled import, which then resumes.
        if memory and said != known:
            with suppress(OSError):
                memory.parent.mkdir(exist_ok=True)
                memory.write_bytes(msgspec.json.encode(said))
    for file, stamp in stamps.items():
        where = _printable(file.relative_to(path).as_posix() if is_folder else file.name)
        # The key keeps a paper whose file cannot be read for the moment. Exports take a number for no key.
        key, found = str(hash64(where) % 2**63), said.get(stamp) or passing[stamp]
        if isinstance(found, str):
            yield Problem(where, found, key)
        else:
            record = replace(found, key=key, file=_printable(str(file.absolute())), caution=Caution.PDF)
            yield fields.finished(record, where)


def _paper(file: Path) -> Record:
    from spinshelf_engine.importers.documents import pdf  # Only the workers need it.

    return pdf.paper(file)


def _printable(name: str) -> str:
    return name.encode(errors="replace").decode()


def _remembered(memory: Path | None) -> _Said:
    try:
        return msgspec.json.decode(memory.read_bytes(), type=_Said) if memory else {}
    except (OSError, msgspec.DecodeError):
        return {}


def _stamps(folder: Path) -> dict[Path, str]:
    def refuse(error: OSError) -> None:
        if error.filename == str(folder):
            raise InputError(f"{folder} cannot be read: {error.strerror}.") from error

    stamps, seen = {}, 0
    for parent, folders, names in os.walk(folder, onerror=refuse):
        seen += len(folders) + len(names)
        if seen > limits.FOLDER_ENTRIES:
            raise InputError(
                f"{folder} holds more than {limits.FOLDER_ENTRIES:,} files. Choose a folder inside it."
            )
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(names):
            file = Path(parent, name)
            if name.lower().endswith(".pdf") and not name.startswith(".") and file.is_file():
                with suppress(OSError):
                    stamps[file] = f"{file_stamp(file)} {str(file)!a}"
    return stamps
