"""Paths' contributions, put into words with their evidence."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from spinshelf_engine.graph.arrays import Array
from spinshelf_engine.graph.spin import Spin
from spinshelf_engine.model.desk import Facet
from spinshelf_engine.model.ranking import Evidence, Kind, Reason
from spinshelf_engine.model.wording import listed, quoted
from spinshelf_engine.rank.catalogue import Path
from spinshelf_engine.rank.model import Corpus
from spinshelf_engine.rank.naming import Namer, row
from spinshelf_engine.rank.schema import AUTHORS_READING, NodeKind
from spinshelf_engine.rank.tracing import Trail, trace
from spinshelf_engine.rank.walks import Walker

_PAPER_KINDS = (NodeKind.PAPER, NodeKind.WORK)
_UNQUOTED = (NodeKind.AUTHOR, NodeKind.VENUE, NodeKind.COLLEAGUE)


class Share(NamedTuple):
    """One path's part in the scores of some papers."""

    path: Path
    contributions: Array
    mix: Array
    """How much each of the walker's columns counts in it."""


def path_reasons(
    corpus: Corpus, walker: Walker, papers: Array, shares: Iterable[Share]
) -> list[list[Reason]]:
    """For each paper, a reason for each path that contributes to it."""
    traced = []
    for path, contributions, mix in shares:
        places = np.flatnonzero(contributions)
        if len(places):
            trails = trace(walker, path.steps, papers[places], mix)
            traced.append((path, places.tolist(), contributions[places].tolist(), trails))
    needed: set[int] = set()
    for path, _, _, trails in traced:
        for trail in chain.from_iterable(trails):
            needed.update((trail.nodes[0], _naming_paper(corpus.spin, path, trail)))
    records = corpus.records(sorted(paper for paper in needed if paper < len(corpus.spin)))
    writer = _Writer(walker, Namer(corpus.spin, walker.reader, records), records.keys())
    reasons: list[list[Reason]] = [[] for _ in papers]
    for path, numbers, values, trails in traced:
        for number, reason in zip(numbers, writer.reasons(path, values, trails), strict=True):
            reasons[number].append(reason)
    return reasons


def adjustment(name: str, label: str, contribution: float, text: str) -> Reason:
    return Reason(name, label, Kind.ADJUSTMENT, contribution, text)


def largest_first(reasons: Iterable[Reason]) -> tuple[Reason, ...]:
    return tuple(sorted(reasons, key=lambda reason: -reason.contribution))


def _via_kind(path: Path) -> NodeKind | None:
    return path.steps[path.via - 1].relation.target if len(path.steps) > 1 else None


def _naming_paper(spin: Spin, path: Path, trail: Trail) -> int:
    """The paper whose record names the node in between."""
    if _via_kind(path) in (None, *_PAPER_KINDS):
        return trail.nodes[path.via]
    if path.steps[path.via].relation in AUTHORS_READING:
        return int(row(spin.authors.backward, trail.nodes[path.via])[0])
    return trail.nodes[path.via + 1]


class _Writer:
    def __init__(self, walker: Walker, namer: Namer, papers: Iterable[int]) -> None:
        self._namer, self._spin, self._reader = namer, walker.spin, walker.reader
        self._own = set(walker.reader.papers[walker.reader.wrote].tolist())
        positions = list(papers)
        self._ids = dict(zip(positions, walker.spin.ids(np.array(positions, np.int64)), strict=True))

    def reasons(self, path: Path, values: list[float], trails: list[list[Trail]]) -> Iterable[Reason]:
        kind, route = _via_kind(path), path.route
        is_on_candidate = path.via == len(path.steps) - 1 and path.steps[-1].relation not in AUTHORS_READING
        facet = Facet.__members__.get(kind.name) if kind and is_on_candidate else None
        for value, to_paper in zip(values, trails, strict=True):
            known = [trail for trail in to_paper if trail.nodes[0] in self._ids]
            evidence = [self._evidence(path, kind, trail) for trail in known]
            text = (
                self._sentence(path, kind, known[0], evidence)
                if known
                else "The papers behind this have changed."
            )
            yield Reason(
                path.name, path.label, path.kind, value, text, tuple(dict.fromkeys(evidence)), facet, route
            )

    def _evidence(self, path: Path, kind: NodeKind | None, trail: Trail) -> Evidence:
        start, node = trail.nodes[0], trail.nodes[path.via]
        via = self._namer.name(kind, node, _naming_paper(self._spin, path, trail)) if kind else None
        if via and kind is NodeKind.WORD:
            via = self._namer.in_both(via, start)
        return Evidence(
            self._ids[start],
            self._namer.title(start),
            via,
            self._ids.get(node) if kind in _PAPER_KINDS else None,
        )

    def _sentence(self, path: Path, kind: NodeKind | None, best: Trail, evidence: Sequence[Evidence]) -> str:
        title, via = quoted(evidence[0].title), evidence[0].via
        whose = "your own " if best.nodes[0] in self._own else "your " if self._reader.are_own else ""
        paper, papers = whose + title, f"your {self._reader.noun}"
        if "{vias}" in path.sentence:
            words = dict.fromkeys(item.via for item in evidence if item.via)
            some = (
                f"{papers}, such as {title}"
                if any(item.paper != evidence[0].paper for item in evidence)
                else paper
            )
            return path.sentence.format(vias=listed([quoted(word) for word in words]) or "words", some=some)
        yours = f"{best.starts} of {papers}, including {title}" if best.starts > 1 else paper
        if via is None:
            via = "a work outside your pool" if kind is NodeKind.WORK else "(since changed)"
        elif kind not in _UNQUOTED:
            via = quoted(via)
        return path.sentence.format(via=via, paper=paper, yours=yours)
