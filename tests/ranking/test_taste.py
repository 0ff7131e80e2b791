"""What the window asks of the ranking."""

import pytest
from msgspec.structs import replace

from spinshelf_engine import ops
from spinshelf_engine.domain.errors import Cancelled, InputError
from spinshelf_engine.domain.list_wording import note
from spinshelf_engine.domain.preferences import Facet, Leaning
from spinshelf_engine.domain.ranking import Filters, SelfTest
from spinshelf_engine.domain.records import Role
from spinshelf_engine.domain.user_data import Rating
from spinshelf_engine.ops.taste import self_test_text
from spinshelf_engine.profile import graph, readers
from tests import lists
from tests.ranking.test_commands import OWNED, RECORDS, write_bib
from tests.ranking.worlds import paper, write_pool


@pytest.fixture
def profile(tmp_path):
    with ops.Profile() as opened:
        ops.linking.import_source(opened, write_bib(tmp_path / "mine.bib", OWNED))
        ops.linking.import_source(opened, write_pool(tmp_path / "pool.jsonl", RECORDS), role=Role.POOL)
        yield opened


def listing(profile, top=200):
    return lists.cards(profile, top=top)


def test_a_profile_without_auto_refresh_ranks_with_what_was_last_prepared(profile):
    with ops.Profile(auto_refresh=False) as window:
        assert ops.learning.needs_preparing(window)
        assert listing(window) == []
        ops.learning.prepare(profile)
        assert not ops.learning.needs_preparing(window)
        before = listing(window)
        assert before == listing(profile)

        ops.triage.rate(window, [before[0].paper.id], Rating.KEEP)
        assert ops.learning.needs_preparing(window)
        assert before[0].paper.id not in [item.paper.id for item in listing(window)]
        ops.learning.prepare(profile)
        ops.triage.undo_rating(window)
        assert listing(window) == before


def test_a_large_graph_is_updated_by_reading_only_what_changed(profile, tmp_path, monkeypatch):
    monkeypatch.setattr(graph, "_ALWAYS_REBUILT", 10)
    ops.learning.prepare(profile)
    new = paper("new", "Just in", cites=["p2"])
    ops.linking.import_source(profile, write_pool(tmp_path / "more.jsonl", [new]), role=Role.POOL)
    stages = []
    ops.learning.prepare(profile, progress=lambda stage, done, total: stages.append((stage, total)))
    assert ("Building the graph", 1) in stages
    assert "Just in" in [item.paper.record.title for item in listing(profile)]


def test_known_papers_are_hidden_and_teach_nothing(profile):
    before, overview = listing(profile), ops.summary.overview(profile)
    known = [item.paper.id for item in before[:3]]
    ops.triage.rate(profile, known, Rating.KNOWN)
    assert not ops.learning.needs_preparing(profile)
    assert {item.paper.id for item in listing(profile)} == {item.paper.id for item in before[3:]}
    reader = readers.reader_of(profile, graph.corpus(profile))
    assert (len(reader.liked), len(reader.dismissed), len(reader.papers)) == (0, 0, len(OWNED))
    assert ops.summary.overview(profile) == overview and ops.triage.reading_list(profile) == []
    assert ops.sharing.export_decisions(profile).count('"known"') == 3
    with pytest.raises(InputError, match="not on the reading list"):
        ops.triage.mark_read(profile, known[0])


def test_a_review_takes_no_known(profile):
    review = ops.topics.create_topic(profile, "Review", about="owls", is_review=True)
    with pytest.raises(InputError, match="A review needs a decision"):
        ops.triage.rate(profile, [listing(profile)[0].paper.id], Rating.KNOWN, topic=review)


def test_cancelled_learning_stores_nothing(profile):
    def stop(stage, done, total):
        if stage == "Learning":
            raise Cancelled

    with pytest.raises(Cancelled):
        ops.learning.prepare(profile, progress=stop)
    assert ops.learning.needs_preparing(profile)


@pytest.mark.parametrize("facet", list(Facet))
@pytest.mark.parametrize("leaning", list(Leaning))
def test_acting_on_a_reason_moves_the_paper_and_can_be_taken_back(profile, facet, leaning):
    before = listing(profile)
    item = before[20]
    name = next(reason.evidence[0].via for reason in item.reasons if reason.facet is facet)
    preference = ops.preferences.set_preference(profile, item.paper.id, facet, name, leaning)
    after = next(each for each in listing(profile) if each.paper.id == item.paper.id)
    assert (after.score > item.score) == (leaning is Leaning.FOLLOW)
    assert any(name in reason.text and not reason.evidence for reason in after.reasons)
    ops.preferences.forget_preference(profile, preference.id)
    assert listing(profile) == before


def test_the_control_moves_between_much_cited_and_little_cited_papers(profile):
    def citations_of_the_top(specificity):
        ops.settings.change_settings(profile, specificity=specificity)
        ids = {f"id:{item.paper.record.key.removeprefix('test:')}" for item in listing(profile, 15)}
        return sum(len(ids & set(record.references)) for record in RECORDS)

    assert citations_of_the_top(-1) > citations_of_the_top(0) > citations_of_the_top(1)


def test_overriding_a_weight_shows_in_the_taste_and_the_list_until_reset(profile):
    before = listing(profile)
    ops.settings.override_weight(profile, "same-author", 0)
    assert {weight.path: weight.override for weight in ops.taste.taste(profile).weights}["same-author"] == 0
    assert all(reason.path != "same-author" for item in listing(profile) for reason in item.reasons)
    ops.settings.reset_weights(profile)
    assert listing(profile) == before


def test_taste_reports_the_self_test_and_names_what_pulls(profile):
    taste = ops.taste.taste(profile)
    assert f"hid {taste.self_test.hidden} of your papers" in taste.self_test_text
    assert {pull.name for pull in taste.pulls[Facet.VENUE]} <= {record.venue for record in OWNED}
    assert taste.pulls[Facet.AUTHOR]
    headlines = [item.headline.lower() for item in listing(profile, top=50)]
    assert taste.listed == len(headlines)
    assert 0 < taste.with_citation == sum("cites " in each or "cited by" in each for each in headlines)


def test_more_like_a_pool_paper_does_not_call_it_yours(profile):
    seed = listing(profile)[0].paper
    found = lists.cards(profile, seed)
    reasons = [reason for item in found for reason in item.reasons if reason.evidence]
    assert {evidence.paper for reason in reasons for evidence in reason.evidence} == {seed.id}
    assert not any("your “" in reason.text or "your papers" in reason.text for reason in reasons)


def test_more_like_says_when_the_filters_left_nothing(profile):
    found = lists.find(profile, listing(profile)[0].paper, filters=Filters(since=2999))
    assert (found.cards, "filters" in note(found)) == ([], True)


def test_the_map_holds_the_real_citations_among_its_papers(profile):
    found = ops.mapping.paper_map(profile)
    by_title = {record.title: record for record in RECORDS}
    shown = {key: by_title[dot.paper.record.title] for key, dot in found.dots.items()}
    assert set(found.links) == {
        (a, b) for a in shown for b in shown if shown[b].ids[0] in shown[a].references
    }


def test_proposed_topics_separate_two_subjects(tmp_path):
    subjects = {"eel migration": RECORDS[:20], "kite design": RECORDS[20:40]}
    records = [
        replace(r, title=f"{s} {r.key}", abstract="", tags=()) for s, part in subjects.items() for r in part
    ]
    with ops.Profile() as profile:
        ops.linking.import_source(profile, write_bib(tmp_path / "mine.bib", records))
        found = {topic.name: len(topic.papers) for topic in ops.topics.propose_topics(profile)}
    assert found == {"Eel migration": 20, "Kite design": 20}


def test_the_sample_gives_explained_recommendations():
    with ops.Profile(ops.sample.sample_home()) as profile:
        ops.sample.install_sample(profile)
        labels = {reason.label for item in listing(profile, 10) for reason in item.reasons}
    assert {"same author", "shared tag", "same venue"} <= labels


def test_a_self_test_that_found_nothing_says_that_it_cannot_tell():
    assert "cannot tell" in self_test_text(SelfTest(22, False, 0, 0, 0, 0))
    assert "cannot tell" in self_test_text(SelfTest(4, False, 4, 0, 0, 0))
    told = self_test_text(SelfTest(22, False, personal=14, shipped=11, equal=0, text_only=4))
    assert "found 4, clearly fewer" in told and "found 11, which is too close to tell apart" in told
