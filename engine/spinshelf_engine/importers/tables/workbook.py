"""Excel and LibreOffice workbooks. Every visible sheet with the right headings is read."""

import zipfile
from collections.abc import Iterator
from pathlib import Path

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.importers import limits, workers
from spinshelf_engine.importers.source import Entry, InputFile
from spinshelf_engine.importers.tables import rows

MOST_CELLS = 5_000_000
SECONDS = 60


def read_workbook(source: InputFile, path: Path) -> Iterator[Entry]:
    # A few bytes can ask the library for more memory than there is, which ends its process.
    sheets = workers.one(_sheets, path, source.progress, SECONDS)
    unread = []
    for name, table in sheets.items():
        headers = ((top, rows.header(cells)) for top, cells in enumerate(table[: rows.ROWS_ABOVE], 1))
        top, head = next((found for found in headers if found[1]), (0, None))
        if head:
            sheet = f"sheet “{name}”, " if len(sheets) > 1 else ""
            below = [rows.Row(f"{sheet}row {row}", cells) for row, cells in enumerate(table[top:], top + 1)]
            yield from rows.entries(source, head, below)
        else:
            unread.append(name)
    if len(unread) == len(sheets):
        what = rows.why_not_read(max(sheets.values(), key=len)) if sheets else "an empty workbook."
        raise InputError(f"{source.name} holds no records. It seems to be {what}")
    source.warnings += [
        f"The sheet “{name}” was left out: it has no columns such as Title and Authors." for name in unread
    ]


def _sheets(path: Path) -> dict[str, list[list[str]]]:
    import python_calamine as calamine

    too_large = InputError(
        f"It passes the limits for a workbook: {limits.FILE_BYTES // 2**20} MB unpacked, and "
        f"{MOST_CELLS:,} cells. Split it, or save it as CSV."
    )
    sheets, cells = {}, 0
    try:
        if _unpacked_size(path) > limits.FILE_BYTES:
            raise too_large
        with (
            path.open("rb") as file,
            calamine.CalamineWorkbook.from_filelike(file) as book,
        ):
            for about in book.sheets_metadata:
                if (
                    about.visible == calamine.SheetVisibleEnum.Visible
                    and about.typ == calamine.SheetTypeEnum.WorkSheet
                ):
                    sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
                    if not sheet.end:
                        continue
                    if (cells := cells + (sheet.end[0] + 1) * (sheet.end[1] + 1)) > MOST_CELLS:
                        raise too_large
                    sheets[about.name] = [
                        list(map(str, row)) for row in sheet.to_python(skip_empty_area=False)
                    ]
    except (calamine.CalamineError, zipfile.BadZipFile) as error:
        if "limit exceeded" in str(error):
            raise too_large from error
        raise InputError(
            "It is damaged, or locked with a password. Save it again as .xlsx or CSV."
        ) from error
    return sheets


def _unpacked_size(path: Path) -> int:
    if not zipfile.is_zipfile(path):
        return path.stat().st_size
    with zipfile.ZipFile(path) as archive:
        return sum(part.file_size for part in archive.infolist())
