"""Whether a paper can be read for free, or is on the machine."""

from spinshelf_engine.domain import identifiers
from spinshelf_engine.domain.records import Record


def has_own_pdf(record: Record) -> bool:
    return bool(record.file or record.zotero_pdf_link)


def is_open_access(record: Record) -> bool:
    return bool(record.open_access_url) or any(
        name.startswith("arxiv:") for name in identifiers.assigned(record)
    )
