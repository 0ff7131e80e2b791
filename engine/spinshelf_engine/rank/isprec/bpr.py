"""Edge-type weights by Bayesian Personalized Ranking, with hard negatives."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import expit, log_expit, softmax

from spinshelf_engine.domain.progress import Progress
from spinshelf_engine.graph.arrays import Array, largest, row
from spinshelf_engine.graph.spin import Spin, degrees
from spinshelf_engine.rank.isprec.walk import EDGE_TYPES, Network, Sample
from spinshelf_engine.rank.model import Request
from spinshelf_engine.rank.reader import LibraryTags, Reader

EQUAL: Array = np.full(len(EDGE_TYPES), 1 / len(EDGE_TYPES))
FEWEST_PAPERS = 10
CROWD = 100
"""With this many colleagues the weights come from a sample of all readers, the same for each, as in the paper."""

_FOLDS = 5
_POSITIVES_PER_FOLD = 100
_HARD_RANKS = (100, 300)
_NEGATIVES = 40
_READERS_SAMPLED = 300
_SHARPNESS = 3
_PULL_TO_EQUAL = 0.3


class Batch(NamedTuple):
    """Held-out papers, followed in the sample by hard negatives."""

    sample: Sample
    positives: int
    scale: float
    """A walk's scores are so small that the sigmoid of their difference would be a straight line."""


def batches(spin: Spin, reader: Reader, progress: Progress) -> list[Batch]:
    random = np.random.default_rng(0)
    found = []
    learners = list(_learners(spin, reader, random))
    for done, (learner, folds) in enumerate(learners):
        progress("Learning", done, len(learners))
        # A paper that only the library has could never be a candidate, so it would teach the wrong thing.
        pooled = random.permutation(learner.papers[spin.papers["pooled"][learner.papers]])
        for fold in range(folds if len(pooled) >= FEWEST_PAPERS else 0):
            batch = _batch(spin, learner, pooled[fold::_FOLDS][:_POSITIVES_PER_FOLD], random)
            found += [batch] if batch else []
    return found


def loss_and_gradient(theta: Array, found: list[Batch]) -> tuple[float, Array]:
    """-Σ ln σ(r_ui - r_uj), with each positive's pairs counting as one."""
    loss, gradient = 0.0, np.zeros(len(theta))
    for sample, positives, scale in found:
        scores, slopes = sample.scores_and_gradient(theta)
        margins = scale * (scores[:positives, None] - scores[None, positives:])
        pulls = scale * expit(-margins) / margins.shape[1]
        loss -= log_expit(margins).mean(axis=1).sum()
        gradient -= pulls.sum(axis=1) @ slopes[:positives] - pulls.sum(axis=0) @ slopes[positives:]
    return loss, gradient


def fit(found: list[Batch]) -> Array:
    """The weights are a softmax of free parameters, so they stay positive and add up to 1."""
    # Imported here because it would add a fifth of a second to every launch.
    from scipy.optimize import minimize

    def objective(free: Array) -> tuple[float, Array]:
        theta = softmax(free)
        loss, gradient = loss_and_gradient(theta, found)
        chained = theta * (gradient - gradient @ theta)
        return loss + _PULL_TO_EQUAL / 2 * float(free @ free), chained + _PULL_TO_EQUAL * free

    best = minimize(objective, np.zeros(len(EQUAL)), jac=True, method="L-BFGS-B", options={"maxiter": 40})
    theta: Array = softmax(best.x)
    return theta


def _learners(spin: Spin, reader: Reader, random: np.random.Generator) -> Iterator[tuple[Reader, int]]:
    """Whose libraries are learned from, each with its number of folds."""
    colleagues = reader.colleagues
    if len(colleagues) < CROWD:
        yield reader, _FOLDS
        return
    public_tags = replace(LibraryTags.of(spin, {}), as_keywords=spin.tags.forward)
    large_enough = np.flatnonzero(degrees(colleagues.read_by.backward) >= FEWEST_PAPERS)
    for number in random.permutation(large_enough)[:_READERS_SAMPLED].tolist():
        papers = row(colleagues.read_by.backward, number)
        unknown = np.zeros(len(papers))
        yield (
            Reader(
                papers, unknown, unknown > 0, unknown + 1, public_tags, replace(colleagues, me=number), papers
            ),
            1,
        )


def _batch(spin: Spin, reader: Reader, held_out: Array, random: np.random.Generator) -> Batch | None:
    network = Network.of(spin, reader.without(held_out))
    scores = np.sum(list(network.split(EQUAL).values()), axis=0)
    unread = np.flatnonzero(Request().eligible(spin, reader))
    ranked = unread[largest(scores[unread], _HARD_RANKS[1])]
    # In a small pool, the same part of the ranking.
    hard = ranked[len(ranked) * _HARD_RANKS[0] // _HARD_RANKS[1] :]
    typical = scores[np.concatenate([ranked[:10], held_out])].mean() if len(hard) else 0
    if not typical:
        return None
    negatives = random.choice(hard, min(_NEGATIVES, len(hard)), replace=False)
    return Batch(Sample(network, np.concatenate([held_out, negatives])), len(held_out), _SHARPNESS / typical)
