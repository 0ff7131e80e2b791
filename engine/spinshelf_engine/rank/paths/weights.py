"""The shipped weights, and how a reader's own path weights change them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property

import msgspec
import numpy as np

import spinshelf_resources
from spinshelf_engine.domain.ranking import Mode
from spinshelf_engine.graph.arrays import Array
from spinshelf_engine.rank.catalogue import PATHS, SIMILAR_MEANING, TEXT_PATHS
from spinshelf_engine.rank.likeness import abstractness
from spinshelf_engine.rank.paths.adjustments import ADJUSTMENTS
from spinshelf_engine.rank.paths.features import TEXT_FEATURES, features_of
from spinshelf_engine.rank.reader import Reader

FILE = spinshelf_resources.FOLDER / "weights.json"
SITUATIONS = ("", "/uncited", "/seeds", "/seeds/uncited")
"""Each mode has a set of weights for each: with a library or a few seeds, and with citations known or not."""
CROWD = "crowd"
"""The set for a reader with thousands of colleagues."""
TEXTS = ("text/question", "text/abstract")
MEANING = "/meaning"
"""Each kind of text has two sets: by words alone, and with this ending, by meaning too."""

NAMES = [feature.name for feature in features_of()]
SIGNED = np.array([not feature.start for feature in features_of()])
"""Adjustments may weigh less than nothing, and paths may not."""
GROUPS = [*(path.name for path in PATHS), *(adjustment.name for adjustment in ADJUSTMENTS)]
IS_PATH = np.arange(len(GROUPS)) < len(PATHS)
MEMBERSHIP = np.array([[feature.group == group for group in GROUPS] for feature in features_of()], float)
"""Features × groups."""
TEXT_MEMBERSHIP = np.array(
    [[each.group == path.name for path in TEXT_PATHS] for each in TEXT_FEATURES], float
)
_BY_MEANING = MEMBERSHIP[:, PATHS.index(SIMILAR_MEANING)] > 0
_PLAIN = np.array(
    [feature.name in (feature.group, f"{feature.group}/all/concave") for feature in features_of()]
)
FLOOR = np.where(
    SIGNED & ~np.isin(NAMES, ["usual-years", "venue-authors"]), -np.inf, 0.05 * (_PLAIN & ~SIGNED)
)
"""Every path keeps a voice, so that a link which the user can see is never ignored. The two adjustments would
make no sense as reasons if they counted the other way."""
_SEEDS = 14
"""With this many papers, the weights are halfway between those for seeds and those for a library."""
HALF_A_CROWD = 500
"""With this many colleagues, the weights are halfway to those of `CROWD`."""


@dataclass(frozen=True)
class Weights:
    by_feature: Array

    @cached_property
    def totals(self) -> Array:
        """The weight of each group: each path, then each adjustment."""
        totals: Array = self.by_feature @ MEMBERSHIP
        return totals

    @cached_property
    def shapes(self) -> Array:
        """Features × groups: how each group's weight is shared among its features."""
        shares = np.where(MEMBERSHIP @ self.totals == 0, _PLAIN, self.by_feature)[:, None] * MEMBERSHIP
        shapes: Array = shares / shares.sum(axis=0)
        return shapes

    def with_totals(self, totals: Array) -> "Weights":
        return Weights(self.shapes @ totals)

    def named(self) -> dict[str, float]:
        return dict(zip(GROUPS, self.totals.tolist(), strict=True))


def citedness(reader: Reader) -> float:
    """From 0, where no citations are known, to 1."""
    return _share(reader.citations_per_paper / 0.5, 2)


def libraryness(reader: Reader) -> float:
    """From 0, for a few seeds, to 1. Keeping papers does not make seeds a library."""
    return _share(int(np.isin(reader.papers, reader.liked, invert=True).sum()) / _SEEDS, 4)


def situation(reader: Reader) -> Array:
    """How far the reader is in each of `SITUATIONS`."""
    library, cited = libraryness(reader), citedness(reader)
    return np.outer([library, 1 - library], [cited, 1 - cited]).ravel()


def _share(ratio: float, steepness: int) -> float:
    return ratio**steepness / (1 + ratio**steepness)


@dataclass(frozen=True)
class Defaults:
    """Weights fitted on many readers: a set for each mode and situation, and `CROWD`, each by feature name."""

    sets: Mapping[str, Mapping[str, float]]

    @cached_property
    def _vectors(self) -> dict[str, Array]:
        return {
            key: np.array([weights.get(name, 0.0) for name in NAMES]) for key, weights in self.sets.items()
        }

    def for_reader(self, mode: Mode, reader: Reader) -> Weights:
        alone = situation(reader) @ np.array([self._vectors[mode + each] for each in SITUATIONS])
        # The words of one or two papers miss much of their subject. Many papers make up for each other.
        alone[_BY_MEANING] *= 1 + 2 / max(len(reader.papers), 1) ** 2
        if mode is not Mode.FOR_YOU or CROWD not in self._vectors:
            return Weights(alone)
        crowdedness = _share(len(reader.colleagues) / HALF_A_CROWD, 2)
        return Weights((1 - crowdedness) * alone + crowdedness * self._vectors[CROWD])

    def for_text(self, text: str, by_meaning: bool) -> Array:
        """The weights of `TEXT_FEATURES`."""
        sets = (self.sets.get(kind + MEANING * by_meaning, {}) for kind in TEXTS)
        question, abstract = np.array(
            [[each.get(feature.name, 0.0) for feature in TEXT_FEATURES] for each in sets]
        )
        weights: Array = question + abstractness(text) * (abstract - question)
        return weights

    def adapted(
        self, mode: Mode, reader: Reader, learned: Mapping[str, float], overrides: Mapping[str, float]
    ) -> Weights:
        """A mode's weights, moved as far as the reader's are from the shipped weights of For you.

        `learned` is by feature and `overrides` by group. A name that is neither is passed over.
        """
        usual = self.for_reader(Mode.FOR_YOU, reader).by_feature
        personal = Weights(_named_over(learned, NAMES, usual))
        weights = Weights(_moved(self.for_reader(mode, reader).by_feature, usual, personal.by_feature))
        if overrides.keys().isdisjoint(GROUPS):
            return weights
        chosen = _named_over(overrides, GROUPS, personal.totals)
        return weights.with_totals(_moved(weights.totals, personal.totals, chosen))


def _named_over(named: Mapping[str, float], names: list[str], others: Array) -> Array:
    return np.array([named.get(name, other) for name, other in zip(names, others.tolist(), strict=True)])


def _moved(weights: Array, usual: Array, wanted: Array) -> Array:
    # Lowering in proportion keeps a path's weight from going negative, and lets 0 switch it off.
    lowered = (wanted * usual >= 0) & (np.abs(wanted) < np.abs(usual))
    ratios = np.divide(wanted, usual, out=np.ones(len(usual)), where=lowered)
    return np.where(lowered, weights * ratios, weights + wanted - usual)


@cache
def shipped() -> Defaults:
    return Defaults(msgspec.json.decode(FILE.read_bytes(), type=dict[str, dict[str, float]]))
