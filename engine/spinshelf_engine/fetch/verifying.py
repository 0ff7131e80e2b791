"""Whether what a service found is the user's paper. A wrong match is worse than none."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from spinshelf_engine.domain.records import Record
from spinshelf_engine.domain.text import fold
from spinshelf_engine.identity import same_paper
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
    fitting = [record for record in found if same_paper.match(own, record)]
    for is_better in (
        lambda record: not same_paper.is_preprint(record),
        lambda record: record.year == own.year,
    ):
        fitting = list(filter(is_better, fitting)) or fitting
    if len(fitting) == 1:
        return Verdict(match=fitting[0])
    return Verdict(doubt=next(iter(fitting or [record for record in found if _resembles(own, record)]), None))


def _resembles(own: Record, other: Record) -> bool:
    """Whether it is worth asking the user: nearly the same title, by somebody of the same name."""
    main_title = replace(other, title=other.title.partition(":")[0])
    if same_paper.match(own, main_title):
        return True
    ours, theirs = (set(fold(record.title).split()) for record in (own, other))
    names = [{surname(author) for author in record.authors} for record in (own, other)]
    same_people = bool(names[0] & names[1]) or not all(names)
    return same_people and len(ours & theirs) >= _SHARED_WORDS * len(ours | theirs) > 0
