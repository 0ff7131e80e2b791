"""RIS. It has no place for collections."""

from collections.abc import Sequence

from spinshelf_engine.domain import kinds
from spinshelf_engine.domain.records import Author, Record
from spinshelf_engine.domain.text import tidy
from spinshelf_engine.exporters.shared import as_rich_text, as_text, public_ids


def write(records: Sequence[Record]) -> str:
    return "\n".join(map(entry, records))


def entry(record: Record, notes: Sequence[str] = ()) -> str:
    ris_type = kinds.RIS.name(record.kind)
    first_page, _, last_page = record.pages.partition("–")
    if last_page == first_page or "–" in last_page:
        first_page, last_page = record.pages, ""
    # A lone keyword is split at semicolons when it is read, and a repeated one is not.
    tags = record.tags * 2 if len(record.tags) == 1 and ";" in record.tags[0] else record.tags
    lines = [
        ("TY", ris_type),
        ("ID", record.key),
        ("TI", as_text(record.title)),
        *(("AU", _name(author)) for author in record.authors),
        *(("ED", _name(editor)) for editor in record.editors),
        ("PY", str(record.year or "")),
        ("T2", as_text(record.venue)),
        ("VL", record.volume),
        ("IS", record.issue),
        ("SP", first_page),
        ("EP", last_page),
        ("PB", as_text(record.publisher)),
        ("SN", record.isbn),
        ("SN", record.issn),
        ("DO", record.doi),
        ("UR", record.url),
        *(("AN", name) for name in public_ids(record)),
        ("M3", {"GEN": kinds.named(record.kind), "UNPB": "Preprint"}.get(ris_type, "")),
        ("AB", as_rich_text(record.abstract)),
        *(("KW", as_text(tag)) for tag in tags),
        *(("N1", note) for note in notes),
    ]
    return "".join(f"{tag}  - {tidy(text)}\n" for tag, text in lines if text) + "ER  - \n"


def _name(person: Author) -> str:
    """An organisation ends in a comma and doubles its own, so that EndNote keeps it whole."""
    if person.given:
        return as_text(f"{person.family}, {person.given}")
    return as_text(person.family.replace(",", ",,") + ",")
