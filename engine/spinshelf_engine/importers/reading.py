"""From a file or pasted text to its entries."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from msgspec.structs import replace

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.progress import Progress, quiet
from spinshelf_engine.domain.records import Problem, Record
from spinshelf_engine.importers import documents, limits
from spinshelf_engine.importers.formats import recognised
from spinshelf_engine.importers.source import Entry, InputFile, open_source


@dataclass(frozen=True)
class Reading:
    format: str
    entries: Iterator[Entry]
    """One item for each record in the file, at least one of them a `Record`."""
    warnings: Sequence[str] = ()
    """Sentences about the file as a whole, such as a column that it lacks. Complete once the entries are read."""


def read_file(path: Path, progress: Progress = quiet, *, cache: Path | None = None) -> Reading:
    """Raises `InputError` unless the file, or folder of PDFs, holds a readable record."""
    return _without_decisions(read_search(path, progress, cache=cache))


def read_search(path: Path, progress: Progress = quiet, *, cache: Path | None = None) -> Reading:
    """As `read_file`, with what was decided about each record in a screening tool."""
    if found := documents.read_document(path, progress, cache):
        return _with_a_record(path.name, *found)
    return _read(open_source(path, progress))


def read_text(text: str) -> Reading:
    """As `read_file`, for pasted text."""
    data = text.encode("utf-8-sig", errors="replace")
    return _without_decisions(_read(InputFile("The text", lambda: io.BytesIO(data), len(data), quiet)))


def _without_decisions(reading: Reading) -> Reading:
    bare = (replace(e, screened=None) if isinstance(e, Record) and e.screened else e for e in reading.entries)
    return Reading(reading.format, bare, reading.warnings)


def _read(source: InputFile) -> Reading:
    return _with_a_record(source.name, *recognised(source), source.warnings)


def _with_a_record(name: str, format: str, entries: Iterator[Entry], warnings: Sequence[str] = ()) -> Reading:
    problems: list[Problem] = []
    for entry in entries:
        if isinstance(entry, Record):
            return Reading(format, chain(problems, [entry], entries), warnings)
        problems.append(entry)
        if len(problems) == limits.LEADING_PROBLEMS:
            break
    cause = f" At {problems[0].where}: {problems[0].why}" if problems else ""
    raise InputError(f"{name} seems to be {format}, but holds no readable record.{cause}")
