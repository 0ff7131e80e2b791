"""Citation keys that do not collide."""

import re
from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from spinshelf_engine.domain import identifiers
from spinshelf_engine.domain.records import Record
from spinshelf_engine.domain.text import romanised
from spinshelf_engine.exporters.types import kind_of

_VALID = re.compile(r"[\w:.+/&!?*;|-]+")
_MACHINE_MADE = re.compile(r"[2-9A-NP-Z]{8}|W?\d+|rayyan-\d+|https?:.*|2-s2\.0-\d+|WOS:\w+")
"""A Zotero item key, a database's id or a record number."""
_SMALL_WORDS = frozenset({"a", "an", "the", "on", "of", "in", "to", "for", "and"})


def with_citation_keys(records: Sequence[Record]) -> list[Record]:
    """The user's own keys are kept, since their manuscripts cite them. BibTeX ignores letter case."""
    records = [replace(record, key=record.citation_key or record.key) for record in records]
    owners: dict[str, int] = {}
    for position, record in enumerate(records):
        if _is_own_key(record):
            owners.setdefault(record.key.lower(), position)
    keyed = []
    repeats: Counter[str] = Counter()
    for position, record in enumerate(records):
        key = stem = record.key if _is_own_key(record) else _made_up(record)
        while owners.setdefault(key.lower(), position) != position:
            repeats[stem] += 1
            key = f"{stem}-{repeats[stem] + 1}"
        keyed.append(replace(record, key=key, kind=kind_of(record)))
    return keyed


def _is_own_key(record: Record) -> bool:
    is_pool_id = not record.kind and identifiers.of_pool_id(record.key) in identifiers.assigned(record)
    return bool(_VALID.fullmatch(record.key)) and not _MACHINE_MADE.fullmatch(record.key) and not is_pool_id


def _made_up(record: Record) -> str:
    """Such as "heer2010tour"."""
    people = record.authors or record.editors
    family = romanised(people[0].family) if people else ""
    word = next((word for word in romanised(record.title).split() if word not in _SMALL_WORDS), "")
    return re.sub("[^a-z0-9]", "", f"{family[:30] or 'anon'}{record.year or ''}{word[:30]}")
