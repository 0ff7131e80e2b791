"""Zotero's CSV export, also after a spreadsheet has saved it."""

import csv
import io
import re
from collections.abc import Callable, Iterator

from msgspec.structs import replace

from spinshelf_engine.importers import fields, limits
from spinshelf_engine.importers.source import STAGE, Entry, Format, Source
from spinshelf_engine.importers.zotero_items import NO_PAPERS, item_record
from spinshelf_engine.model.names import parse_name
from spinshelf_engine.model.records import Author, Problem
from spinshelf_engine.model.text import distinct, tidy, title_key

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
_YEAR_LAST = re.compile(r"\s*(\d\d?)([-./])(\d\d?)\2(\d{4})")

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
        where, row = f"line {lines_above + line}", dict(zip(columns, cells, strict=False))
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
    dates = [found for cell in cells if (found := _YEAR_LAST.match(cell))]
    day_first = any(int(date[1]) > 12 or date[2] == "." for date in dates)
    month_first = any(int(date[3]) > 12 for date in dates)

    def day_in(cell: str) -> str:
        date = _YEAR_LAST.match(cell)
        if date and day_first != month_first:
            cell = date.expand(r"\4-\3-\1" if day_first else r"\4-\1-\3")
        return fields.day_in(cell)

    return day_in


ZOTERO_CSV = Format("Zotero CSV", _HEADER, _read)
