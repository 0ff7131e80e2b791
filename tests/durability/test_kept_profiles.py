"""A profile of each released format opens whole. `make_profile` tells what was done in them."""

import shutil

import pytest

from spinshelf_engine import ops
from spinshelf_engine.model.records import Role
from spinshelf_engine.store.schema import FORMAT_NAMES
from tests.durability.make_profile import LIBRARY, PROFILES
from tests.store.libraries import MOTHS, OWLS, VOLES, assert_whole, write


@pytest.fixture(params=range(1, len(FORMAT_NAMES) + 1))
def shelf(request, home):
    home.mkdir()
    shutil.copy(PROFILES / f"format-{request.param}.sqlite", home / "spinshelf.sqlite")
    with ops.Shelf(home) as opened:
        yield opened
    assert_whole(home)


def test_its_library_and_merges_are_there(shelf):
    titles = [
        OWLS["title"],
        VOLES["title"],
        MOTHS["title"],
        "",
        MOTHS["title"],
        "Barn owls of the river valleys",
    ]
    assert [paper.record.title for paper in ops.library(shelf)] == titles
    owls = ops.paper(shelf, 1)
    assert [said.source.name for said in owls.said] == ["library.bib", "Eve", "Zotero"]
    assert (owls.paper.record.doi, owls.paper.record.collections) == ("10.5555/noon", ("Birds", "Owls"))
    assert ops.paper_id_of(shelf, 10) == 1
    assert ops.search_library(shelf, "tunnel") == {2}
    assert {name: len(papers) for name, papers in ops.colleagues(shelf).items()} == {"Eve": 2, "Owl lab": 1}


def test_its_ratings_and_their_history_are_there(shelf):
    rated = {paper_id: (j.rating, bool(j.read_at)) for paper_id, j in ops.judgements(shelf).items()}
    assert rated == {4: ("keep", True), 5: ("later", False), 6: ("dismiss", False), 7: ("later", False)}
    assert ops.history(shelf)[0].paper.record.title == "Newts"
    assert [ops.undo_rating(shelf) for _ in range(4)] == [[7], [6], [5], [4]]
    assert ops.judgements(shelf)[4].rating == "later"


def test_its_topics_preferences_and_settings_are_there(shelf):
    members = {topic.name: [p.id for p in ops.topic_papers(shelf, topic)] for topic in ops.topics(shelf)}
    assert members == {"Birds": [1], "Owls": [1, 4], "Prey": [2, 3]}
    assert [(p.facet, p.name, p.leaning) for p in ops.preferences(shelf)] == [("author", "Ann Ash", "follow")]
    assert (ops.get_settings(shelf).specificity, ops.get_settings(shelf).pool_limit) == (0.5, 1234)
    assert '"same-author": 2.0' in ops.export_user_data(shelf)


def test_it_still_merges_recommends_and_backs_up(shelf, tmp_path):
    assert ops.import_source(shelf, write(tmp_path / "again.bib", *LIBRARY), role=Role.POOL).added == 0
    assert "Owls of the coast" in [item.paper.record.title for item in ops.recommend(shelf).recommendations]
    assert ops.back_up(shelf).exists()
