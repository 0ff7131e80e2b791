"""What counts as new after a search online."""

from spinshelf_engine import ops
from spinshelf_engine.domain.online import Ending
from spinshelf_engine.domain.records import Role
from tests import lists
from tests.desktop.birds import write_pool
from tests.online.libraries import as_csl, fetch, link, pool


def new_records(profile):
    return [item.paper.record for item in lists.part(lists.new(profile, top=500), "good")]


def test_a_visit_during_the_first_search_does_not_make_its_classics_new(profile, serve, corpus):
    services = serve(corpus, budget=3)
    link(profile, [as_csl(paper) for paper in corpus[40:50]])
    assert fetch(profile, services).outcome.ending is Ending.BUDGET
    early = pool(profile)
    ops.arrivals.mark_shown(profile, lists.new(profile))

    services.budget = 1000
    services.next_day()
    assert fetch(profile, services).outcome.ending is Ending.FINISHED
    later = [paper.record.year for title, paper in pool(profile).items() if title not in early]
    latest = max(paper["year"] for paper in corpus)
    assert early
    assert min(later) < latest - 1
    assert {record.year for record in new_records(profile)} <= {latest - 1, latest}
    assert new_records(profile)


def test_of_the_papers_in_a_new_file_only_the_recent_are_new(profile, services, corpus, tmp_path):
    link(profile, [as_csl(paper) for paper in corpus[40:50]])
    fetch(profile, services)
    ops.arrivals.mark_shown(profile, lists.new(profile))
    like = {name: corpus[40][name] for name in ("authors", "abstract")}
    old = like | {"id": "old", "title": "A forgotten classic", "year": 1960}
    recent = like | {"id": "new", "title": "A sequel", "year": max(paper["year"] for paper in corpus)}
    ops.linking.import_source(profile, write_pool(tmp_path, [old, recent]), role=Role.POOL)
    assert [record.title for record in new_records(profile)] == [recent["title"]]
