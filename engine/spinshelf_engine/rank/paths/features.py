"""A reader's shortlist, and how strongly each path reaches each paper on it."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from spinshelf_engine.graph.arrays import Array, largest, locate
from spinshelf_engine.graph.spin import Spin, degrees_at
from spinshelf_engine.rank.catalogue import PATHS, SIMILAR_MEANING, SIMILAR_WORDS, TEXT_PATHS, Path
from spinshelf_engine.rank.likeness import guessed, peak
from spinshelf_engine.rank.model import Corpus
from spinshelf_engine.rank.paths.adjustments import ADJUSTMENTS, SHORTLIST
from spinshelf_engine.rank.reader import NOBODY, Reader
from spinshelf_engine.rank.walks import Walk, Walker

STARTS = ("all", "last-year", "own")
"""Each path is walked from the whole library, its latest year of additions, and the reader's own papers."""
CURVES = ("linear", "concave")

_MOST = 10
"""A path is scaled so that its strongest candidates average 1. No other paper gets more than this."""
_SPARE = 30
"""Each rating makes room on the shortlist. Walking to this many more papers at once is quicker than to each in turn."""


class Feature(NamedTuple):
    name: str
    group: str
    """The path or adjustment whose reason it is part of."""
    start: str = ""


def walks_of(paths: tuple[Path, ...]) -> list[tuple[Path, Walk]]:
    return [(path, walk) for path in paths for walk in (path.steps, *path.twins)]


@cache
def features_of(paths: tuple[Path, ...] = PATHS) -> list[Feature]:
    """The columns of `Shortlist.features`."""
    walked = [
        Feature(f"{path.name}{f'~{twin}' if twin else ''}/{start}/{curve}", path.name, start)
        for curve in CURVES
        for path in paths
        for twin in range(1 + len(path.twins))
        for start in STARTS
    ]
    return walked + [Feature(adjustment.name, adjustment.name) for adjustment in ADJUSTMENTS]


TEXT_FEATURES = [
    *(Feature(f"{path.name}/{curve}", path.name, "text") for curve in CURVES for path in TEXT_PATHS),
    *(Feature(adjustment.name, adjustment.name) for adjustment in ADJUSTMENTS),
]


class Walks:
    """Every walk from one reader's papers. A start that the library says nothing about is the whole library."""

    def __init__(self, corpus: Corpus, reader: Reader) -> None:
        years_ago = np.nanmax(reader.added, initial=-np.inf) - reader.added
        distinct, rows = [np.ones(len(reader.papers), bool)], [0]
        for mask in (years_ago < 1, reader.wrote):
            is_new = mask.any() and not mask.all()
            distinct += [mask] if is_new else []
            rows.append(len(distinct) - 1 if is_new else 0)
        self.walker = Walker(corpus.spin, reader, np.array(distinct) * reader.interest, corpus.meaning())
        self.start_rows = np.array(rows)
        """For each start, its row in the walker. Starts that are alike share one."""
        self._papers = self._reached = NOBODY

    def at(self, papers: Array, soon: Array) -> Array:
        """Walks × starts × papers. `soon` are those that the next call may ask for."""
        if not len(papers) or (locate(self._papers, papers) < 0).any():
            self._papers = np.union1d(papers, soon)
            self._reached = np.array([self.walker.at(walk, self._papers) for _, walk in walks_of(PATHS)])
        return self._reached.take(locate(self._papers, papers), 2)[:, self.start_rows]


@dataclass(frozen=True)
class Shortlist:
    papers: Array
    features: Array
    scales: Array
    """Walks × starts: what each was divided by."""
    walker: Walker
    start_rows: Array


def shortlist(
    corpus: Corpus,
    reader: Reader,
    eligible: Array,
    *,
    size: int = SHORTLIST,
    also: Array = NOBODY,
    first: Array = NOBODY,
    walks_from: Walks | None = None,
) -> Shortlist:
    """The most promising of the eligible papers, in turns with as many that come `first`, and `also` others.

    Scales come from the first `SHORTLIST` papers alone, so that asking for more changes no score.
    """
    spin, walking = corpus.spin, walks_from or Walks(corpus, reader)
    walker = walking.walker
    size = max(size, SHORTLIST)
    promising, spare = np.split(_promising(walker, eligible, size + _SPARE), [size])
    if len(first):
        promising = _in_turns(first, promising) if len(reader.papers) else first
    papers = np.concatenate([promising, np.setdiff1d(also, promising)])
    usual = slice(min(len(promising), SHORTLIST) or None)

    walks = walks_of(PATHS)
    raw = walking.at(papers, spare)
    if walker.meaning:
        owners = [path for path, _ in walks]
        words, known = raw[owners.index(SIMILAR_WORDS)], walker.meaning.known[papers]
        for rows in raw[owners.index(SIMILAR_MEANING) :]:
            rows[:] = [guessed(*each, known, usual) for each in zip(rows, words, strict=True)]
    peaks = peak(raw[..., usual])
    coverage = _coverage(spin, reader)
    trust: dict[str, float] = {}
    for (path, _), top in zip(walks, peaks[:, 0].tolist(), strict=True):
        trust.setdefault(path.name, top / (top + path.floor) * (coverage if path.follows_citations else 1))
    # The smaller the library, the less its paths count against what holds for any reader.
    size_trust = len(reader.papers) / (len(reader.papers) + 1)
    scales = peaks / np.array([[max(size_trust * trust[path.name], 1e-6)] for path, _ in walks], np.float32)
    scaled = np.minimum(raw / scales[..., None], _MOST).reshape(-1, len(papers))
    adjustments = [
        _centred(each.measure(spin, reader, papers), usual) * (coverage if each.counts_citations else 1)
        for each in ADJUSTMENTS
    ]
    features = np.vstack([scaled, concave(scaled), *adjustments], dtype=np.float32)
    return Shortlist(papers, features.T, scales, walker, walking.start_rows)


def _in_turns(ours: Array, theirs: Array) -> Array:
    both = np.stack([ours, theirs], axis=1).ravel()
    merged: Array = both[np.sort(np.unique(both, return_index=True)[1])]
    return merged


def _coverage(spin: Spin, reader: Reader) -> float:
    """How far citations speak for this library. A pool that knows little of it has another field's classics."""
    is_known = spin.papers["pooled"][reader.papers] | (degrees_at(spin.references.forward, reader.papers) > 0)
    return (1 + int(is_known.sum())) / (1 + len(is_known))


def _promising(walker: Walker, eligible: Array, size: int) -> Array:
    candidates = np.flatnonzero(eligible)
    promise = np.zeros(len(eligible), np.float32)
    for path in PATHS:
        if path.scout and walker.leads_anywhere(path.steps):
            nodes, values = walker.reach(path.steps)
            wanted = np.flatnonzero(eligible[nodes])
            by_start = values.take(wanted, 1)
            weights = path.scout / len(by_start) / (peak(by_start) + np.float32(path.floor))
            promise[nodes[wanted]] += weights @ by_start
    shortlisted: Array = candidates[largest(promise[candidates], size)]
    return shortlisted


def concave(scaled: Array) -> Array:
    bent: Array = np.log1p(10 * scaled) / np.log(11, dtype=np.float32)
    return bent


def _centred(values: Array, usual: slice) -> Array:
    known = values[usual][~np.isnan(values[usual])]
    centred: Array = np.nan_to_num(values - known.mean()) if len(known) else np.zeros(len(values))
    return np.where(np.abs(centred) < 1e-6, 0, centred)
