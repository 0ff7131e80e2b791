"""From a file or pasted text to its entries. The content decides the format."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.progress import Progress, quiet
from spinshelf_engine.domain.records import Problem, Record
from spinshelf_engine.importers import foreign, limits
from spinshelf_engine.importers.bibtex.entries import BIBTEX
from spinshelf_engine.importers.id_list import is_id_list, read_id_list
from spinshelf_engine.importers.pubmed import PUBMED
from spinshelf_engine.importers.ris import RIS
from spinshelf_engine.importers.source import Entry, Source, open_source
from spinshelf_engine.importers.structured.csl import CSL_JSON
from spinshelf_engine.importers.structured.endnote import ENDNOTE_XML
from spinshelf_engine.importers.structured.pool import OPENALEX, POOL
from spinshelf_engine.importers.zotero_csv import ZOTERO_CSV

FORMATS = (BIBTEX, RIS, PUBMED, ENDNOTE_XML, OPENALEX, CSL_JSON, POOL, ZOTERO_CSV)
"""Of two formats whose signs stand at the same place, the earlier one reads the file."""


@dataclass(frozen=True)
class Reading:
    format: str
    entries: Iterator[Entry]
    """One item for each record in the file, at least one of them a `Record`."""


def read_file(path: Path, progress: Progress = quiet) -> Reading:
    """Raises `InputError` unless the file holds a readable record."""
    return _read(open_source(path, progress))


def read_text(text: str) -> Reading:
    """As `read_file`, for pasted text."""
    data = text.encode("utf-8-sig", errors="replace")
    return _read(Source("The text", lambda: io.BytesIO(data), len(data), quiet))


def _read(source: Source) -> Reading:
    if kind := foreign.binary_kind(source.head):
        raise InputError(f"{source.name} seems to be {kind}")
    name, entries = _recognised(source)
    problems: list[Problem] = []
    for entry in entries:
        if isinstance(entry, Record):
            return Reading(name, chain(problems, [entry], entries))
        problems.append(entry)
        if len(problems) == limits.LEADING_PROBLEMS:
            break
    cause = f" At {problems[0].where}: {problems[0].why}" if problems else ""
    raise InputError(f"{source.name} seems to be {name}, but holds no readable record.{cause}")


def _recognised(source: Source) -> tuple[str, Iterator[Entry]]:
    opening = source.opening()
    if not opening.strip():
        raise InputError(f"{source.name} is empty.")
    first, first_place = None, len(opening)
    for file_format in FORMATS:
        sign = file_format.sign.search(opening)
        if sign and sign.start() < first_place:
            first, first_place = file_format, sign.start()
    if first:
        return first.name, first.read(source)
    if is_id_list(opening):
        return "a list of identifiers", read_id_list(source)
    raise InputError(f"{source.name} holds no records. It seems to be {foreign.text_kind(opening)}")
