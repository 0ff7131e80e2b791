"""Places on a map, near each other for papers that are alike."""

import numpy as np

from spinshelf_engine.graph.arrays import Array, Matrix

_STEPS = 360
_GATHERING_STEPS = 90
_IN_ONE_REGION = 4.0
"""Likeness inside a region counts this much more, so that each region is in one piece."""
_SPACING = 0.5
"""Of the distance that papers would have if they were spread evenly."""


def places(alike: Matrix, regions: Array) -> Array:
    """An x and a y from 0 to 1 for each paper, by t-SNE. `regions` numbers each paper's region, or is -1."""
    count = len(regions)
    if count < 3:
        return np.column_stack([(np.arange(count) + 1) / (count + 1), np.full(count, 0.5)])
    together = (regions[:, None] == regions) & (regions >= 0)
    pull = alike.toarray() * np.where(together, _IN_ONE_REGION, 1)
    # A paper that resembles nothing would drift off, and squeeze all the others into a corner.
    pull = pull / np.maximum(pull.sum(axis=1, keepdims=True), 1e-9) + 0.03 / count
    pull += 0.25 * together / np.maximum(together.sum(axis=1, keepdims=True), 1)
    pull = ((pull + pull.T) / (2 * pull.sum())).astype(np.float32)

    found = np.random.default_rng(0).normal(0, 0.01, (count, 2)).astype(np.float32)
    speed = np.zeros_like(found)
    for step in range(_STEPS):
        near = 1 / (1 + _squared_distances(found))
        np.fill_diagonal(near, 0)
        force = ((6 if step < _GATHERING_STEPS else 1) * pull - near / near.sum()) * near
        speed = 0.8 * speed + count / 6 * (force @ found - force.sum(axis=1, keepdims=True) * found)
        found = found + speed
    found -= found.mean(axis=0)
    return _spread(found @ np.linalg.svd(found, full_matrices=False)[2].T)


def _spread(found: Array) -> Array:
    """Fills the unit square, and moves apart what would overlap."""
    least = _SPACING / len(found) ** 0.5
    for _ in range(25):
        found = (found - found.min(axis=0)) / np.maximum(np.ptp(found, axis=0), 1e-9)
        distance = np.sqrt(_squared_distances(found)) + 1e-4
        push = np.maximum(least - distance, 0) / distance / 3
        np.fill_diagonal(push, 0)
        found = found + push.sum(axis=1, keepdims=True) * found - push @ found
    return np.clip(found, 0, 1)


def _squared_distances(points: Array) -> Array:
    x, y = points.T
    return np.asarray((x[:, None] - x) ** 2 + (y[:, None] - y) ** 2)
