"""Adapting the path weights to one reader, as far as their library and ratings support, and testing that."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from spinshelf_engine.domain.progress import Progress
from spinshelf_engine.domain.ranking import Kind, Learned, Mode, SelfTest
from spinshelf_engine.domain.wording import counted
from spinshelf_engine.graph.arrays import Array, largest
from spinshelf_engine.graph.spin import Spin
from spinshelf_engine.rank.catalogue import PATHS
from spinshelf_engine.rank.model import Corpus, Request
from spinshelf_engine.rank.paths.features import features_of, shortlist
from spinshelf_engine.rank.paths.fitting import Example, fit
from spinshelf_engine.rank.paths.ratings import say_of_ratings
from spinshelf_engine.rank.paths.weights import (
    FLOOR,
    GROUPS,
    HALF_A_CROWD,
    NAMES,
    SIGNED,
    Defaults,
    Weights,
    citedness,
)
from spinshelf_engine.rank.reader import Reader

SELF_TEST_TOP = 20

_HIDDEN_SHARE = 0.15
_FOLDS = 3
_MOST_HIDDEN = 100
_LIBRARY_PULL, _CITED_LIBRARY_PULL, _RATINGS_PULL = 7.0, 80.0, 20.0
"""How firmly the weights are tied to the shipped ones. Each held-out or rated paper pulls with a force near 1.
Citations lead back to a library's own papers more than to any new one, so with them it teaches less."""
_TEACHABLE = np.array([feature.start != "own" for feature in features_of()])
_KEPT = ~SIGNED | np.isin(NAMES, ["venue-size", "venue-authors"])
"""The other adjustments are fitted, and then put back. Library papers are older than those that the reader will want
next, and have citations that were fetched because of them. Those adjustments should explain that, not a path."""
_SHOWN = 50


class Split(NamedTuple):
    hidden: Array
    wanted: Array
    """Those of the hidden papers that are to be found again."""


def fewest_papers(reader: Reader) -> int:
    """How many papers it takes to adapt. Weights for a crowd were fitted on real libraries, so it takes more."""
    return 20 if len(reader.colleagues) < HALF_A_CROWD else 100


def splits(spin: Spin, reader: Reader) -> tuple[list[Split], bool]:
    """Parts of the library to hide, and whether they follow its dates. The first is for the self-test.

    A hidden paper must look like any candidate, so only those that the pool also has are wanted.
    """
    usable = spin.papers["pooled"][reader.papers] & ~reader.wrote & ~np.isin(reader.papers, reader.liked)
    count = int(usable.sum())
    if count < fewest_papers(reader):
        return [], False
    added = np.nan_to_num(reader.added, nan=-np.inf)
    dated = len(np.unique(added[usable])) > 2
    order = np.lexsort((np.random.default_rng(0).random(len(added)), -added))
    size = min(round(count * _HIDDEN_SHARE), _MOST_HIDDEN)
    latest = order[: np.flatnonzero(usable[order])[size - 1] + 1]
    wanted = latest[usable[latest]]
    hidden = latest if dated else wanted
    found = [Split(reader.papers[hidden], reader.papers[wanted])]
    rest = np.random.default_rng(0).permutation(np.setdiff1d(np.flatnonzero(usable), wanted))
    for fold in np.array_split(
        rest[: min(len(rest) * _FOLDS // (_FOLDS + 1), _FOLDS * _MOST_HIDDEN)], _FOLDS
    ):
        found.append(Split(reader.papers[np.append(hidden, fold)], reader.papers[fold]))
    return found, dated


def held_out_example(corpus: Corpus, reader: Reader, split: Split) -> Example:
    """The reader's own publications cite their library, so walks avoid those and their authors' reading."""
    spin, own = corpus.spin, reader.papers[reader.wrote]
    earlier = replace(
        reader.without(np.union1d(split.hidden, own)), hidden_authors=spin.authors.forward[own].indices
    )
    eligible = Request().eligible(spin, earlier)
    eligible[np.setdiff1d(earlier.hidden, split.wanted)] = False
    found = shortlist(corpus, earlier, eligible)
    wanted = np.isin(found.papers, split.wanted)
    return Example(found.features, wanted, int(wanted.sum()))


def learn(corpus: Corpus, reader: Reader, defaults: Defaults, progress: Progress) -> Learned:
    usual = defaults.for_reader(Mode.FOR_YOU, reader)
    parts, dated = splits(corpus.spin, reader)
    weights, self_test, lessons, fewest = usual, None, [], fewest_papers(reader)
    note = f"This is the standard ranking. It adapts once you rate papers, or more is known of {fewest} of yours."
    if parts:
        test, *training = _examples(corpus, reader, parts, progress)
        pull = _LIBRARY_PULL + (_CITED_LIBRARY_PULL - _LIBRARY_PULL) * citedness(reader)
        trial = _moved(usual, training, pull)
        hits = [_hits(test, tried) for tried in (trial, usual, _equal(usual), _equal(usual, Kind.WORDS))]
        self_test = SelfTest(len(parts[0].wanted), dated, *hits)
        note = "This is the standard ranking: one adapted to your library did worse in the self-test."
        if self_test.personal >= self_test.shipped:
            weights = _moved(usual, [test, *training], pull)
            lessons.append(counted(sum(len(part.wanted) for part in parts), "library paper"))
    if rated := _ratings_example(corpus, reader, weights):
        weights = _moved(weights, [rated], _RATINGS_PULL)
    if rated or say_of_ratings(reader):
        lessons.append(counted(len(reader.liked) + len(reader.dismissed), "rating"))
    if lessons:
        note = f"The ranking was adapted to you, using {' and '.join(lessons)}."
    by_feature = dict(zip(NAMES, weights.by_feature.tolist(), strict=True)) if lessons else {}
    return Learned(weights.named(), bool(lessons), note, self_test, by_feature)


def _examples(corpus: Corpus, reader: Reader, parts: list[Split], progress: Progress) -> Iterator[Example]:
    for done, part in enumerate(parts):
        progress("Learning", done, len(parts))
        yield held_out_example(corpus, reader, part)


def _moved(weights: Weights, examples: list[Example], pull: float) -> Weights:
    fitted = fit(examples, weights.by_feature, SIGNED, free=_TEACHABLE, pull=pull, steps=15)
    fitted = np.maximum(fitted, np.minimum(FLOOR, weights.by_feature))
    return Weights(np.where(_KEPT, fitted, weights.by_feature))


def _ratings_example(corpus: Corpus, reader: Reader, weights: Weights) -> Example | None:
    """Papers are rated from the top of the list, so they are compared with that, not with the whole pool."""
    earlier = reader.without(reader.liked)
    rated = np.concatenate([reader.liked, reader.dismissed])
    if not len(rated) or not len(earlier.papers):
        return None
    found = shortlist(corpus, earlier, Request().eligible(corpus.spin, earlier), also=rated)
    shown = np.isin(found.papers, rated)
    shown[largest(found.features @ weights.by_feature, _SHOWN)] = True
    features, papers = found.features[shown], found.papers[shown]
    # With nothing liked yet, all that was not dismissed is the better choice.
    wanted = np.isin(papers, reader.liked) if len(reader.liked) else ~np.isin(papers, reader.dismissed)
    # The list's own order says how likely a paper was to be rated at all, and is no lesson.
    return Example(
        features, wanted, len(reader.liked) or len(reader.dismissed) / 2, -(features @ weights.by_feature)
    )


def _equal(weights: Weights, kind: Kind | None = None) -> Weights:
    chosen = {path.name for path in PATHS if kind in (None, path.kind)}
    return weights.with_totals(np.array([float(group in chosen) for group in GROUPS]))


def _hits(example: Example, weights: Weights) -> int:
    return int(example.wanted[largest(example.features @ weights.by_feature, SELF_TEST_TOP)].sum())
