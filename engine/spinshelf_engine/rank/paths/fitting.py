"""Weights that put the wanted papers first: a softmax over each list of candidates, with an elastic net."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from spinshelf_engine.graph.arrays import Array


class Example(NamedTuple):
    features: Array
    """Candidates × features."""
    wanted: Array
    """A mask of the candidates."""
    weight: float = 1
    offset: Array | float = 0
    """The part of each score that is not being learned."""


def fit(
    examples: Sequence[Example],
    prior: Array,
    signed: Array,
    *,
    pull: float,
    free: Array | None = None,
    sparsity: float = 0,
    steps: int = 150,
) -> Array:
    """Minimises the examples' weighted cross-entropy, plus `pull` × half the squared distance from the prior,
    plus `sparsity` × the sum of the weights that are not `signed`. Those are held at 0 or above.
    With the mask `free`, the other weights stay as in the prior."""
    # Imported here because it would add a fifth of a second to every launch.
    from scipy.optimize import Bounds, minimize

    examples = [example for example in examples if example.wanted.any()]
    if not examples:
        return prior
    free = np.ones(len(prior), bool) if free is None else free
    fitted, fixed = prior.copy(), np.where(free, 0, prior).astype(np.float32)
    prior, signed = prior[free], signed[free]
    features = np.concatenate([example.features[:, free] for example in examples], dtype=np.float32)
    offsets = np.concatenate([e.features @ fixed + e.offset for e in examples], dtype=np.float32)
    targets = np.concatenate([e.wanted * (e.weight / e.wanted.sum()) for e in examples], dtype=np.float32)
    sizes = np.array([len(example.wanted) for example in examples])
    starts, weights = np.cumsum(sizes) - sizes, np.array([example.weight for example in examples])
    penalty = sparsity * ~signed

    def objective(theta: Array) -> tuple[float, Array]:
        scores = features @ theta.astype(np.float32) + offsets
        scores -= np.repeat(np.maximum.reduceat(scores, starts), sizes)
        odds = np.exp(scores)
        totals = np.add.reduceat(odds, starts, dtype=np.float64)
        loss = weights @ np.log(totals) - np.sum(targets * scores, dtype=np.float64)
        gradient = (odds * np.repeat((weights / totals).astype(np.float32), sizes) - targets) @ features
        distance = theta - prior
        return float(
            loss + pull / 2 * distance @ distance + penalty @ theta
        ), gradient + pull * distance + penalty

    bounds = Bounds(np.where(signed, -np.inf, 0), np.inf)
    best = minimize(
        objective, prior, jac=True, method="L-BFGS-B", bounds=bounds, options={"maxiter": steps, "ftol": 1e-7}
    )
    fitted[free] = best.x
    return fitted
