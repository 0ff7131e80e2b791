"""Plans for a library as OpenAlex really describes it: more citations than any budget could fetch."""

import math
import random
from datetime import date

import pytest

from spinshelf_engine.domain.intentions import Listing
from spinshelf_engine.domain.records import Author, Record
from spinshelf_engine.fetch.planning import pages_for
from spinshelf_engine.fetch.routes import ROUTES, Basis, Seed, citing


def realistic_seeds(count):
    chance = random.Random(0)

    def some(letter, number, among):
        return sorted({f"{letter}{chance.randrange(among)}" for _ in range(number)})

    works = (
        Record(
            ids=(f"openalex:W{number}",),
            cited_by_count=int(chance.lognormvariate(4, 2)),
            references=tuple(f"openalex:{key}" for key in some("W9", 40, 50 * count)),
            authors=tuple(Author("Name", "", f"openalex:{key}") for key in some("A", 4, 2 * count)),
            venue_id=some("S", 1, 200)[0],
            topic_ids=tuple(some("T", 3, 100)),
        )
        for number in range(count)
    )
    return [Seed(work, 1.0) for work in works]


def ground_of(seeds):
    return Basis(seeds, seeds, set(), set(), {})


def cost(tasks):
    return sum(task.pages if isinstance(task, Listing) else 1 for task in tasks)


@pytest.mark.parametrize(("size", "most"), [(15, 100), (1000, 450), (6000, 750)])
def test_the_harvest_fits_the_keyless_budget_even_if_every_page_is_full(size, most):
    seeds, pages = realistic_seeds(size), pages_for(size, 30_000)
    plans = [route.explore(route.name, ground_of(seeds), math.ceil(pages * route.share)) for route in ROUTES]
    assert most / 2 < sum(map(cost, plans)) <= most


def test_every_seed_is_asked_about_and_a_hub_shares_no_list_with_a_little_cited_paper():
    seeds = realistic_seeds(1000)
    citations = {seed.key: seed.work.cited_by_count for seed in seeds}
    groups = [task.query.citing + task.query.also_citing for task in citing("", ground_of(seeds), 120)]
    assert {key for group in groups for key in group} == citations.keys()
    for group in groups:
        counts = [citations[key] for key in group]
        assert len(group) <= 100 and not (max(counts) > 1000 and min(counts) < 100)


def test_seeds_that_weigh_more_get_more_pages():
    light, heavy = (
        Record(ids=(key,), cited_by_count=count) for key, count in (("W1", 5_000), ("W2", 50_000))
    )
    tasks = list(citing("", ground_of([Seed(light, 1.0), Seed(heavy, 3.0)]), 12))
    assert [cost(task for task in tasks if task.query.citing == (key,)) for key in ("W1", "W2")] == [
        3,
        9,
    ]


@pytest.mark.parametrize(("size", "most"), [(15, 250), (1000, 500), (6000, 850)])
def test_a_refresh_in_january_fits_the_keyless_budget_even_if_every_page_is_full(size, most):
    ground, days = ground_of(realistic_seeds(size)), (date(2026, 9, 10), date(2027, 1, 15))
    assert sum(cost(route.watch(route.name, ground, *days)) for route in ROUTES) <= most
