"""What was written to be read by people: reference lists, PDFs, and Word and LibreOffice documents.

Every import asks here first, so a reader is loaded only once a file turns out to need it.
"""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from spinshelf_engine.domain.progress import Progress
from spinshelf_engine.importers.source import Entry, Format, InputFile

_WORKBOOKS = (".xlsx", ".xlsm", ".ods")


def read_document(
    path: Path, progress: Progress, cache: Path | None = None
) -> tuple[str, Iterator[Entry]] | None:
    """The format and entries of a folder, a PDF or a word processor's document; None for any other file."""
    is_folder = os.path.isdir(path)  # noqa: PTH112 (Path.is_dir raises on an overlong name)
    if is_folder or is_pdf(path):
        from spinshelf_engine.importers.documents.pdf_folder import read_pdfs

        return "a folder of PDFs" if is_folder else "a PDF", read_pdfs(path, progress, cache)
    if may_be_office(path):
        from spinshelf_engine.importers.documents.office import read_office

        if document := read_office(path):
            return document.format, iter(document.cited())
    return None


def _read_bbl(source: InputFile) -> Iterator[Entry]:
    from spinshelf_engine.importers.documents.bbl import read_bbl

    return read_bbl(source)


BBL = Format(
    "a LaTeX bibliography", re.compile(r"(?m)^[ \t]*(?:\\bibitem\b|\\entry\{[^{}\n]*\}\{\w+\})"), _read_bbl
)


def is_pdf(path: Path) -> bool:
    head = _head(path)
    return head.lstrip().startswith(b"%PDF-") or (path.suffix.lower() == ".pdf" and b"%PDF-" in head)


def may_be_office(path: Path) -> bool:
    return _head(path).startswith(b"PK\3\4") and path.suffix.lower() not in _WORKBOOKS


def _head(path: Path) -> bytes:
    try:
        if path.is_file():
            with path.open("rb") as file:
                return file.read(1024)
    except (OSError, ValueError):
        pass
    return b""
