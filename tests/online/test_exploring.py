"""Search, links and people against the stand-in: with consent and without, offline, and with the budget spent."""

import json

import pytest

from spinshelf_engine import ops
from spinshelf_engine.domain.list_wording import sections
from spinshelf_engine.services.web import Clock
from tests import lists
from tests.online.libraries import as_csl, fetch, link, paper, pool
from tests.online.stand_in import HANG_UP
from tests.store.libraries import agreeing, json_of, run

ORCID = "0000-0002-1825-0097"
MARSH = {"authors": ["Ida Marsh"], "orcids": {"Ida Marsh": ORCID}}
WORLD = [
    paper("cling", title="How limpets cling to rocks", references=["glue", "waves"], **MARSH),
    paper("homing", title="Homing in limpets", year=2022, references=["glue"], **MARSH),
    paper("glue", title="The glue of snails", authors=["Otto Reed"]),
    paper("waves", title="Waves on rocks"),
    paper("reply", title="Suction is not enough", references=["cling"]),
    paper("stars", title="Distant quasars", authors=["Ida Marsh"], author_keys=["other"]),
]
ONLINE = [
    ("search", "limpets", "--online"),
    ("references", "1", "--online"),
    ("citers", "1", "--online"),
    ("author", "Ida Marsh", "--online"),
    ("me", "Ida Marsh", "--online"),
]


@pytest.fixture(autouse=True)
def services(serve, monkeypatch):
    started = serve(WORLD)
    for name in ("now", "seconds", "sleep"):
        monkeypatch.setattr(Clock, name, staticmethod(getattr(started.clock, name)))
    return started


def keys(papers):
    return {each["doi"].removeprefix("10.5555/") for each in papers}


def test_a_question_gives_a_new_user_a_list_that_stays(services):
    found = json_of("search", "why do limpets cling to rocks?", "--online", "--yes")
    assert (found[0]["title"], found[0]["in_library"]) == ("How limpets cling to rocks", False)
    assert services.credits <= 150 and "cling" in keys(json_of("search", "limpets"))


def test_an_orcid_starts_a_library_and_a_week_later_brings_news(profile, services):
    assert keys(json_of("me", f"https://orcid.org/{ORCID}", "--yes")["papers"]) == {"cling", "homing"}
    assert keys(json_of("list")) == {"cling", "homing", "glue", "waves"}
    assert keys(json_of("recommend")) == {"reply"} and services.credits <= 150
    asked = len(services.requests)
    json_of("follow", "Otto Reed")
    assert keys(json_of("author", ORCID)) == {"cling", "homing"} and len(services.requests) == asked

    fetch(profile, services)
    fresh = {"year": 2026, "date": "2026-06-03"}
    services.catalogue.add(paper("citing", references=["homing"], **fresh))
    services.catalogue.add(paper("followed", authors=["Otto Reed"], **fresh))
    services.catalogue.add(paper("own", **MARSH, **fresh))
    for _ in range(7):
        services.next_day()
    fetch(profile, services)
    assert {"citing", "followed"} <= pool(profile).keys()
    assert keys(json_of("me")["papers"]) == {"cling", "homing", "own"}
    alerts = dict(sections(lists.new(profile)))
    assert "citing" in {item.paper.record.title for item in alerts["Cites your work"]}
    assert "followed" in {item.paper.record.title for item in alerts["Authors you follow"]}


def test_namesakes_online_are_offered_and_none_is_guessed():
    undecided = run("me", "Marsh, Ida", "--yes", "--json")
    choices = json.loads(undecided.stdout)["choices"]
    assert (undecided.exit_code, len(choices), json_of("me")) == (1, 2, None)
    pick = next(each["pick"] for each in choices if not each["orcid"])
    assert keys(json_of("me", "Marsh, Ida", "--yes", "--pick", pick)["papers"]) == {"stars"}


def test_links_and_authors_are_completed_on_request(profile):
    link(profile, [as_csl(WORLD[0])])
    (author,) = ops.people.find_people(profile, "Marsh")
    completed = lists.find(agreeing(profile), among=author, online=True)
    assert {each.record.title for each in completed.papers} == {WORLD[0]["title"], WORLD[1]["title"]}
    assert keys(json_of("references", 1, "--yes")) == {"glue", "waves"}
    assert keys(json_of("citers", 1, "--yes")) == {"reply"}
    assert keys(json_of("search", ORCID, "--online", "--yes")) == {"cling", "homing"}


def test_nothing_is_sent_without_consent_or_unasked(profile, services):
    link(profile, [as_csl(WORLD[0])])
    for command in [*ONLINE, ("follow", "Otto Reed"), ("me", ORCID), ("author", ORCID)]:
        assert run(*command).exit_code == 1, command
    run("consent", "give")
    for command in [("search", "limpets", "--yes"), ("citers", 1), ("author", "Marsh"), ("follow", "Marsh")]:
        assert run(*command).exit_code == 0, command
    assert services.requests == []


def test_nothing_about_a_private_paper_is_sent(profile, services):
    draft = {"id": "d", "type": "interview", "title": "Talk with a source", "author": [{"family": "Secret"}]}
    link(profile, [draft])
    assert run("references", 1, "--yes").exit_code == run("citers", 1, "--yes").exit_code == 1
    (source,) = ops.people.find_people(profile, "Secret")
    assert lists.find(agreeing(profile), among=source, online=True).trouble
    assert services.requests == []


@pytest.mark.parametrize("cause", ["network", "budget"])
def test_a_failure_is_named_and_what_is_here_is_still_given(profile, services, cause):
    link(profile, [as_csl(WORLD[0])])
    if cause == "network":
        services.fault = lambda request: HANG_UP
    else:
        services.budget = 0
    for command in ONLINE:
        result = run(*command, *["--pick", 1] * ("Ida Marsh" in command), "--yes", "--json")
        if (cause, command[0]) == ("budget", "references"):  # Single works are free.
            assert keys(json.loads(result.stdout)) == {"glue", "waves"}
            continue
        assert result.exit_code == (command[0] != "me") and cause in result.stderr, (command, result.stderr)
        assert isinstance(json.loads(result.stdout), dict if command[0] == "me" else list)
    assert "cling" in keys(json.loads(run(*ONLINE[0], "--yes", "--json").stdout))
    assert [each["name"] for each in json_of("follow", "Ida Marsh", "--pick", 1, "--yes")] == ["Ida Marsh"]


def test_a_name_that_is_searched_online_gives_the_person_and_their_namesakes(profile):
    found = lists.find(agreeing(profile), "ida marsh", online=True)
    assert {each.record.title for each in found.papers[:2]} == {WORLD[0]["title"], WORLD[1]["title"]}
    assert [each.orcid for each in found.people] == [ORCID, ""]


def test_one_question_is_told_what_it_sends_and_asks_for_no_host_that_it_would_not_use(
    profile, services, monkeypatch
):
    link(profile, [as_csl(WORLD[0], PMID="101")])
    refused = run("search", "limpets", "--online")
    assert all(name in refused.stderr for name in ("OpenAlex (http://127.0.0.1", "Crossref", "arXiv"))
    assert refused.stdout == "" and "Europe PMC" not in refused.stderr
    with monkeypatch.context() as earlier:
        earlier.delenv("SPINSHELF_EUROPEPMC_URL")
        run("consent", "give")
    assert "Europe PMC" not in run("search", "limpets", "--online").output
    run("references", 1, "--yes")
    assert services.sent_to("openalex") and not services.sent_to("europepmc")
