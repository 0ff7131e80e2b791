"""Paths' contributions, put into words with their evidence."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from msgspec import structs

from spinshelf_engine.domain.preferences import Facet
from spinshelf_engine.domain.ranking import Evidence, Kind, Reason
from spinshelf_engine.domain.records import Record
from spinshelf_engine.domain.wording import listed, quoted
from spinshelf_engine.graph.arrays import Array
from spinshelf_engine.graph.namesakes import is_doubtful
from spinshelf_engine.graph.spin import Spin
from spinshelf_engine.rank.catalogue import MATCHES_MEANING, MEANING_OF_CLOSEST, SIMILAR_MEANING, Path
from spinshelf_engine.rank.explain.generic_words import is_generic
from spinshelf_engine.rank.explain.naming import Namer, Whose, is_telling_tag, without_parts
from spinshelf_engine.rank.explain.phrases import WORTH_NAMING, shared_with_text, vocabulary_of
from spinshelf_engine.rank.explain.tracing import Trails, trace
from spinshelf_engine.rank.model import Corpus
from spinshelf_engine.rank.reader import NOBODY, Reader
from spinshelf_engine.rank.schema import (
    AUTHORS_READING,
    PUBLISHED,
    TAG_OF,
    TITLE_WORD_OF,
    WROTE,
    NodeKind,
)
from spinshelf_engine.rank.walks import Walker

_PAPER_KINDS = (NodeKind.PAPER, NodeKind.WORK)
_FACETS = {WROTE: Facet.AUTHOR, TAG_OF: Facet.TAG, PUBLISHED: Facet.VENUE}
_PHRASES = 3
_LONGEST_SENTENCE = 300
_UNQUOTED = (NodeKind.AUTHOR, NodeKind.VENUE, NodeKind.COLLEAGUE)


class Share(NamedTuple):
    """One path's part in the scores of some papers."""

    path: Path
    contributions: Array
    mix: Array
    """How much each of the walker's rows counts in it."""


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


def text_reason(corpus: Corpus, path: Path, text: str, paper: int, contribution: float) -> Reason:
    """For a path that leads straight from a text to a paper."""
    sentence = path.sentence
    if path is not MATCHES_MEANING:
        shared = shared_with_text(corpus.spin, text, corpus.records([paper]).get(paper, Record()))[0]
        sentence = sentence.format(via=shared or "only common words")
    return Reason(path.name, path.label, path.kind, contribution, sentence, route=path.route)


def with_quotation(corpus: Corpus, text: str, paper: int, reasons: tuple[Reason, ...]) -> tuple[Reason, ...]:
    """One reason by meaning gets the abstract's closest sentence. That runs the encoder, so it is done last."""
    starts: list[tuple[Reason, str | int]] = [
        (each, text) for each in reasons if each.path == MATCHES_MEANING.name
    ]
    starts += [
        (each, start)
        for each in reasons
        if each.path in (SIMILAR_MEANING.name, MEANING_OF_CLOSEST.name)
        for start in corpus.spin.known_positions(item.paper for item in each.evidence[:1]).tolist()
    ]
    record = corpus.records([paper]).get(paper, Record())
    if not (starts and record.abstract and (meaning := corpus.meaning())):
        return reasons
    reason, start = starts[0]
    said = f"{reason.text} Its abstract says: {quoted(meaning.closest_sentence(record, start), _LONGEST_SENTENCE)}"
    return tuple(structs.replace(each, text=said) if each is reason else each for each in reasons)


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
        self._records, self._whose = records, Whose(reader)
        self._own = set(corpus.spin.ids(reader.papers[reader.wrote]))
        ids = zip(papers.tolist(), corpus.spin.ids(papers), strict=True)
        self._papers = {at: (paper_id, self._namer.title(at)) for at, paper_id in ids if at in records}

    def reasons(self, path: Path, contributions: Array, trails: Trails) -> Iterator[Reason]:
        found: list[list[int]] = [[] for _ in contributions]
        for trail, owner in enumerate(trails.owners.tolist()):
            found[owner].append(trail)
        counts, nodes = trails.starts.tolist(), trails.nodes.tolist()
        items, facet = list(self._evidence(path, trails)), _facet(path)
        for value, its_trails in zip(contributions.tolist(), found, strict=True):
            walks = {trail: item for trail in its_trails if (item := items[trail])}
            evidence, sentence = [], "The papers behind this have been removed."
            if walks:
                wording, walks = self._convincing(path, walks, nodes)
                evidence, first = list(dict.fromkeys(walks.values())), next(iter(walks))
                if _via_kind(path) is NodeKind.WORD:
                    wording, evidence = self._phrases(path, [nodes[trail] for trail in walks], evidence)
                sentence = self._sentence(path, wording, evidence, counts[first])
            yield Reason(
                path.name,
                self._whose.label(path.label),
                path.kind,
                value,
                sentence,
                tuple(evidence),
                facet,
                path.route,
            )

    def _convincing(
        self, path: Path, walks: dict[int, Evidence], nodes: list[list[int]]
    ) -> tuple[str, dict[int, Evidence]]:
        """The walks through a tag that tells, or an author who is beyond doubt; if none is, a sentence that says so."""
        facet = _facet(path)
        if facet is Facet.TAG:
            wording = "It shares only a broad tag, {via}, with {yours}."
            sure = {
                at: it
                for at, it in walks.items()
                if is_telling_tag(self._spin, nodes[at][path.via], it.via or "")
            }
        elif facet is Facet.AUTHOR:
            wording = "Its author {via} may be the one who wrote {yours}, or a namesake."
            sure = {at: it for at, it in walks.items() if not self._is_doubtful(*nodes[at])}
        else:
            return path.sentence, walks
        return (path.sentence, sure) if sure else (wording, walks)

    def _is_doubtful(self, ours: int, author: int, theirs: int) -> bool:
        name, other = (self._namer.name(NodeKind.AUTHOR, author, paper) for paper in (ours, theirs))
        return not (name and other) or is_doubtful(name, self._records[ours], other, self._records[theirs])

    def _phrases(
        self, path: Path, trails: list[list[int]], traced: list[Evidence]
    ) -> tuple[str, list[Evidence]]:
        """For each of the nearest papers, the phrases that it shares, in place of the words that weighed most."""
        theirs, titles_only = (
            self._records.get(trails[0][-1], Record()),
            path.steps[-1].relation is TITLE_WORD_OF,
        )
        shared = {
            start: vocabulary_of(self._spin).shared(
                self._records[start], theirs, titles_only=titles_only, every=True
            )
            for start in dict.fromkeys(trail[0] for trail in trails)
        }
        telling = {start: [each for each in found if each.is_telling] for start, found in shared.items()}
        shared = telling if any(telling.values()) else shared
        best = {start: found[0].weight for start, found in shared.items() if found}
        least = WORTH_NAMING * max(best.values(), default=0)
        evidence: list[Evidence] = []
        for start in best:
            found = [each for each in shared[start] if each.weight >= least]
            evidence += [
                Evidence(*self._papers[start], each.text) for each in found[: 1 if evidence else _PHRASES]
            ]
        # Phrases are cut at spaces, which some scripts lack.
        evidence = evidence or [item for item in traced if item.via and not is_generic(item.via)]
        if evidence:
            return path.sentence, evidence
        what = "title" if titles_only else "wording"
        return f"Its {what} is somewhat like that of {{paper}}.", [structs.replace(traced[0], via=None)]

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

    def _sentence(self, path: Path, wording: str, evidence: Sequence[Evidence], count: int) -> str:
        best, kind = evidence[0], _via_kind(path)
        title, via = quoted(best.title), best.via
        paper = f"your paper {title}" if best.paper in self._own else self._whose.one(title)
        if kind is NodeKind.WORD:
            words = without_parts([item.via for item in evidence if item.via and item.paper == best.paper])
            via = listed([quoted(word) for word in words])
        elif via is None:
            via = "a work that Spinshelf has no record of" if kind is NodeKind.WORK else "(since changed)"
        elif kind not in _UNQUOTED:
            via = quoted(via)
        yours = f"{self._whose.some(count)}, including {title}" if count > 1 else paper
        return wording.format(via=via, paper=paper, yours=yours)
