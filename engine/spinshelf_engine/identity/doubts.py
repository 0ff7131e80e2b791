"""Finding the pairs of papers that are kept apart and may yet be one."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

from spinshelf_engine.domain.sources import Statement
from spinshelf_engine.identity import same_paper, titles

_MOST_PER_CLUE = 40
"""What more papers share, such as a supplement's DOI, says little about any two of them."""


def doubtful_pairs(said: Sequence[Statement]) -> list[tuple[Statement, Statement]]:
    """One pair of records for each pair of papers, in order of arrival."""
    sharing: defaultdict[str, dict[int, Statement]] = defaultdict(dict)
    for statement in said:
        for clue in _clues(statement):
            sharing[clue].setdefault(statement.paper_id, statement)
    found: dict[frozenset[int], tuple[Statement, Statement]] = {}
    for alike in sharing.values():
        for a, b in combinations(alike.values(), 2) if len(alike) <= _MOST_PER_CLUE else ():
            pair = frozenset((a.paper_id, b.paper_id))
            if pair not in found and _is_worth_asking(a, b):
                found[pair] = a, b
    return sorted(found.values(), key=lambda pair: (pair[0].id, pair[1].id))


def _clues(statement: Statement) -> Iterator[str]:
    """More than its marks: a title's start and its end find one that is cut short or has a prefix."""
    yield from sorted(same_paper.marks(statement.record))
    if key := titles.key(statement.record.title):
        yield f"<{key[: titles.DISTINCTIVE_LETTERS]}"
        yield f">{key[-titles.DISTINCTIVE_LETTERS :]}"


def _is_worth_asking(a: Statement, b: Statement) -> bool:
    """Two that match are apart because a third record spoke against it, or because the user separated them."""
    if same_paper.match(a.record, b.record):
        return not (a.pinned and b.pinned)
    return same_paper.is_doubtful(a.record, b.record)
