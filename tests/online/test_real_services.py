"""The services as their own documents and source say that they behave."""

import json
import os
import ssl
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

import keyring
import pytest

from spinshelf_engine import ops
from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.online import Ending, KeyPlace
from spinshelf_engine.domain.records import Role
from spinshelf_engine.fetch import on_request
from spinshelf_engine.fetch.session import opened
from spinshelf_engine.services import arxiv
from tests.online.libraries import announcement, as_csl, atom, fetch, link, paper, pool, recommended, titles
from tests.online.stand_in import KEY, Answer, FakeClock, StandIn
from tests.online.year import reached_in_a_year
from tests.store.libraries import agreeing

MINE = paper("mine", title="Tidal rhythms of the common limpet", authors=["Ida Marsh"], venue="Tides")
PREPRINT = (
    f"<id>http://arxiv.org/abs/2101.00001v2</id><title>{MINE['title']}</title><published>2020-12-31</published>"
    '<author><name>Ida Marsh</name></author><category term="q-bio.PE"/>'
)


def test_late_and_year_only_papers_reach_the_pool(profile, serve):
    services = serve([MINE])
    link(profile, [as_csl(MINE)])
    reached, new, _ = reached_in_a_year(profile, services, ["mine"], fetches=9, each=12)
    assert reached == new > 80


def test_year_only_citers_of_a_classic_are_not_crowded_out(profile, serve, monkeypatch):
    monkeypatch.setattr("spinshelf_engine.fetch.routes._MOST_PAGES_OF_CITERS", 1)
    crowd = [paper(f"fan{n}", date="2026-01-20", references=["mine"]) for n in range(120)]
    services = serve([MINE | {"authors": [], "venue": None}, *crowd])
    link(profile, [as_csl(MINE)])
    fetch(profile, services)
    services.catalogue.add(paper("yearonly", year=2026, references=["mine"]))
    services.next_day()
    fetch(profile, services)
    assert "yearonly" in pool(profile)


def test_a_partial_reply_is_not_taken_for_the_whole_however_long_it_lasts(profile, serve):
    services = serve([MINE, paper("citing", year=2001, references=["mine"])])
    link(profile, [as_csl(MINE)])
    timed_out = Answer(200, {"meta": {"timed_out": True, "count": 1}, "results": []})
    services.fault = lambda request: "filter=cites" in request.raw and timed_out
    first = fetch(profile, services).outcome
    assert first.ending is Ending.SERVICE and "only a part" in first.skipped[0]
    for _ in range(3):
        assert fetch(profile, services).outcome.skipped
    services.fault = lambda request: None
    assert not fetch(profile, services).outcome.skipped and "citing" in pool(profile)


NOT_PAPERS = [
    paper(f"about{number}", type=kind, references=["mine"])
    for number, kind in enumerate(
        ("erratum", "retraction", "peer-review", "supplementary-materials", "paratext")
    )
]


def test_notices_reviews_and_supplements_are_never_recommended(profile, serve):
    services = serve([MINE, paper("citing", references=["mine"]), *NOT_PAPERS])
    link(profile, [as_csl(MINE)])
    fetch(profile, services)
    assert [item.paper.record.title for item in recommended(profile, 10)] == ["citing"]


def test_nor_are_they_from_a_snapshot_file(profile, serve, tmp_path):
    catalogue = serve([MINE, paper("citing", references=["mine"]), *NOT_PAPERS]).catalogue
    snapshot = tmp_path / "part_0000.jsonl"
    snapshot.write_text(
        "\n".join(json.dumps(catalogue.work(key)) for key in catalogue.papers), encoding="utf-8"
    )
    link(profile, [as_csl(MINE)])
    ops.linking.import_source(profile, snapshot, role=Role.POOL)
    assert [item.paper.record.title for item in recommended(profile, 10)] == ["citing"]


def test_a_withdrawn_paper_is_flagged(profile, serve):
    services = serve([MINE | {"pulled": True}])
    link(profile, [as_csl(MINE)])
    fetch(profile, services)
    assert ops.papers.library(profile)[0].record.retracted


@pytest.mark.parametrize("message", ["is_pulled is not a valid select field.", "Bad request"])
def test_a_server_that_does_not_know_the_newest_field_is_asked_for_the_rest(profile, serve, message):
    services = serve([MINE])
    services.fault = lambda request: "is_pulled" in request.raw and Answer(400, {"message": message})
    link(profile, [as_csl(MINE)])
    report = fetch(profile, services)
    assert (report.matched, report.outcome.skipped) == (1, ())
    assert ["is_pulled" in request.params["select"] for request in services.requests][:3] == [
        True,
        False,
        False,
    ]


def test_a_paper_matched_at_arxiv_goes_on_to_become_a_seed(profile, serve):
    services = serve([MINE, paper("citing", references=["mine"])])
    services.feeds["/api/query"] = atom(PREPRINT)
    ops.linking.import_text(profile, "arXiv:2101.00001")
    assert fetch(profile, services).matched == 1
    assert pool(profile).keys() == {"citing"}


def test_a_paper_that_only_arxiv_knows_brings_papers_like_it(profile, serve):
    services = serve([paper("alike", title="The limpet and its tidal clock")])
    services.feeds["/api/query"] = atom(PREPRINT)
    ops.linking.import_text(profile, "arXiv:2101.00001")
    fetch(profile, services)
    assert pool(profile).keys() == {"The limpet and its tidal clock"}


@pytest.mark.parametrize("trouble", ["arXiv's API", "the budget", "OpenAlex"])
def test_the_days_feed_is_read_whatever_else_fails(profile, serve, trouble):
    services = serve([MINE | {"doi": "10.48550/arXiv.2101.00001"}])
    services.feeds["/api/query"] = atom(PREPRINT)
    ops.linking.import_text(profile, "arXiv:2101.00001")
    fetch(profile, services)
    ops.linking.import_text(profile, "arXiv:2101.00002")
    services.feeds["/atom/q-bio.PE"] = atom(announcement("2606.00001"))
    services.next_day()
    services.budget = 0 if trouble == "the budget" else 1000
    failing = {"arXiv's API": "/api/query", "OpenAlex": "/works"}.get(trouble)
    services.fault = lambda request: failing and request.path.startswith(failing) and Answer(429)
    fetch(profile, services)
    assert "Preprint 2606.00001" in pool(profile)


@pytest.mark.parametrize("answer", [Answer(429), Answer(503, {}, {"Retry-After": 600})])
def test_an_overloaded_title_search_halts_nothing_and_is_tried_again(profile, serve, answer):
    lost = paper("lost", title="Whelks in the winter months", doi=None)
    services = serve([MINE, lost, paper("citing", references=["mine"])])
    link(profile, [as_csl(MINE), as_csl(lost)])
    services.fault = lambda request: "title.search" in request.raw and answer
    report = fetch(profile, services)
    assert (report.outcome.ending, report.matched, report.candidates) == (Ending.FINISHED, 1, 1)
    services.fault = lambda request: None
    assert fetch(profile, services).matched == 2


def test_tex_and_nested_brackets_in_the_feeds_names():
    creator = r"Bernhard Sch\"olkopf (Max Planck (MPI, IS), T\"ubingen), "
    creator += r"Paulo Andr\'{e} de Castro and J.~Wu ((1) A, (2) B)"
    (record,) = arxiv.parse_feed(atom(announcement("2606.00001", creator=creator)))
    assert [author.name for author in record.authors] == [
        "Bernhard Schölkopf",
        "Paulo André de Castro",
        "J. Wu",
    ]


def test_a_published_work_keeps_its_arxiv_id(profile, serve):
    services = serve([MINE | {"arxiv": "2101.00001"}])
    link(profile, [as_csl(MINE)])
    fetch(profile, services)
    assert "arxiv:2101.00001" in ops.papers.library(profile)[0].record.ids


def test_a_possessive_is_one_word_in_a_title_search(profile, serve):
    owned = paper("mine", title="Sleep in Alzheimer’s disease", doi=None)
    services = serve([owned])
    link(profile, [as_csl(owned)])
    assert fetch(profile, services).matched == 1


@pytest.mark.parametrize(
    "title", ["Asthma and PM2.5 in towns", "İstanbul in the winter", "हिन्दी साहित्य का इतिहास"]
)
def test_a_word_is_searched_for_as_the_index_cuts_it(profile, serve, title):
    owned = paper("mine", title=title, doi=None)
    services = serve([owned])
    link(profile, [as_csl(owned)])
    assert fetch(profile, services).matched == 1


def searched(profile, services, *texts):
    with opened(agreeing(profile), clock=services.clock) as session:
        return [set(titles(profile, on_request.search(session, text))) for text in texts]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("asthma NOT mice", {1, 3}),
        ("asthma AND (mice OR children)?", {0, 1}),
        ("mice OR children", {0, 1, 2}),
        ("“severe asthma”", {1}),
        ("asthma NOT", {0, 1, 3}),
        ("(asthma OR", {0, 1, 3}),
    ],
)
def test_operators_and_phrases_mean_what_they_say(profile, serve, text, expected):
    every = ["Asthma in mice", "Severe asthma in children", "Mice at night", "Asthma is seldom severe"]
    services = serve([paper(f"p{number}", title=title) for number, title in enumerate(every)])
    assert searched(profile, services, text) == [{every[number] for number in expected}]


def test_a_search_by_meaning_keeps_to_the_length_the_signs_and_the_pace(profile, serve):
    services = serve([MINE])
    texts = "P(a|b) !important limpet rhythms", "limpet " + " ".join(f"rhythmically{n}" for n in range(200))
    assert searched(profile, services, *texts) == [{MINE["title"]}] * 2
    by_meaning = [request for request in services.requests if "search.semantic" in request.params]
    assert [services.right_answer(request).status for request in by_meaning] == [200, 200]
    assert not services.too_fast


def test_a_replaced_article_is_not_called_retracted(profile, serve):
    services = serve([MINE | {"replaced": True}])
    link(profile, [as_csl(MINE)])
    assert fetch(profile, services).matched == 1
    assert not ops.papers.library(profile)[0].record.retracted


@pytest.mark.parametrize("malformed", ["2301.123", "hepth/9901001"])
def test_one_malformed_arxiv_id_does_not_fail_the_others(profile, serve, malformed):
    services = serve([])
    services.feeds["/api/query"] = atom(PREPRINT)
    link(
        profile,
        [{"id": n, "type": "article", "DOI": f"10.48550/arXiv.{n}"} for n in (malformed, "2101.00001")],
    )
    report = fetch(profile, services)
    assert (report.matched, report.outcome.skipped) == (1, ())


def test_a_day_of_the_feed_that_was_missed_by_new_york_time_is_caught_up(profile, serve):
    services = serve([])
    services.feeds["/api/query"] = atom(PREPRINT)
    ops.linking.import_text(profile, "arXiv:2101.00001")
    services.clock.sleep(15 * 3600)  # 03:00 UTC on 2 June, and still 1 June in New York.
    fetch(profile, services)
    services.feeds["catch-up"] = atom(announcement("2606.00002"))
    services.clock.sleep(27 * 3600)
    fetch(profile, services)
    assert "Preprint 2606.00002" in pool(profile)


@pytest.mark.parametrize(("posted", "capped"), [(8, ()), (9, ("new preprints from Europe PMC",))])
def test_europe_pmc_is_paged_and_its_withdrawn_preprints_are_flagged(
    profile, serve, monkeypatch, posted, capped
):
    monkeypatch.setattr("spinshelf_engine.services.europepmc._PAGE_SIZE", 2)
    services = serve([MINE | {"pmid": "17"}])
    types = [["preprint-withdrawal"], ["preprint-removal"], *[["Preprint"]] * 7]
    services.preprints = [
        paper(f"n{n}", venue="bioRxiv", date="2026-05-30", types=types[n]) for n in range(posted)
    ]
    link(profile, [as_csl(MINE)])
    assert fetch(profile, services).outcome.capped == capped
    assert [each.record.retracted for each in pool(profile).values()] == [True] * 2 + [False] * 6


@pytest.mark.parametrize(("citers", "capped"), [(100, ()), (101, ("what cites your papers",))])
def test_a_fetch_that_stopped_at_a_cap_says_so(profile, serve, monkeypatch, citers, capped):
    monkeypatch.setattr("spinshelf_engine.fetch.routes._MOST_PAGES_OF_CITERS", 1)
    services = serve([MINE | {"authors": [], "venue": None}])
    link(profile, [as_csl(MINE)])
    fetch(profile, services)
    for number in range(citers):
        services.catalogue.add(paper(f"fan{number}", date="2026-05-20", references=["mine"]))
    services.next_day()
    assert fetch(profile, services).outcome.capped == capped


@pytest.fixture
def inspected(tmp_path, monkeypatch):
    """OpenAlex behind a certificate of the campus's own making. Gives the certificate's file."""
    x509 = pytest.importorskip("cryptography.x509")
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=Campus")
    certificate = (
        x509.CertificateBuilder(
            name, name, key.public_key(), 1, now - timedelta(days=1), now + timedelta(days=1)
        )
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, file = serialization.Encoding.PEM, tmp_path / "campus.pem"
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    file.write_bytes(certificate.public_bytes(pem) + secret)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(file)
    with StandIn([MINE], tls=context) as services:
        monkeypatch.setenv("SPINSHELF_OPENALEX_URL", services.environment["SPINSHELF_OPENALEX_URL"])
        yield file


@pytest.mark.skipif(sys.platform != "linux", reason="Only there can a test add to the system's certificates.")
def test_the_systems_certificates_are_trusted_and_an_unknown_one_is_named(profile, inspected, monkeypatch):
    refused = ops.online.doctor(profile, clock=FakeClock())[0]
    assert not refused.healthy and "certificate" in refused.detail
    monkeypatch.setenv("SSL_CERT_FILE", str(inspected))
    assert ops.online.doctor(profile, clock=FakeClock())[0].healthy


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_a_proxy_that_wants_a_login_is_named(profile, serve, monkeypatch, scheme):
    services = serve([])
    address = services.environment["SPINSHELF_OPENALEX_URL"]
    for name in list(os.environ):
        if name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.setenv(f"{scheme.upper()}_PROXY", address)
    monkeypatch.setenv("SPINSHELF_OPENALEX_URL", address.replace("http", scheme))
    services.fault = lambda request: Answer(407, b"<html>Log in</html>")
    link(profile, [as_csl(MINE)])
    outcome = fetch(profile, services).outcome
    assert outcome.ending is Ending.NETWORK and "proxy that asks you to log in" in outcome.message


def test_the_keyring_stays_shut_for_a_user_with_no_key_and_its_errors_are_contained(
    profile, serve, monkeypatch
):
    looked = []

    def broken(*entry):
        looked.append(entry)
        raise RuntimeError("The session bus is gone.")

    services = serve([MINE])
    link(profile, [as_csl(MINE)])
    for action in ("get", "set", "delete"):
        monkeypatch.setattr(keyring, f"{action}_password", broken)
    assert fetch(profile, services).matched == 1 and ops.online.key_place() is KeyPlace.NOWHERE
    assert looked == []
    with pytest.raises(InputError, match="OPENALEX_API_KEY"):
        ops.online.set_key(KEY)
    ops.online.set_key("")
    monkeypatch.setattr(keyring, "set_password", lambda *entry: None)
    ops.online.set_key(KEY)
    assert fetch(profile, services).outcome.ending is Ending.FINISHED


def test_requests_and_keyring_are_not_imported_until_they_are_used():
    program = (
        "import sys; from spinshelf_engine import cli, ops; ops.online.disclosures(), ops.listing, ops.sharing;"
        "ops.backups; sys.exit(len({'requests', 'keyring'} & sys.modules.keys()))"
    )
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    assert subprocess.run([sys.executable, "-c", program], env=environment, check=False).returncode == 0
