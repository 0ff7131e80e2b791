"""Measures of one ranked list against the papers that were wanted."""

from collections.abc import Collection, Hashable, Sequence
from math import log2

import numpy as np

Ranked = Sequence[Hashable]
Wanted = Collection[Hashable]


def hits(ranked: Ranked, wanted: Wanted, k: int) -> int:
    return sum(paper in wanted for paper in ranked[:k])


def precision(ranked: Ranked, wanted: Wanted, k: int) -> float:
    return hits(ranked, wanted, k) / k


def recall(ranked: Ranked, wanted: Wanted, k: int) -> float:
    return hits(ranked, wanted, k) / len(wanted)


def f_score(ranked: Ranked, wanted: Wanted, k: int) -> float:
    return 2 * hits(ranked, wanted, k) / (k + len(wanted))


def success(ranked: Ranked, wanted: Wanted, k: int) -> float:
    return float(hits(ranked, wanted, k) > 0)


def ndcg(ranked: Ranked, wanted: Wanted, k: int) -> float:
    gain = sum(1 / log2(rank + 1) for rank, paper in enumerate(ranked[:k], 1) if paper in wanted)
    return gain / sum(1 / log2(rank + 1) for rank in range(1, min(k, len(wanted)) + 1))


def reciprocal_rank(ranked: Ranked, wanted: Wanted, k: int) -> float:
    return next((1 / rank for rank, paper in enumerate(ranked[:k], 1) if paper in wanted), 0.0)


def interval(values: Sequence[float], resamples: int = 1000) -> tuple[float, float]:
    """The 95% bootstrap interval of the mean."""
    random = np.random.default_rng(0)
    sample = np.asarray(values)
    low, high = np.percentile(
        [random.choice(sample, len(sample)).mean() for _ in range(resamples)], [2.5, 97.5]
    )
    return float(low), float(high)
