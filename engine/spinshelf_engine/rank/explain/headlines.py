"""One sentence for each card: what would convince a colleague."""

from collections import Counter
from collections.abc import Iterable, Iterator

from spinshelf_engine.rank.explain.ties import Tie, Ties

_CLAUSES = 2
_TIRED = 3
"""An author, tag or phrase that so many of the latest headlines have had gives way to something else."""
_LATEST = 15


class Headlines:
    """Words the cards of one list, from the top down, so that they do not repeat each other."""

    def __init__(self) -> None:
        self._sentences: set[str] = set()
        self._subjects: list[list[str]] = []

    def next(self, ties: Ties, paper: int) -> str:
        first = None
        for chosen in self._choices(ties, paper):
            sentence = _sentence(ties, paper, chosen)
            first = first or (sentence, chosen)
            if sentence not in self._sentences:
                break
        else:
            sentence, chosen = first or (f"Nothing links it to {ties.whose.all}.", [])
        self._sentences.add(sentence)
        self._subjects.append([tie.subject for tie in chosen if tie.subject])
        return sentence

    def _choices(self, ties: Ties, paper: int) -> Iterator[list[Tie]]:
        """The best wording first. Likenesses cost more than counts, and are sought only if they are needed."""
        said = Counter(subject for subjects in self._subjects[-_LATEST:] for subject in subjects)

        def fresh_first(found: Iterable[Tie]) -> Iterator[Tie]:
            tired = []
            for tie in found:
                if said[tie.subject] < _TIRED:
                    yield tie
                else:
                    tired.append(tie)
            yield from tired

        counts = list(ties.countable(paper))
        essential = [tie for tie in counts if tie.essential]
        optional = [tie for tie in counts if not tie.essential and said[tie.subject] < _TIRED]
        # One author is enough for a sentence.
        optional = [
            tie
            for at, tie in enumerate(optional)
            if not (tie.subject and any(t.subject for t in optional[:at]))
        ]
        picked = essential + optional[: max(_CLAUSES - len(essential), 0)]
        chosen = [tie for tie in counts if any(tie is each for each in picked)]
        if len(chosen) > 1 or (chosen and (chosen[0].among is not None or not chosen[0].essential)):
            yield chosen
        lead = essential or chosen[:1] or counts[:1]
        if chosen and len(lead) == 1 and lead[0].among is not None:
            yield lead
        yield from ([*lead, tie] for tie in fresh_first(ties.likenesses(paper)))
        if lead:
            yield lead


def _sentence(ties: Ties, paper: int, chosen: list[Tie]) -> str:
    first, *rest = chosen
    is_placed = bool(ties.whose.place) and ties.whose.place in first.text
    clauses = [first.text, *((tie.short if is_placed else "") or tie.text for tie in rest)]
    if not rest and first.among is not None:
        clauses[0] += f", including {ties.title(ties.nearest(paper, first.among))}"
    text = (", and " if len(clauses) == _CLAUSES else "; ").join(clauses)
    return f"{text[0].upper()}{text[1:]}."
