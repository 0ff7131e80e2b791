"""Which format a file is in. Its content decides. A reader is loaded only when it is its turn."""

import re
from collections.abc import Iterator

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.importers import documents, foreign
from spinshelf_engine.importers.bibtex import BIBTEX
from spinshelf_engine.importers.source import Entry, Format, InputFile

_WORKBOOK = re.compile(
    rb"PK\x03\x04.*?(?:xl/|opendocument\.spreadsheet)|\xd0\xcf\x11\xe0.*?(?:W\0o\0r\0k\0b|B)\0o\0o\0k\0",
    re.DOTALL,
)


def _formats() -> Iterator[Format]:
    """Of two formats whose signs stand at the same place, the earlier one reads the file."""
    yield BIBTEX

    from spinshelf_engine.importers import tagged
    from spinshelf_engine.importers.structured import csl, objects, pool, xml, yaml_items
    from spinshelf_engine.importers.tables import delimited

    yield from (documents.BBL, *tagged.FORMATS, *xml.FORMATS)
    yield from (objects.BETTER_BIBTEX, objects.KEYED, pool.OPENALEX, csl.CSL_JSON, objects.PLAIN, pool.POOL)
    yield from (yaml_items.YAML, *delimited.FORMATS)


def recognised(source: InputFile) -> tuple[str, Iterator[Entry]]:
    if source.path and _is_workbook(source):
        from spinshelf_engine.importers.tables.workbook import read_workbook

        return "a workbook", read_workbook(source, source.path)
    if kind := foreign.binary_kind(source.head):
        raise InputError(f"{source.name} seems to be {kind}")
    opening = source.opening()
    if not opening.strip():
        raise InputError(f"{source.name} is empty.")
    first, first_place = None, len(opening)
    for file_format in _formats():
        if (sign := file_format.found_in(opening)) and sign.start() < first_place:
            first, first_place = file_format, sign.start()
            if not opening[:first_place].strip():
                break
    return (first.name, first.read(source)) if first else _without_a_sign(source, opening)


def _is_workbook(source: InputFile) -> bool:
    has_ending = source.name.lower().endswith((".xls", ".xlsx", ".xlsm", ".ods"))
    return bool(_WORKBOOK.match(source.head)) or (
        has_ending and source.head.startswith((b"PK\3\4", b"\xd0\xcf"))
    )


def _without_a_sign(source: InputFile, opening: str) -> tuple[str, Iterator[Entry]]:
    from spinshelf_engine.importers import id_list
    from spinshelf_engine.importers.documents import reference_list
    from spinshelf_engine.importers.tables import delimited, rows

    table = delimited.top_rows(opening)
    has_headings = bool(table) and sum(map(bool, table[0])) > 1 and not re.search(r"\d{4}", "".join(table[0]))
    may_be_a_list = not (has_headings or foreign.SCOPUS_TEXT.search(opening))
    if may_be_a_list and reference_list.is_list(opening):
        return "a reference list", reference_list.read_list(source)
    if may_be_a_list and id_list.is_id_list(opening):
        return "a list of identifiers", id_list.read_id_list(source)
    kind = foreign.text_kind(opening) or (rows.why_not_read(table) if table else foreign.plain_text(opening))
    raise InputError(f"{source.name} holds no records. It seems to be {kind}")
