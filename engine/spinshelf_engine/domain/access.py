"""Whether a paper can be read for free."""

from spinshelf_engine.domain import identifiers
from spinshelf_engine.domain.records import Record


def is_open_access(record: Record) -> bool:
    return bool(record.open_access_url) or any(
        name.startswith("arxiv:") for name in identifiers.assigned(record)
    )
