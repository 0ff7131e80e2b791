"""Profiles of other versions."""

import sqlite3
from contextlib import closing

from spinshelf_engine import ops
from spinshelf_engine.store import schema
from tests.durability.interrupted import PROCESSES, migrating, work_in
from tests.store.libraries import assert_refused, run


def in_a_later_version(job, folder):
    child = PROCESSES.Process(target=job, args=(folder,))
    child.start()
    child.join()
    return child.exitcode


def test_a_newer_profile_is_refused_untouched_and_its_backup_goes_back(home, work, database, tmp_path):
    assert in_a_later_version(migrating, tmp_path) == 0
    newer = database.read_bytes()
    for arguments in (["list"], ["rate", 1, "keep"], ["backup"], ["restore", database]):
        assert_refused(run(*arguments), "newer Spinshelf")
    assert database.read_bytes() == newer
    (backup,) = ops.backups.backups(home)
    assert backup.path.stem.endswith(f"format-{len(schema.FORMAT_NAMES)}")
    assert run("restore").exit_code == 0
    assert work_in(home) == work


def migrating_badly(folder):
    @schema.next_format
    def format_with_a_bug(db):
        db.executescript("DELETE FROM decisions; DROP TABLE notes;")
        raise SystemExit(7)

    ops.Profile(folder / "profile")


def test_a_migration_that_fails_leaves_the_old_format_whole(home, work, tmp_path):
    assert in_a_later_version(migrating_badly, tmp_path) == 7
    assert work_in(home) == work


def test_another_programs_database_is_left_alone(home):
    home.mkdir()
    with closing(sqlite3.connect(home / "spinshelf.sqlite")) as other:
        other.execute("CREATE TABLE owls (name)")
    before = (home / "spinshelf.sqlite").read_bytes()
    assert_refused(run("list"), "not a Spinshelf database")
    assert (home / "spinshelf.sqlite").read_bytes() == before
