"""The labels on cards: a handful, and only those that set a paper apart within its list."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from spinshelf_desktop.look import wording
from spinshelf_engine.domain.ranking import Kind, Reason

_PLAIN = {
    Kind.NEIGHBOUR: "indirect citation",
    Kind.AUTHOR: "same author",
    Kind.TAG: "shared tag",
    Kind.VENUE: "same venue",
    Kind.WORDS: "similar subject",
}
_EXCEPTIONS = {"colleague": "colleague", "co-author": "", "tag-in-text": ""}
"""The paths of which their kind's label would not be true."""
_FEWEST = 5
"""In a shorter list nothing is usual."""
_ABOVE_USUAL, _NEARLY_ALL = 0.08, 0.75
_MOST = 3

Mark = tuple[Kind, str]


class Labels:
    def __init__(self, listed: Sequence[Sequence[Reason]] = ()) -> None:
        """Learns what is usual in a list from the reasons of its papers."""
        listed = [reasons for reasons in listed if reasons]
        self._usual: dict[Mark, float] = defaultdict(float)
        self._common: set[Mark] = set()
        if len(listed) >= _FEWEST:
            for mark, share in (each for reasons in listed for each in _shares(reasons).items()):
                self._usual[mark] += share / len(listed)
            borne = Counter(mark for reasons in listed for mark in self.of(reasons))
            self._common = {mark for mark, count in borne.items() if count >= _NEARLY_ALL * len(listed)}

    def of(self, reasons: Sequence[Reason]) -> list[Mark]:
        """What the headline says, and then what makes more of this paper's score than is usual."""
        excess = {mark: share - self._usual[mark] for mark, share in _shares(reasons).items()}
        marks = [_mark(reason) for reason in wording.telling(reasons) if reason.leads]
        marks += sorted((mark for mark in excess if excess[mark] >= _ABOVE_USUAL), key=lambda at: -excess[at])
        return [mark for mark in dict.fromkeys(marks) if mark[1] and mark not in self._common][:_MOST]


def _mark(reason: Reason) -> Mark:
    # A citation's own label says which way it points, and at what: the library, a topic or a manuscript.
    plain = reason.label if reason.kind is Kind.CITATION else _PLAIN.get(reason.kind, "")
    return reason.kind, _EXCEPTIONS.get(reason.path, plain)


def _shares(reasons: Sequence[Reason]) -> dict[Mark, float]:
    shares: dict[Mark, float] = defaultdict(float)
    for reason, share in wording.shares(reasons):
        shares[_mark(reason)] += max(share, 0)
    return shares
