"""What all the export formats write alike."""

from spinshelf_engine.domain import identifiers
from spinshelf_engine.domain.records import Record
from spinshelf_engine.domain.text import tidy
from spinshelf_engine.parsing.markup import plain, shielded, unstyled


def public_ids(record: Record) -> list[str]:
    """The identifiers that mean something to another program, unlike a pool file's own."""
    return [name for name in record.ids if identifiers.parse_labelled(name) == name]


def as_text(text: str) -> str:
    """One line that stays text where only italics and scripts are read as markup."""
    return shielded(tidy(text), unstyled)


def as_rich_text(text: str) -> str:
    """One line that stays text where HTML is read."""
    return shielded(tidy(text), plain)
