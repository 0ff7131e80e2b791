"""What a fetch starts from when there is no library, what it holds back, and when it runs by itself."""

import json

from spinshelf_engine import ops
from spinshelf_engine.domain.online import Ending, MatchState
from spinshelf_engine.domain.people import Authorship, Person
from spinshelf_engine.domain.preferences import Leaning
from spinshelf_engine.domain.records import Role
from spinshelf_engine.store import people
from spinshelf_engine.store.database import writing
from tests.online.catalogue import invent_corpus
from tests.online.libraries import as_csl, fetch, link, paper, pool, recommended
from tests.real_data import DATA, needs_real_data
from tests.store.libraries import agreeing

ORCID = "0000-0002-1825-0097"
CLING = paper(
    "cling",
    title="How limpets cling to rocks",
    authors=["Ida Marsh"],
    orcids={"Ida Marsh": ORCID},
    venue="Tides",
)
WORLD = [
    CLING | {"references": ["glue"]},
    paper("glue"),
    paper("stars", authors=["Otto Reed"], venue="Stars"),
]


def add_pool(profile, papers):
    path = profile.home / "pool.jsonl"
    path.write_text("\n".join(map(json.dumps, papers)), encoding="utf-8")
    ops.linking.import_source(profile, path, role=Role.POOL)


def test_a_topics_text_stays_home_while_its_best_papers_are_explored(profile, serve):
    services = serve(WORLD)
    ops.topics.create_topic(profile, "Clinging", about="zzsecret: why limpets cling")
    outcome = fetch(profile, services).outcome
    assert services.requests == [] and "search for it online" in outcome.skipped[0]
    add_pool(profile, [CLING, paper("other", title="Limpets cling in winter"), *invent_corpus(20)])
    assert fetch(profile, services).outcome.skipped == ()
    assert "glue" in [item.paper.record.title for item in recommended(profile, 5)]
    assert "zzsecret" not in repr(services.requests)


def test_a_week_later_the_pool_has_the_paper_that_cites_me_and_the_one_by_whom_i_follow(profile, serve):
    services = serve(WORLD)
    with writing(profile.db):
        people.set_me(profile.db, people.keep(profile.db, Person("Ida Marsh", keys=(f"orcid:{ORCID}",))).id)
    add_pool(profile, [WORLD[2]])
    ops.preferences.prefer_person(
        profile, Person("Otto Reed", authorships=(Authorship(1, "Otto Reed"),)), Leaning.FOLLOW
    )
    assert fetch(profile, services).outcome.ending is Ending.FINISHED
    assert pool(profile).keys() == {CLING["title"], "glue", "stars"} and services.credits <= 150
    assert ORCID in repr(services.sent_to("openalex")) and "ORCID" in ops.online.disclosures()[0].sent

    services.catalogue.add(paper("citing", year=2026, references=["cling"]))
    services.catalogue.add(paper("followed", year=2026, authors=["Otto Reed"]))
    services.clock.sleep(7 * 86_400)
    assert fetch(profile, services).added == 2
    assert {"citing", "followed"} <= pool(profile).keys()


@needs_real_data
def test_nothing_is_sent_about_private_items_in_any_format(profile, services):
    for path in sorted((DATA / "cases" / "private").iterdir()):
        ops.linking.import_source(profile, path)
    report = fetch(profile, services)
    held = [found.paper.record.title for found in ops.online.coverage(profile) if found.held_back]
    sent = " ".join(str(request.params).lower() for request in services.requests)
    assert report.held_back == len(held) > 10
    assert not [title for title in held if title.lower()[:25] in sent]


def test_a_held_back_paper_is_looked_up_once_it_is_released(profile, services, corpus):
    link(profile, [as_csl(corpus[70], doi=False, type="report")])
    assert (fetch(profile, services).held_back, services.requests) == (1, [])
    (found,) = ops.online.coverage(profile)
    assert (found.state, found.held_back) == (MatchState.UNMATCHED, True)
    ops.privacy.release(profile, [found.paper.id])
    report = fetch(profile, services)
    assert (report.held_back, report.matched) == (0, 1)


def test_a_source_that_was_not_read_since_the_upgrade_is_read_before_anything_is_sent(
    profile, services, corpus
):
    link(profile, [as_csl(corpus[70], doi=False)])
    draft = as_csl(corpus[70], doi=False, type="manuscript")
    (profile.home / "library.json").write_text(json.dumps([draft]), encoding="utf-8")
    with writing(profile.db):
        profile.db.execute("UPDATE sources SET stamp = ''")
    assert (fetch(profile, services).held_back, services.requests) == (1, [])


def test_a_refresh_is_due_only_by_choice_with_consent_and_after_a_day(profile, serve):
    services = serve(WORLD)
    link(profile, [as_csl(CLING)])

    def is_due():
        return ops.online.refresh_is_due(profile, clock=services.clock)

    ops.settings.change_settings(profile, refresh_daily=True)
    assert not is_due()
    ops.online.set_consent(profile, True)
    assert is_due()
    fetch(profile, services)
    services.clock.sleep(23 * 3600)
    assert not is_due()
    services.clock.sleep(3600)
    assert is_due()
    ops.settings.change_settings(profile, refresh_daily=False)
    assert not is_due()


def test_after_a_restore_a_fetch_brings_the_same_pool_back_and_corrections_stand(home, services, corpus):
    def state(profile):
        matches = [(found.state, found.found) for found in ops.online.coverage(profile)]
        return {title: one.id for title, one in pool(profile).items()}, matches

    with ops.Profile(home) as profile:
        link(profile, [as_csl(one) for one in corpus[40:44]])
        fetch(profile, services)
        ops.online.reject_match(profile, 1)
        ops.online.set_match(agreeing(profile), 2, "10.5555/p70", clock=services.clock)
        fetch(profile, services)
        before = state(profile)
        ops.backups.back_up(profile)
    ops.backups.restore(home)
    with ops.Profile(home) as profile:
        assert len(pool(profile)) < 5
        report = fetch(profile, services)
        assert (report.added, state(profile)) == (0, before)


def test_corrections_stand_when_the_services_are_unlinked(profile, services, corpus):
    link(profile, [as_csl(one) for one in corpus[40:42]])
    fetch(profile, services)
    ops.online.reject_match(profile, 1)
    ops.online.set_match(agreeing(profile), 2, "10.5555/p70", clock=services.clock)
    for linked in ops.linking.sources(profile)[1:]:
        ops.linking.unlink(profile, linked.source.id)
    fetch(profile, services)
    assert [found.found and found.found.doi for found in ops.online.coverage(profile)] == [
        None,
        "10.5555/p70",
    ]
