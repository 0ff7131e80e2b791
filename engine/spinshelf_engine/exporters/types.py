"""The type of a paper from a pool file, which names none."""

import re

from spinshelf_engine.domain import identifiers, kinds
from spinshelf_engine.domain.records import Record
from spinshelf_engine.identity.same_paper import is_preprint_server

_MEETING = re.compile(r"\b(?:conf(?:erence)?|symp(?:osium)?|workshops?|congress|meeting)\b", re.IGNORECASE)


def kind_of(record: Record) -> str:
    """A bibliography needs one, and the venue is all that can tell it."""
    if record.kind or not record.venue or identifiers.of_pool_id(record.key) not in record.ids:
        return record.kind
    if is_preprint_server(record.venue):
        return kinds.PREPRINT
    return "paper-conference" if _MEETING.search(record.venue) else "article-journal"
