"""Ratings, the reading list, topics and preferences."""

import pytest

from spinshelf_engine import ops
from spinshelf_engine.model.desk import Facet, Leaning, Rating
from spinshelf_engine.model.errors import InputError
from spinshelf_engine.model.records import Role
from tests.store.libraries import MOTHS, OWLS, VOLES, entry, ids, source_named


@pytest.fixture(autouse=True)
def one_owned_and_two_in_the_pool(link):
    link("mine.bib", entry("o", OWLS, keywords="Birds"))
    link("pool.bib", entry("v", VOLES), entry("m", MOTHS), role=Role.POOL)


def test_a_kept_paper_is_in_the_library_until_the_rating_is_cleared(shelf):
    ops.rate(shelf, [2], Rating.KEEP)
    assert list(ids(shelf).values()) == [1, 2]
    ops.rate(shelf, [2], None)
    assert list(ids(shelf).values()) == [1]


def test_undo_takes_back_one_step_with_its_read_mark(shelf):
    ops.rate(shelf, [2], Rating.LATER)
    ops.mark_read(shelf, 2)
    before = ops.judgements(shelf)
    ops.rate(shelf, [2, 3], Rating.DISMISS)
    assert sorted(ops.undo_rating(shelf)) == [2, 3]
    assert ops.judgements(shelf) == before
    assert [ops.undo_rating(shelf), ops.undo_rating(shelf)] == [[2], []]


def test_one_unknown_id_rates_nothing(shelf):
    with pytest.raises(InputError, match="no paper"):
        ops.rate(shelf, [2, 99], Rating.KEEP)
    assert not ops.judgements(shelf)


def test_a_topic_follows_its_tag(shelf, link):
    topic = ops.create_topic(shelf, "Flying", tag="birds")
    link("mine.bib", entry("o", OWLS), entry("m", MOTHS, keywords="BIRDS"))
    assert [paper.id for paper in ops.topic_papers(shelf, topic)] == [3]


@pytest.mark.parametrize(
    ("name", "tag", "cause"), [("ÉTÉ", "birds", "already"), (" ", "birds", "name"), ("B", "x", "empty")]
)
def test_a_topic_that_is_refused_is_not_stored(shelf, name, tag, cause):
    ops.create_topic(shelf, "été", tag="birds")
    with pytest.raises(InputError, match=cause):
        ops.create_topic(shelf, name, tag=tag)
    assert [topic.name for topic in ops.topics(shelf)] == ["été"]


def test_topics_and_preferences_keep_their_papers_when_the_pool_is_unlinked(shelf):
    topic = ops.create_topic(shelf, "Prey", paper_ids=[2])
    ops.lean(shelf, 3, Facet.AUTHOR, "Di Dale", Leaning.LESS)
    ops.lean(shelf, 3, Facet.AUTHOR, "Di Dale", Leaning.FOLLOW)
    ops.unlink(shelf, source_named(shelf, "pool.bib").id)
    assert [paper.record.title for paper in ops.topic_papers(shelf, topic)] == [VOLES["title"]]
    assert [(p.paper_id, p.leaning) for p in ops.preferences(shelf)] == [(3, Leaning.FOLLOW)]


def test_a_shared_library_has_the_pools_tags_but_not_a_colleagues(shelf, link):
    link("catalogue.bib", entry("o", OWLS, keywords="Raptors"), role=Role.POOL)
    link("ada.bib", entry("o", OWLS, keywords="reject this"), colleague="Ada")
    assert "keywords = {Raptors}," in ops.share_file(shelf)
