"""The stopping test, against its definition."""

import random
from math import floor

import pytest
from scipy.stats import hypergeom

from spinshelf_engine.rank.stopping import chance_of_missing


def as_published(includes, left, before):
    found = before + sum(includes)
    samples = [(size, sum(includes[-size:])) for size in range(1, len(includes) + 1)]
    sizes, seen = zip(*samples, strict=True)
    needed = [floor(found / 0.95 + 1 + 1e-9) - (found - each) for each in seen]
    return min(hypergeom.cdf(seen, [left + size for size in sizes], needed, sizes))


@pytest.mark.parametrize("seed", range(12))
def test_the_chance_is_the_least_hypergeometric_one_over_all_recent_samples(seed):
    dice = random.Random(seed)
    includes = [dice.random() < 0.7 * 0.98**n for n in range(dice.randint(5, 600))]
    left, before = dice.randint(10, 400), dice.choice([0, 0, 19])
    assert chance_of_missing(includes, left, before) == pytest.approx(
        as_published(includes, left, before), abs=1e-9
    )


def test_nothing_is_shown_before_the_first_decision_and_nothing_is_missed_after_the_last():
    assert chance_of_missing([], 100, 5) == 1
    assert chance_of_missing([True, True], 0) == 0
