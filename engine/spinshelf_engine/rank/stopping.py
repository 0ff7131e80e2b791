"""The stopping test of Callaghan and Müller-Hansen, Systematic Reviews 9:273 (2020)."""

from collections.abc import Sequence
from math import exp, lgamma

from spinshelf_engine.domain.reviews import RECALL_PERCENT


def chance_of_missing(includes: Sequence[bool], left: int, found_before: int = 0) -> float:
    """The p-value of the hypothesis that less than 95% of the includes have been found.

    `includes` are the decisions in the order of screening. `found_before` counts includes that are not among them.
    The last decisions are taken as a random sample of what was left before them. A ranking finds includes sooner
    than chance would, which errs towards screening on.
    """
    found = found_before + sum(includes)
    missing = found * 100 // RECALL_PERCENT + 1 - found
    if missing > left:
        return 0.0
    # Of the samples with the same number of includes, the longest tells most.
    ends = [size for size, is_included in enumerate(reversed(includes)) if is_included] + [len(includes)]
    return min(_at_least(missing, seen + missing, left, size + left) for seen, size in enumerate(ends))


def _at_least(wanted: int, marked: int, drawn: int, total: int) -> float:
    """The hypergeometric chance that `wanted` or more of the marked records are among those drawn."""
    possible = range(max(0, drawn - (total - marked)), wanted)
    fewer = sum(
        exp(_log_choose(marked, n) + _log_choose(total - marked, drawn - n) - _log_choose(total, drawn))
        for n in possible
    )
    return max(1.0 - fewer, 0.0)


def _log_choose(n: int, k: int) -> float:
    return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)
