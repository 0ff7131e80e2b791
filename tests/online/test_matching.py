import pytest

from spinshelf_engine import ops
from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.online import Ending, MatchState
from tests.online.libraries import as_csl, fetch, link, pool
from tests.online.stand_in import NOT_FOUND
from tests.store.libraries import agreeing

LONER = {"id": "loner", "title": "Tidal rhythms of the common limpet", "authors": ["Ida Marsh"], "year": 2011}
"""Nothing links to it, so that only a lookup can find it."""


def only_match(profile):
    (found,) = ops.online.coverage(profile)
    return found


def test_services_fill_gaps_and_leave_the_users_own_fields(profile, services, corpus):
    paper = corpus[70]
    link(profile, [as_csl(paper, title=paper["title"] + " (my copy)", **{"container-title": "J. Mine"})])
    fetch(profile, services)
    (record,) = (owned.record for owned in ops.papers.library(profile))
    assert (record.title, record.venue) == (paper["title"] + " (my copy)", "J. Mine")
    assert record.abstract == paper["abstract"]
    assert len(record.references) == 5 and all(author.key for author in record.authors)
    assert paper["title"] not in pool(profile)


def test_dois_are_looked_up_fifty_at_a_time(profile, services, corpus):
    link(profile, [as_csl(paper) for paper in corpus[:110]])
    assert fetch(profile, services).matched == 110
    assert sum("doi" in request.params.get("filter", "") + request.path for request in services.requests) == 3


def test_pasted_identifiers_get_their_titles(profile, serve, corpus):
    corpus[1]["doi"] = "10.48550/arXiv.2101.00001"
    services = serve(corpus)
    ops.linking.import_text(profile, "10.5555/P0\narXiv:2101.00001v2\n")
    fetch(profile, services)
    assert [paper.record.title for paper in ops.papers.library(profile)] == [
        paper["title"] for paper in corpus[:2]
    ]


@pytest.mark.parametrize(
    ("published", "owned"),
    [
        ({"pmid": "31415926"}, {"PMID": "31415926"}),
        ({"doi": "10.5555/new", "other_dois": ["10.5555/old"]}, {"DOI": "10.5555/old"}),
        ({"doi": "10.5555/a,b"}, {"DOI": "10.5555/a,b"}),
        ({"doi": "10.5555/a|b+c"}, {"DOI": "10.5555/a|b+c"}),
        ({"doi": "10.5555/a/../b#1?d"}, {"DOI": "10.5555/a/../b#1?d"}),
        ({"doi": "10.5555/(sici)12:3<4::aid>3.0.co;2-x"}, {"DOI": "10.5555/(SICI)12:3<4::AID>3.0.CO;2-X"}),
    ],
)
def test_an_identifier_of_any_shape_finds_its_work_without_a_search(profile, serve, published, owned):
    services = serve([LONER | published])
    link(profile, [as_csl(LONER, **owned)])
    report = fetch(profile, services)
    assert (report.matched, report.candidates, report.outcome.skipped) == (1, 0, ())
    assert not services.sent_to("crossref") and "search" not in repr(services.sent_to("openalex"))


def test_a_title_is_matched_through_crossref_at_no_cost(profile, serve):
    services = serve([LONER | {"doi": "10.5555/limpet", "abstract": "They cling."}])
    link(profile, [as_csl(LONER, title=LONER["title"].upper())])
    fetch(profile, services)
    assert ops.papers.library(profile)[0].record.abstract == "They cling."
    assert "title.search" not in repr(services.requests)


def test_a_work_with_no_doi_is_found_by_a_search_in_which_punctuation_is_no_operator(profile, serve):
    paper = LONER | {"title": 'Limpets, "whelks" | winkles: NOT type:book!'}
    services = serve([paper])
    link(profile, [as_csl(paper)])
    assert fetch(profile, services).matched == 1
    filters = [request.params.get("filter") for request in services.requests]
    assert "title.search:limpets whelks winkles not type book" in filters


def test_dear_searches_are_rationed_and_go_on_the_next_day(profile, serve, corpus):
    apart = [paper | {"doi": None, "references": []} for paper in corpus[:20]]
    for number, paper in enumerate(apart):
        paper.update(authors=[f"Ann Name{'abcdefghijklmnopqrst'[number]}"], venue="", keywords=[])
    services = serve(apart)
    link(profile, [as_csl(paper) for paper in apart])
    assert [fetch(profile, services).matched for _ in range(2)] == [12, 12]
    services.next_day()
    services.budget = 100
    sparing = fetch(profile, services)
    assert (sparing.outcome.ending, sparing.matched) == (Ending.FINISHED, 12)
    services.next_day()
    services.budget = 1000
    assert fetch(profile, services).matched == 20


def test_crossref_describes_a_doi_that_openalex_lacks(profile, serve):
    services = serve([LONER | {"doi": "10.5555/limpet"}], budget=0)
    services.fault = lambda request: request.path.startswith("/works/") and NOT_FOUND
    ops.linking.import_text(profile, "10.5555/limpet")
    fetch(profile, services)
    assert ops.papers.library(profile)[0].record.title == LONER["title"]


@pytest.mark.parametrize(
    ("difference", "state"),
    [
        ({"authors": ["Otto Reed"]}, MatchState.UNMATCHED),
        ({"year": 2019}, MatchState.DOUBTFUL),
        ({"title": LONER["title"] + " II"}, MatchState.DOUBTFUL),
        ({"title": "Comment on " + LONER["title"]}, MatchState.DOUBTFUL),
        ({"title": "The common cold"}, MatchState.UNMATCHED),
    ],
)
def test_a_similar_work_is_not_taken_for_the_paper(profile, serve, difference, state):
    services = serve([LONER | {"doi": "10.5555/other", "abstract": "Not it."} | difference])
    link(profile, [as_csl(LONER)])
    fetch(profile, services)
    assert only_match(profile).state is state
    assert not ops.papers.library(profile)[0].record.abstract


def test_a_doi_copied_from_another_entry_brings_nothing_in(profile, services):
    link(profile, [as_csl(LONER, DOI="10.5555/p70")])
    report = fetch(profile, services)
    assert (report.matched, report.doubtful, report.candidates) == (0, 1, 0)


def test_an_accepted_doubt_is_explored_by_the_next_fetch(profile, services, corpus):
    link(profile, [as_csl(corpus[70] | {"year": 1980}, doi=False)])
    assert fetch(profile, services).candidates == 0
    ops.online.accept_match(profile, only_match(profile).paper.id)
    assert only_match(profile).state is MatchState.MATCHED
    services.next_day()
    assert fetch(profile, services).candidates > 0
    assert ops.papers.library(profile)[0].record.abstract == corpus[70]["abstract"]


def test_a_rejected_match_stays_apart_and_can_be_replaced(profile, services, corpus):
    link(profile, [as_csl(corpus[70], doi=False), as_csl(corpus[72])])
    fetch(profile, services)
    paper = ops.papers.library(profile)[0]
    ops.online.reject_match(profile, paper.id)
    services.clock.sleep(40 * 86_400)
    fetch(profile, services)
    assert ops.online.coverage(profile)[0].state is MatchState.UNMATCHED
    assert not ops.papers.library(profile)[0].record.abstract

    services.next_day()
    ops.online.set_match(agreeing(profile), paper.id, "https://doi.org/10.5555/p74", clock=services.clock)
    services.next_day()
    fetch(profile, services)
    record = ops.papers.paper(profile, paper.id).paper.record
    assert (record.title, record.abstract) == (corpus[70]["title"], corpus[74]["abstract"])
    assert corpus[74]["title"] not in pool(profile)


@pytest.mark.parametrize(
    ("identifier", "cause"), [("limpets", "not a DOI"), ("10.5555/none", "knows no work")]
)
def test_a_correction_that_names_no_work_changes_nothing(profile, services, corpus, identifier, cause):
    link(profile, [as_csl(corpus[70])])
    fetch(profile, services)
    services.next_day()
    with pytest.raises(InputError, match=cause):
        ops.online.set_match(
            agreeing(profile), only_match(profile).paper.id, identifier, clock=services.clock
        )
    assert only_match(profile).state is MatchState.MATCHED


def test_an_unmatched_paper_is_sought_again_when_edited_or_after_a_month(profile, serve):
    services = serve([])
    link(
        profile,
        [as_csl(LONER, DOI="10.5555/typo"), as_csl(LONER | {"id": "b", "title": "Whelks"}, DOI="10.5555/b")],
    )
    assert fetch(profile, services).matched == 0
    services.catalogue.add(LONER | {"doi": "10.5555/limpet"})
    services.catalogue.add({"id": "b", "doi": "10.5555/b", "title": "Whelks", "year": 2011})
    link(
        profile,
        [
            as_csl(LONER, DOI="10.5555/limpet"),
            as_csl(LONER | {"id": "b", "title": "Whelks"}, DOI="10.5555/b"),
        ],
    )
    services.next_day()
    assert fetch(profile, services).matched == 1
    services.clock.sleep(30 * 86_400)
    assert fetch(profile, services).matched == 2


def test_two_entries_that_are_one_work_are_both_matched(profile, serve):
    services = serve([LONER | {"doi": "10.5555/new", "other_dois": ["10.5555/old"]}])
    link(profile, [as_csl(LONER, DOI="10.5555/new"), as_csl(LONER, DOI="10.5555/old", id="twin")])
    report = fetch(profile, services)
    assert (report.unmatched, report.doubtful, report.candidates) == (0, 0, 0)
