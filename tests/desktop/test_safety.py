"""Quitting, crashing, damage and other writers."""

import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest
from PySide6.QtWidgets import QDialog

from spinshelf_desktop.session import View
from spinshelf_engine import ops
from spinshelf_engine.domain.errors import ProfileError
from spinshelf_engine.domain.user_data import Rating
from tests.desktop import birds


def large_pool(folder):
    papers = [{"id": f"p{number}", "title": f"Owl survey number {number}"} for number in range(150_000)]
    return birds.write_pool(folder, papers)


def workers(process):
    found = []
    for child in process.children(recursive=True):
        with suppress(
            OSError, psutil.Error
        ):  # A process that is starting or ending has no command line to read.
            found += [child] if "spawn_main" in " ".join(child.cmdline()) else []
    return found


def test_cancelling_and_quitting_during_a_job_leave_no_process_and_keep_a_rating(user, home, tmp_path):
    pool = large_pool(tmp_path)
    user.drop(pool, settle=False)
    user.wait_until(lambda: "Importing pool.jsonl" in user.text())
    user.click("Cancel: Importing", settle=False)
    user.wait_until(lambda: "Cancelled" in user.text())
    assert user.dialog is None

    user.drop(pool, settle=False)
    assert workers(psutil.Process())
    user.press("K", settle=False)
    user.window.close()
    assert workers(psutil.Process()) == []
    with ops.Profile(home) as profile:
        assert len(ops.triage.reading_list(profile)) == 1


def test_killing_the_window_ends_its_job(home, tmp_path):
    window = psutil.Popen([sys.executable, "-m", "spinshelf_desktop", str(large_pool(tmp_path))])
    try:
        deadline = time.monotonic() + 60
        while not workers(window) and time.monotonic() < deadline:
            time.sleep(0.05)
        (job,) = workers(window)
    finally:
        window.kill()
        window.wait()
    while job.is_running() and job.status() != psutil.STATUS_ZOMBIE:
        assert time.monotonic() < deadline
        time.sleep(0.05)
    with ops.Profile(home) as profile:
        assert ops.summary.overview(profile).pool < 150_000


def test_a_job_that_dies_is_reported_and_the_window_goes_on(user, tmp_path):
    user.drop(large_pool(tmp_path), settle=False)
    (job,) = workers(psutil.Process())
    job.kill()
    user.settle()
    assert "ended before it was done" in user.text(user.dialog)
    assert user.titles


def test_a_second_window_follows_the_first(user, launch):
    second = launch()
    dismissed = user.shown_title
    user.press("D")
    second.wait_until(lambda: dismissed not in second.titles)
    assert second.dialog is None


def test_a_damaged_database_is_restored_at_launch(launch, home, bird_profile):
    shutil.copytree(bird_profile, home)
    with ops.Profile(home) as profile:
        ops.triage.rate(profile, [ops.search.search_pool(profile, "owl calls peru")[0].id], Rating.LATER)
        ops.backups.back_up(profile)
    (home / "spinshelf.sqlite").write_bytes(b"not a database" * 1000)
    user = launch()
    assert len(user.visible(QDialog, user.window)) == 1
    assert "database is damaged" in user.text(user.dialog)
    user.click("Restore")
    user.go("Reading list")
    assert user.titles == ["Owl calls in Peru"]


def test_an_unexpected_error_shows_a_dialog_and_writes_a_log(user, home, monkeypatch):
    monkeypatch.setattr(ops.triage, "history", lambda profile: 1 / 0)
    user.go("History")
    assert "ZeroDivisionError" in user.text(user.dialog)
    assert "ZeroDivisionError" in (home / "errors.log").read_text(encoding="utf-8")
    assert user.page.placeholder.title == "This view could not be loaded"


def test_the_command_line_does_not_load_qt(tmp_path):
    (tmp_path / "list").touch()
    command = [sys.executable, "-X", "importtime", "-m", "spinshelf_desktop", "list"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=60, check=True)
    assert "PySide6" not in done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display")
def test_with_no_display_it_says_what_to_do():
    unset = ("DISPLAY", "WAYLAND_DISPLAY")
    environment = {name: value for name, value in os.environ.items() if name not in unset} | {
        "QT_QPA_PLATFORM": "xcb"
    }
    done = subprocess.run(
        [sys.executable, "-m", "spinshelf_desktop"],
        env=environment,
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert done.returncode == 1
    assert "cannot open its window" in done.stderr
    assert "libxcb-cursor0" in done.stderr


def test_the_list_kept_for_the_next_launch_is_dropped_by_a_rating_from_outside(user, home):
    shown = user.titles
    user.window.close()
    with ops.Profile(home) as profile:
        kept = ops.last_list.last_list(profile)
        assert [each.paper.record.title for each in kept] == shown
        ops.triage.rate(profile, [kept[0].paper.id], Rating.DISMISS)
        assert ops.last_list.last_list(profile) is None


def test_a_library_that_cannot_be_read_is_not_called_empty(user, monkeypatch):
    def busy(profile):
        raise ProfileError("Another Spinshelf is busy.")

    with monkeypatch.context() as patch:
        patch.setattr(ops.papers, "library", busy)
        user.go("Library")
    assert user.page.placeholder.title == "This view could not be loaded"
    user.click("Try again")
    assert len(user.page.model.papers) == len(birds.OWNED)


def test_a_check_that_a_restore_ended_is_made_again(user, home, bird_profile):
    with ops.Profile(home) as profile:
        ops.manuscript.remember_manuscript(profile, bird_profile.parent / "birds.bib")
        ops.backups.back_up(profile)
    user.choose("Restore a backup")
    user.window.session.visit(View.MANUSCRIPTS)
    user.wait_until(lambda: user.page.placeholder.title == "Checking the references…")
    user.click("Restore")
    assert user.page.check.records == len(birds.OWNED)
