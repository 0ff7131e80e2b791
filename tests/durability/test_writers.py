"""Several processes at once."""

import os
import subprocess
import sys

from spinshelf_engine import ops
from spinshelf_engine.domain.user_data import Rating
from spinshelf_engine.store import database, opening
from tests.durability.interrupted import PROCESSES, UNSEEN, write_library
from tests.store.libraries import assert_refused, assert_whole, json_of, run, write_pool

COMMAND = [sys.executable, "-c", "from spinshelf_desktop.entry import main; main()"]


def test_the_command_line_and_another_process_both_get_their_changes(home, work, tmp_path):
    more, pool = write_library(tmp_path / "more.bib", UNSEEN), write_pool(tmp_path / "more.jsonl", UNSEEN)
    commands = (["import", more], ["import", more], ["pool", "add", pool], ["recommend"])
    running = [subprocess.Popen([*COMMAND, *arguments], stdout=subprocess.DEVNULL) for arguments in commands]
    ratings = 0
    with ops.Profile(home) as profile:
        while busy := [process for process in running if process.poll() is None]:
            ops.triage.rate(profile, [60], (Rating.LATER, Rating.DISMISS)[ratings % 2])
            ratings += 1
            try:
                busy[0].wait(0.02)
            except subprocess.TimeoutExpired:
                continue
        assert [process.returncode for process in running] == [0] * 4
        assert len(ops.triage.history(profile)) == 4 + ratings
        assert [linked.records for linked in ops.linking.sources(profile)] == [
            30,
            100,
            len(UNSEEN),
            len(UNSEEN),
        ]
        assert len(ops.papers.library(profile)) == 31 + len(UNSEEN)
    assert_whole(home)


def paste_at_once(homes, number, barrier):
    for home in homes:
        barrier.wait(60)
        with ops.Profile(home) as profile:
            ops.linking.import_text(profile, f"10.5555/{number}")


def test_processes_that_create_one_profile_together_all_succeed(tmp_path):
    homes, barrier = [tmp_path / str(attempt) for attempt in range(5)], PROCESSES.Barrier(3)
    children = [PROCESSES.Process(target=paste_at_once, args=(homes, n, barrier)) for n in range(3)]
    for child in children:
        child.start()
    for child in children:
        child.join()
    assert [child.exitcode for child in children] == [0, 0, 0]
    for home in homes:
        with ops.Profile(home) as profile:
            assert len(ops.papers.library(profile)) == 3


def test_a_long_writer_lets_others_read_and_tells_other_writers_to_wait(home, work, monkeypatch):
    monkeypatch.setattr(opening, "_BUSY_SECONDS", 0.05)
    with ops.Profile(home) as profile, database.writing(profile.db):
        assert len(json_of("list")) == 31
        assert_refused(run("rate", 50, "keep"), "busy")


def test_a_reader_that_stops_listening_is_no_error(work):
    reading, writing = os.pipe()
    os.close(reading)
    result = subprocess.run([*COMMAND, "list"], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert result.stderr == b""
