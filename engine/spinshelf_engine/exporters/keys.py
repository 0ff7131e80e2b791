"""Citation keys that do not collide."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from spinshelf_engine.domain import identifiers
from spinshelf_engine.domain.records import Record
from spinshelf_engine.domain.text import romanised
from spinshelf_engine.exporters.types import kind_of

_VALID = re.compile(r"[\w:.+/&!?*;|-]+")
_MACHINE_MADE = re.compile(r"[2-9A-NP-Z]{8}|W?\d+|rayyan-\d+|https?:.*|2-s2\.0-\d+|WOS:\w+")
"""A Zotero item key, a database's id or a record number."""
_SMALL_WORDS = frozenset({"a", "an", "the", "on", "of", "in", "to", "for", "and"})


class Unused:
    """Deals out keys that differ from the taken ones, and from each other, in more than letter case."""

    def __init__(self, taken: Iterable[str]) -> None:
        self._taken = {key.lower() for key in taken}
        self._repeats: Counter[str] = Counter()

    def key_for(self, record: Record) -> str:
        is_id = identifiers.of_pool_id(record.key) in identifiers.assigned(record)
        key = stem = (not is_id and own(record)) or _made_up(record)
        while key.lower() in self._taken:
            self._repeats[stem] += 1
            key = f"{stem}-{self._repeats[stem] + 1}"
        self._taken.add(key.lower())
        return key


def with_citation_keys(records: Sequence[Record]) -> list[Record]:
    """For a file that stands alone. A key that a person chose is kept by the first record that has it."""
    first = {
        own(record).lower(): place for place, record in reversed(list(enumerate(records))) if own(record)
    }
    keeping, unused = set(first.values()), Unused(first)
    return [
        replace(record, key=own(record) if place in keeping else unused.key_for(record), kind=kind_of(record))
        for place, record in enumerate(records)
    ]


def own(record: Record) -> str:
    """The key that a person chose for it, or ""."""
    key = record.citation_key or record.key
    is_pool_id = not record.kind and identifiers.of_pool_id(key) in identifiers.assigned(record)
    return key if _VALID.fullmatch(key) and not (_MACHINE_MADE.fullmatch(key) or is_pool_id) else ""


def _made_up(record: Record) -> str:
    """Such as "heer2010tour"."""
    people = record.authors or record.editors
    family = romanised(people[0].family) if people else ""
    word = next((word for word in romanised(record.title).split() if word not in _SMALL_WORDS), "")
    return re.sub("[^a-z0-9]", "", f"{family[:30] or 'anon'}{record.year or ''}{word[:30]}")
