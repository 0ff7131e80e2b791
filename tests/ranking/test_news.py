"""What New and the digest announce, and what they remember."""

import json
import subprocess
import sys
from datetime import date

import pytest
from msgspec.structs import replace

from spinshelf_engine import ops
from spinshelf_engine.domain.list_wording import sections
from spinshelf_engine.domain.preferences import Facet, Leaning
from spinshelf_engine.domain.records import Role
from spinshelf_engine.domain.user_data import Rating
from spinshelf_engine.store import papers
from spinshelf_engine.store.format_2 import news
from tests import lists
from tests.ranking.test_headlines import add_pool, link
from tests.ranking.worlds import paper, word

SUBJECTS = {
    "Eel": "Silver eels migrate downstream past weirs on dark autumn floods.",
    "Basalt": "Lava cools into hexagonal columns beside the volcano.",
    "Kite": "Red kites soar over hedgerows, hunting voles and carrion.",
}


def on(subject, number, year=2020, **fields):
    title = f"{subject} observations at {word(number)} in the north"
    return paper(f"{subject}{number}", title, abstract=SUBJECTS[subject], year=year, **fields)


OWNED = [on("Eel", n, 2015, authors=["Ada Fenn"] if n == 0 else [f"Bo {word(n)}"]) for n in range(6)]
POOL = [*OWNED, on("Eel", 10, 1995), on("Eel", 11), on("Eel", 12), *(on("Basalt", n) for n in range(20, 24))]


@pytest.fixture
def profile():
    with ops.Profile() as profile:
        link(profile, OWNED)
        add_pool(profile, POOL)
        yield profile


def visit(profile, channel="md", **options):
    arrivals = lists.new(profile, channel=channel, **options)
    ops.arrivals.mark_shown(profile, arrivals)
    return arrivals


def titles(arrivals):
    return {item.paper.record.title for item in arrivals.cards if item.section != "weak"}


def titles_of(records):
    return {record.title for record in records}


def id_of(profile, record):
    return papers.find(profile.db, replace(record, ids=()))


def as_work(number, record):
    authors = [{"author": {"display_name": author.name}} for author in record.authors]
    name = f"https://openalex.org/W{number}"
    return {"id": name, "title": record.title, "publication_year": record.year, "authorships": authors}


def unlink(profile, name):
    source = next(each.source for each in ops.linking.sources(profile) if name in each.source.location)
    ops.linking.unlink(profile, source.id)


def test_the_weak_are_left_out_of_the_list_the_count_and_the_digest(profile):
    assert ops.arrivals.count_new(profile) == 2
    assert titles(visit(profile)) == titles_of(POOL[7:9])
    strangers = [on("Basalt", n, authors=["Ada Fenn"] * (n == 30)) for n in range(30, 40)]
    add_pool(profile, strangers, "more")
    assert ops.arrivals.count_new(profile) == 2
    assert strangers[0].title in {item.paper.record.title for item in lists.part(lists.new(profile), "weak")}
    arrivals = visit(profile)
    assert not titles(arrivals)
    assert "Nothing good this week: 10 papers arrived" in ops.arrivals.digest_of(profile, arrivals, "html")


def test_a_strong_paper_is_not_lost_to_a_cap(profile):
    more = [on("Eel", n) for n in range(30, 55)]
    add_pool(profile, more, "more")
    assert len(titles(visit(profile, "atom"))) == 27
    first, second = visit(profile, top=20), visit(profile, top=20)
    assert (len(titles(first)), first.more) == (20, 7)
    assert titles(second) == titles_of([*more, *POOL[7:9]]) - titles(first)


def test_a_strong_paper_outlasts_a_glance_at_new_until_it_is_rated(profile):
    first, second = lists.part(visit(profile, "window"), "good")
    assert ops.arrivals.count_new(profile) == 0
    ops.triage.rate(profile, [first.paper.id], Rating.LATER)
    later = visit(profile, "window")
    assert (lists.by_topic(later), [item.paper for item in lists.part(later, "waiting")]) == (
        {},
        [second.paper],
    )


def test_a_paper_joins_the_topic_that_it_fits_best_and_none_that_screens(profile):
    kites = [on("Kite", n, 2015) for n in range(40, 43)]
    link(profile, [replace(each, collections=("Kites",)) for each in kites], "kites")
    add_pool(profile, [on("Kite", 50, authors=["Ada Fenn"])], "more")
    ops.topics.create_topic(profile, "Birds", collection="Kites")
    found = {
        topic: {i.paper.record.title for i in items}
        for topic, items in lists.by_topic(visit(profile)).items()
    }
    assert found == {"Birds": {on("Kite", 50).title}, "": titles_of(POOL[7:9])}


@pytest.mark.parametrize("year", [2021, date.today().year + 1, 2999])
def test_one_paper_dated_ahead_hides_no_other(profile, year):
    add_pool(profile, [on("Basalt", 60, year)], "ahead")
    assert titles(visit(profile)) == titles_of(POOL[7:9])
    add_pool(profile, [on("Eel", 61)], "more")
    assert titles(visit(profile)) == {on("Eel", 61).title}


def test_linking_again_or_adding_a_colleague_announces_only_recent_papers_never_shown(profile):
    visit(profile)
    unlink(profile, "pool.jsonl")
    link(profile, [on("Eel", 70, 1995), on("Eel", 71, 1994)], "ines", colleague="Ines")
    assert not titles(visit(profile))
    add_pool(profile, [*POOL, on("Eel", 72)], "again")
    assert titles(visit(profile)) == {on("Eel", 72).title}


def test_what_was_shown_outlasts_a_merge_and_a_restore(profile):
    visit(profile)
    ops.papers.merge(profile, id_of(profile, POOL[6]), id_of(profile, POOL[7]))
    backup = ops.backups.back_up(profile)
    profile.close()
    ops.backups.restore(profile.home, backup)
    with ops.Profile() as restored:
        ops.linking.sync_sources(restored)
        assert lists.cards(restored)
        assert not titles(visit(restored))


def test_the_place_that_format_1_kept_is_taken_over(profile):
    last = papers.latest_id(profile.db)
    add_pool(profile, [on("Eel", 80)], "more")
    profile.db.executescript(
        f"DROP TABLE announced; DROP TABLE first_visits; INSERT INTO settings VALUES ('visited md', '{last}')"
    )
    news.migrate(profile.db)
    assert titles(visit(profile)) == {on("Eel", 80).title}


def test_alerts_come_first_whatever_their_strength_and_a_notice_is_never_announced(profile):
    visit(profile)
    ops.preferences.set_preference(
        profile, id_of(profile, OWNED[1]), Facet.AUTHOR, OWNED[1].authors[0].name, Leaning.FOLLOW
    )
    ops.people.set_me(profile, ops.people.find_people(profile, "Ada Fenn")[0])
    citing, followed = (
        on("Basalt", 90, cites=[OWNED[0].key]),
        on("Kite", 91, authors=[OWNED[1].authors[0].name]),
    )
    notice = replace(on("Eel", 92, cites=[OWNED[0].key]), title="Correction: Eel observations at the weirs")
    add_pool(profile, [*POOL, citing, followed, notice, on("Eel", 93)])
    arrivals = visit(profile, top=1)
    assert [(heading, [i.paper.record.title for i in items]) for heading, items in sections(arrivals)] == [
        ("Cites your work", [citing.title]),
        ("Authors you follow", [followed.title]),
        ("For your library", [on("Eel", 93).title]),
    ]
    assert sections(arrivals)[0][1][0].headline.startswith(f"Cites your paper “{OWNED[0].title}”")
    assert not titles(visit(profile))


def test_a_library_paper_that_is_retracted_or_published_is_flagged_once(profile):
    preprint = on("Kite", 95, venue="bioRxiv", authors=["Cy Reed"])
    link(profile, [preprint], "preprints")
    assert not visit(profile).changes
    published = {"doi": "10.5555/ibis", "primary_location": {"source": {"display_name": "Ibis"}}}
    lines = [
        as_work(1, replace(preprint, year=2021)) | published,
        as_work(2, OWNED[0]) | {"is_retracted": True},
    ]
    (profile.home / "later.jsonl").write_text("\n".join(map(json.dumps, lines)))
    ops.linking.import_source(profile, profile.home / "later.jsonl", role=Role.POOL)
    digest = ops.arrivals.digest_of(profile, visit(profile), "md")
    assert digest.index("has been retracted") < digest.index("has been published in Ibis, 2021")
    assert "https://doi.org/10.5555/ibis" in digest
    assert not visit(profile).changes
    assert len(visit(profile, "window").changes) == 2
    (waiting,) = visit(profile, "window").changes
    assert waiting.retracted
    ops.arrivals.acknowledge_retractions(profile, [waiting.paper.id])
    assert not visit(profile, "window").changes


@pytest.mark.parametrize("format", ops.arrivals.DIGEST_FORMATS)
def test_the_digest_has_its_date_abstracts_and_links(profile, format):
    line = {
        "id": "d",
        "title": on("Eel", 96).title,
        "abstract": SUBJECTS["Eel"],
        "year": 2020,
        "doi": "10.5555/d",
    }
    (profile.home / "more.jsonl").write_text(json.dumps(line))
    ops.linking.import_source(profile, profile.home / "more.jsonl", role=Role.POOL)
    digest = ops.arrivals.digest_of(profile, visit(profile, format), format)
    for wanted in (f"{date.today().day} {date.today():%B %Y}", SUBJECTS["Eel"], "https://doi.org/10.5555/d"):
        assert wanted in digest


@pytest.mark.parametrize("reads", ["has no output", "nothing", "one byte", "all"])
def test_papers_stay_new_unless_the_digest_is_read(profile, reads):
    # Python gives None for an output that was closed before it started.
    closing = "import sys; sys.stdout = None; " if reads == "has no output" else ""
    command = [sys.executable, "-c", f"{closing}from spinshelf_engine.cli import main; main()"]
    ops.learning.prepare(profile)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen([*command, "digest", "--format", "md"], **pipes) as digest:
        if reads != "nothing":
            digest.stdout.read(1 if reads == "one byte" else -1)
        digest.stdout.close()
        complaint = digest.stderr.read()
    assert bool(titles(visit(profile))) == (reads != "all") == digest.returncode
    assert bool(complaint) == (reads in ("has no output", "one byte")), complaint
