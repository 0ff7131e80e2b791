"""What one cell holds: names, keywords, and numbers and days as spreadsheets rewrite them."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from datetime import date, timedelta

from spinshelf_engine.domain.records import Author
from spinshelf_engine.importers import fields, named
from spinshelf_engine.parsing.markup import plain
from spinshelf_engine.parsing.names import parse_names

_YEAR_LAST = re.compile(r"\s*(\d\d?)([-./])(\d\d?)\2(\d{4}|\d\d)\b")
_SERIAL_DAY = re.compile(r"\s*(\d{5})(?:[.,]\d+)?\s*")
_SPREADSHEET_EPOCH = date(1899, 12, 30)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_GROUPED = re.compile(r"(\d{1,3}(?:[,. '’]\d{3})+|\d+)(?:[.,]00?)?")
_EXPONENT = re.compile(r"(\d)(?:[.,](\d+))?[eE]\+0?(\d)")
_DAY = re.compile(r"\d{4}-\d\d-\d\d.*|\d\d?[-. ]+[A-Z][a-z]{2}|[A-Z][a-z]{2}-\d\d|\d+/\d+/\d+")
_PYTHON_LIST = re.compile(r"""\[(['"]).*['"]]""", re.DOTALL)
_RUN_TOGETHER = re.compile(r"(?<=[^\W\dA-Z_]|\.)(?<!\bMc)(?<!\bMac)(?=[^\W\d_a-z])")


def day_reader(cells: list[str]) -> Callable[[str], list[str]]:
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

    return lambda cell: [day_in(cell)]


def _spreadsheet_day(cell: str) -> str:
    """A count of days, or a date that names its month."""
    if serial := _SERIAL_DAY.fullmatch(cell):
        return (_SPREADSHEET_EPOCH + timedelta(int(serial[1]))).isoformat()
    month = next((number for number, name in enumerate(_MONTHS, 1) if name in cell.lower()), 0)
    day = re.search(r"(?<![\d:])\d\d?(?![\d:])", cell)
    return fields.day_in(f"{fields.year_in(cell)}-{month}-{day[0]}") if day else ""


def text(cell: str) -> list[str]:
    return [cell]


def number(cell: str) -> list[str]:
    """Nothing where digits are lost: pages 1-9 made into a day, or an id rounded to 3.1E+07."""
    cell = unicodedata.normalize("NFKC", cell)
    if grouped := _GROUPED.fullmatch(cell):
        return [re.sub(r"\D", "", grouped[1])]
    if short := _EXPONENT.fullmatch(cell):
        digits, length = short[1] + (short[2] or ""), int(short[3]) + 1
        return [digits.ljust(length, "0")[:length]] if len(digits) >= length or length <= 4 else []
    return [] if _DAY.fullmatch(cell) else [cell]


def year(cell: str) -> list[str]:
    if (day := _YEAR_LAST.match(cell)) and len(day[4]) == 2:
        return [("20" if int(day[4]) <= date.today().year % 100 + 1 else "19") + day[4]]
    (written,) = number(cell) or [cell]
    return [_spreadsheet_day(written) if _SERIAL_DAY.fullmatch(written) else written]


def _listed(cell: str) -> str:
    """Without markup, whose entities end in a semicolon. A script may write ['Ann Ash', 'Bo Birch']."""
    cell = "\n".join(map(plain, cell.split("\n")))
    return re.sub(r"""['"], ?['"]""", ";", cell[2:-2]) if _PYTHON_LIST.fullmatch(cell) else cell


def items(cell: str) -> list[str]:
    return re.split("[;；|\n]", _listed(cell))


def between_commas(cell: str) -> list[str]:
    return re.split(f";|[,，]{fields.OUTSIDE_BRACKETS}", _listed(cell))


def _spelled(people: Sequence[Author]) -> list[str]:
    return [f"{one.family}, {one.given}" if one.given else named.whole(one.family) for one in people]


def names(cell: str) -> list[str]:
    return _spelled(parse_names(_listed(cell)))


def inverted_names(cell: str) -> list[str]:
    return _spelled(parse_names(_listed(cell), commas_invert=True))


def name_order(column: list[str]) -> tuple[int, str]:
    """How many more of the clear cells start "Family, Given" than do not, and a cell that reads both ways."""
    lead, unclear = 0, ""
    for cell in map(_listed, column):
        people = parse_names(cell)
        if "," in cell and people != parse_names(cell, commas_invert=True):
            unclear = unclear or cell
        elif people and people[0].given:
            lead += 1 if cell.partition(",")[0].strip() == people[0].family else -1
    return lead, unclear


def springer_names(cell: str) -> list[str]:
    """Springer writes "Ann AshBo Birch". Each name has two words, which keeps "DuBois" whole."""
    if re.search("[,;]", cell := _listed(cell)):
        return names(cell)
    people = [""]
    starts = [mark.start() for mark in _RUN_TOGETHER.finditer(cell) if cell[mark.start()].isupper()]
    for start, end in zip([0, *starts], [*starts, len(cell)], strict=True):
        piece = cell[start:end]
        if (
            " " in piece
            and " " in people[-1]
            and not re.search(r"\b\w\.$", people[-1])
            and not people[-1][-1].isupper()
        ):
            people.append("")
        people[-1] += piece
    return names(";".join(people))
