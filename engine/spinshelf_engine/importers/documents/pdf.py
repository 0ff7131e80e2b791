"""What one PDF says. All of this runs in a worker process: see `workers`."""

import re
import unicodedata
from collections import Counter
from functools import cache
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.kinds import PREPRINT
from spinshelf_engine.domain.records import Record
from spinshelf_engine.domain.text import distinct, tidy, title_key
from spinshelf_engine.importers.documents import front_page, layout, own_identifiers, reference_list
from spinshelf_engine.importers.documents.pdf_text import Line, lines_of, opened
from spinshelf_engine.importers.source import Entry

_RESTRICTED = re.compile(
    r"(?i)\b(?:confidential|do not (?:cite|distribute|circulate|share)|not for (?:distribution|circulation|citation)"
    r"|under (?:peer )?review|for peer review|(?:manuscript )?submitted (?:to|for)|in preparation|embargoed)\b|^draft\b"
)
_FEWEST_LETTERS = 20
_LONGEST_COVER = 2000
_DOI_FIELDS = ("doi", "DOI", "WPS-ARTICLEDOI", "Subject", "Title")


def paper(path: Path) -> Record:
    """Raises `InputError` with the cause, for a file that names no paper."""
    with opened(path) as document:
        return _paper(document)


def manuscript(path: Path) -> tuple[Record, list[Entry]]:
    """The paper, and the works in its reference list."""
    with opened(path) as document:
        own, rows = _paper(document), layout.rows_of(document)
    listed = [work.entry for work in reference_list.in_pages(rows)[0]]
    return own, listed or reference_list.bibliography_in([row.text for row in rows], "line")


def _paper(document: Any) -> Record:
    stated = {name: _field(document, name) for name in _DOI_FIELDS}
    pages = cache(lambda number: _legible(lines_of(document[number], with_cells=number < 2)))
    first = range(min(3, len(document)))
    front, record = pages(0), front_page.describe(pages(0), stated["Title"])
    printed = "".join(line.text for line in front)
    # A library's or publisher's cover has little text, and the paper's own first page follows it.
    if len(printed) < _LONGEST_COVER and len(first) > 1:
        second = front_page.describe(pages(1), stated["Title"])
        is_same = title_key(second.title) in title_key(printed)
        if not front or (second.authors and (is_same or not record.authors)):
            front, record = pages(1), second
    arxiv = own_identifiers.arxiv_id(front) or own_identifiers.arxiv_id(pages(0))
    doi = own_identifiers.doi_on_front(front, record) or own_identifiers.doi_in_fields(list(stated.values()))
    if not (doi or arxiv):
        doi = (
            own_identifiers.doi_on_front(pages(0), record)
            or own_identifiers.doi_in_margins([pages(number) for number in first])
            or own_identifiers.doi_on_back(pages(len(document) - 1), record)
        )
    if not (record.title or doi or arxiv):
        raise InputError(
            "No title was found on its first page. Add the paper by its DOI."
            if front
            else "It has no readable text, as in a scan. Run text recognition (OCR) on it, or add its DOI."
        )
    notices = [
        line.text
        for line in front
        if len(line.text) < 120 and (line.depth < 0.2 or line.depth > 0.9 or not line.is_upright)
    ]
    if arxiv:
        kind = record.kind if doi else PREPRINT
    elif any(_RESTRICTED.search(text) for text in notices if text not in record.title):
        kind = "manuscript"
    else:
        kind = record.kind
    year = record.year or own_identifiers.year_beside(doi, front)
    return replace(record, year=year, doi=doi, ids=distinct([arxiv]), kind=kind)


def _legible(lines: list[Line]) -> list[Line]:
    """None for a picture, or where the fonts do not say which letters they draw, so that signs come out."""
    kinds = Counter(
        unicodedata.category(sign)[0] for line in lines for sign in re.sub(r"[\d .,]", "", line.text)
    )
    return lines if kinds["L"] + kinds["M"] >= max(_FEWEST_LETTERS, 0.67 * kinds.total()) else []


def _field(document: Any, name: str) -> str:
    try:
        return tidy(document.get_metadata_value(name))
    except UnicodeError:
        return ""
