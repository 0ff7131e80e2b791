"""Walks that start from a text: to the papers closest to it, and on to what those build on."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from spinshelf_engine.domain.ranking import Evidence, Kind, Reason
from spinshelf_engine.domain.wording import listed, quoted
from spinshelf_engine.graph.arrays import Array, largest
from spinshelf_engine.graph.spin import Spin
from spinshelf_engine.graph.terms import Spellings
from spinshelf_engine.rank.explain.naming import row, without_parts
from spinshelf_engine.rank.model import Corpus

_CLOSEST = 30
_SHOWN = 5


class TextPath(NamedTuple):
    name: str
    label: str
    kind: Kind
    route: str


TEXT_PATHS = (
    TextPath("matches-text", "matches your text", Kind.WORDS, "Q-W-P"),
    TextPath("cited-by-closest", "cited by the closest papers", Kind.NEIGHBOUR, "Q-W-P-P"),
)


def relevance(spin: Spin, text: str) -> Array:
    """For every paper, how alike its title and abstract are to the text: from 0, no word in common, to 1."""
    found: Array = spin.words @ spin.lexicon.of_text(text).toarray()[0]
    return found


class FromText:
    def __init__(self, spin: Spin, text: str) -> None:
        self._spin, self._text = spin, text
        alike = relevance(spin, text)
        closest = largest(alike, _CLOSEST)
        self._closest = closest[alike[closest] > 0]
        cited = spin.citations.forward[self._closest].T @ alike[self._closest]
        self.reached = np.stack([each / (each.max(initial=0) or 1) for each in (alike, 0.6 * cited)], axis=1)
        """Papers × `TEXT_PATHS`."""

    def reasons(self, corpus: Corpus, paper: int, contributions: Array) -> Iterator[Reason]:
        for path, value, tell in zip(
            TEXT_PATHS, contributions.tolist(), (self._words, self._citers), strict=True
        ):
            if value:
                text, evidence = tell(corpus, paper)
                yield Reason(path.name, path.label, path.kind, value, text, evidence, route=path.route)

    def _words(self, corpus: Corpus, paper: int) -> tuple[str, tuple[Evidence, ...]]:
        lexicon, spellings = self._spin.lexicon, Spellings(self._text)
        shared = self._spin.words[[paper]].multiply(lexicon.of_text(self._text)).tocsr()
        terms = lexicon.terms[shared.indices[largest(shared.data, _SHOWN)]].tolist()
        words = without_parts([word for word in map(spellings.of, terms) if word])[:3]
        return f"It shares {listed([quoted(word) for word in words])} with your text.", ()

    def _citers(self, corpus: Corpus, paper: int) -> tuple[str, tuple[Evidence, ...]]:
        citers = self._closest[np.isin(self._closest, row(self._spin.citations.backward, paper))]
        records = corpus.records(citers[:_SHOWN].tolist())
        ids = self._spin.ids(np.array(list(records), np.int64))
        evidence = tuple(
            Evidence(n, record.title, None) for n, record in zip(ids, records.values(), strict=True)
        )
        named = f"{', including' if len(citers) > 1 else ':'} {quoted(evidence[0].title)}" if evidence else ""
        return (
            f"It is cited by {len(citers)} of the {len(self._closest)} papers closest to your text{named}.",
            evidence,
        )
