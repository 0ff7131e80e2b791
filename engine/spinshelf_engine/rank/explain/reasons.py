"""Paths' contributions, put into words with their evidence."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from spinshelf_engine.domain.preferences import Facet
from spinshelf_engine.domain.ranking import Evidence, Kind, Reason
from spinshelf_engine.domain.wording import listed, quoted
from spinshelf_engine.graph.arrays import Array
from spinshelf_engine.graph.spin import Spin
from spinshelf_engine.rank.catalogue import Path
from spinshelf_engine.rank.explain.naming import Namer, without_parts
from spinshelf_engine.rank.explain.tracing import Trails, trace
from spinshelf_engine.rank.model import Corpus
from spinshelf_engine.rank.reader import NOBODY, Reader
from spinshelf_engine.rank.schema import AUTHORS_READING, KNOWS, PUBLISHED, TAG_OF, WROTE, NodeKind
from spinshelf_engine.rank.walks import Walker

_PAPER_KINDS = (NodeKind.PAPER, NodeKind.WORK)
_FACETS = {WROTE: Facet.AUTHOR, TAG_OF: Facet.TAG, PUBLISHED: Facet.VENUE}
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
            traced.append(
                (
                    path,
                    places,
                    contributions[places],
                    trace(walker, path.evidence_steps or path.steps, papers[places], mix),
                )
            )
    named = [
        part for path, _, _, t in traced for part in (t.nodes[:, 0], _naming_papers(corpus.spin, path, t))
    ]
    needed = np.unique(np.concatenate([NOBODY, *named]))
    writer = _Writer(corpus, walker.reader, needed[needed < len(corpus.spin)])
    reasons: list[list[Reason]] = [[] for _ in papers]
    for path, places, contributions, trails in traced:
        for place, reason in zip(places.tolist(), writer.reasons(path, contributions, trails), strict=True):
            reasons[place].append(reason)
    return reasons


def adjustment(name: str, label: str, contribution: float, text: str) -> Reason:
    return Reason(name, label, Kind.ADJUSTMENT, contribution, text)


def largest_first(reasons: Iterable[Reason]) -> tuple[Reason, ...]:
    return tuple(sorted(reasons, key=lambda reason: -reason.contribution))


def _via_kind(path: Path) -> NodeKind | None:
    return path.steps[path.via - 1].relation.target if len(path.steps) > 1 else None


def _facet(path: Path) -> Facet | None:
    """Set if the node in between is an author, tag or venue of the candidate itself."""
    is_last = path.via == len(path.steps) - 1
    return _FACETS.get(path.steps[-1].relation) if is_last else None


def _naming_papers(spin: Spin, path: Path, trails: Trails) -> Array:
    """For each trail, the paper whose record names the node in between."""
    between = trails.nodes[:, path.via]
    if _via_kind(path) in (None, *_PAPER_KINDS):
        return between
    if path.steps[path.via].relation in AUTHORS_READING:
        wrote = spin.authors.backward
        return np.asarray(wrote.indices[wrote.indptr[between]])
    return trails.nodes[:, path.via + 1]


class _Writer:
    def __init__(self, corpus: Corpus, reader: Reader, papers: Array) -> None:
        records = corpus.records(papers.tolist())
        self._spin, self._reader, self._namer = corpus.spin, reader, Namer(corpus.spin, reader, records)
        self._own = set(corpus.spin.ids(reader.papers[reader.wrote]))
        ids = zip(papers.tolist(), corpus.spin.ids(papers), strict=True)
        self._papers = {at: (paper_id, self._namer.title(at)) for at, paper_id in ids if at in records}

    def reasons(self, path: Path, contributions: Array, trails: Trails) -> Iterator[Reason]:
        evidence: list[list[Evidence]] = [[] for _ in contributions]
        sentences = ["The papers behind this have been removed."] * len(contributions)
        strongest: dict[int, int] = {}
        for trail, (owner, item) in enumerate(
            zip(trails.owners.tolist(), self._evidence(path, trails), strict=True)
        ):
            if item and item not in evidence[owner]:
                evidence[owner].append(item)
                strongest.setdefault(owner, trail)
        kind, facet, route = _via_kind(path), _facet(path), path.route
        counts, verbs = trails.starts.tolist(), self._verbs(path, trails)
        for owner, trail in strongest.items():
            sentences[owner] = self._sentence(path, kind, evidence[owner], counts[trail], verbs[trail])
        for value, text, items in zip(contributions.tolist(), sentences, evidence, strict=True):
            yield Reason(path.name, path.label, path.kind, value, text, tuple(items), facet, route)

    def _verbs(self, path: Path, trails: Trails) -> list[str]:
        """For each trail, how an author who knows the candidate does so."""
        if path.steps[-1].relation is not KNOWS or not len(trails.nodes):
            return [""] * len(trails.nodes)
        wrote = self._spin.authors.forward[trails.nodes[:, -1], trails.nodes[:, -2]]
        return ["wrote" if each else "has cited" for each in wrote.tolist()]

    def _evidence(self, path: Path, trails: Trails) -> Iterator[Evidence | None]:
        """None for a trail from a paper that was deleted after the graph was built."""
        kind = _via_kind(path)
        is_paper, is_word = kind in _PAPER_KINDS, kind is NodeKind.WORD
        name = cache(self._namer.name)
        columns = trails.nodes[:, 0], trails.nodes[:, path.via], _naming_papers(self._spin, path, trails)
        for start, node, on_paper in zip(*(column.tolist() for column in columns), strict=True):
            via_paper, via = self._papers.get(node, (None, None)) if is_paper else (None, None)
            if kind and not is_paper:
                via = name(kind, node, on_paper)
            if via and is_word:
                via = self._namer.in_both(via, start)
            yield Evidence(*self._papers[start], via, via_paper) if start in self._papers else None

    def _sentence(
        self, path: Path, kind: NodeKind | None, evidence: Sequence[Evidence], count: int, knows: str
    ) -> str:
        best = evidence[0]
        title, via = quoted(best.title), best.via
        whose = "your own " if best.paper in self._own else "your " if self._reader.are_own else ""
        paper, papers = whose + title, f"your {self._reader.noun}"
        if kind is NodeKind.WORD:
            words = without_parts([item.via for item in evidence if item.via and item.paper == best.paper])
            via = listed([quoted(word) for word in words]) or "words"
        elif via is None:
            via = "a work outside your pool" if kind is NodeKind.WORK else "(since changed)"
        elif kind not in _UNQUOTED:
            via = quoted(via)
        yours = f"{count} of {papers}, including {title}" if count > 1 else paper
        return path.sentence.format(via=via, paper=paper, yours=yours, knows=knows)
