"""Asking about one thing, now."""

from functools import partial

import pytest

from spinshelf_engine import ops
from spinshelf_engine.domain.errors import ConsentError, InputError, ServiceError
from spinshelf_engine.domain.online import Ending
from spinshelf_engine.domain.records import Author, Record
from spinshelf_engine.fetch import on_request
from spinshelf_engine.fetch.session import opened
from spinshelf_engine.store import fetch_queue
from tests.online.libraries import as_csl, fetch, link, paper, pool, titles
from tests.online.stand_in import HANG_UP, NOT_FOUND, Answer
from tests.store.libraries import agreeing

ORCID = "0000-0002-1825-0097"
MARSH = {"authors": ["Ida Marsh"], "orcids": {"Ida Marsh": ORCID}, "venue": "Tides"}
CLING = "How limpets cling to rocks"
WORLD = [
    paper(
        "cling",
        title=CLING,
        references=["glue", "waves"],
        volume="12",
        pages="345-350",
        pmid="31415926",
        **MARSH,
    ),
    paper("homing", title="Homing in limpets", year=2022, references=["glue"], **MARSH),
    paper("glue", title="The glue of snails"),
    paper("waves", title="Waves on rocks"),
    paper("reply", title="Suction is not enough", references=["cling"]),
    paper("erratum", title=f"Erratum: {CLING}", type="erratum"),
    paper("stars", title="Distant quasars", authors=["Ida Marsh"], author_keys=["other"], venue="Stars"),
]


@pytest.fixture
def services(serve):
    return serve(WORLD)


@pytest.fixture
def ask(profile, services):
    def call(op, *arguments, **options):
        services.clock.sleep(5)
        with opened(agreeing(profile), clock=services.clock) as session:
            return op(session, *arguments, **options)

    return call


@pytest.mark.parametrize(
    "text",
    [
        "Why do limpets cling to rocks?",
        CLING.upper(),
        "cling",
        "https://doi.org/10.5555/CLING",
        "PMID: 31415926",
    ],
)
def test_a_question_a_title_a_word_or_an_identifier_finds_its_paper_first(profile, services, ask, text):
    found = titles(profile, ask(on_request.search, text))
    assert found[0] == CLING and not any("Erratum" in title for title in found)
    assert set(found) == pool(profile).keys() and services.credits <= 30


@pytest.mark.parametrize("refusal", [Answer(400, {"message": "No."}), Answer(503, {}, {"Retry-After": 60})])
def test_a_question_is_answered_at_once_without_the_search_by_meaning(profile, services, ask, refusal):
    services.fault = lambda request: "search.semantic" in request.params and refusal
    assert titles(profile, ask(on_request.search, "What makes limpets cling so tightly?"))[0] == CLING
    assert services.clock.elapsed < 10


def test_a_long_text_in_any_script_fits_the_address(services, ask):
    assert ask(on_request.search, "笠貝は岩にどのように付着するのか " * 400) == []
    assert services.credits > 0


def test_one_papers_references_and_citers_are_completed(profile, ask):
    link(profile, [as_csl(WORLD[0], doi=False)])
    assert titles(profile, ask(on_request.references, 1)) == ["The glue of snails", "Waves on rocks"]
    assert titles(profile, ask(on_request.citers, 1)) == ["Suction is not enough"]
    assert [len(owned.record.references) for owned in ops.papers.library(profile)] == [2]


def test_a_drafts_links_are_not_asked_for(profile, services, ask):
    link(profile, [{"id": "draft", "type": "manuscript", "title": CLING}])
    with pytest.raises(InputError, match="Nothing was sent"):
        ask(on_request.citers, 1)
    assert services.requests == []


@pytest.mark.parametrize("missing", ["no such path", "/autocomplete", "/authors/orcid"])
def test_people_are_found_by_name_or_orcid_and_then_their_works(profile, services, ask, missing):
    services.fault = lambda request: request.path.startswith(missing) and NOT_FOUND
    namesakes = ask(on_request.people, "Marsh, Ida")
    assert [(one.orcid, one.paper_count, one.hint) for one in namesakes] == [
        (ORCID, 2, "Institute for Tides"),
        ("", 1, "Institute for Stars"),
    ]
    (person,) = ask(on_request.people, f"https://orcid.org/{ORCID}")
    assert person.keys == namesakes[0].keys
    assert titles(profile, ask(on_request.works_by, [f"orcid:{ORCID}"])) == ["Homing in limpets", CLING]
    assert len(ask(on_request.works_by, person.keys, with_references=True)) == 2
    assert {"The glue of snails", "Suction is not enough"} <= pool(profile).keys()
    assert ops.papers.library(profile) == []


def test_bare_records_are_found_and_explored_and_the_unpublished_stay_home(profile, services, ask):
    printed = partial(
        Record, kind="article-journal", venue="Tides", year=2020, authors=(Author("Marsh", "I."),)
    )
    records = [
        printed(volume="12", pages="345"),
        printed(title=f"{CLING}. Tides", volume="12", pages="345"),
        printed(title="Homing in limpets", year=2022),
        Record(doi="10.5555/stars"),
        printed(title="A study that nobody wrote"),
        printed(title="The zzsecret sequel", venue="In preparation"),
    ]
    found = ask(on_request.look_up, records)
    assert titles(profile, found[:4]) == [CLING, CLING, "Homing in limpets", "Distant quasars"]
    assert found[4:] == [None, None] and "zzsecret" not in repr(services.requests)
    assert "Suction is not enough" in pool(profile) and ops.papers.library(profile) == []


def test_a_bare_preprint_is_joined_with_its_published_version(profile, services, ask):
    doi = "10.1101/2019.01.01.123456"
    services.catalogue.add(paper("early", title="Clinging", doi=doi, published_as="10.5555/cling", **MARSH))
    assert titles(profile, ask(on_request.look_up, [Record(doi=doi)])) == [CLING]


def test_asking_leaves_an_unfinished_fetch_as_it_is(profile, services, ask):
    link(profile, [as_csl(WORLD[1])])
    services.budget = 2
    fetch(profile, services)
    queued, services.budget = fetch_queue.queued(profile.db), 1000
    assert queued and ask(on_request.search, "quasars")
    assert fetch_queue.queued(profile.db) == queued and ops.online.last_fetch(profile).ending is Ending.BUDGET


@pytest.mark.parametrize(
    ("op", "argument"),
    [
        (on_request.search, "how limpets cling"),
        (on_request.references, 1),
        (on_request.citers, 1),
        (on_request.people, "Nobody Known"),
        (on_request.works_by, [f"orcid:{ORCID}"]),
        (on_request.look_up, [Record(doi="10.5555/cling")]),
    ],
)
def test_each_needs_consent_and_says_plainly_and_soon_why_it_failed(profile, services, ask, op, argument):
    link(profile, [as_csl(WORLD[0])])
    with pytest.raises(ConsentError), opened(profile) as session:
        op(session, argument)
    assert services.requests == []
    services.fault = lambda request: HANG_UP
    with pytest.raises(ServiceError, match="Check the network"):
        ask(op, argument)
    assert services.clock.elapsed < 10
    services.fault, services.budget = lambda request: None, 0
    if op is on_request.references:
        assert len(ask(op, argument)) == 2
    else:
        with pytest.raises(ServiceError, match="budget is spent"):
            ask(op, argument)
