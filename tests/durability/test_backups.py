"""What a backup leaves out, and what a restore brings back."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from spinshelf_engine import ops
from spinshelf_engine.domain.errors import ProfileError
from spinshelf_engine.domain.records import Record, Role
from spinshelf_engine.domain.user_data import Rating
from spinshelf_engine.ops import linking
from spinshelf_engine.store import online_records, papers
from tests.durability.interrupted import UNSEEN, work_in
from tests.durability.make_profile import PROFILES
from tests.store.libraries import OWLS, VOLES, entry, json_of, run, write, write_pool


def titles_by_id(home):
    with ops.Profile(home) as profile:
        return {p.id: p.record.title for p in papers.load(profile.db, papers.all_ids(profile.db)).values()}


def papers_in(backup):
    with closing(sqlite3.connect(backup)) as connection:
        return {paper_id for (paper_id,) in connection.execute("SELECT id FROM papers")}


def test_untouched_candidates_are_left_out_and_come_back_under_their_ids(home, work, database, tmp_path):
    before = titles_by_id(home)
    assert papers_in(run("backup").stdout.strip()) == {*range(1, 31), 40, 41, 42, 43}
    database.unlink()
    (tmp_path / "library.bib").unlink()
    assert "pool.jsonl: its candidates were read again" in run("restore").stderr
    assert (titles_by_id(home), work_in(home)) == (before, work)
    assert json_of("pool", "search", before[77])[0]["id"] == "77"


def test_what_cannot_be_read_again_and_a_screened_search_stay_whole(home, work, tmp_path):
    with ops.Profile(home) as profile:
        ops.screening.start_screening(profile, "Review", [write_pool(tmp_path / "results.jsonl", UNSEEN[:5])])
        (tmp_path / "pool.jsonl").unlink()
        assert papers_in(ops.backups.back_up(profile)) == set(papers.all_ids(profile.db))


def test_a_restore_says_that_a_fetch_brings_fetched_papers_back(home):
    def fetch():
        with ops.Profile(home) as profile:
            records = [Record(key=f"W{n}", title=paper["title"]) for n, paper in enumerate(UNSEEN[:3])]
            online_records.keep(profile.db, online_records.source_of(profile.db, "OpenAlex"), records)

    fetch()
    before = titles_by_id(home)
    run("note", 2, "Read the appendix")
    assert "next fetch" in run("restore").stderr
    assert titles_by_id(home) == {2: before[2]}
    fetch()
    assert (titles_by_id(home), json_of("sources")[0]["trouble"]) == (before, "")


def test_the_state_before_the_first_of_many_restores_can_still_be_had(home, work):
    backup = run("backup").stdout.strip()
    run("note", 1, "In no other backup")
    for _ in range(5):
        run("restore", backup)
    run("restore", min((home / "backups").glob("*before-restore*")))
    assert json_of("note", 1)["note"] == "In no other backup"


def test_an_id_that_was_given_after_the_backup_never_names_another_paper(home, work):
    with ops.Profile(home) as profile:
        backup = ops.backups.back_up(profile)
        ops.linking.import_text(profile, "10.5555/first")
        given = papers.latest_id(profile.db)
        ops.backups.restore(home, backup)
        ops.linking.import_text(profile, "10.5555/second")
        assert papers.current_id(profile.db, given) is None


def test_a_restore_stops_a_pool_that_is_being_added(home, work, tmp_path, monkeypatch):
    monkeypatch.setattr(linking, "_POOL_BATCH", 40)
    pool, store, steps = write_pool(tmp_path / "more.jsonl", UNSEEN), linking.sync._chunks, []

    def restoring_between_steps(entries, size):
        for chunk in store(entries, size):
            if len(steps) == 2:
                ops.backups.restore(home, backup)
            steps.append(chunk)
            yield chunk

    monkeypatch.setattr(linking.sync, "_chunks", restoring_between_steps)
    with ops.Profile(home) as profile:
        backup = ops.backups.back_up(profile)
        with pytest.raises(ProfileError, match="restored"):
            ops.linking.import_source(profile, pool, role=Role.POOL)
        assert [linked.source.name for linked in ops.linking.sources(profile)] == [
            "library.bib",
            "pool.jsonl",
        ]


@pytest.mark.parametrize("correction", [["merge", 1, 2], ["separate", 3]], ids=lambda command: command[0])
def test_a_correction_alone_is_worth_a_backup(home, tmp_path, correction):
    run("import", write(tmp_path / "a.bib", entry("o", OWLS), entry("v", VOLES), entry("w", VOLES)))
    with ops.Profile(home) as profile:
        assert not ops.backups.backup_is_due(profile)
    assert run(*correction).exit_code == 0
    assert len(ops.backups.backups(home)) == 1


def test_a_backup_of_format_1_is_restored_over_a_newer_profile(home, work, tmp_path):
    assert run("restore", shutil.copy(PROFILES / "format-1.sqlite", tmp_path)).exit_code == 0
    with ops.Profile(home) as profile:
        assert ops.triage.judgements(profile)[4].rating is Rating.KEEP


def test_a_restore_tells_that_the_candidates_of_a_deleted_file_are_gone_until_it_is_back(
    home, work, tmp_path
):
    before, pool = titles_by_id(home), tmp_path / "pool.jsonl"
    run("backup")
    pool.rename(tmp_path / "away")
    told = run("restore").stderr + run("sync").stderr
    assert "come back only if the file does" in told
    for unreadable in ("", "{"):
        pool.write_text(unreadable)
        told += run("sync").stderr
    assert told.count("come back only if the file does") == 4
    assert "were kept" not in told
    (tmp_path / "away").replace(pool)
    run("sync")
    assert titles_by_id(home) == before
    assert not any(source["trouble"] for source in json_of("sources"))


def test_undoing_a_rating_from_before_a_restore_leaves_the_ratings_since(home, tmp_path):
    run("import", write(tmp_path / "a.bib", entry("o", OWLS), entry("v", VOLES)))
    backup = run("backup").stdout.strip()
    with ops.Profile(home) as window:
        step = ops.triage.rate(window, [1], Rating.KEEP)
        run("restore", backup)
        run("rate", 2, "later")
        assert ops.triage.undo_rating(window, step) == []
        assert ops.triage.judgements(window)[2].rating is Rating.LATER
