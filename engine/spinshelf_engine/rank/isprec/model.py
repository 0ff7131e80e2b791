"""`isprec` walks with equal edge-type weights, and `isprec++` with learned ones."""

from dataclasses import dataclass, replace

import numpy as np

from spinshelf_engine.domain.progress import Progress
from spinshelf_engine.domain.ranking import Kind, Learned, Reason
from spinshelf_engine.domain.wording import counted
from spinshelf_engine.graph.arrays import Array, largest
from spinshelf_engine.rank import catalogue
from spinshelf_engine.rank.catalogue import Path
from spinshelf_engine.rank.explain.reasons import Share, largest_first, path_reasons
from spinshelf_engine.rank.isprec import bpr
from spinshelf_engine.rank.isprec.walk import EDGE_TYPES, Network
from spinshelf_engine.rank.model import Corpus, Request, Scores
from spinshelf_engine.rank.reader import Reader
from spinshelf_engine.rank.schema import LINKED_BY_CITATION
from spinshelf_engine.rank.walks import Walker

TWO_CITATIONS_AWAY = Path(
    "two-citations-away",
    "two citations away",
    Kind.NEIGHBOUR,
    (LINKED_BY_CITATION(), LINKED_BY_CITATION(leave=1)),
    "Citations link it to {via}, and that to {yours}.",
)


def _as_walked_here(path: Path) -> Path:
    """The catalogue's wording, with the discounts of a random walk."""
    first, *rest = (step.relation for step in path.steps)
    return replace(path, steps=(first(), *(relation(leave=1) for relation in rest)), evidence_steps=())


META_PATHS = (
    *map(
        _as_walked_here,
        (
            catalogue.CITED_BY_YOURS,
            catalogue.CITES_YOURS,
            catalogue.SAME_AUTHOR,
            catalogue.SAME_VENUE,
            catalogue.SHARED_TAG,
            catalogue.COLLEAGUE,
        ),
    ),
    TWO_CITATIONS_AWAY,
)
"""The paper's Table 1, with U-P-P told apart by the direction of the citation."""


@dataclass(frozen=True)
class Isprec:
    learns: bool

    def learn(self, corpus: Corpus, reader: Reader, progress: Progress) -> Learned:
        if not self.learns:
            return Learned(_named(bpr.EQUAL), False, "This model always uses equal weights.")
        batches = bpr.batches(corpus.spin, reader, progress)
        if not batches:
            note = f"Learning takes {bpr.FEWEST_PAPERS} library papers that the pool has too, so weights are equal."
            return Learned(_named(bpr.EQUAL), False, note)
        examples = counted(sum(batch.positives for batch in batches), "library paper")
        return Learned(_named(bpr.fit(batches)), True, f"The weights were learned from {examples}.")

    def learns_for_all(self, reader: Reader) -> bool:
        return len(reader.colleagues) >= bpr.CROWD

    def weights(self, reader: Reader, learned: Learned | None) -> dict[str, float]:
        return learned.weights if learned else _named(bpr.EQUAL)

    def score(self, corpus: Corpus, reader: Reader, request: Request, learned: Learned | None) -> Scores:
        weights = self.weights(reader, learned) | dict(request.overrides)
        theta = np.array([weights[name] for name in EDGE_TYPES])
        network = Network.of(corpus.spin, reader)
        parts = network.split(theta)
        totals = np.sum(list(parts.values()), axis=0)
        eligible = np.flatnonzero(request.eligible(corpus.spin, reader))
        papers = np.union1d(eligible[largest(totals[eligible], max(request.count, 1000))], request.also)

        def explain(places: Array) -> list[tuple[Reason, ...]]:
            # A preference for less of something lowers its papers afterwards; this walk passes through it all the same.
            walker = Walker(corpus.spin, replace(reader, preferences=()), network.starts(theta)[None])
            shares = [Share(path, parts[path.name][papers[places]], np.ones(1)) for path in META_PATHS]
            return [
                largest_first(reasons) for reasons in path_reasons(corpus, walker, papers[places], shares)
            ]

        by_path = {path: parts[path.name][papers] for path in META_PATHS}
        return Scores(papers, totals[papers], totals[papers] > 0, explain, by_path)


def _named(theta: Array) -> dict[str, float]:
    return dict(zip(EDGE_TYPES, theta.tolist(), strict=True))


ISPREC = Isprec(learns=False)
ISPREC_PLUS_PLUS = Isprec(learns=True)
