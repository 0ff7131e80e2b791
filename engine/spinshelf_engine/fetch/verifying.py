"""Whether what a service found is the user's paper. A wrong match is worse than none."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from spinshelf_engine.domain import identifiers
from spinshelf_engine.domain.records import Record
from spinshelf_engine.domain.text import fold, title_key
from spinshelf_engine.identity import same_paper, titles
from spinshelf_engine.identity.likeness import surname

_SHARED_WORDS = 0.7


class Verdict(NamedTuple):
    match: Record | None = None
    doubt: Record | None = None


def by_identifier(own: Record, found: Record | None) -> Verdict:
    """Even an identifier can be wrong: mistyped, copied from another entry, or that of the whole book."""
    if found is None:
        return Verdict()
    return Verdict(match=found) if same_paper.match(own, found) else Verdict(doubt=found)


def by_title(own: Record, found: Sequence[Record]) -> Verdict:
    fitting = [record for record in found if same_paper.match(own, record) or _is_printed_there(own, record)]
    for is_better in (
        lambda record: not same_paper.is_preprint(record),
        lambda record: record.year == own.year,
    ):
        fitting = list(filter(is_better, fitting)) or fitting
    if len(fitting) == 1:
        return Verdict(match=fitting[0])
    return Verdict(doubt=next(iter(fitting or [record for record in found if _resembles(own, record)]), None))


def has_place(record: Record) -> bool:
    return bool(record.authors and record.year and record.volume and record.pages)


def _is_printed_there(own: Record, other: Record) -> bool:
    """For a printed reference, which may have no title, or one that was cut in the wrong place."""
    if not (has_place(own) and has_place(other)) or (
        own.title and titles.are_siblings(own.title, other.title)
    ):
        return False
    places = {identifiers.of_place(r.authors[0].family, r.year or 0, r.volume, r.pages) for r in (own, other)}
    shorter, longer = sorted((title_key(own.title), title_key(other.title)), key=len)
    return len(places) == 1 and longer.startswith(shorter) and not same_paper.conflict(own, other)


def _resembles(own: Record, other: Record) -> bool:
    """Whether it is worth asking the user: nearly the same title, by somebody of the same name."""
    main_title = replace(other, title=other.title.partition(":")[0])
    if same_paper.match(own, main_title):
        return True
    ours, theirs = (set(fold(record.title).split()) for record in (own, other))
    names = [{surname(author) for author in record.authors} for record in (own, other)]
    same_people = bool(names[0] & names[1]) or not all(names)
    return same_people and len(ours & theirs) >= _SHARED_WORDS * len(ours | theirs) > 0
