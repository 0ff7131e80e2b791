"""What the window asks of the ranking."""

import pytest
from msgspec.structs import replace

from spinshelf_engine import ops
from spinshelf_engine.model.desk import Facet, Leaning, Rating
from spinshelf_engine.model.errors import Cancelled
from spinshelf_engine.model.ranking import Filters, SelfTest
from spinshelf_engine.model.records import Role
from spinshelf_engine.ops import graph
from spinshelf_engine.ops.insight import self_test_text
from tests.ranking.test_commands import OWNED, RECORDS, write_bib
from tests.ranking.worlds import paper, write_pool


@pytest.fixture
def shelf(tmp_path):
    with ops.Shelf() as opened:
        ops.import_source(opened, write_bib(tmp_path / "mine.bib", OWNED))
        ops.import_source(opened, write_pool(tmp_path / "pool.jsonl", RECORDS), role=Role.POOL)
        yield opened


def listing(shelf, top=200):
    return ops.recommend(shelf, top=top).recommendations


def test_an_impatient_shelf_ranks_with_what_was_last_prepared(shelf):
    with ops.Shelf(patient=False) as window:
        assert ops.needs_preparing(window)
        assert listing(window) == []
        ops.prepare(shelf)
        assert not ops.needs_preparing(window)
        before = listing(window)
        assert before == listing(shelf)

        ops.rate(window, [before[0].paper.id], Rating.KEEP)
        assert ops.needs_preparing(window)
        assert before[0].paper.id not in [item.paper.id for item in listing(window)]
        ops.prepare(shelf)
        ops.undo_rating(window)
        assert listing(window) == before


def test_a_large_graph_is_updated_by_reading_only_what_changed(shelf, tmp_path, monkeypatch):
    monkeypatch.setattr(graph, "_ALWAYS_REBUILT", 10)
    ops.prepare(shelf)
    new = paper("new", "Just in", cites=["p2"])
    ops.import_source(shelf, write_pool(tmp_path / "more.jsonl", [new]), role=Role.POOL)
    stages = []
    ops.prepare(shelf, progress=lambda stage, done, total: stages.append((stage, total)))
    assert ("Building the graph", 1) in stages
    assert "Just in" in [item.paper.record.title for item in listing(shelf)]


def test_cancelled_learning_stores_nothing(shelf):
    def stop(stage, done, total):
        if stage == "Learning":
            raise Cancelled

    with pytest.raises(Cancelled):
        ops.prepare(shelf, progress=stop)
    assert ops.needs_preparing(shelf)


@pytest.mark.parametrize("facet", list(Facet))
@pytest.mark.parametrize("leaning", list(Leaning))
def test_acting_on_a_reason_moves_the_paper_and_can_be_taken_back(shelf, facet, leaning):
    before = listing(shelf)
    item = before[20]
    name = next(reason.evidence[0].via for reason in item.reasons if reason.facet is facet)
    preference = ops.lean(shelf, item.paper.id, facet, name, leaning)
    after = next(each for each in listing(shelf) if each.paper.id == item.paper.id)
    assert (after.score > item.score) == (leaning is Leaning.FOLLOW)
    assert any(name in reason.text and not reason.evidence for reason in after.reasons)
    ops.forget_preference(shelf, preference.id)
    assert listing(shelf) == before


def test_the_control_moves_between_much_cited_and_little_cited_papers(shelf):
    def citations_of_the_top(specificity):
        ops.change_settings(shelf, specificity=specificity)
        ids = {f"id:{item.paper.record.key.removeprefix('test:')}" for item in listing(shelf, 15)}
        return sum(len(ids & set(record.references)) for record in RECORDS)

    assert citations_of_the_top(-1) > citations_of_the_top(0) > citations_of_the_top(1)


def test_overriding_a_weight_shows_in_the_taste_and_the_list_until_reset(shelf):
    before = listing(shelf)
    ops.override_weight(shelf, "same-author", 0)
    assert {weight.path: weight.override for weight in ops.taste(shelf).weights}["same-author"] == 0
    assert all(reason.path != "same-author" for item in listing(shelf) for reason in item.reasons)
    ops.reset_weights(shelf)
    assert listing(shelf) == before


def test_taste_reports_the_self_test_and_names_what_pulls(shelf):
    taste = ops.taste(shelf)
    assert f"hid {taste.self_test.hidden} of your papers" in taste.self_test_text
    assert {pull.name for pull in taste.pulls[Facet.VENUE]} <= {record.venue for record in OWNED}
    assert taste.pulls[Facet.AUTHOR]


def test_more_like_a_pool_paper_does_not_call_it_yours(shelf):
    seed = listing(shelf)[0].paper
    found = ops.more_like(shelf, seed.id).recommendations
    reasons = [reason for item in found for reason in item.reasons if reason.evidence]
    assert {evidence.paper for reason in reasons for evidence in reason.evidence} == {seed.id}
    assert not any("your “" in reason.text or "your papers" in reason.text for reason in reasons)


def test_more_like_says_when_the_filters_left_nothing(shelf):
    found = ops.more_like(shelf, listing(shelf)[0].paper.id, filters=Filters(since=2999))
    assert (found.recommendations, "filters" in found.note) == ([], True)


def test_the_map_holds_the_real_citations_among_its_papers(shelf):
    found = ops.citation_map(shelf)
    by_title = {record.title: record for record in RECORDS}
    shown = {
        p.id: by_title[p.record.title]
        for p in [*found.papers, *(item.paper for item in found.recommendations)]
    }
    assert set(found.links) == {
        (a, b) for a in shown for b in shown if shown[b].ids[0] in shown[a].references
    }


def test_proposed_topics_separate_two_subjects(tmp_path):
    subjects = {"eel migration": RECORDS[:20], "kite design": RECORDS[20:40]}
    records = [
        replace(r, title=f"{s} {r.key}", abstract="", tags=()) for s, part in subjects.items() for r in part
    ]
    with ops.Shelf() as shelf:
        ops.import_source(shelf, write_bib(tmp_path / "mine.bib", records))
        found = {topic.name: len(topic.paper_ids) for topic in ops.propose_topics(shelf)}
    assert found == {"Eel migration": 20, "Kite design": 20}


def test_the_sample_gives_explained_recommendations():
    with ops.Shelf(ops.sample_home()) as shelf:
        ops.install_sample(shelf)
        labels = {reason.label for item in listing(shelf, 10) for reason in item.reasons}
    assert {"same author", "shared tag", "same venue"} <= labels


def test_a_self_test_that_found_nothing_says_that_it_cannot_tell():
    assert "cannot tell" in self_test_text(SelfTest(22, False, 0, 0, 0, 0))
    assert "It found 3 with weights adapted to you" in self_test_text(SelfTest(22, False, 3, 0, 0, 0))
