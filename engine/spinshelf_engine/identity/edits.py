"""Telling an edited entry from a new one, so that the paper keeps its id and its rating."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice

from spinshelf_engine.domain.records import Record
from spinshelf_engine.domain.sources import Statement
from spinshelf_engine.domain.text import fold, title_key
from spinshelf_engine.identity import same_paper, titles
from spinshelf_engine.identity.likeness import (
    differ,
    first_page,
    other_authors,
    same_authors,
    same_place,
    surname,
)

_MOST_COMPARED = 40
_Rounds = tuple[tuple[Callable[[Record], Iterable[str]], Callable[[Record, Record], object]], ...]
"""For each round, the clues that find records to compare, and the test that a pair must pass."""


def earlier_versions(
    new: Mapping[int, Record], gone: Sequence[Statement], *, same_text: bool = False
) -> dict[int, Statement]:
    """Pairs what came into a source with what left it, under the keys of `new`. The surest pairs are made first.

    A key alone proves little: Better BibTeX derives it from the fields, and deals "2020a" and "2020b" anew.
    It is enough only if both were read from the `same_text`.
    """
    return _paired(new, gone, (*_BY_CONTENT, (_key, _is_rewritten), *(_READ_AGAIN if same_text else ())))


def moved(new: Mapping[int, Record], gone: Sequence[Statement]) -> dict[int, Statement]:
    """The same for what left other sources, whose keys may mean anything."""
    return _paired(new, gone, _BY_CONTENT)


def _paired(new: Mapping[int, Record], gone: Sequence[Statement], rounds: _Rounds) -> dict[int, Statement]:
    paired: dict[int, Statement] = {}
    left = sorted(gone, key=lambda old: old.id)
    for clues, fits in rounds:
        waiting: dict[str, dict[int, Statement]] = defaultdict(dict)
        for old in left:
            for clue in clues(old.record):
                waiting[clue][old.id] = old
        for place, record in new.items() if left else ():
            if place in paired:
                continue
            near = (old for clue in clues(record) for old in islice(waiting[clue].values(), _MOST_COMPARED))
            if found := next((old for old in near if fits(old.record, record)), None):
                paired[place] = found
                for clue in clues(found.record):
                    waiting[clue].pop(found.id, None)
        taken = {old.id for old in paired.values()}
        left = [old for old in left if old.id not in taken]
    return paired


def are_alike(a: Record, b: Record) -> bool:
    """Whether nothing speaks against two records that once were one paper."""
    return titles.same(a.title, b.title) or bool(same_paper.match(a, b)) or _is_corrected(a, b)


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
    unchanged = (old.title, old.authors, old.year, old.doi) == (new.title, new.authors, new.year, new.doi)
    return bool(new.zotero_link or (unchanged and old.pages == new.pages) or same_paper.match(old, new))


def _is_corrected(old: Record, new: Record) -> bool:
    if not (old.title and new.title) or titles.is_generic(old.title):
        return False
    if titles.same(old.title, new.title):
        return same_authors(old, new) or (old.year == new.year and not same_paper.conflict(old, new))
    elsewhere = differ(first_page(old), first_page(new)) or same_paper.conflict(old, new)
    return same_authors(old, new) and titles.is_corrected(old.title, new.title) and not elsewhere


def _is_rewritten(old: Record, new: Record) -> bool:
    """Whether an entry that kept its key is still the same paper.

    Its authors and year cannot tell, since a key is made of them. The title must, or what only one paper has.
    """
    if same_paper.conflict(old, new):
        return False
    if not (old.title and new.title):
        # The key of a PDF is its file's name, which says nothing of what is saved under it.
        return not (new.is_from_a_pdf or other_authors(old, new))
    if titles.is_corrected(old.title, new.title):
        return not (other_authors(old, new) and old.year != new.year)
    one_text = old.abstract == new.abstract and (_has_own_abstract(old) or _has_own_abstract(new))
    return (one_text or same_place(old, new)) and not other_authors(old, new)


def _has_own_abstract(record: Record) -> bool:
    """Whether it takes up the title's words, as "No abstract available" and a publisher's notice do not."""
    title, abstract = (
        {word for word in fold(text).split() if len(word) > 4} for text in (record.title, record.abstract)
    )
    return len(title & abstract) >= max(2, len(title) / 3)


_BY_CONTENT: _Rounds = (
    (_key, _is_same_item),
    (lambda record: sorted(same_paper.marks(record)), same_paper.match),
    (_title_and_author, _is_corrected),
)
_READ_AGAIN: _Rounds = (
    (_key, lambda old, new: True),
    # Numbers survive any misreading of letters.
    (
        lambda r: [f"{r.year} {r.volume} {first_page(r)}"] if r.year else [],
        lambda old, new: titles.is_misread(old.title, new.title),
    ),
)
