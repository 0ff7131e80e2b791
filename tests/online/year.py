"""A year in which papers appear as they do at OpenAlex: some dated 1 January, and some indexed months late."""

import random
from datetime import timedelta

from tests.online.libraries import fetch, paper, pool

LATE = timedelta(days=90)


def reached_in_a_year(profile, services, cited, *, fetches, each, weights=None, seed=0):
    """Fetches at even intervals, between which `each` papers appear that cite one to three of `cited`.

    A quarter are dated 1 January, and independently a quarter are indexed 90 days late. Gives how many of
    those that were indexed reached the pool, how many were indexed, and the reports.
    """
    chance, days = random.Random(seed), 364 // fetches
    coming, indexed = [], set()
    reports = [fetch(profile, services)]
    for turn in range(fetches):
        start = services.clock.now().date()
        for number in range(each):
            day = start + timedelta(days=chance.randint(1, days))
            dated = day.replace(month=1, day=1) if chance.random() < 0.25 else day
            references = sorted(set(chance.choices(cited, weights, k=chance.randint(1, 3))))
            new = paper(f"new{turn}x{number}", year=day.year, date=str(dated), references=references)
            coming.append((day + LATE if chance.random() < 0.25 else day, new))
        services.clock.sleep(days * 86_400)
        for day, new in coming:
            if day <= services.clock.now().date() and new["title"] not in indexed:
                services.catalogue.add(new)
                indexed.add(new["title"])
        reports.append(fetch(profile, services))
    reached = indexed & pool(profile).keys()
    return len(reached), len(indexed), reports
