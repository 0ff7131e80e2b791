"""A table's rows as records, by the headings of its columns."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from spinshelf_engine.domain.records import Author, Problem
from spinshelf_engine.domain.text import tidy
from spinshelf_engine.importers import named, vocabularies
from spinshelf_engine.importers.source import STAGE, Entry, Source
from spinshelf_engine.importers.tables.dates import day_reader
from spinshelf_engine.importers.zotero_items import NO_PAPERS
from spinshelf_engine.parsing.names import parse_names

ROWS_ABOVE = 50
"""How far down the headings may stand."""

_VOCABULARIES = (
    *(vocabularies.LABELS, vocabularies.WEB_OF_SCIENCE),
    *(vocabularies.OVID, vocabularies.REFWORKS, vocabularies.RIS),
)
_KNOWN = [{name for spellings in names.values() for name in spellings} for names in _VOCABULARIES]
_BESIDE_A_TITLE = ("authors", "year", "doi", "venue", "abstract", "type", "pmid", "citation", "links")
_NEEDED = {
    "Authors": ("authors",),
    "Year": ("year", "citation"),
    "Journal": ("venue", "short_venue", "book", "conference", "citation"),
}
_NOTHING = re.compile(
    r"n/?a|#n/a|nan|null|none|-+|\[no [a-z ]+ (?:available|found)]|no abstract available\.?", re.I
)
_WHOLE_NUMBER = re.compile(r"(\d+)[.,]0+")
_GROUPED_YEAR = re.compile(r"([12])[,. '’\xa0\u202f](\d{3})(?:[.,]0+)?")
_SERIAL_DAY = re.compile(r"[1-6]\d{4}(?:\.\d+)?")
_DAY = re.compile(r"\d{4}-\d\d-\d\d.*|\d\d?[-. ]+[A-Z][a-z]{2}|[A-Z][a-z]{2}-\d\d|\d+/\d+/\d+")
_LIST_MARK = re.compile(r"[;；|\n]")
_PYTHON_LIST = re.compile(r"""\[(['"]).*['"]]""", re.DOTALL)
_INVERTED = re.compile(r"[^\s,]+, ")
_RUN_TOGETHER = re.compile(r"(?<=[^\W\dA-Z_]|\.)(?<!\bMc)(?<!\bMac)(?=[^\W\d_a-z])")


class Row(NamedTuple):
    where: str
    cells: list[str]


class Header(NamedTuple):
    cells: Sequence[str]
    keys: list[str]
    names: named.Names

    def columns(self, *fields: str) -> list[int]:
        wanted = {name for field in fields for name in self.names.get(field, ())}
        return [column for column, key in enumerate(self.keys) if key in wanted]

    @property
    def is_zotero(self) -> bool:
        return "itemtype" in self.keys and "key" in self.keys


def header(cells: Sequence[str]) -> Header | None:
    """These cells as headings, if they name a title and something else that a paper has."""
    keys = list(map(vocabularies.label_key, cells))
    fits = [len(known.intersection(keys)) for known in _KNOWN]
    found = Header(cells, keys, _VOCABULARIES[fits.index(max(fits))])
    return found if found.columns("title") and found.columns(*_BESIDE_A_TITLE) else None


def why_not_read(top_rows: Sequence[Sequence[str]]) -> str:
    """What a table without a `header` lacks."""
    widest = max(top_rows[:ROWS_ABOVE], key=lambda cells: sum(map(bool, cells)), default=[])
    headings = ", ".join(f"“{tidy(cell)[:30]}”" for cell in widest[:8] if cell)
    has_title = any(vocabularies.label_key(cell) in vocabularies.LABELS["title"] for cell in widest)
    missing = "Authors, Year or DOI" if has_title else "Title"
    return (
        f"a table without a column headed {missing}. It starts with {headings}. Rename or add that heading."
    )


def entries(source: Source, head: Header, rows: Sequence[Row | Problem]) -> Iterator[Entry]:
    source.warnings += [
        f"No column headed {heading} was found, so these papers have no {heading.lower()}. "
        "If the table has one under another heading, rename that."
        for heading, fields in _NEEDED.items()
        if not head.columns(*fields)
    ]
    cells = [row.cells for row in rows if isinstance(row, Row)]
    readers = _cell_readers(head, cells)
    item_type = head.keys.index("itemtype") if "itemtype" in head.keys else None
    for done, row in enumerate(rows):
        source.progress(STAGE, done, len(rows))
        if isinstance(row, Problem):
            yield row
        elif row.cells != head.cells and "".join(row.cells).strip():
            if item_type is not None and "".join(row.cells[item_type : item_type + 1]).lower() in NO_PAPERS:
                continue
            given = [
                (head.keys[column], text)
                for column, read in readers.items()
                if column < len(row.cells)
                and (cell := row.cells[column].strip())
                and not _NOTHING.fullmatch(cell)
                for text in read(cell)
            ]
            yield named.record(named.Values(head.names, given, has_markup=True), row.where)


def _cell_readers(head: Header, rows: list[list[str]]) -> dict[int, Callable[[str], list[str]]]:
    """How each known column's cells are divided. One cell may be ambiguous, but its column seldom is."""

    def column(place: int) -> list[str]:
        return [cells[place] for cells in rows if place < len(cells)]

    readers: dict[int, Callable[[str], list[str]]] = dict.fromkeys(head.columns(*head.names), _one_value)
    readers |= dict.fromkeys(head.columns("year"), _year)
    readers |= dict.fromkeys(head.columns("pages", "issue"), _unless_a_date)
    readers |= dict.fromkeys(head.columns("tags", "headings", "collections"), _items)
    for place in head.columns("keywords"):
        readers[place] = _items if any(map(_LIST_MARK.search, column(place))) else _between_commas
    for place in head.columns("authors", "editors", "second_authors"):
        inverted = head.is_zotero or any(map(_INVERTED.match, column(place)))
        readers[place] = (
            _springer_names if "itemtitle" in head.keys else _inverted_names if inverted else _names
        )
    for place in head.columns("added"):
        day_in = day_reader(column(place))
        readers[place] = lambda cell, day_in=day_in: [day_in(cell)]  # type: ignore[misc]
    return readers


def _one_value(cell: str) -> list[str]:
    return [number[1] if (number := _WHOLE_NUMBER.fullmatch(cell)) else cell]


def _unless_a_date(cell: str) -> list[str]:
    """A spreadsheet takes pages 1-9 for a day, and which day depends on its country."""
    return [] if _DAY.fullmatch(cell) else _one_value(cell)


def _year(cell: str) -> list[str]:
    if grouped := _GROUPED_YEAR.fullmatch(cell):
        return [grouped[1] + grouped[2]]
    return [day_reader([])(cell) if _SERIAL_DAY.fullmatch(cell) else cell]


def _listed(cell: str) -> str:
    """A script may write its list as it stands: ['Ann Ash', 'Bo Birch']."""
    return re.sub(r"""['"], ?['"]""", ";", cell[2:-2]) if _PYTHON_LIST.fullmatch(cell) else cell


def _items(cell: str) -> list[str]:
    return _LIST_MARK.split(_listed(cell))


def _between_commas(cell: str) -> list[str]:
    return re.split("[,;，]", _listed(cell))


def _spelled(people: Sequence[Author]) -> list[str]:
    return [f"{one.family}, {one.given}" if one.given else named.whole(one.family) for one in people]


def _names(cell: str) -> list[str]:
    return _spelled(parse_names(_listed(cell)))


def _inverted_names(cell: str) -> list[str]:
    return _spelled(parse_names(cell, commas_invert=True))


def _springer_names(cell: str) -> list[str]:
    """Springer writes "Ann AshBo Birch". Each name has two words, which keeps "DuBois" whole."""
    if re.search("[,;]", cell):
        return _names(cell)
    names = [""]
    starts = [mark.start() for mark in _RUN_TOGETHER.finditer(cell) if cell[mark.start()].isupper()]
    for start, end in zip([0, *starts], [*starts, len(cell)], strict=True):
        piece = cell[start:end]
        if (
            " " in piece
            and " " in names[-1]
            and not re.search(r"\b\w\.$", names[-1])
            and not names[-1][-1].isupper()
        ):
            names.append("")
        names[-1] += piece
    return _names(";".join(names))
