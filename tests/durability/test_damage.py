"""A damaged cache, a damaged database, and backups."""

import random
import shutil
import sqlite3
from contextlib import closing

import pytest

from spinshelf_engine import ops
from spinshelf_engine.domain.user_data import Rating
from tests.durability.interrupted import OWNED, work_in
from tests.store.libraries import assert_refused, json_of, run


def flipped(data, place, bits=0xFF):
    return data[:place] + bytes([data[place] ^ bits]) + data[place + 1 :]


def damaged_copies(data, count, seed=0):
    chance = random.Random(seed)
    yield from (b"", data[: len(data) // 2], bytes(len(data)))
    for _ in range(count):
        yield flipped(data, chance.randrange(len(data)), 1 << chance.randrange(8))


def test_a_damaged_cache_gives_the_same_recommendations(home, work):
    expected = json_of("recommend", "--top", 3)
    (cache,) = (home / "cache").glob("*.npz")
    whole = cache.read_bytes()
    directory = whole.index(b"PK\x01\x02")
    # The archive's own bookkeeping has no checksum: its flags, method and sizes, and an array's header.
    unguarded = [flipped(whole, directory + place, 1) for place in (6, 8, 10, 23)]
    for data in (*damaged_copies(whole, 10), *unguarded, flipped(whole, whole.index(b"'shape': (") + 9, 1)):
        cache.write_bytes(data)
        assert json_of("recommend", "--top", 3) == expected


DAMAGE = {
    "emptied": lambda data: b"",
    "cut in half": lambda data: data[: len(data) // 2],
    "overwritten": lambda data: b"not a database" * 500,
    "pages zeroed": lambda data: data[:8192] + bytes(len(data) - 8192),
    "a record's syntax": lambda data: data.replace(b'{"key":', b'["key":'),
    "a record's encoding": lambda data: data.replace(b'{"key":', b'{"\xffey":'),
    "a rating": lambda data: data.replace(b"keepReason", b"keapReason"),
    "a table's name": lambda data: data.replace(b"CREATE TABLE decisions", b"CREATE TABLE decisionz"),
    "a column's name": lambda data: data.replace(b"pinned INTEGER", b"pinnez INTEGER"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_database_is_named_so_and_a_backup_brings_all_back(home, work, database, damage):
    run("backup")
    broken = DAMAGE[damage](database.read_bytes())
    database.write_bytes(broken)
    assert_refused(run("dump"), "spinshelf restore")
    assert_refused(run("backup"), "spinshelf restore")
    assert run("restore").exit_code == 0
    assert work_in(home) == work
    assert [file.read_bytes() for file in (home / "backups").glob("*.sqlite.damaged")] == [broken]


def test_any_flipped_bit_ends_in_a_result_or_one_line_and_can_be_restored(home, work, database):
    backup = run("backup").stdout.strip()
    for data in damaged_copies(database.read_bytes(), 12):
        database.write_bytes(data)
        if (result := run("dump")).exit_code:
            assert_refused(result, "spinshelf restore")
        assert run("restore", backup).exit_code == 0
        assert work_in(home) == work


def test_damage_that_sqlite_cannot_see_never_replaces_a_good_backup(home, database):
    run("backup")
    title = OWNED[0]["title"].encode()
    database.write_bytes(database.read_bytes().replace(title, title.upper()))
    assert_refused(run("backup"), "damaged")
    assert len(ops.backups.backups(home)) == 1


def test_a_deleted_database_is_not_silently_replaced_by_an_empty_one(home, work, database):
    run("backup")
    database.unlink()
    assert_refused(run("list"), "spinshelf restore")
    run("restore")
    assert work_in(home) == work


def test_restore_passes_over_a_damaged_backup_and_can_itself_be_undone(home, work):
    run("backup")
    run("backup")
    newest = ops.backups.backups(home)[0].path
    newest.write_bytes(newest.read_bytes()[:50_000])
    run("rate", 1, "dismiss")
    later_work = work_in(home)
    ops.backups.backups(home)[0].path.unlink()
    assert_refused(run("restore", newest), "another backup")
    run("restore")
    undo = ops.backups.backups(home)[0].path
    run("restore")
    assert work_in(home) == work
    run("restore", undo)
    assert work_in(home) == later_work


def test_an_open_profile_follows_a_restore(home, work):
    with ops.Profile(home) as profile:
        backup, library = ops.backups.back_up(profile), ops.papers.library(profile)
        ops.linking.unlink(profile, 1)
        assert ops.papers.library(profile) != library
        ops.backups.restore(home, backup)
        assert ops.papers.library(profile) == library


def test_backups_are_daily_once_there_is_work_and_three_are_kept(home):
    with ops.Profile(home) as profile:
        assert ops.backups.back_up_if_due(profile) is None
        ops.linking.import_text(profile, "10.5555/owl")
        ops.triage.rate(profile, [1], Rating.LATER)
        for day in range(1, 6):
            made = ops.backups.back_up_if_due(profile)
            assert ops.backups.back_up_if_due(profile) is None
            made = made.rename(made.with_name(f"2020010{day}T000000.000000_routine.sqlite"))
    shutil.copy(made, made.with_name("my_copy.sqlite"))
    assert [backup.made_at.day for backup in ops.backups.backups(home)] == [5, 4, 3]


def test_another_programs_database_is_not_restored(home, work, tmp_path):
    with closing(sqlite3.connect(tmp_path / "other.sqlite")) as other:
        other.execute("CREATE TABLE owls (name)")
    assert_refused(run("restore", tmp_path / "other.sqlite"), "no backup of Spinshelf's")
    assert work_in(home) == work


def test_a_database_from_a_copied_profile_is_restored_with_its_log(home, tmp_path):
    with ops.Profile(tmp_path / "old") as profile:
        ops.linking.import_text(profile, "10.5555/owls")
        ops.triage.rate(profile, [1], Rating.LATER)
        copy = shutil.copytree(profile.home, tmp_path / "copied while open")
    ops.backups.restore(home, copy / "spinshelf.sqlite")
    with ops.Profile(home) as profile:
        assert [item.paper.record.doi for item in ops.triage.reading_list(profile)] == ["10.5555/owls"]
