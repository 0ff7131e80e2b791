"""A profile that version 0.1 left in the middle of everything.

It had read `format-1-in-use.bib`, which is in Windows-1251, as Western text. Its user had kept a paper of a
colleague (10) and unlinked her, separated the two owl entries (1 and 11), merged the moths (3) into the voles (2),
and set preferences and weights. A fetch against `invent_corpus(40)` had stopped when its budget ran out.
"""

import shutil
import sqlite3
from contextlib import closing

import pytest

from spinshelf_engine import ops
from spinshelf_engine.domain.online import Ending
from spinshelf_engine.profile.settings import weight_overrides
from spinshelf_engine.store import sources
from spinshelf_engine.store.database import now
from tests.durability.make_profile import PROFILES
from tests.online.catalogue import invent_corpus
from tests.online.stand_in import StandIn
from tests.store.libraries import agreeing, assert_whole

OLD = PROFILES / "format-1-in-use.sqlite"


@pytest.fixture
def library(tmp_path):
    return shutil.copy(OLD.with_suffix(".bib"), tmp_path / "library.bib")


@pytest.fixture
def profile(home, library):
    home.mkdir()
    shutil.copy(OLD, home / "spinshelf.sqlite")
    with ops.Profile(home) as opened:
        sources.update(opened.db, 1, location=str(library), synced_at=now())
        yield opened
    assert_whole(home)


def assert_the_work_is_there(profile):
    rated = {paper_id: (j.rating, bool(j.read_at)) for paper_id, j in ops.triage.judgements(profile).items()}
    assert rated == {1: ("dismiss", False), 2: ("keep", False), 4: ("later", True), 10: ("keep", False)}
    assert [paper.id for paper in ops.topics.topic_papers(profile, *ops.topics.topics(profile))] == [4, 5]
    assert [(p.facet, p.name, p.leaning) for p in ops.preferences.preferences(profile)] == [
        ("author", "Bo Birch", "less"),
        ("venue", "Journal of Night Birds", "follow"),
    ]
    assert weight_overrides(profile, "paths", None) == {"same-author": 2.0, "shared-tag": 0.0}
    said = {paper.id: ops.papers.paper(profile, paper.id).said for paper in ops.papers.library(profile)}
    assert sorted(said) == [1, 2, *range(4, 12)]
    keys = [sorted(each.record.key for each in said[paper_id]) for paper_id in (1, 11, 2)]
    assert (keys, ops.papers.paper_id_of(profile, 3)) == ([["owls"], ["owls-again"], ["moths", "voles"]], 2)


def test_the_work_is_there_before_and_after_the_better_importers_read_the_library_again(profile):
    assert_the_work_is_there(profile)
    (report,) = ops.linking.sync_sources(profile)
    assert (report.added, report.removed) == (0, 0)
    assert ops.papers.paper(profile, 4).paper.record.title == "Совы северных лесов"
    assert_the_work_is_there(profile)


def test_its_corrections_outlive_their_entries(profile, library):
    ops.linking.sync_sources(profile)
    ops.linking.unlink(profile, 1)
    ops.linking.import_source(profile, library)
    keys = [[s.record.key for s in ops.papers.paper(profile, paper_id).said] for paper_id in (1, 11, 2)]
    assert keys == [["owls"], ["owls-again"], ["voles", "moths"]]


def test_its_queued_fetch_goes_on(profile, monkeypatch):
    assert profile.db.execute("SELECT count(*) FROM queue").fetchone()[0]
    with StandIn(invent_corpus(40)) as services:
        for variable, address in (services.environment | {"NO_PROXY": "127.0.0.1"}).items():
            monkeypatch.setenv(variable, address)
        services.clock.sleep(2 * 86_400)
        report = ops.online.fetch(agreeing(profile), clock=services.clock)
    assert (report.resumed, report.outcome.ending) == (Ending.BUDGET, Ending.FINISHED)
    assert_the_work_is_there(profile)


def test_the_tags_that_it_kept_of_a_colleague_are_not_shared(profile):
    shared = ops.sharing.share_file(profile)
    assert ("10.5555/pellets" in shared, "reject this" in shared) == (True, False)


def test_the_backup_before_the_upgrade_is_the_old_database_unchanged(profile):
    def content(file):
        with closing(sqlite3.connect(f"{file.as_uri()}?immutable=1", uri=True)) as connection:
            tables = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
            rows = {name: connection.execute(f"SELECT * FROM {name}").fetchall() for (name,) in tables}
            return connection.execute("PRAGMA user_version").fetchone(), rows

    (backup,) = ops.backups.backups(profile.home)
    assert content(backup.path) == content(OLD)
