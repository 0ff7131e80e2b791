"""Days as spreadsheets rewrite them."""

import re
from collections.abc import Callable
from datetime import date, timedelta

from spinshelf_engine.importers import fields

_YEAR_LAST = re.compile(r"\s*(\d\d?)([-./])(\d\d?)\2(\d{4}|\d\d)\b")
_SERIAL_DAY = re.compile(r"\s*(\d{5})(?:[.,]\d+)?\s*")
_SPREADSHEET_EPOCH = date(1899, 12, 30)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


def day_reader(cells: list[str]) -> Callable[[str], str]:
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
