"""One sentence for each card: what would convince a colleague."""

from collections import Counter
from collections.abc import Iterator

from spinshelf_engine.rank.explain.ties import VERSION, Tie, Ties

_CLAUSES = 2
_SUBJECTS = dict.fromkeys(("by", "cited", "tagged", "published"), "it is ") | dict.fromkeys(
    ("cites", "shares", "has", "may"), "it "
)
_TIRED, _LATEST = 2, 12
"""An author or tag that so many of the latest headlines have had gives way to something else."""


class Headlines:
    """Words the cards of one list, from the top down, so that they do not repeat each other."""

    def __init__(self) -> None:
        self._sentences: set[str] = set()
        self._chosen: list[list[Tie]] = []

    @property
    def latest(self) -> list[Tie]:
        """What the last headline says."""
        return self._chosen[-1]

    def next(self, ties: Ties, paper: int) -> str:
        repeat = None
        for chosen in self._choices(ties, paper):
            sentence = _sentence(ties, paper, chosen)
            if sentence not in self._sentences:
                break
            repeat = repeat or (sentence, chosen)
        else:
            sentence, chosen = repeat or (ties.none, [])
        self._sentences.add(sentence)
        self._chosen.append(chosen)
        return sentence

    def _choices(self, ties: Ties, paper: int) -> Iterator[list[Tie]]:
        """The best wording first. Likenesses cost more than counts, and are sought only if they are needed."""
        said = Counter(tie.subject for chosen in self._chosen[-_LATEST:] for tie in chosen if tie.subject)
        counts = list(ties.countable(paper))
        usable = [tie for tie in counts if tie.essential or said[tie.subject] < _TIRED]
        lead = [tie for tie in usable if tie.essential] or usable[:1]
        above = [tie.kind for chosen in self._chosen[-1:] for tie in chosen]
        if len(lead) >= _CLAUSES or any(tie.kind == VERSION for tie in lead):
            yield lead
        elif lead:
            for tie in usable:
                if tie is not lead[0] and tie.kind != lead[0].kind and [lead[0].kind, tie.kind] != above:
                    yield [each for each in usable if each is tie or each is lead[0]]
            if lead[0].among is not None and (lead[0].subject or [lead[0].kind] != above):
                yield lead
        tired = []
        for tie in ties.likenesses(paper):
            if said[tie.subject] >= _TIRED:
                tired.append(tie)
            elif not lead or tie.kind:
                yield [*lead, tie]
        if lead or counts:
            yield lead or counts[:1]
        yield from ([*lead, tie] for tie in tired)


def _further(first: Tie, tie: Tie) -> str:
    verb, _, rest = tie.text.partition(" ")
    if verb == "cites" and first.text.startswith(verb):
        return f", and {rest} in all" if tie.kind == "cites" and tie.among is not None else f", and {rest}"
    return f"; {_SUBJECTS.get(verb, '')}{tie.text}"


def _sentence(ties: Ties, paper: int, chosen: list[Tie]) -> str:
    first, *rest = chosen
    text = first.text
    if not rest and first.among is not None:
        text += f", including {ties.title(ties.nearest(paper, first.among))}"
    is_placed = bool(ties.whose.place) and text.endswith(ties.whose.place) and first.kind != "author"
    for tie in rest:
        text += tie.sequel if is_placed and tie.sequel else _further(first, tie)
        is_placed = False
    return f"{text[0].upper()}{text[1:]}."
