"""A profile of each released format opens whole. `make_profile` tells what was done in them."""

import shutil

import pytest

from spinshelf_engine import ops
from spinshelf_engine.domain.records import Role
from tests import lists
from tests.durability.make_profile import LIBRARY, PROFILES
from tests.store.libraries import MOTHS, OWLS, VOLES, assert_whole, write

RELEASED = sorted(int(file.stem[-1]) for file in PROFILES.glob("format-?.sqlite"))


@pytest.fixture(params=RELEASED)
def profile(request, home):
    home.mkdir()
    shutil.copy(PROFILES / f"format-{request.param}.sqlite", home / "spinshelf.sqlite")
    with ops.Profile(home) as opened:
        yield opened
    assert_whole(home)


def test_its_library_and_merges_are_there(profile):
    titles = [
        OWLS["title"],
        VOLES["title"],
        MOTHS["title"],
        "",
        MOTHS["title"],
        "Barn owls of the river valleys",
    ]
    assert [paper.record.title for paper in ops.papers.library(profile)] == titles
    owls = ops.papers.paper(profile, 1)
    assert [said.source.name for said in owls.said] == ["library.bib", "Eve", "Zotero"]
    assert (owls.paper.record.doi, owls.paper.record.collections) == ("10.5555/noon", ("Birds", "Owls"))
    assert ops.papers.paper_id_of(profile, 10) == 1
    assert ops.search.search_library(profile, "tunnel") == {2}
    assert {name: len(papers) for name, papers in ops.papers.colleagues(profile).items()} == {
        "Eve": 2,
        "Owl lab": 1,
    }


def test_its_ratings_and_their_history_are_there(profile):
    rated = {paper_id: (j.rating, bool(j.read_at)) for paper_id, j in ops.triage.judgements(profile).items()}
    assert rated == {4: ("keep", True), 5: ("later", False), 6: ("dismiss", False), 7: ("later", False)}
    assert ops.triage.history(profile)[0].paper.record.title == "Newts"
    assert [ops.triage.undo_rating(profile) for _ in range(4)] == [[7], [6], [5], [4]]
    assert ops.triage.judgements(profile)[4].rating == "later"


def test_its_topics_preferences_and_settings_are_there(profile):
    members = {
        topic.name: [p.id for p in ops.topics.topic_papers(profile, topic)]
        for topic in ops.topics.topics(profile)
        if not topic.is_review
    }
    assert members == {"Birds": [1], "Owls": [1, 4], "Prey": [2, 3]}
    assert [(p.facet, p.name, p.leaning) for p in ops.preferences.preferences(profile)] == [
        ("author", "Ann Ash", "follow")
    ]
    assert (
        ops.settings.get_settings(profile).specificity,
        ops.settings.get_settings(profile).pool_limit,
    ) == (0.5, 1234)
    assert '"same-author": 2.0' in ops.backups.export_user_data(profile)


@pytest.mark.parametrize("profile", RELEASED[1:], indirect=True)
def test_its_notes_tags_and_reasons_are_there(profile):
    assert (ops.notes.notes(profile), ops.notes.own_tags(profile, 2)) == (
        {5: "Read before the seminar"},
        ("winter",),
    )
    assert ops.triage.judgements(profile)[4].reason == "Ann Ash also wrote it"


@pytest.mark.parametrize("profile", RELEASED[2:], indirect=True)
def test_its_review_citation_keys_and_held_papers_are_there(profile):
    review = next(topic for topic in ops.topics.topics(profile) if topic.is_review)
    counts = ops.screening.counts(profile, review)
    assert (counts.identified, counts.left, counts.reasons) == (3, 2, {"A bird": 1})
    assert ops.screening.protocol(profile, review).criteria == "Mammals"
    assert profile.db.execute("SELECT paper_id FROM citation_keys").fetchall() == [(4,)]
    assert 2 in ops.privacy.unnamed_ids(profile)


def test_it_still_merges_recommends_and_backs_up(profile, tmp_path):
    assert (
        ops.linking.import_source(profile, write(tmp_path / "again.bib", *LIBRARY), role=Role.POOL).added == 0
    )
    assert "Owls of the coast" in [item.paper.record.title for item in lists.cards(profile)]
    assert ops.backups.back_up(profile).exists()
