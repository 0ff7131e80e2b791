import os
import subprocess
import sys
import threading

import pytest

from spinshelf_engine import ops
from spinshelf_engine.domain.errors import Cancelled, ProfileError
from spinshelf_engine.domain.online import Ending
from spinshelf_engine.services import web
from tests.online.catalogue import invent_corpus
from tests.online.libraries import as_csl, fetch, link, pool, recommended
from tests.online.stand_in import HANG_UP, Answer, StandIn

CORPUS = invent_corpus(600)
HTML = b"<html><h1>Bad Gateway</h1></html>"


def fill(profile):
    """With a limit so low that what is fetched, and what is pruned, depends on every choice made."""
    link(profile, [as_csl(paper, doi=number % 5) for number, paper in enumerate(CORPUS[200:400:11])])
    ops.settings.change_settings(profile, pool_limit=200)


def contents(profile):
    return {title: paper.record for title, paper in pool(profile).items()}, [
        p.record for p in ops.papers.library(profile)
    ]


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    with StandIn(CORPUS) as services, pytest.MonkeyPatch.context() as patch:
        patch.delenv("OPENALEX_API_KEY", raising=False)
        for variable, address in (services.environment | {"NO_PROXY": "127.0.0.1"}).items():
            patch.setenv(variable, address)
        with ops.Profile(tmp_path_factory.mktemp("undisturbed")) as profile:
            fill(profile)
            assert fetch(profile, services).candidates == 200
            return contents(profile)


@pytest.fixture
def services(serve, profile):
    fill(profile)
    return serve(CORPUS)


def test_passing_faults_of_every_kind_are_ridden_out(profile, services, undisturbed):
    faults = [
        lambda request: Answer(429, {"reason": "requests_per_second"}, {"Retry-After": 7}),
        lambda request: Answer(502, HTML),
        lambda request: Answer(200, HTML),
        lambda request: Answer(403, HTML),
        lambda request: Answer(200, {"results": None, "message": None}),
        lambda request: Answer(200, b'{"results": [{"id": "https://openalex.org/W1"'),
        lambda request: Answer(200, b"not gzip", {"Content-Encoding": "gzip"}),
        lambda request: services.right_answer(request)._replace(cut=True),
        lambda request: Answer(503, b"", {"Retry-After": "Mon, 01 Jun 2026 12:00:30 GMT"}),
        lambda request: HANG_UP,
    ]
    count = services.requests.__len__
    services.fault = lambda request: count() % 2 and faults[count() // 2 % len(faults)](request)
    assert fetch(profile, services).outcome.ending is Ending.FINISHED
    assert count() > 2 * len(faults)
    assert contents(profile) == undisturbed


@pytest.mark.parametrize(
    ("after", "answer", "ending"),
    [
        (0, HANG_UP, Ending.NETWORK),
        (10, HANG_UP, Ending.NETWORK),
        (4, Answer(500, HTML), Ending.SERVICE),
        (6, Answer(503, HTML, {"Retry-After": 7200}), Ending.SERVICE),
        (3, Answer(429, {"error": "Rate limit exceeded"}, {"Retry-After": 39569}), Ending.BUDGET),
        (5, Answer(429, {"reason": "requests_per_second"}), Ending.SERVICE),
        (2, Answer(401, {"error": "Invalid or missing API key"}), Ending.KEY),
    ],
)
def test_an_outage_is_named_and_the_next_fetch_goes_on(profile, services, undisturbed, after, answer, ending):
    services.fault = lambda request: len(services.requests) > after and answer
    assert fetch(profile, services).outcome.ending is ending
    assert services.clock.elapsed < 120
    assert ops.online.last_fetch(profile).ending is ending
    services.fault = lambda request: None
    services.next_day()
    report = fetch(profile, services)
    assert (report.resumed, report.outcome.ending) == (ending, Ending.FINISHED)
    assert contents(profile) == undisturbed


def test_a_small_budget_gets_there_over_several_days(profile, services, undisturbed):
    services.budget = 4
    while (outcome := fetch(profile, services).outcome).ending is Ending.BUDGET:
        assert (outcome.resume_at.hour, outcome.resume_at.minute) == (0, 0)
        services.next_day()
    assert services.clock.elapsed > 2 * 86_400
    assert contents(profile) == undisturbed


def test_with_no_budget_at_all_free_lookups_give_first_recommendations(profile, services, undisturbed):
    services.budget = 0
    assert fetch(profile, services).outcome.ending is Ending.BUDGET
    assert services.credits == 0 and len(recommended(profile, 20)) == 20
    services.budget = 1000
    services.next_day()
    fetch(profile, services)
    assert contents(profile) == undisturbed


def test_cancelling_after_every_request_repeats_none(profile, services, undisturbed):
    def stop_after_one(stage, done, total):
        if stage.startswith("Finding") and len(services.requests) > made:
            raise Cancelled

    while True:
        made = len(services.requests)
        services.clock.sleep(5)
        try:
            report = fetch(profile, services, progress=stop_after_one)
            break
        except Cancelled:
            assert ops.online.last_fetch(profile).ending is Ending.CANCELLED
    assert report.resumed is Ending.CANCELLED
    assert len({request.raw for request in services.requests}) == len(services.requests)
    assert contents(profile) == undisturbed


def test_a_killed_process_is_told_from_a_running_one_and_loses_nothing(profile, services, undisturbed):
    arrived, killed = threading.Event(), threading.Event()

    def hold_the_fourth(request):
        services.clock.sleep(5)
        if len(services.requests) == 4:
            arrived.set()
            killed.wait(60)
            return HANG_UP
        return None

    services.fault = hold_the_fourth
    program = (
        "from spinshelf_engine import ops; from tests.online.stand_in import FakeClock;"
        "from tests.store.libraries import agreeing;"
        "ops.online.fetch(agreeing(ops.Profile()), clock=FakeClock())"
    )
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    with subprocess.Popen([sys.executable, "-c", program], env=environment) as child:
        try:
            assert arrived.wait(60)
            assert ops.online.last_fetch(profile) is None
            with pytest.raises(ProfileError, match="already running"):
                fetch(profile, services)
        finally:
            child.kill()
            killed.set()
    assert fetch(profile, services).resumed is Ending.CRASHED
    assert contents(profile) == undisturbed


def test_a_service_that_never_answers_is_given_up_on(profile, services, monkeypatch):
    monkeypatch.setattr(web, "TIMEOUT_SECONDS", 0.02)
    released = threading.Event()
    services.fault = lambda request: released.wait(30) and HANG_UP
    outcome = fetch(profile, services).outcome
    released.set()
    assert outcome.ending is Ending.NETWORK and "in time" in outcome.message


def test_retry_after_is_obeyed(profile, services):
    times = []

    def busy_once(request):
        times.append(services.clock.elapsed)
        return len(times) == 1 and Answer(429, {"reason": "wide_or_filter"}, {"Retry-After": 42})

    services.fault = busy_once
    fetch(profile, services)
    assert 42 <= times[1] - times[0] < 43


@pytest.mark.parametrize(
    "refusal", [Answer(400, {"message": "No such filter."}), Answer(429, {"error": "Plan upgrade required"})]
)
def test_a_refused_kind_of_query_is_skipped_reported_and_tried_by_the_next_fetch(profile, services, refusal):
    services.fault = lambda request: "authorships.author.id" in request.params.get("filter", "") and refusal
    report = fetch(profile, services)
    assert (report.outcome.ending, report.candidates) == (Ending.FINISHED, 200)
    assert ["your authors" in note for note in report.outcome.skipped] == [True]
    refused = next(request for request in services.requests if services.fault(request))
    services.fault, services.requests = lambda request: None, []
    services.next_day()
    assert fetch(profile, services).outcome.skipped == ()
    assert refused.raw in [request.raw for request in services.requests]


@pytest.mark.parametrize(
    "is_broken",
    [lambda request: request.service == "crossref", lambda request: "filter=cites" in request.raw],
)
def test_what_fails_in_two_fetches_running_no_longer_holds_up_the_rest(profile, services, is_broken):
    ops.linking.import_text(profile, "10.5555/known-to-nobody")
    services.fault = lambda request: is_broken(request) and Answer(500, HTML)
    first = fetch(profile, services)
    assert first.outcome.ending is Ending.SERVICE and first.candidates > 100
    services.next_day()
    outcome = fetch(profile, services).outcome
    assert outcome.ending is Ending.FINISHED and outcome.skipped


def test_a_field_that_can_no_longer_be_selected_costs_nothing(profile, services, undisturbed):
    services.fault = lambda r: (
        "select" in r.params and Answer(400, {"message": "mesh is not a valid select field."})
    )
    fetch(profile, services)
    assert contents(profile) == undisturbed


def test_null_fields_and_broken_works_do_not_cost_their_page(profile, services):
    def with_holes(request):
        answer = services.right_answer(request)
        if "authorships.author.id" in request.params.get("filter", ""):
            works = answer.body["results"]
            hollow = dict.fromkeys(request.params["select"].split(",")) | {
                "id": "https://openalex.org/W7",
                "title": "Hollow",
            }
            works += [None, {"id": None}, {"id": "https://openalex.org/W8", "authorships": 5}, hollow]
        return answer

    services.fault = with_holes
    ops.settings.change_settings(profile, pool_limit=1000)
    assert fetch(profile, services).outcome.ending is Ending.FINISHED
    assert "Hollow" in pool(profile)
