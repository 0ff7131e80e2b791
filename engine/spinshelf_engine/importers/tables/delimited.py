"""CSV and its relatives with semicolons, tabs or bars."""

import csv
import re
from collections.abc import Iterator
from itertools import islice

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.records import Problem
from spinshelf_engine.importers import limits, named, vocabularies
from spinshelf_engine.importers.source import STAGE, Entry, Format, InputFile
from spinshelf_engine.importers.tables import rows
from spinshelf_engine.importers.tables.rows import Header, Row

_SEPARATORS = ",;\t|"
_LINE = re.compile(r".+")
_BY_FIELD = re.compile(r'^"?TITLE"?([,;\t])(?=(?:.*+\n){1,3}"?AUTHOR NAMES"?\1)', re.MULTILINE)
_MOST_SEPARATORS = 20_000_000
_LONGEST_HEADER = 20_000
_LINES_AFTER_A_FAULT = 30
_ONE_LINE_FIELDS = ("key", "type", "title", "year", "venue", "volume", "pages", "doi")


def top_rows(opening: str) -> list[list[str]]:
    """The first lines as cells, if most have the same number; else nothing."""
    lines = [line[0][:_LONGEST_HEADER] for line in islice(_LINE.finditer(opening), rows.ROWS_ABOVE)]
    for separator in sorted(_SEPARATORS, key="".join(lines[:3]).count, reverse=True):
        table = [_cells(line, separator) for line in lines]
        widths = [len(cells) for cells in table]
        usual = max(widths, key=widths.count, default=0)
        is_prose = separator in ",;" and all(
            f"{separator} " in line for line in lines[:3] if separator in line
        )
        if usual > 1 and 2 * widths.count(usual) > len(widths) and not is_prose:
            return table
    return []


def _cells(line: str, separator: str) -> list[str]:
    csv.field_size_limit(limits.FILE_BYTES)
    return next(csv.reader([line], delimiter=separator, skipinitialspace=separator != "\t"), [])


def _header(text: str) -> tuple[re.Match[str], str, Header] | None:
    for line in islice(_LINE.finditer(text), rows.ROWS_ABOVE):
        if len(line[0]) > _LONGEST_HEADER or line[0].lstrip().startswith("%"):
            continue
        present = [mark for mark in _SEPARATORS if mark in line[0]]
        for separator in sorted(present, key=line[0].count, reverse=True):
            if head := rows.header(_cells(line[0], separator)):
                return line, separator, head
    return None


def _read(source: InputFile) -> Iterator[Entry]:
    text = source.text()
    if not (found := _header(text)):
        raise InputError(f"{source.name} changed while it was read. Try again.")
    line, separator, head = found
    if text.count(separator) > _MOST_SEPARATORS:
        raise InputError(f"{source.name} passes the limit of {_MOST_SEPARATORS:,} separators. Split it.")
    lines = text.split("\n")
    first = text.count("\n", 0, line.start()) + 1
    yield from rows.entries(source, head, list(_rows(lines, first, separator, head)))


def _rows(lines: list[str], index: int, separator: str, head: Header) -> Iterator[Row | Problem]:
    """A faulty line is reported alone, and reading goes on with the next."""
    width, searched, is_after_fault = len(head.keys), 0, False
    while index < len(lines):
        where, line = f"line {index + 1}", lines[index]
        # Without this bound, a file full of open quotations would be searched to its end for each.
        stop = len(lines) if index >= searched else min(index + _LINES_AFTER_A_FAULT, len(lines))
        cells, length = _next_row(lines, index, stop, separator)
        searched = max(searched, index + length)
        if cells is None or (length > 1 and _swallows_rows(cells, separator, head)):
            cells, length = _sloppy_row(line, separator, width), 1
        index += length
        if cells is None or (index == len(lines) and line.strip() and len(cells) < width):
            is_last = not any(lines[index : index + 2]) and index + 2 >= len(lines)
            why = "The file ends inside this row." if is_last else "A quotation mark in it is never closed."
            yield Problem(where, why, _key(_cells(line, separator), head), cut_short=is_last)
            # The next lines may be the rest of this row.
            is_after_fault = True
            continue
        if len(cells) > width and (funding := [n for n, key in enumerate(head.keys) if "fundingtext" in key]):
            # Scopus adds a cell without a heading for each further text.
            del cells[funding[-1] + 1 : funding[-1] + 1 + len(cells) - width]
        if "".join(cells[width:]).strip() or (
            len(cells) < (width if is_after_fault else min(width - 1, 2)) and line.strip("` ")
        ):
            why = (
                f"It has {len(cells)} cells under {width} columns. Check its separators and quotation marks."
            )
            yield Problem(where, why, _key(cells, head))
        else:
            is_after_fault &= not line.strip()
            yield Row(where, cells)


def _next_row(lines: list[str], index: int, stop: int, separator: str) -> tuple[list[str] | None, int]:
    """Its cells, unless its quotation marks are wrong, and how many lines were read."""
    following = (f"{lines[place]}\n" for place in range(index, stop))
    reader = csv.reader(following, delimiter=separator, skipinitialspace=separator != "\t", strict=True)
    try:
        return next(reader), reader.line_num
    except csv.Error:
        return None, reader.line_num


def _swallows_rows(cells: list[str], separator: str, head: Header) -> bool:
    """Whether a quotation was left open, and closed by chance in a later row."""
    width = len(head.keys)
    one_line = head.columns(*_ONE_LINE_FIELDS)
    for column, cell in enumerate(cells):
        counts = [line.count(separator) for line in cell.split("\n")]
        if len(counts) > 1 and sum(counts) >= width - 1:
            # The text has just the separators of the rest of this row, whole rows, and the start of another.
            fits = (
                counts[0] >= width - 1 - column and counts[-1] == column and set(counts[1:-1]) <= {width - 1}
            )
            if (
                column in one_line
                or len(cells) != width
                or (fits and f"{separator} " not in cell.partition("\n")[2])
            ):
                return True
    return False


def _sloppy_row(line: str, separator: str, width: int) -> list[str] | None:
    """A line whose quotation marks are text, as in Web of Science's, which never quotes a cell."""
    if separator == "\t" and line.count("\t") in (width - 1, width):
        return line.split("\t")
    cells = _cells(line, separator)
    return cells if line.count('"') % 2 == 0 and len(cells) == width else None


def _key(cells: list[str], head: Header) -> str:
    return named.Values(head.names, zip(head.keys, cells, strict=False)).first("key")


def _read_by_field(source: InputFile) -> Iterator[Entry]:
    """Embase's default layout: each row is a label and its values, and "TITLE" starts a record."""
    lines = source.text().split("\n")
    records: list[tuple[str, list[tuple[str, str]]]] = []
    separator = sign[1] if (sign := _BY_FIELD.search(source.opening())) else ","
    for number, line in enumerate(lines, 1):
        label, *cells = _cells(line, separator) or [""]
        if (key := vocabularies.label_key(label)) == "title":
            source.progress(STAGE, number, len(lines))
            records.append((f"line {number}", []))
        if records:
            records[-1][1].extend((key, cell) for cell in cells)
    for where, given in records:
        yield named.record(named.Values(vocabularies.LABELS, given, has_markup=True), where)


def _by_headings(is_zotero: bool) -> Format:
    def find(opening: str) -> re.Match[str] | None:
        found = _header(opening)
        return found[0] if found and found[2].is_zotero == is_zotero else None

    return Format("Zotero CSV" if is_zotero else "CSV", find, _read)


FORMATS = (
    Format("CSV", _BY_FIELD, _read_by_field),
    _by_headings(is_zotero=True),
    _by_headings(is_zotero=False),
)
