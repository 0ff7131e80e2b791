"""What the command line answers to someone who types by hand."""

import shutil

import pytest
from click.testing import CliRunner

from spinshelf_engine.cli import spinshelf


@pytest.fixture
def run(home, bird_profile):
    shutil.copytree(bird_profile, home)
    return lambda line: CliRunner().invoke(spinshelf, line.split())


def test_search_words_need_no_quotes(run):
    assert "Owl flight in Peru" in run("pool search flight Peru").stdout


def test_a_rating_names_its_paper_so_that_a_mistyped_id_is_noticed(run):
    assert "reading list is empty" in run("reading-list").stderr
    done = run("rate 1 later")
    assert done.stdout == ""
    assert done.stderr.startswith("Saved for later: [1] Owl hearing revisited")
