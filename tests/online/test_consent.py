import json

import keyring
import pytest
from click.testing import CliRunner
from keyring.backend import KeyringBackend

from spinshelf_engine import ops
from spinshelf_engine.cli import spinshelf
from spinshelf_engine.domain.errors import ConsentError, InputError
from spinshelf_engine.domain.online import Ending, KeyPlace
from spinshelf_engine.domain.user_data import Rating
from tests.online.libraries import as_csl, fetch, link, recommended
from tests.online.stand_in import KEY, Answer, StandIn


class MemoryKeyring(KeyringBackend):
    priority = 0

    def __init__(self):
        self.entries = {}

    def get_password(self, service, username):
        return self.entries.get((service, username))

    def set_password(self, service, username, password):
        self.entries[service, username] = password

    def delete_password(self, service, username):
        del self.entries[service, username]


@pytest.fixture
def system_keyring():
    before = keyring.get_keyring()
    keyring.set_keyring(MemoryKeyring())
    yield
    keyring.set_keyring(before)


@pytest.fixture(autouse=True)
def library(profile, corpus):
    private = {"note": "zzsecret note", "keyword": "zzsecret-tag"}
    link(profile, [as_csl(corpus[60], **private), as_csl(corpus[62], doi=False, **private)])


def profile_bytes(profile):
    return b"".join(path.read_bytes() for path in profile.home.rglob("*") if path.is_file())


def test_no_request_is_made_before_consent(profile, services):
    paper = ops.papers.library(profile)[0]
    with pytest.raises(ConsentError):
        ops.online.fetch(profile, clock=services.clock)
    with pytest.raises(ConsentError):
        ops.online.set_match(profile, paper.id, "10.5555/p1", clock=services.clock)
    ops.online.coverage(profile)
    recommended(profile, 5)
    assert services.requests == []


def test_the_command_says_what_would_be_sent_and_sends_nothing(services):
    result = CliRunner().invoke(spinshelf, ["fetch", "--json"])
    assert json.loads(result.stdout) == {
        "matched": 0,
        "unmatched": 2,
        "candidates": 0,
        "requests": 0,
        "finished": False,
    }
    assert all(
        word in result.stderr for word in ("OpenAlex", "Crossref", "DOIs", "Title", "never sent", "--yes")
    )
    assert (result.exit_code, services.requests) == (1, [])


def test_consent_lasts_until_it_is_withdrawn_and_yes_is_for_once(profile, services):
    fetch(profile, services)
    assert not ops.online.has_consent(profile)
    ops.online.set_consent(profile, True)
    services.next_day()
    assert ops.online.fetch(profile, clock=services.clock).requests > 0
    ops.online.set_consent(profile, False)
    with pytest.raises(ConsentError):
        ops.online.fetch(profile, clock=services.clock)


def test_arxiv_is_left_alone_when_only_the_others_are_replaced_and_needs_its_own_consent(
    profile, services, monkeypatch
):
    with monkeypatch.context() as without:
        without.delenv("SPINSHELF_ARXIV_URL")
        without.delenv("SPINSHELF_EUROPEPMC_URL")
        assert [disclosure.service for disclosure in ops.online.disclosures()] == ["OpenAlex", "Crossref"]
        ops.online.set_consent(profile, True)
    assert not ops.online.has_consent(profile)


def test_notes_tags_paths_and_unpublished_titles_are_never_sent(profile, services, corpus):
    draft = {"id": "draft", "type": "manuscript", "title": "The zzsecret draft of my next paper"}
    link(
        profile,
        [
            as_csl(corpus[60], doi=False, note="zzsecret", keyword="zzsecret"),
            as_csl(corpus[62], doi=False),
            draft,
        ],
    )
    ops.topics.create_topic(profile, "zzsecret topic", tag="zzsecret")
    ops.triage.rate(profile, [ops.papers.library(profile)[0].id], Rating.LATER)
    fetch(profile, services)
    sent = repr(services.requests)
    assert services.sent_to("crossref")
    assert "zzsecret" not in sent and "library.json" not in sent


def test_the_key_goes_to_openalex_in_a_header_and_nowhere_else(profile, services, system_keyring):
    ops.online.set_key(f" {KEY}\n")
    assert ops.online.key_place() is KeyPlace.KEYRING
    assert fetch(profile, services).outcome.ending is Ending.FINISHED
    assert {request.headers["Authorization"] for request in services.sent_to("openalex")} == {f"Bearer {KEY}"}
    assert KEY not in repr(services.sent_to("crossref") + [request.raw for request in services.requests])
    assert KEY.encode() not in profile_bytes(profile)
    ops.online.set_key("")
    assert ops.online.key_place() is KeyPlace.NOWHERE


@pytest.mark.parametrize("key", ["zzwrong", "zzwrong\nkey", "zzwröng"])
def test_a_bad_key_is_reported_without_being_repeated(profile, services, monkeypatch, key):
    monkeypatch.setenv("OPENALEX_API_KEY", key)
    report = fetch(profile, services)
    assert report.outcome.ending is Ending.KEY
    assert "zzwr" not in repr([report, ops.online.doctor(profile, clock=services.clock)])
    assert b"zzwr" not in profile_bytes(profile)


def test_a_key_that_the_service_echoes_is_not_passed_on(profile, services, monkeypatch):
    monkeypatch.setenv("OPENALEX_API_KEY", KEY)
    services.fault = lambda request: "cites" in request.raw and Answer(400, {"message": f"No, {KEY}"})
    assert "No, [key]" in fetch(profile, services).outcome.skipped[0]
    assert KEY.encode() not in profile_bytes(profile)


def test_a_redirect_to_another_host_is_not_followed(profile, services, monkeypatch):
    monkeypatch.setenv("OPENALEX_API_KEY", KEY)
    with StandIn([]) as other:
        elsewhere = other.environment["SPINSHELF_OPENALEX_URL"]
        services.fault = lambda request: Answer(302, b"", {"Location": elsewhere + request.raw})
        report = fetch(profile, services)
    assert other.requests == []
    assert report.outcome.ending is Ending.SERVICE


def test_without_a_keyring_the_user_is_pointed_to_the_environment():
    with pytest.raises(InputError, match="OPENALEX_API_KEY"):
        ops.online.set_key(KEY)
