"""Decisions as a table for a spreadsheet."""

import csv
import io
from collections.abc import Iterable
from typing import NamedTuple

from spinshelf_engine.domain.records import Paper

_COLUMNS = ("id", "decision", "date", "topic", "note", "title", "authors", "year", "venue", "doi", "abstract")
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


class Row(NamedTuple):
    paper: Paper
    decision: str
    at: str
    topic: str
    note: str


def write(rows: Iterable[Row]) -> str:
    """With a byte order mark, without which Excel would not read it as UTF-8."""
    table = io.StringIO()
    writer = csv.writer(table, quoting=csv.QUOTE_ALL, lineterminator="\n")
    writer.writerow(_COLUMNS)
    for paper, *decided in rows:
        record = paper.record
        authors = "; ".join(", ".join(filter(None, (each.family, each.given))) for each in record.authors)
        described = (record.title, authors, str(record.year or ""), record.venue, record.doi, record.abstract)
        writer.writerow(map(_as_text, (str(paper.id), *decided, *described)))
    return "\ufeff" + table.getvalue()


def _as_text(cell: str) -> str:
    """A spreadsheet would run a cell such as "=1+1", even in quotes."""
    is_formula = cell.lstrip().startswith(_FORMULA_STARTS) or cell.startswith(("\t", "\r"))
    return f"'{cell}" if is_formula else cell
