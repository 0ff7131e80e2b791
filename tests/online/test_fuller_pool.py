"""Related works, Europe PMC, missed days at arXiv, and the published versions of preprints."""

import pytest

from spinshelf_engine import ops
from spinshelf_engine.domain.online import Ending
from spinshelf_engine.services import europepmc
from tests.online.libraries import announcement, as_csl, atom, fetch, link, paper, pool
from tests.online.stand_in import HANG_UP, Answer
from tests.real_data import DATA, needs_real_data

MORE = {"europepmc": {"abstract": "<h4>Results</h4>Mice <i>sleep</i>.", "mesh": ["Sleep"]}}
MEDICAL = [paper("mine", pmid="101", **MORE), paper("citing", pmid="102", references=["mine"], **MORE)]
POSTED = paper("posted", doi="10.1101/2026.05.30.123456", venue="medRxiv", year=2026, date="2026-05-30")
TITLE = "Tidal rhythms of the common limpet"
PREPRINT = paper(
    "preprint", title=TITLE, authors=["Ida Marsh"], venue="bioRxiv", doi="10.1101/2020.01.01.123456"
)


def test_related_works_join_the_pool_also_when_they_are_named_later(profile, serve):
    mine = paper("mine", related=["alike"])
    services = serve([mine, paper("alike"), paper("later"), paper("other")])
    link(profile, [as_csl(mine)])
    fetch(profile, services)
    assert pool(profile).keys() == {"alike"}
    mine["related"].append("later")
    fetch(profile, services), fetch(profile, services)
    assert pool(profile).keys() == {"alike", "later"}


@pytest.mark.parametrize("takes_batches", [True, False])
def test_a_biomedical_library_gets_abstracts_terms_and_preprints(profile, serve, takes_batches):
    services = serve(MEDICAL)
    services.preprints = [POSTED]
    refusal = Answer(200, {"errCode": 404, "errMsg": "Invalid query"})
    services.fault = lambda request: (
        not takes_batches and " OR " in request.params.get("query", "") and refusal
    )
    link(profile, [as_csl(MEDICAL[0])])
    assert fetch(profile, services).outcome.skipped == ()
    assert pool(profile).keys() == {"citing", "posted"}
    for record in (ops.papers.library(profile)[0].record, pool(profile)["citing"].record):
        assert (record.abstract, record.tags) == ("Results: Mice sleep.", ("Sleep",))

    services.preprints.append(
        POSTED | {"id": "b", "title": "missed", "doi": "10.1101/2026.06.03.1234", "date": "2026-06-03"}
    )
    services.clock.sleep(20 * 86_400)
    services.requests.clear()
    fetch(profile, services)
    assert "missed" in pool(profile) and "p101" not in repr(services.sent_to("europepmc"))
    assert "10.5555" not in repr(services.sent_to("europepmc"))


def test_another_library_is_not_told_to_europe_pmc(profile, serve):
    others = [paper("tides"), paper("waves")]
    services = serve(MEDICAL + others)
    link(profile, [as_csl(one) for one in (MEDICAL[0], *others)])
    fetch(profile, services)
    assert services.sent_to("europepmc") == []


def test_a_new_host_is_asked_for_and_not_used_until_then(profile, serve, monkeypatch):
    services = serve(MEDICAL)
    link(profile, [as_csl(MEDICAL[0])])
    with monkeypatch.context() as earlier:
        earlier.delenv("SPINSHELF_EUROPEPMC_URL")
        ops.online.set_consent(profile, True)
    assert ops.online.to_agree(profile) == []
    outcome = ops.online.fetch(profile, clock=services.clock).outcome
    assert outcome.ending is Ending.FINISHED and "Europe PMC" in outcome.skipped[0]
    assert services.sent_to("europepmc") == []
    assert [disclosure.service for disclosure in ops.online.to_agree(profile)] == ["Europe PMC"]
    ops.online.set_consent(profile, True)
    ops.online.fetch(profile, clock=services.clock)
    assert ops.papers.library(profile)[0].record.abstract


@pytest.mark.parametrize("down", ["openalex", "crossref", "arxiv", "europepmc"])
def test_a_service_that_fails_stops_no_other(profile, serve, down):
    nameless = [paper(f"n{number}", title=f"{TITLE} in bay {'ABC'[number]}") for number in range(2)]
    services = serve([*MEDICAL, *nameless])
    services.preprints = [POSTED]
    services.feeds = {
        "/api/query": atom('<id>arxiv.org/abs/2101.00001</id><title>Mine</title><category term="q-bio.PE"/>'),
        "/atom/q-bio.PE": atom(announcement("2606.00001")),
    }
    more = [as_csl(paper(f"m{number}"), PMID=f"10{number}0") for number in range(4)]
    link(profile, [as_csl(MEDICAL[0], PMID="101"), *more, *(as_csl(one, doi=False) for one in nameless)])
    ops.linking.import_text(profile, "arXiv:2101.00001")
    services.fault = lambda request: request.service == down and HANG_UP
    fetch(profile, services)
    brought = {"openalex": "citing", "arxiv": "Preprint 2606.00001", "europepmc": "posted"}
    assert pool(profile).keys() == {title for service, title in brought.items() if service != down}
    assert sum(found.found is not None for found in ops.online.coverage(profile)[5:7]) == 2


def test_days_missed_at_arxiv_are_caught_up_even_if_the_first_try_fails(profile, serve):
    services = serve([])
    services.feeds["/api/query"] = atom(
        '<id>arxiv.org/abs/2101.00001</id><title>Mine</title><category term="cs.DL"/>'
    )
    ops.linking.import_text(profile, "arXiv:2101.00001")
    fetch(profile, services)
    services.feeds["catch-up"] = atom(announcement("2606.00007"))
    services.clock.sleep(10 * 86_400)
    services.fault = lambda request: "search_query" in request.params and Answer(429)
    assert fetch(profile, services).outcome.skipped
    services.fault = lambda request: None
    services.next_day()
    fetch(profile, services)
    assert pool(profile).keys() == {"Preprint 2606.00007"} and services.too_fast == 0
    asked = services.sent_to("arxiv")[-1].params["search_query"]
    assert asked == "cat:cs.DL AND submittedDate:[202605280000 TO 202606122359]"


@pytest.mark.parametrize("retitled", [False, True])
def test_a_preprint_gets_its_published_version_and_that_versions_citers(profile, serve, retitled):
    preprint = dict(PREPRINT)
    services = serve([preprint])
    link(profile, [as_csl(preprint)])
    fetch(profile, services)
    title = "Limpets keep time" if retitled else TITLE
    printed = {
        "title": title,
        "authors": ["Ida Marsh"],
        "author_keys": ["anew"],
        "year": 2021,
        "venue": "Tides",
    }
    services.catalogue.add(paper("article", **printed))
    services.catalogue.add(paper("citing", references=["article"]))
    if retitled:
        preprint["published_as"] = "10.5555/article"
    services.next_day()
    fetch(profile, services)
    (found,) = ops.online.coverage(profile)
    assert (found.found.doi, found.found.venue) == ("10.5555/article", "Tides")
    assert pool(profile).keys() == {"citing"}


@needs_real_data
def test_recorded_europe_pmc_replies_are_read():
    def read(name):
        return europepmc.parse_page((DATA / "replies" / "europepmc" / f"{name}.json").read_bytes())[0]

    core = {record.key: record for record in read("search_core_with_mesh")}
    record = core["MED/40468710"]
    assert len(core) == 25 and read("search_empty") == []
    assert record.abstract.startswith("Objective: This study") and "Neoplasms" in record.tags
    assert (record.authors[0].name, record.ids) == ("Miznah Al-Abbadey", ("pmid:40468710",))
    assert read("preprints_lite")[0].venue == "medRxiv"
