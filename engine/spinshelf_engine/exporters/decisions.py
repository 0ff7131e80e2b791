"""Decisions as a table or as RIS, in forms that a spreadsheet, ASReview and Spinshelf itself can read."""

import csv
import io
import json
from collections.abc import Iterable
from typing import NamedTuple

from msgspec.structs import replace

from spinshelf_engine.domain.records import Paper
from spinshelf_engine.domain.user_data import Rating
from spinshelf_engine.exporters import ris

_COLUMNS = (
    *("id", "decision", "date", "topic", "note", "title", "authors", "year", "venue", "doi", "abstract"),
    *("volume", "issue", "pages", "tags"),
)
_OF_A_REVIEW = ("record_id", "file", "screening", "reason", "included")
_FORMULA_STARTS = tuple("=+-@＝＋－＠")
_WORDS = {Rating.KEEP: "include", Rating.LATER: "maybe", Rating.DISMISS: "exclude", None: ""}
_ASREVIEW = {Rating.KEEP: ("1", "ASReview_relevant"), Rating.DISMISS: ("0", "ASReview_irrelevant")}
_NOT_SEEN = ("", "ASReview_not_seen")
"""ASReview has no maybe."""


class Row(NamedTuple):
    paper: Paper
    decision: Rating | None
    at: str
    topic: str
    note: str
    reason: str = ""
    records: tuple[tuple[str, str], ...] = ()
    """In a review, the own id and the file of the study's record and of each duplicate."""


def write(rows: Iterable[Row], *, of_a_review: bool = False) -> str:
    """With a byte order mark, without which Excel would not read it as UTF-8."""
    table = io.StringIO()
    writer = csv.writer(table, quoting=csv.QUOTE_ALL, lineterminator="\n")
    writer.writerow(_COLUMNS + _OF_A_REVIEW if of_a_review else _COLUMNS)
    for row in rows:
        record = row.paper.record
        authors = "; ".join(", ".join(filter(None, (each.family, each.given))) for each in record.authors)
        cells = [str(row.paper.id), row.decision or "", row.at, row.topic, row.note]
        cells += record.title, authors, str(record.year or ""), record.venue, record.doi, record.abstract
        cells += record.volume, record.issue, record.pages, "; ".join(record.tags)
        if of_a_review:
            cells += ("; ".join(column) for column in zip(*row.records, strict=True))
            cells += _WORDS[row.decision], row.reason, _label(row)[0]
        writer.writerow(map(_as_text, cells))
    return "\ufeff" + table.getvalue()


def write_ris(rows: Iterable[Row]) -> str:
    return "\n".join(map(_ris_entry, rows))


def _ris_entry(row: Row) -> str:
    said = {
        "screening": _WORDS[row.decision],
        "reason": row.reason,
        # In quotes, a note keeps its line breaks.
        "note": row.note and json.dumps(row.note, ensure_ascii=False),
        "records": "; ".join(f"{own_id} in {file}" for own_id, file in row.records),
    }
    notes = [f"Spinshelf {name}: {text}" for name, text in said.items() if text]
    return ris.entry(replace(row.paper.record, key=row.records[0][0]), [_label(row)[1], *notes])


def _label(row: Row) -> tuple[str, str]:
    return _ASREVIEW.get(row.decision, _NOT_SEEN) if row.decision else _NOT_SEEN


def _as_text(cell: str) -> str:
    """A spreadsheet would run a cell such as "=1+1", even in quotes."""
    is_formula = cell.lstrip().startswith(_FORMULA_STARTS) or cell.startswith(("\t", "\r"))
    return f"'{cell}" if is_formula else cell
