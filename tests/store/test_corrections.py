"""Seeing a merge, undoing it, and making one."""

import pytest

from spinshelf_engine import ops
from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.user_data import Rating
from tests.store.libraries import MOTHS, OWLS, VOLES, entry, ids


@pytest.fixture
def separated(profile, link):
    """The ids of two papers that had been merged."""
    link("a.bib", entry("a", OWLS), entry("v", VOLES))
    link("b.bib", entry("b", OWLS))
    (merged,) = ops.papers.merged_papers(profile)
    said = ops.papers.paper(profile, merged.id).said
    assert [each.source.name for each in said] == ["a.bib", "b.bib"]
    return merged.id, ops.papers.separate(profile, said[1].record_id)


def sources_of(profile, paper_id):
    return sorted(said.source.name for said in ops.papers.paper(profile, paper_id).said)


@pytest.mark.parametrize("keys", ["ab", "xy"], ids=["same keys", "new keys"])
def test_an_undone_merge_stays_undone_when_both_entries_are_edited(profile, link, separated, keys):
    for doi in ("", "10.5555/owl"):
        link("a.bib", entry(keys[0], OWLS, keywords="new", doi=doi), entry("v", VOLES))
        link("b.bib", entry(keys[1], OWLS, keywords="new", doi=doi))
    assert [sources_of(profile, paper_id) for paper_id in separated] == [["a.bib"], ["b.bib"]]
    assert not ops.papers.merged_papers(profile)


def test_a_third_copy_does_not_bring_separated_papers_together(profile, link, separated):
    link("c.bib", entry("c", OWLS))
    assert [sources_of(profile, paper_id) for paper_id in separated] == [["a.bib", "c.bib"], ["b.bib"]]


def test_a_lone_or_unknown_record_cannot_be_separated(profile, separated):
    with pytest.raises(InputError, match="already"):
        ops.papers.separate(profile, ops.papers.paper(profile, separated[0]).said[0].record_id)
    with pytest.raises(InputError, match="no record"):
        ops.papers.separate(profile, 999)


def test_a_merge_by_hand_survives_edits_of_either_entry(profile, link):
    link("a.bib", entry("o", OWLS), entry("v", VOLES), entry("m", MOTHS))
    owls, voles, moths = ids(profile).values()
    ops.papers.merge(profile, owls, voles)
    link("a.bib", entry("o", OWLS, keywords="new"), entry("v", VOLES), entry("m", MOTHS))
    link("a.bib", entry("o", OWLS, keywords="new"), entry("v", VOLES, keywords="new"), entry("m", MOTHS))
    assert [paper.id for paper in ops.papers.library(profile)] == [owls, moths]


def test_the_later_rating_and_every_topic_follow_a_merge(profile, link):
    link("a.bib", entry("o", OWLS), entry("v", VOLES))
    owls, voles = ids(profile).values()
    ops.triage.rate(profile, [owls], Rating.DISMISS)
    ops.triage.rate(profile, [voles], Rating.KEEP)
    topic = ops.topics.create_topic(profile, "Prey", paper_ids=[voles])
    ops.papers.merge(profile, owls, voles)
    assert {paper_id: j.rating for paper_id, j in ops.triage.judgements(profile).items()} == {
        owls: Rating.KEEP
    }
    assert [paper.id for paper in ops.topics.topic_papers(profile, topic)] == [owls]
    assert len(ops.triage.history(profile)) == 2


def test_correcting_an_entry_undoes_the_merge_that_its_mistake_caused(profile, link):
    part_one = OWLS | {"title": f"{OWLS['title']}, Part I"}
    link("a.bib", entry("one", part_one), entry("two", part_one))
    link("a.bib", entry("one", part_one), entry("two", part_one, title=f"{OWLS['title']}, Part II"))
    assert len(ops.papers.library(profile)) == 2


def test_undo_after_a_merge_goes_back_through_the_ratings_of_both_papers(profile, link):
    link("a.bib", entry("o", OWLS), entry("v", VOLES))
    owls, voles = ids(profile).values()
    ops.triage.rate(profile, [owls], Rating.LATER)
    before = ops.triage.judgements(profile)
    ops.triage.rate(profile, [voles], Rating.DISMISS)
    ops.papers.merge(profile, owls, voles)
    ops.triage.undo_rating(profile)
    assert ops.triage.judgements(profile) == before
    ops.triage.undo_rating(profile)
    assert ops.triage.judgements(profile) == {}
