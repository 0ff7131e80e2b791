"""Which format a file is in. Its content decides."""

import re
from collections.abc import Iterator

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.importers import documents, foreign, tagged
from spinshelf_engine.importers.bibtex import BIBTEX
from spinshelf_engine.importers.id_list import is_id_list, read_id_list
from spinshelf_engine.importers.source import Entry, Source
from spinshelf_engine.importers.structured import objects, xml
from spinshelf_engine.importers.structured.csl import CSL_JSON
from spinshelf_engine.importers.structured.pool import OPENALEX, POOL
from spinshelf_engine.importers.structured.yaml_items import YAML
from spinshelf_engine.importers.tables import delimited, rows, workbook

FORMATS = (
    *(BIBTEX, documents.BBL, *tagged.FORMATS, *xml.FORMATS),
    *(objects.BETTER_BIBTEX, objects.KEYED, OPENALEX, CSL_JSON, objects.PLAIN, POOL, YAML),
    *delimited.FORMATS,
)
"""Of two formats whose signs stand at the same place, the earlier one reads the file."""


def recognised(source: Source) -> tuple[str, Iterator[Entry]]:
    if source.path and workbook.is_workbook(source):
        return workbook.NAME, workbook.read_workbook(source, source.path)
    if kind := foreign.binary_kind(source.head):
        raise InputError(f"{source.name} seems to be {kind}")
    opening = source.opening()
    if not opening.strip():
        raise InputError(f"{source.name} is empty.")
    first, first_place = None, len(opening)
    for file_format in FORMATS:
        if first_place and (sign := file_format.found_in(opening)) and sign.start() < first_place:
            first, first_place = file_format, sign.start()
    if first:
        return first.name, first.read(source)
    table = delimited.top_rows(opening)
    has_headings = bool(table) and sum(map(bool, table[0])) > 1 and not re.search(r"\d{4}", "".join(table[0]))
    if not has_headings and documents.is_reference_list(opening):
        return "a reference list", documents.read_reference_list(source)
    if not has_headings and is_id_list(opening):
        return "a list of identifiers", read_id_list(source)
    kind = foreign.text_kind(opening) or (rows.why_not_read(table) if table else foreign.plain_text(opening))
    raise InputError(f"{source.name} holds no records. It seems to be {kind}")
