"""Each reported case in the shared data, against the result or the script that lies beside it."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig

import pytest

from tests.importers.test_cases import assert_gives_its_papers
from tests.real_data import DATA, needs_real_data

pytestmark = needs_real_data


def cases(name):
    files = sorted(DATA.glob(f"cases/reported/*/{name}"))
    return [pytest.param(file, id=file.parent.name) for file in files]


@pytest.mark.parametrize("listing", cases("expected.json"))
def test_a_reported_file_gives_its_papers(listing):
    for name, expected in json.loads(listing.read_text(encoding="utf-8")).items():
        assert_gives_its_papers(listing.parent / name, expected)


@pytest.mark.parametrize("script", cases("check.py"))
def test_a_reported_case_passes_its_own_check(script, tmp_path):
    if not (installed := shutil.which("spinshelf", path=sysconfig.get_path("scripts"))):
        pytest.skip("the check runs the spinshelf command, which is not installed")
    program = {"SPINSHELF": installed, "TMPDIR": str(tmp_path)}
    done = subprocess.run([sys.executable, script], env=os.environ | program, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
