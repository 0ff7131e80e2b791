"""What one list works out for the next must never show in it."""

import pytest

from spinshelf_engine import ops
from spinshelf_engine.domain.records import Role
from spinshelf_engine.domain.user_data import Rating
from tests import lists
from tests.ranking.test_commands import write_bib
from tests.ranking.worlds import literature, write_pool


def cards(profile):
    return lists.cards(profile, brief=True)


def test_a_window_that_stays_open_lists_what_one_opened_afresh_does(tmp_path):
    records = literature(750)  # More than a shortlist, so that each rating lets another paper in.
    with ops.Profile(auto_refresh=False) as window:
        ops.linking.import_source(window, write_bib(tmp_path / "mine.bib", records[300:340]))
        ops.linking.import_source(window, write_pool(tmp_path / "pool.jsonl", records), role=Role.POOL)
        ops.topics.create_topic(window, "Some", paper_ids=range(1, 11))
        ops.learning.prepare(window)
        shown = cards(window)
        for rating, count in [(Rating.LATER, 1), (Rating.DISMISS, 40), (Rating.KEEP, 2), (None, 0)]:
            if rating:
                ops.triage.rate(window, [item.paper.id for item in shown[:count]], rating)
            else:
                ops.triage.undo_rating(window)
            shown = cards(window)
            with ops.Profile(auto_refresh=False) as fresh:
                expected = cards(fresh)
            assert len(shown) == 50
            assert [(item.paper.id, item.headline, item.strength) for item in shown] == [
                (item.paper.id, item.headline, item.strength) for item in expected
            ]
            assert [item.score for item in shown] == pytest.approx([item.score for item in expected])
