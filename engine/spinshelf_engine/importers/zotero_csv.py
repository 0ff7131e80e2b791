"""Zotero's CSV export, also after a spreadsheet has saved it."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from datetime import date, timedelta

from msgspec.structs import replace

from spinshelf_engine.domain.records import Author, Problem
from spinshelf_engine.domain.text import distinct, tidy, title_key
from spinshelf_engine.importers import fields, limits
from spinshelf_engine.importers.source import STAGE, Entry, Format, Source
from spinshelf_engine.importers.zotero_items import NO_PAPERS, item_record
from spinshelf_engine.parsing.names import parse_name

_CELL = r"""(?:(?<=[,;\t|])|^) *+"?+(?:{}) *+"?+ *+(?=[,;\t|]|$)"""
_HEADER = re.compile(
    "^(?=.{0,3000}?"
    + _CELL.format("title")
    + ")(?=.{0,3000}?"
    + _CELL.format("authors?|doi|item[ _-]?type|(?:publication[ _-]?)?year")
    + ")",
    re.IGNORECASE | re.MULTILINE,
)
_OTHER_NAMES = {
    "abstract": "abstractnote",
    "authors": "author",
    "journal": "publicationtitle",
    "keywords": "manualtags",
    "tags": "manualtags",
    "year": "publicationyear",
}
_YEAR_LAST = re.compile(r"\s*(\d\d?)([-./])(\d\d?)\2(\d{4}|\d\d)\b")
_SERIAL_DAY = re.compile(r"\s*(\d{5})(?:[.,]\d+)?\s*")
_SPREADSHEET_EPOCH = date(1899, 12, 30)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WHOLE_NUMBER = re.compile(r"^(\d+)[.,]0$")

Row = dict[str, str]


def _read(source: Source) -> Iterator[Entry]:
    rows = list(_rows(source))
    day_in = _day_reader([row.get("dateadded", "") for _, row in rows if isinstance(row, dict)])
    for done, (where, row) in enumerate(rows):
        source.progress(STAGE, done, len(rows))
        if isinstance(row, Problem):
            yield row
        elif (item_type := row.get("itemtype", "")).strip().lower() not in NO_PAPERS:
            record = replace(
                item_record(tidy(row.get("key", "")), item_type, row),
                authors=_names(row.get("author", "")),
                editors=_names(row.get("editor", "")),
                tags=distinct(f"{row.get('manualtags', '')};{row.get('automatictags', '')}".split(";")),
                added=day_in(row.get("dateadded", "")),
            )
            yield fields.finished(record, where)


def _rows(source: Source) -> Iterator[tuple[str, Row | Problem]]:
    text = source.text()
    header = _HEADER.search(text)
    start = header.start() if header else 0
    lines_above, table = text.count("\n", 0, start), text[start:]
    separator = max(",;\t|", key=table.partition("\n")[0].count)
    csv.field_size_limit(limits.FILE_BYTES)
    reader = csv.reader(io.StringIO(table), delimiter=separator, skipinitialspace=True)
    heading = next(reader, [])
    columns = [_OTHER_NAMES.get(name, name) for name in map(title_key, heading)]
    last_line = table.rstrip().count("\n") + 1
    line = reader.line_num + 1
    for cells in reader:
        where = f"line {lines_above + line}"
        row = {
            name: _WHOLE_NUMBER.sub(r"\1", cell) for name, cell in zip(columns, cells, strict=False) if cell
        }
        line, key = reader.line_num + 1, tidy(row.get("key", ""))
        if cells == heading or not "".join(cells).strip():
            continue
        if line > last_line and len(cells) < len(columns) and (table.count('"') % 2 or table[-1] != "\n"):
            yield where, Problem(where, "The file ends inside this row.", key, cut_short=True)
        elif "".join(cells[len(columns) :]).strip():
            why = f"It has {len(cells)} cells under {len(columns)} columns. Check its quotation marks."
            yield where, Problem(where, why, key)
        else:
            yield where, row


def _names(cell: str) -> tuple[Author, ...]:
    return fields.people(map(parse_name, cell.split(";")))


def _day_reader(cells: list[str]) -> Callable[[str], str]:
    """Reads 03/04/2023 in the order that the rest of its column shows, and not at all if none does."""
    numeric = [found for cell in cells if (found := _YEAR_LAST.match(cell))]
    day_first = any(int(found[1]) > 12 or found[2] == "." for found in numeric)
    month_first = any(int(found[3]) > 12 for found in numeric)

    def day_in(cell: str) -> str:
        if not (found := _YEAR_LAST.match(cell)):
            return fields.day_in(cell) or _spreadsheet_day(cell)
        day, month = found.group(1, 3) if day_first else found.group(3, 1)
        year = found[4] if len(found[4]) == 4 else f"20{found[4]}"
        return fields.day_in(f"{year}-{month}-{day}") if day_first != month_first else ""

    return day_in


def _spreadsheet_day(cell: str) -> str:
    """A count of days, or a date that names its month."""
    if serial := _SERIAL_DAY.fullmatch(cell):
        return (_SPREADSHEET_EPOCH + timedelta(int(serial[1]))).isoformat()
    month = next((number for number, name in enumerate(_MONTHS, 1) if name in cell.lower()), 0)
    day = re.search(r"(?<![\d:])\d\d?(?![\d:])", cell)
    return fields.day_in(f"{fields.year_in(cell)}-{month}-{day[0]}") if day else ""


ZOTERO_CSV = Format("Zotero CSV", _HEADER, _read)
