"""A profile whose fetch version 0.1 left unfinished, when its budget ran out against `invent_corpus(120)`.

It holds p0 (matched by the user), p2 (doubtful), p4 (rejected), p61 and p63, and consent for three services.
"""

import gzip
from pathlib import Path

import keyring
import pytest

from spinshelf_engine import ops
from spinshelf_engine.domain.online import Ending, MatchState
from spinshelf_engine.store.database import FILE_NAME
from tests import lists
from tests.online.stand_in import KEY


@pytest.fixture
def profile(home):
    home.mkdir(parents=True, exist_ok=True)
    packed = Path(__file__).with_name("interrupted-format-1.sqlite.gz")
    (home / FILE_NAME).write_bytes(gzip.decompress(packed.read_bytes()))
    with ops.Profile(home) as opened:
        yield opened


def states(profile):
    return [found.state for found in ops.online.coverage(profile)]


def test_a_queued_fetch_goes_on_with_its_corrections_and_its_consent(profile, services, corpus):
    before = [MatchState.MATCHED, MatchState.DOUBTFUL, MatchState.UNMATCHED, *[MatchState.MATCHED] * 2]
    assert states(profile) == before
    services.clock.sleep(3 * 86_400)
    report = ops.online.fetch(profile, clock=services.clock)
    assert (report.resumed, report.outcome.ending) == (Ending.BUDGET, Ending.FINISHED)
    assert report.added > 100 and states(profile) == before
    asked = [(request.params.get("filter"), request.params.get("sort")) for request in services.requests]
    assert asked[:4:3] == [
        ("authorships.author.id:A1000000008|A1000000009", "publication_date:desc"),
        ("primary_location.source.id:S1000000000,topics.id:T1000000005|T1000000008", "cited_by_count:desc"),
    ]
    assert ("cites:W1000000063|W1000000061|W1000000000", "publication_date:desc") in asked
    assert len(set(asked)) == len(asked)
    assert not [
        request for request in services.sent_to("crossref") if "query.bibliographic" in request.params
    ]


def test_a_doubt_from_before_the_upgrade_can_be_accepted(profile, services, corpus):
    ops.online.accept_match(profile, 2)
    ops.online.fetch(profile, clock=services.clock)
    assert ops.papers.paper(profile, 2).paper.record.abstract == corpus[2]["abstract"]


def test_a_key_that_was_stored_before_the_upgrade_is_still_used(profile, services, monkeypatch):
    monkeypatch.setattr(keyring, "get_password", lambda *entry: KEY)
    lists.find(profile, "10.5555/p1", online=True)
    assert services.requests[0].headers["Authorization"] == f"Bearer {KEY}"
