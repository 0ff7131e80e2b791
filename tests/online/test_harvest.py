import pytest

from spinshelf_engine import ops
from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.online import RECOMMENDATIONS_UPDATED, Ending
from spinshelf_engine.domain.preferences import Facet, Leaning
from spinshelf_engine.domain.sources import SourceKind
from spinshelf_engine.domain.user_data import Rating
from tests.online.catalogue import invent_corpus
from tests.online.libraries import announcement, as_csl, atom, fetch, link, paper, pool, recommended
from tests.online.stand_in import NOT_FOUND, Answer

MINE = paper("mine", references=["cited"], authors=["Ida Marsh"], venue="Tides", keywords=["limpets"])


def test_candidates_come_along_every_path_and_from_nowhere_else(profile, serve):
    around = [
        paper("cited"),
        paper("citing", references=["mine", "cocited"]),
        paper("cocited"),
        paper("byauthor", authors=["Ida Marsh"]),
        paper("ontopic", keywords=["limpets"]),
    ]
    services = serve([MINE, *around, paper("unrelated", venue="Stars", keywords=["quasars"])])
    link(profile, [as_csl(MINE)])
    fetch(profile, services)
    assert pool(profile).keys() == {candidate["title"] for candidate in around}


def test_a_venue_brings_candidates_when_no_subjects_are_known(profile, serve):
    services = serve([MINE | {"keywords": []}, paper("invenue", venue="Tides")])
    link(profile, [as_csl(MINE)])
    fetch(profile, services)
    assert pool(profile).keys() == {"invenue"}


def test_a_very_highly_cited_paper_does_not_fill_the_pages(profile, serve):
    owned = [paper("hub"), paper("otherhub"), paper("modest")]
    crowd = [paper(f"fan{n}", year=2024, references=[("hub", "otherhub")[n % 2]]) for n in range(2400)]
    old = [
        paper("ofmodest", year=2001, references=["modest"]),
        paper("ofboth", year=2001, references=["hub", "otherhub"]),
    ]
    services = serve([*old, *owned, *crowd])
    link(profile, [as_csl(one) for one in owned])
    ops.settings.change_settings(profile, pool_limit=700)
    fetch(profile, services)
    assert {"ofmodest", "ofboth"} <= pool(profile).keys()
    assert services.credits < 16


def test_recommendations_appear_before_the_fetch_is_half_done(profile, serve):
    corpus = invent_corpus(600)
    services = serve(corpus)
    link(profile, [as_csl(one) for one in corpus[100:400:7]])
    seen = []

    def watch(stage, done, total):
        if stage == RECOMMENDATIONS_UPDATED:
            seen.append((len(services.requests), len(recommended(profile, 10))))

    report = fetch(profile, services, progress=watch)
    assert seen[0][1] == 10 and seen[0][0] < report.requests / 2
    assert (report.requests, report.credits) == (len(services.requests), services.credits)
    assert services.too_fast == 0 and "cursor" not in repr(services.requests)


def test_a_refresh_brings_what_is_new_and_little_else(profile, services, corpus):
    link(profile, [as_csl(one) for one in corpus[40:60]])
    first, before = fetch(profile, services), pool(profile)
    services.clock.sleep(7 * 86_400)
    assert fetch(profile, services).added == 0
    services.catalogue.add(paper("fresh", year=2026, date="2026-06-10", references=["p40"]))
    services.catalogue.add(paper("late", year=2026, date="2026-05-01", authors=corpus[40]["authors"]))
    services.clock.sleep(7 * 86_400)
    third = fetch(profile, services)
    assert pool(profile).keys() - before.keys() == {"fresh", "late"}
    assert third.credits < first.credits / 2


def test_a_fetch_that_is_taken_up_a_week_later_also_brings_that_weeks_papers(profile, serve):
    services = serve([MINE, paper("cited")], budget=3)
    link(profile, [as_csl(MINE)])
    assert fetch(profile, services).outcome.ending is Ending.BUDGET
    services.catalogue.add(paper("fresh", year=2026, date="2026-06-05", references=["mine"]))
    services.budget = 1000
    services.clock.sleep(7 * 86_400)
    assert fetch(profile, services).outcome.ending is Ending.FINISHED
    assert pool(profile).keys() == {"cited", "fresh"}


def test_a_paper_added_to_the_library_brings_its_own_neighbours(profile, serve):
    services = serve([MINE, paper("cited"), paper("second"), paper("ofsecond", references=["second"])])
    link(profile, [as_csl(MINE)])
    fetch(profile, services)
    link(profile, [as_csl(MINE), as_csl(paper("second"))])
    services.next_day()
    fetch(profile, services)
    assert pool(profile).keys() == {"cited", "ofsecond"}


def test_following_an_author_brings_their_earlier_and_their_new_work(profile, serve):
    by_reed = {"authors": ["Al Re", "Otto Reed"]}
    services = serve(
        [
            MINE,
            paper("cited", **by_reed),
            paper("earlier", authors=["Otto Reed"]),
            paper("other", authors=["Al Re"]),
        ]
    )
    link(profile, [as_csl(MINE)])
    fetch(profile, services)
    ops.preferences.set_preference(
        profile, pool(profile)["cited"].id, Facet.AUTHOR, "Otto Reed", Leaning.FOLLOW
    )
    services.next_day()
    fetch(profile, services)
    services.catalogue.add(paper("new", authors=["Otto Reed"], date="2026-06-02"))
    services.next_day()
    fetch(profile, services)
    assert pool(profile).keys() == {"cited", "earlier", "new"}


def test_later_retractions_are_flagged_and_no_longer_recommended(profile, services, corpus):
    link(profile, [as_csl(one) for one in corpus[40:50]])
    fetch(profile, services)
    best = recommended(profile, 1)[0].paper
    for one in corpus:
        one["retracted"] = one["title"] in (best.record.title, corpus[40]["title"])
    services.next_day()
    fetch(profile, services)
    assert [owned.record.retracted for owned in ops.papers.library(profile)] == [True] + [False] * 9
    assert best.id not in [item.paper.id for item in recommended(profile, 200)]


def test_a_reference_to_a_merged_id_still_leads_to_the_work(profile, serve):
    services = serve([MINE, paper("cited")])
    services.catalogue.merge("cited", "survivor")
    link(profile, [as_csl(MINE)])
    fetch(profile, services)
    (item,) = recommended(profile, 5)
    assert "cited-by-yours" in [reason.path for reason in item.reasons]


def test_a_library_paper_whose_id_is_gone_is_found_again_by_its_doi(profile, serve):
    services = serve([MINE])
    link(profile, [as_csl(MINE)])
    fetch(profile, services)
    old = services.catalogue.key("mine")
    services.catalogue.merge("mine", "survivor")
    services.catalogue.add(paper("citing", references=["survivor"]))
    services.fault = lambda request: request.path.endswith(old) and NOT_FOUND
    services.next_day()
    assert fetch(profile, services).matched == 1
    assert pool(profile).keys() == {"citing"}


def test_pruning_bounds_the_pool_and_spares_rated_and_good_papers(profile, serve):
    corpus = invent_corpus(300)
    services = serve(corpus)
    link(profile, [as_csl(one) for one in corpus[150:165]])
    fetch(profile, services)
    ranked = [item.paper.id for item in recommended(profile, 400)]
    ops.triage.rate(profile, [ranked[-1]], Rating.LATER)
    ops.settings.change_settings(profile, pool_limit=100)
    services.next_day()
    assert fetch(profile, services).candidates == 100
    assert {*ranked[:10], ranked[-1]} <= {one.id for one in pool(profile).values()}


def test_a_pruned_paper_that_comes_back_is_not_new_again(profile, serve):
    corpus = [one | {"date": "2026-05-30"} for one in invent_corpus(300)]
    services = serve(corpus)
    link(profile, [as_csl(one) for one in corpus[150:165]])
    fetch(profile, services)
    before = {title: one.id for title, one in pool(profile).items()}
    for limit in (100, 1000):
        ops.settings.change_settings(profile, pool_limit=limit)
        services.next_day()
        report = fetch(profile, services)
    assert report.candidates > 200
    assert all(before.get(title, one.id) == one.id for title, one in pool(profile).items())
    assert len(recommended(profile, 110)) == 110


def test_fetching_after_unlinking_the_service_starts_afresh(profile, services, corpus):
    link(profile, [as_csl(one) for one in corpus[40:50]])
    first = fetch(profile, services)
    for linked in ops.linking.sources(profile):
        if linked.source.kind is SourceKind.ONLINE:
            ops.linking.unlink(profile, linked.source.id)
    services.next_day()
    again = fetch(profile, services)
    assert (again.matched, again.candidates) == (10, first.candidates)


def test_an_empty_library_is_told_what_to_do(profile, services):
    with pytest.raises(InputError, match="Import a library"):
        fetch(profile, services)


def test_a_library_with_arxiv_papers_gets_the_days_new_preprints(profile, serve):
    services = serve([])
    services.feeds = {
        "/api/query": atom(
            '<id>http://arxiv.org/abs/2101.00001v2</id><title>Mine</title><category term="q-bio.PE"/>'
        ),
        "/atom/q-bio.PE": atom(announcement("2606.00001", "new"), announcement("2501.00002", "replace")),
    }
    ops.linking.import_text(profile, "arXiv:2101.00001")
    assert fetch(profile, services).matched == 1
    (record,) = (one.record for one in pool(profile).values())
    assert (record.title, record.abstract) == ("Preprint 2606.00001", "We count limpets.")
    assert [author.family for author in record.authors] == ["Marsh", "Reed"]
    assert services.too_fast == 0


def test_arxiv_is_not_asked_for_other_libraries_and_its_outage_stops_nothing(profile, services, corpus):
    link(profile, [as_csl(corpus[40])])
    fetch(profile, services)
    assert not services.sent_to("arxiv")
    ops.linking.import_text(profile, "arXiv:2101.00001")
    services.fault = lambda request: request.service == "arxiv" and Answer(503)
    services.next_day()
    outcome = fetch(profile, services).outcome
    assert outcome.ending is Ending.FINISHED and "preprints" in outcome.skipped[-1]
