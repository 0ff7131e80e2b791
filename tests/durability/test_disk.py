"""A full disk, and a folder that cannot be written."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from spinshelf_engine import ops
from spinshelf_engine.domain.errors import ProfileError
from tests.durability.interrupted import UNSEEN, work_in, write_library
from tests.store.libraries import assert_refused, content, json_of, run

NOBODY = 65534
is_root = hasattr(os, "geteuid") and os.geteuid() == 0


@pytest.fixture
def more(tmp_path):
    return write_library(tmp_path / "more.bib", UNSEEN)


def test_an_import_that_runs_out_of_room_changes_nothing(home, work, more):
    with ops.Profile(home) as profile:
        before = content(profile), ops.linking.sources(profile)
        pages = profile.db.execute("PRAGMA page_count").fetchone()[0]
        profile.db.execute(f"PRAGMA max_page_count = {pages + 5}")
        with pytest.raises(ProfileError, match="disk is full"), ops.plain_errors():
            ops.linking.import_source(profile, more)
        assert (content(profile), ops.linking.sources(profile)) == before
    assert work_in(home) == work


@pytest.fixture
def small_disk(tmp_path):
    folder = tmp_path / "disk"
    folder.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=2m", "tmpfs", folder]
    if not (is_root and shutil.which("mount")) or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("a small file system cannot be mounted here")
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)


@pytest.mark.parametrize("free_kilobytes", [0, 36, 80, 200])
def test_on_a_really_full_disk_each_command_works_or_says_why(
    home, work, more, small_disk, monkeypatch, free_kilobytes
):
    profile = shutil.copytree(home, small_disk / "profile")
    monkeypatch.setenv("SPINSHELF_HOME", str(profile))
    run("backup")
    filler = small_disk / "filler"
    filler.write_bytes(bytes(shutil.disk_usage(small_disk).free - free_kilobytes * 1024))
    for arguments in (["import", more], ["backup"], ["restore"]):
        assert_refused(run(*arguments), "space")
    if (result := run("recommend")).exit_code:
        assert_refused(result, "space")
    assert (len(ops.backups.backups(profile)), list(profile.glob("**/*.partial*"))) == (1, [])
    filler.unlink()
    assert work_in(profile) == work
    assert json_of("import", more)["added"] == len(UNSEEN)


def test_a_rating_is_saved_even_if_the_days_backup_fails(home, work):
    (home / "backups").write_text("in the way")
    result = run("rate", 50, "later")
    assert (result.exit_code, "change is saved" in result.stderr) == (0, True)
    assert "50" in [paper["id"] for paper in json_of("reading-list")]


AS_ORDINARY_USER = f"""
import contextlib, os, sys, tempfile, unittest.mock
from spinshelf_engine import cli
# The ordinary user may not be able to read Python's own files, so a first run loads them.
with tempfile.TemporaryDirectory() as home, unittest.mock.patch.dict(os.environ, SPINSHELF_HOME=home):
    with contextlib.suppress(Exception):
        cli.spinshelf.main(sys.argv[1:], standalone_mode=False)
if os.geteuid() == 0:
    os.setgid({NOBODY})
    os.setuid({NOBODY})
cli.main(sys.argv[1:])
"""


@pytest.mark.skipif(os.name != "posix", reason="it uses POSIX permissions")
@pytest.mark.parametrize("inner", ["", "new"], ids=["a profile", "no profile yet"])
def test_a_read_only_folder_is_one_clear_line(home, work, inner):
    # Not under pytest's own folder, which no other user may enter.
    with tempfile.TemporaryDirectory() as outer:
        profile = shutil.copytree(home, Path(outer) / "profile")
        for path in (*profile.iterdir(), profile, Path(outer)):
            path.chmod(0o555)
        result = subprocess.run(
            [sys.executable, "-c", AS_ORDINARY_USER, "rate", "50", "keep"],
            env=os.environ | {"SPINSHELF_HOME": str(profile / inner)},
            capture_output=True,
            text=True,
        )
        assert (result.returncode, result.stderr.count("\n")) == (1, 1)
        assert "permissions" in result.stderr
        assert (profile / "spinshelf.sqlite").read_bytes() == (home / "spinshelf.sqlite").read_bytes()
