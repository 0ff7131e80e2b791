"""A profile of format 2, which had one log for ratings and another for screenings.

In the review Fens, its user had kept and read paper 1, kept and then dismissed 2, and saved 3 for later. They had
dismissed 5, kept and read 6, and merged the two.
"""

import shutil

import pytest

from spinshelf_engine import ops
from tests.durability.make_profile import PROFILES
from tests.store.libraries import assert_whole, json_of, run


@pytest.fixture(params=["opened", "restored"])
def profile(request, home):
    home.mkdir()
    if request.param == "opened":
        shutil.copy(PROFILES / "format-2-in-use.sqlite", home / "spinshelf.sqlite")
    else:
        assert run("restore", PROFILES / "format-2-in-use.sqlite").exit_code == 0
    with ops.Profile(home) as opened:
        yield opened
    assert_whole(home)


def ratings(profile):
    return {key: (j.rating, bool(j.read_at), j.reason) for key, j in ops.triage.judgements(profile).items()}


def test_each_decision_is_one_line_of_the_log(profile):
    assert ratings(profile) == {
        1: ("keep", True, "Close to your text"),
        3: ("later", False, ""),
        5: ("keep", True, "Cited"),
    }
    screened = [(each.paper.id, each.change.rating) for each in ops.triage.history(profile) if each.review]
    assert screened == [(3, "later"), (2, "dismiss"), (2, "keep"), (1, "keep")]
    assert [json_of("review", "Fens")[key] for key in ("included", "maybe", "excluded", "left")] == [
        1,
        1,
        1,
        1,
    ]


def test_an_old_merge_can_still_be_taken_back(profile):
    ops.papers.separate(profile, ops.papers.paper(profile, 5).said[1].record_id)
    assert [ratings(profile)[each] for each in (5, 6)] == [("dismiss", False, ""), ("keep", True, "Cited")]
