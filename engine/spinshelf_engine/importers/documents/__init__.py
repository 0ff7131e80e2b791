"""What was written to be read by people: reference lists, PDFs, and Word and LibreOffice documents."""

import os
from collections.abc import Iterator
from pathlib import Path

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.progress import Progress
from spinshelf_engine.importers.documents import office
from spinshelf_engine.importers.documents.bbl import BBL
from spinshelf_engine.importers.documents.pdf_folder import folder_stamp, read_pdfs
from spinshelf_engine.importers.documents.reference_list import is_reference_list, read_reference_list
from spinshelf_engine.importers.source import Entry

__all__ = ["BBL", "folder_stamp", "is_pdf", "is_reference_list", "read_document", "read_reference_list"]

_WORKBOOKS = (".xlsx", ".xlsm", ".ods")


def read_document(
    path: Path, progress: Progress, cache: Path | None = None
) -> tuple[str, Iterator[Entry]] | None:
    """The format and entries of a folder, a PDF or a word processor's document; None for any other file."""
    if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on an overlong name)
        return "a folder of PDFs", read_pdfs(path, progress, cache)
    if is_pdf(path):
        return "a PDF", read_pdfs(path, progress, cache)
    if document := office_document(path):
        return document.format, iter(cited_in(path, document))
    return None


def is_pdf(path: Path) -> bool:
    head = _head(path)
    return head.lstrip().startswith(b"%PDF-") or (path.suffix.lower() == ".pdf" and b"%PDF-" in head)


def office_document(path: Path) -> office.Document | None:
    head = _head(path)
    return (
        office.read_office(path)
        if head.startswith(b"PK\3\4") and path.suffix.lower() not in _WORKBOOKS
        else None
    )


def cited_in(path: Path, document: office.Document) -> list[Entry]:
    if entries := office.cited_in(document):
        return entries
    raise InputError(
        f"{path.name} is {document.format} with no citations by Zotero, Mendeley or EndNote, and no list under a "
        "heading such as “References”. Paste its references instead."
    )


def _head(path: Path) -> bytes:
    try:
        if path.is_file():
            with path.open("rb") as file:
                return file.read(1024)
    except (OSError, ValueError):
        pass
    return b""
