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
from spinshelf_engine.rank.model import Request
from spinshelf_engine.rank.paths.features import shortlist
from spinshelf_engine.rank.paths.fitting import Example, fit
from spinshelf_engine.rank.paths.weights import GROUPS, HALF_A_CROWD, HELD_OUT, IS_PATH, Defaults, Weights
from spinshelf_engine.rank.reader import Reader

SELF_TEST_TOP = 20

_HIDDEN_SHARE = 0.15
_MOST_HIDDEN = 100
_LIBRARY_PULL = 100.0
_RATINGS_PULL = 20.0
"""How firmly the weights are tied to the shipped ones. Each held-out or rated paper pulls with a force near 1."""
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
    fold = np.cumsum(usable[order]).clip(min=1)
    fold = (fold - 1) // size
    found = []
    for number in range(3 if count < 100 else 4):
        wanted = order[(fold == number) & usable[order]]
        # Without dates no part came after another, so only the self-test's part stays hidden throughout.
        hidden = order[fold <= number] if dated else order[((fold == 0) | (fold == number)) & usable[order]]
        found.append(Split(reader.papers[hidden], reader.papers[wanted]))
    return found, dated


def held_out_example(spin: Spin, reader: Reader, split: Split) -> Example:
    """The reader's own publications cite their library, so walks avoid those and their authors' reading."""
    own = reader.papers[reader.wrote]
    earlier = replace(
        reader.without(np.union1d(split.hidden, own)), hidden_authors=spin.authors.forward[own].indices
    )
    eligible = Request().eligible(spin, earlier)
    eligible[np.setdiff1d(earlier.hidden, split.wanted)] = False
    found = shortlist(spin, earlier, eligible)
    wanted = np.isin(found.papers, split.wanted)
    return Example(found.features, wanted, int(wanted.sum()))


def learn(spin: Spin, reader: Reader, defaults: Defaults, progress: Progress) -> Learned:
    usual = defaults.for_reader(Mode.FOR_YOU, reader)
    parts, dated = splits(spin, reader)
    weights, self_test, lessons, fewest = usual, None, [], fewest_papers(reader)
    note = f"These are the shipped weights. They adapt once you rate papers, or {fewest} of yours are also in the pool."
    if parts:
        test, *training = _examples(spin, reader, parts, progress)
        reference = defaults.for_reader(HELD_OUT, reader)
        trial = _moved(usual, reference, training, _LIBRARY_PULL)
        hits = [_hits(test, tried) for tried in (trial, usual, _equal(usual), _equal(usual, Kind.WORDS))]
        self_test = SelfTest(len(parts[0].wanted), dated, *hits)
        note = "These are the shipped weights: those adapted to your library did worse in the self-test."
        if self_test.personal >= self_test.shipped:
            weights = _moved(usual, reference, [test, *training], _LIBRARY_PULL)
            lessons.append(counted(sum(len(part.wanted) for part in parts), "library paper"))
    if rated := _ratings_example(spin, reader, weights):
        weights = _moved(weights, weights, [rated], _RATINGS_PULL)
        lessons.append(counted(len(reader.liked) + len(reader.dismissed), "rating"))
    if lessons:
        note = f"The weights were adapted to you, using {' and '.join(lessons)}."
    return Learned(weights.named(), bool(lessons), note, self_test)


def _examples(spin: Spin, reader: Reader, parts: list[Split], progress: Progress) -> Iterator[Example]:
    for done, part in enumerate(parts):
        progress("Learning", done, len(parts))
        yield held_out_example(spin, reader, part)


def _moved(weights: Weights, reference: Weights, examples: list[Example], pull: float) -> Weights:
    """The weights, moved by what sets these examples apart from those that `reference` was fitted on.

    Adjustments are fitted too, and then put back. A library paper has citations that were fetched because
    of it, and they should be explained by those adjustments, not by a path.
    """
    by_group = [example._replace(features=example.features @ reference.shapes) for example in examples]
    change = fit(by_group, reference.totals, ~IS_PATH, pull=pull, steps=20) - reference.totals
    return weights.with_totals(np.where(IS_PATH, np.maximum(weights.totals + change, 0), weights.totals))


def _ratings_example(spin: Spin, reader: Reader, weights: Weights) -> Example | None:
    """Papers are rated from the top of the list, so they are compared with that, not with the whole pool."""
    earlier = reader.without(reader.liked)
    rated = np.concatenate([reader.liked, reader.dismissed])
    if not len(rated) or not len(earlier.papers):
        return None
    found = shortlist(spin, earlier, Request().eligible(spin, earlier), also=rated)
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
