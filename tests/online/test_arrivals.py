"""What counts as new after a search online."""

from spinshelf_engine import ops
from spinshelf_engine.model.online import Ending
from spinshelf_engine.model.records import Role
from tests.desktop.birds import write_pool
from tests.online.libraries import as_csl, fetch, link, pool


def new_records(shelf):
    return [item.paper.record for items in ops.new_papers(shelf, top=500).by_topic.values() for item in items]


def test_a_visit_during_the_first_search_does_not_make_its_classics_new(shelf, serve, corpus):
    services = serve(corpus, budget=3)
    link(shelf, [as_csl(paper) for paper in corpus[40:50]])
    assert fetch(shelf, services).outcome.ending is Ending.BUDGET
    early = pool(shelf)
    ops.mark_visited(shelf, ops.new_papers(shelf).up_to)

    services.budget = 1000
    services.next_day()
    assert fetch(shelf, services).outcome.ending is Ending.FINISHED
    later = [paper.record.year for title, paper in pool(shelf).items() if title not in early]
    latest = max(paper["year"] for paper in corpus)
    assert early
    assert min(later) < latest - 1
    assert {record.year for record in new_records(shelf)} <= {latest - 1, latest}
    assert new_records(shelf)


def test_an_old_paper_from_the_users_own_file_is_still_new(shelf, services, corpus, tmp_path):
    link(shelf, [as_csl(paper) for paper in corpus[40:50]])
    fetch(shelf, services)
    ops.mark_visited(shelf, ops.new_papers(shelf).up_to)
    old = {"id": "old", "title": "A forgotten classic", "authors": corpus[40]["authors"], "year": 1960}
    ops.import_source(shelf, write_pool(tmp_path, [old]), role=Role.POOL)
    assert [record.title for record in new_records(shelf)] == [old["title"]]
