"""Seeing a merge, undoing it, and making one."""

import pytest

from spinshelf_engine import ops
from spinshelf_engine.model.desk import Rating
from spinshelf_engine.model.errors import InputError
from tests.store.libraries import MOTHS, OWLS, VOLES, entry, ids


@pytest.fixture
def separated(shelf, link):
    """The ids of two papers that had been merged."""
    link("a.bib", entry("a", OWLS), entry("v", VOLES))
    link("b.bib", entry("b", OWLS))
    (merged,) = ops.merged_papers(shelf)
    said = ops.paper(shelf, merged.id).said
    assert [each.source.name for each in said] == ["a.bib", "b.bib"]
    return merged.id, ops.separate(shelf, said[1].record_id)


def sources_of(shelf, paper_id):
    return sorted(said.source.name for said in ops.paper(shelf, paper_id).said)


@pytest.mark.parametrize("keys", ["ab", "xy"], ids=["same keys", "new keys"])
def test_an_undone_merge_stays_undone_when_both_entries_are_edited(shelf, link, separated, keys):
    for doi in ("", "10.5555/owl"):
        link("a.bib", entry(keys[0], OWLS, keywords="new", doi=doi), entry("v", VOLES))
        link("b.bib", entry(keys[1], OWLS, keywords="new", doi=doi))
    assert [sources_of(shelf, paper_id) for paper_id in separated] == [["a.bib"], ["b.bib"]]
    assert not ops.merged_papers(shelf)


def test_a_third_copy_does_not_bring_separated_papers_together(shelf, link, separated):
    link("c.bib", entry("c", OWLS))
    assert [sources_of(shelf, paper_id) for paper_id in separated] == [["a.bib", "c.bib"], ["b.bib"]]


def test_a_lone_or_unknown_record_cannot_be_separated(shelf, separated):
    with pytest.raises(InputError, match="already"):
        ops.separate(shelf, ops.paper(shelf, separated[0]).said[0].record_id)
    with pytest.raises(InputError, match="no record"):
        ops.separate(shelf, 999)


def test_a_merge_by_hand_survives_edits_of_either_entry(shelf, link):
    link("a.bib", entry("o", OWLS), entry("v", VOLES), entry("m", MOTHS))
    owls, voles, moths = ids(shelf).values()
    ops.merge(shelf, owls, voles)
    link("a.bib", entry("o", OWLS, keywords="new"), entry("v", VOLES), entry("m", MOTHS))
    link("a.bib", entry("o", OWLS, keywords="new"), entry("v", VOLES, keywords="new"), entry("m", MOTHS))
    assert [paper.id for paper in ops.library(shelf)] == [owls, moths]


def test_the_later_rating_and_every_topic_follow_a_merge(shelf, link):
    link("a.bib", entry("o", OWLS), entry("v", VOLES))
    owls, voles = ids(shelf).values()
    ops.rate(shelf, [owls], Rating.DISMISS)
    ops.rate(shelf, [voles], Rating.KEEP)
    topic = ops.create_topic(shelf, "Prey", paper_ids=[voles])
    ops.merge(shelf, owls, voles)
    assert {paper_id: j.rating for paper_id, j in ops.judgements(shelf).items()} == {owls: Rating.KEEP}
    assert [paper.id for paper in ops.topic_papers(shelf, topic)] == [owls]
    assert len(ops.history(shelf)) == 2


def test_correcting_an_entry_undoes_the_merge_that_its_mistake_caused(shelf, link):
    part_one = OWLS | {"title": f"{OWLS['title']}, Part I"}
    link("a.bib", entry("one", part_one), entry("two", part_one))
    link("a.bib", entry("one", part_one), entry("two", part_one, title=f"{OWLS['title']}, Part II"))
    assert len(ops.library(shelf)) == 2


def test_undo_after_a_merge_goes_back_through_the_ratings_of_both_papers(shelf, link):
    link("a.bib", entry("o", OWLS), entry("v", VOLES))
    owls, voles = ids(shelf).values()
    ops.rate(shelf, [owls], Rating.LATER)
    before = ops.judgements(shelf)
    ops.rate(shelf, [voles], Rating.DISMISS)
    ops.merge(shelf, owls, voles)
    ops.undo_rating(shelf)
    assert ops.judgements(shelf) == before
    ops.undo_rating(shelf)
    assert ops.judgements(shelf) == {}
