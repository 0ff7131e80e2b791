"""Telling an edited entry from a new one, so that the paper keeps its id and its rating."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

from spinshelf_engine.domain.records import Record
from spinshelf_engine.domain.sources import Statement
from spinshelf_engine.domain.text import title_key
from spinshelf_engine.identity import same_paper, titles
from spinshelf_engine.identity.likeness import differ, first_page, same_authors, surname

_MOST_COMPARED = 40


def earlier_versions(new: Mapping[int, Record], gone: Sequence[Statement]) -> dict[int, Statement]:
    """Pairs what came into a source with what left it, under the keys of `new`. The surest pairs are made first.

    A key alone proves little: Better BibTeX derives it from the fields, and deals "2020a" and "2020b" anew.
    """
    paired: dict[int, Statement] = {}
    for clues, fits in _ROUNDS if gone else ():
        taken = {old.id for old in paired.values()}
        waiting = defaultdict(list)
        for old in gone:
            for clue in clues(old.record) if old.id not in taken else ():
                waiting[clue].append(old)
        for place, record in new.items():
            if place in paired:
                continue
            near = (old for clue in clues(record) for old in waiting[clue][:_MOST_COMPARED])
            if found := next((old for old in near if old.id not in taken and fits(old.record, record)), None):
                paired[place] = found
                taken.add(found.id)
    return paired


def parts_them(old: Record, new: Record, companion: Record) -> bool:
    """Whether an edit took away the reason for which the entry was merged with another record."""
    if same_paper.match(new, companion) or not same_paper.match(old, companion):
        return False
    ours, theirs = new.title, companion.title
    return (
        titles.are_siblings(ours, theirs)
        or not titles.similar(ours, theirs)
        or same_paper.conflict(new, companion)
    )


def _key(record: Record) -> list[str]:
    return [record.key] if record.key else []


def _title_and_author(record: Record) -> list[str]:
    return [title_key(record.title), *(f"{surname(a)} {record.year}" for a in record.authors[:1])]


def _is_same_item(old: Record, new: Record) -> bool:
    """Zotero's keys, unlike citation keys, are never dealt again."""
    return bool(old.zotero_link or same_paper.match(old, new))


def _is_corrected(old: Record, new: Record) -> bool:
    if not (old.title and new.title) or titles.is_generic(old.title):
        return False
    if titles.same(old.title, new.title):
        return same_authors(old, new) or (old.year == new.year and not same_paper.conflict(old, new))
    moved = differ(first_page(old), first_page(new)) or same_paper.conflict(old, new)
    return same_authors(old, new) and titles.nearly_same(old.title, new.title) and not moved


def _is_rewritten(old: Record, new: Record) -> bool:
    """Whether an entry that kept its key is still the same paper."""
    same_people = bool(old.authors) and (old.authors, old.year) == (new.authors, new.year)
    return (same_people or titles.similar(old.title, new.title)) and not same_paper.conflict(old, new)


_ROUNDS: tuple[tuple[Callable[[Record], Iterable[str]], Callable[[Record, Record], object]], ...] = (
    (_key, _is_same_item),
    (lambda record: sorted(same_paper.marks(record)), same_paper.match),
    (_title_and_author, _is_corrected),
    (_key, _is_rewritten),
)
