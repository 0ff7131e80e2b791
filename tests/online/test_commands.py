import json
from functools import partial

import pytest
from click.testing import CliRunner

from spinshelf_engine import ops
from spinshelf_engine.cli import spinshelf
from tests.online.libraries import as_csl, link
from tests.online.stand_in import HANG_UP, Answer


@pytest.fixture
def run(profile, services, corpus, monkeypatch):
    link(profile, [as_csl(corpus[60]), as_csl(corpus[62] | {"year": 1980}, doi=False)])
    for name in ("fetch", "set_match", "doctor"):
        monkeypatch.setattr(ops.online, name, partial(getattr(ops.online, name), clock=services.clock))

    def invoke(*arguments, **options):
        services.clock.sleep(5)
        return CliRunner().invoke(spinshelf, arguments, **options)

    return invoke


def test_fetch_prints_the_public_shape(run, services):
    result = run("fetch", "--yes", "--json", "--pool-limit", "100")
    report = json.loads(result.stdout)
    assert (result.exit_code, report["matched"], report["unmatched"], report["finished"]) == (0, 1, 1, True)
    assert report["requests"] == len(services.requests) and 20 < report["candidates"] <= 100


def test_a_spent_budget_is_no_failure_but_a_lost_network_is(run, services):
    run("consent", "give")
    services.budget = 2
    spent = run("fetch")
    assert spent.exit_code == 0 and "budget is spent" in spent.stdout
    services.fault = lambda request: HANG_UP
    lost = run("fetch", "--json")
    assert (lost.exit_code, json.loads(lost.stdout)["finished"]) == (1, False)
    assert "stopped by a spent budget" in lost.stderr and "Check the network" in lost.stderr


def test_a_doubtful_match_is_listed_and_corrected(run, corpus):
    def states():
        return [found["state"] for found in json.loads(run("coverage", "--json").stdout)]

    assert states() == ["waiting", "waiting"]
    run("fetch", "--yes")
    assert f"may be: {corpus[62]['title']}" in run("coverage").stdout
    run("match", "2", "accept")
    run("match", "1", "reject")
    assert states() == ["unmatched", "matched"]
    assert run("match", "1", "10.5555/p60").exit_code == 1
    assert corpus[60]["title"] in run("match", "1", "10.5555/p60", "--yes").stdout
    assert states() == ["matched", "matched"]


def test_doctor_asks_each_service_once_and_names_the_one_that_fails(run, services, corpus):
    services.catalogue.add({"id": "x", "doi": "10.5555/x", "title": "Data and their structure"})
    healthy = run("doctor", "--json")
    assert (healthy.exit_code, [checkup["healthy"] for checkup in json.loads(healthy.stdout)]) == (
        0,
        [True] * 4,
    )
    assert [request.service for request in services.requests] == [
        "openalex",
        "crossref",
        "arxiv",
        "europepmc",
    ]
    assert "p60" not in repr(services.requests)
    services.fault = lambda request: request.service == "crossref" and Answer(200, b"<html>Sign in</html>")
    ailing = run("doctor")
    assert ailing.exit_code == 1 and "FAILED Crossref" in ailing.stdout and len(services.requests) == 8


def test_the_key_command_never_prints_the_key(run, monkeypatch):
    monkeypatch.setenv("OPENALEX_API_KEY", "zzsecret")
    assert run("key").output == "The OpenAlex key comes from OPENALEX_API_KEY.\n"
    refused = run("key", "set", input="zzsecret\n")
    assert refused.exit_code == 1 and "zzsecret" not in refused.output
