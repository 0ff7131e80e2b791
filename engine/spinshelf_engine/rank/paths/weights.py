"""The shipped weights, and how a reader's own path weights change them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property

import msgspec
import numpy as np

import spinshelf_resources
from spinshelf_engine.domain.ranking import Mode
from spinshelf_engine.graph.arrays import Array
from spinshelf_engine.rank.catalogue import PATHS
from spinshelf_engine.rank.paths.adjustments import ADJUSTMENTS
from spinshelf_engine.rank.paths.features import features_of
from spinshelf_engine.rank.reader import Reader

FILE = spinshelf_resources.FOLDER / "weights.json"
HELD_OUT = "held-out"
"""The set for finding papers that were hidden from a library. A reader's taste is their distance from it."""
CROWD = "crowd"
"""The set for a reader with thousands of colleagues."""

GROUPS = [*(path.name for path in PATHS), *(adjustment.name for adjustment in ADJUSTMENTS)]
IS_PATH = np.arange(len(GROUPS)) < len(PATHS)
MEMBERSHIP = np.array([[feature.group == group for group in GROUPS] for feature in features_of()], float)
"""Features × groups."""
_PLAIN = np.array(
    [feature.name in (feature.group, f"{feature.group}/all/concave") for feature in features_of()]
)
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


@dataclass(frozen=True)
class Defaults:
    """Weights fitted on many readers: a set for each mode, `HELD_OUT` and `CROWD`, each by feature name."""

    sets: Mapping[str, Mapping[str, float]]

    @cached_property
    def _vectors(self) -> dict[str, Array]:
        names = [feature.name for feature in features_of()]
        return {
            key: np.array([weights.get(name, 0.0) for name in names]) for key, weights in self.sets.items()
        }

    def for_reader(self, purpose: str, reader: Reader) -> Weights:
        alone = self._vectors[purpose]
        if purpose not in (Mode.FOR_YOU, HELD_OUT) or CROWD not in self._vectors:
            return Weights(alone)
        crowdedness = len(reader.colleagues) ** 2 / (len(reader.colleagues) ** 2 + HALF_A_CROWD**2)
        return Weights((1 - crowdedness) * alone + crowdedness * self._vectors[CROWD])

    def adapted(self, mode: Mode, reader: Reader, chosen: Mapping[str, float]) -> Weights:
        """A mode's weights, moved as far as `chosen` is from the weights of For you."""
        shipped, usual = self.for_reader(mode, reader), self.for_reader(Mode.FOR_YOU, reader).totals
        wanted = np.array([chosen.get(group, total) for group, total in zip(GROUPS, usual, strict=True)])
        # Lowering in proportion keeps a path's weight from going negative, and lets 0 switch it off.
        lowered = (wanted * usual >= 0) & (np.abs(wanted) < np.abs(usual))
        ratios = np.divide(wanted, usual, out=np.ones(len(usual)), where=lowered)
        return shipped.with_totals(
            np.where(lowered, shipped.totals * ratios, shipped.totals + wanted - usual)
        )


@cache
def shipped() -> Defaults:
    return Defaults(msgspec.json.decode(FILE.read_bytes(), type=dict[str, dict[str, float]]))
