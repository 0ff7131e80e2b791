"""Ratings, the reading list, topics and preferences."""

import pytest

from spinshelf_engine import ops
from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.preferences import Facet, Leaning
from spinshelf_engine.domain.records import Role
from spinshelf_engine.domain.user_data import Rating
from tests.store.libraries import MOTHS, OWLS, VOLES, entry, ids, source_named


@pytest.fixture(autouse=True)
def one_owned_and_two_in_the_pool(link):
    link("mine.bib", entry("o", OWLS, keywords="Birds"))
    link("pool.bib", entry("v", VOLES), entry("m", MOTHS), role=Role.POOL)


def test_a_kept_paper_is_in_the_library_until_the_rating_is_cleared(profile):
    ops.triage.rate(profile, [2], Rating.KEEP)
    assert list(ids(profile).values()) == [1, 2]
    ops.triage.rate(profile, [2], None)
    assert list(ids(profile).values()) == [1]


def test_undo_takes_back_one_step_with_its_read_mark(profile):
    ops.triage.rate(profile, [2], Rating.LATER)
    ops.triage.mark_read(profile, 2)
    before = ops.triage.judgements(profile)
    ops.triage.rate(profile, [2, 3], Rating.DISMISS)
    assert sorted(ops.triage.undo_rating(profile)) == [2, 3]
    assert ops.triage.judgements(profile) == before
    assert [ops.triage.undo_rating(profile), ops.triage.undo_rating(profile)] == [[2], []]


@pytest.mark.parametrize("order", [[2, 3], [3, 2]])
def test_of_two_papers_rated_within_a_second_the_later_comes_first(profile, monkeypatch, order):
    monkeypatch.setattr("spinshelf_engine.store.decisions.now", lambda: "2024-05-01T12:00:00+00:00")
    for paper_id in order:
        ops.triage.rate(profile, [paper_id], Rating.LATER)
    assert [item.paper.id for item in ops.triage.reading_list(profile)] == order[::-1]


def test_one_unknown_id_rates_nothing(profile):
    with pytest.raises(InputError, match="no paper"):
        ops.triage.rate(profile, [2, 99], Rating.KEEP)
    assert not ops.triage.judgements(profile)


def test_a_topic_follows_its_tag(profile, link):
    topic = ops.topics.create_topic(profile, "Flying", tag="birds")
    link("mine.bib", entry("o", OWLS), entry("m", MOTHS, keywords="BIRDS"))
    assert [paper.id for paper in ops.topics.topic_papers(profile, topic)] == [3]


@pytest.mark.parametrize(
    ("name", "tag", "cause"), [("ÉTÉ", "birds", "already"), (" ", "birds", "name"), ("B", "x", "empty")]
)
def test_a_topic_that_is_refused_is_not_stored(profile, name, tag, cause):
    ops.topics.create_topic(profile, "été", tag="birds")
    with pytest.raises(InputError, match=cause):
        ops.topics.create_topic(profile, name, tag=tag)
    assert [topic.name for topic in ops.topics.topics(profile)] == ["été"]


def test_topics_and_preferences_keep_their_papers_when_the_pool_is_unlinked(profile):
    topic = ops.topics.create_topic(profile, "Prey", paper_ids=[2])
    ops.preferences.set_preference(profile, 3, Facet.AUTHOR, "Di Dale", Leaning.LESS)
    ops.preferences.set_preference(profile, 3, Facet.AUTHOR, "Di Dale", Leaning.FOLLOW)
    ops.linking.unlink(profile, source_named(profile, "pool.bib").id)
    assert [paper.record.title for paper in ops.topics.topic_papers(profile, topic)] == [VOLES["title"]]
    assert [(p.paper_id, p.leaning) for p in ops.preferences.preferences(profile)] == [(3, Leaning.FOLLOW)]


def test_a_shared_library_has_the_pools_tags_but_not_a_colleagues(profile, link):
    link("catalogue.bib", entry("o", OWLS, keywords="Raptors"), role=Role.POOL)
    link("ada.bib", entry("o", OWLS, keywords="reject this"), colleague="Ada")
    assert "keywords = {Raptors}," in ops.sharing.share_file(profile)
