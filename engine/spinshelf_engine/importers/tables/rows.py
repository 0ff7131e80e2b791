"""A table's rows as records, by the headings of its columns."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from spinshelf_engine.domain.records import Problem, Record
from spinshelf_engine.domain.text import tidy
from spinshelf_engine.importers import named, screened, vocabularies
from spinshelf_engine.importers.fields import NO_PAPERS
from spinshelf_engine.importers.source import STAGE, Entry, InputFile
from spinshelf_engine.importers.tables import cells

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
_TOTAL = re.compile(r"(?:grand |sub)?totals?|sum", re.IGNORECASE)
_CELLS_TO_JUDGE = 1000
_WORD = re.compile(r"\w")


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


def header(headings: Sequence[str]) -> Header | None:
    """These cells as headings, if they name a title and something else that a paper has."""
    keys = list(map(vocabularies.label_key, headings))
    fits = [len(known.intersection(keys)) for known in _KNOWN]
    found = Header(headings, keys, _VOCABULARIES[fits.index(max(fits))])
    return found if found.columns("title") and found.columns(*_BESIDE_A_TITLE) else None


def why_not_read(top_rows: Sequence[Sequence[str]]) -> str:
    """What a table without a `header` lacks."""
    widest = max(top_rows[:ROWS_ABOVE], key=lambda row: sum(map(bool, row)), default=[])
    headings = ", ".join(f"“{tidy(cell)[:30]}”" for cell in widest[:8] if cell)
    has_title = any(vocabularies.label_key(cell) in vocabularies.LABELS["title"] for cell in widest)
    missing = "Authors, Year or DOI" if has_title else "Title"
    return (
        f"a table without a column headed {missing}. It starts with {headings}. Rename or add that heading."
    )


def entries(source: InputFile, head: Header, rows: Sequence[Row | Problem]) -> Iterator[Entry]:
    source.warnings += [
        f"No column headed {heading} was found, so these papers have no {heading.lower()}. "
        "If the table has one under another heading, rename that."
        for heading, fields in _NEEDED.items()
        if not head.columns(*fields)
    ]
    readers = _cell_readers(source, head, [row.cells for row in rows if isinstance(row, Row)])
    item_type = head.keys.index("itemtype") if "itemtype" in head.keys else None
    decided = screened.columns(head.cells)
    for done, row in enumerate(rows):
        source.progress(STAGE, done, len(rows))
        if isinstance(row, Problem):
            yield row
        elif row.cells != head.cells and any(map(_WORD.search, row.cells)):
            if item_type is not None and "".join(row.cells[item_type : item_type + 1]).lower() in NO_PAPERS:
                continue
            given = [
                (head.keys[column], text)
                for column, cell in enumerate(map(str.strip, row.cells))
                if cell and column in readers and not _NOTHING.fullmatch(cell)
                for text in readers[column](cell)
            ]
            entry = named.record(named.Values(head.names, given, has_markup=True), row.where)
            if isinstance(entry, Record):
                entry = screened.with_columns(entry, decided, row.cells)
            if not (
                _TOTAL.fullmatch(row.cells[0].strip(": "))
                and (isinstance(entry, Problem) or not (entry.title and entry.authors))
            ):
                yield entry


def _cell_readers(
    source: InputFile, head: Header, rows: list[list[str]]
) -> dict[int, Callable[[str], list[str]]]:
    """How each known column's cells are divided. One cell may be ambiguous, but its column seldom is."""

    def column(place: int) -> list[str]:
        return [row[place] for row in rows if place < len(row)]

    readers: dict[int, Callable[[str], list[str]]] = dict.fromkeys(head.columns(*head.names), cells.text)
    readers |= dict.fromkeys(head.columns("year"), cells.year)
    readers |= dict.fromkeys(head.columns("volume", "issue", "pages", "last_page", "pmid"), cells.number)
    readers |= dict.fromkeys(head.columns("tags", "headings", "collections"), cells.items)
    for place in head.columns("keywords"):
        is_divided = any(len(cells.items(cell)) > 1 for cell in column(place))
        readers[place] = cells.items if is_divided else cells.between_commas
    for place in head.columns("authors", "editors", "second_authors"):
        if "itemtitle" in head.keys:
            readers[place] = cells.springer_names
        elif head.is_zotero:
            readers[place] = cells.inverted_names
        else:
            lead, unclear = cells.name_order(column(place)[:_CELLS_TO_JUDGE])
            readers[place] = cells.inverted_names if lead > 0 else cells.names
            if unclear and not lead:
                source.warnings.append(
                    f"“{tidy(unclear)[:80]}” may be one person or two, and was read as two. "
                    "If it is one, put a semicolon after the name."
                )
    for place in head.columns("added"):
        readers[place] = cells.day_reader(column(place))
    return readers
