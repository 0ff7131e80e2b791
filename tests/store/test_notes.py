"""Notes, the user's own tags, and the reason that stays with a kept paper."""

import json
import shutil

import pytest

from spinshelf_engine import ops
from spinshelf_engine.domain.ranking import Recommendation
from spinshelf_engine.domain.records import Role
from spinshelf_engine.domain.user_data import Rating
from tests.store.libraries import MOTHS, OWLS, VOLES, assert_refused, entry, ids, json_of, run, write


@pytest.fixture(autouse=True)
def one_owned_and_two_in_the_pool(link):
    link("mine.bib", entry("o", OWLS, keywords="Birds"))
    link("pool.bib", entry("v", VOLES), entry("m", MOTHS), role=Role.POOL)


def test_a_note_is_set_printed_dumped_and_removed():
    text = "- check: Größe <b>matters</b>\n=see §3"
    assert run("note", 2, text).exit_code == 0
    assert run("note", 2, "--jsno").exit_code == 2
    assert (run("note", 2).stdout, json_of("note", 2)) == (f"{text}\n", {"id": "2", "note": text})
    assert [(note["paper_id"], note["text"]) for note in json.loads(run("dump").stdout)["notes"]] == [
        (2, text)
    ]
    assert json_of("note", 2, "") == {"id": "2", "note": None}
    assert_refused(run("note", 99, "lost"), "no paper")


def test_a_merge_keeps_both_notes_and_all_tags(profile):
    for paper_id, word in ((1, "first"), (2, "second")):
        ops.notes.set_note(profile, paper_id, word)
        ops.notes.set_tags(profile, paper_id, [word, "both"])
    ops.papers.merge(profile, 1, 2)
    assert ops.notes.note(profile, 2) == "first\n\nsecond"
    assert set(ops.notes.own_tags(profile, 1)) == {"first", "second", "both"}


def test_own_tags_serve_topics_and_search_but_are_not_shared(profile):
    assert json_of("tag", 1, "Thesis", "thesis", "wrong")["tags"] == ["Thesis", "wrong"]
    assert json_of("tag", 1, "--remove", "WRONG")["tags"] == ["Thesis"]
    run("note", 1, "Ask Émile")
    topic = ops.topics.create_topic(profile, "Chapter", tag="thesis")
    assert [paper.record.tags for paper in ops.topics.topic_papers(profile, topic)] == [("Thesis", "Birds")]
    found = [ops.search.search_library(profile, words) for words in ("thes tawny emile", "thesis voles", "-")]
    assert found == [{1}, set(), set()]
    shared = ops.sharing.share_file(profile)
    assert (OWLS["title"] in shared, "Thesis" in shared, "Ask" in shared) == (True, False, False)


def test_the_reason_and_topic_of_the_last_list_stay_with_a_paper(profile):
    def listed(headline, topic=None):
        card = Recommendation(ops.papers.paper(profile, 2).paper, 1, (), headline=headline)
        ops.triage.remember_list(profile, [card], topic)

    listed("Cites your owls", ops.topics.create_topic(profile, "Prey", paper_ids=[1]))
    run("rate", 2, "later")
    listed("Another week's reason")
    for rating in ("keep", "dismiss"):
        run("rate", 2, rating)
    ops.triage.undo_rating(profile)
    run("rate", 3, "later")
    run("note", 2, "for the seminar")
    (item,) = json_of("reading-list", "--search", "seminar")
    assert [item[key] for key in ("id", "rating", "reason", "topic")] == [
        "2",
        "keep",
        "Cites your owls",
        "Prey",
    ]


def test_a_dismissal_while_screening_counts_only_there_and_is_undone(profile, tmp_path):
    results = write(tmp_path / "results.bib", entry("v", VOLES), entry("m", MOTHS))
    topic, _ = ops.screening.start_screening(profile, "Review", [results], paper_ids=[1])
    ops.triage.rate(profile, [3], Rating.LATER)
    assert ops.triage.rate(profile, [2], Rating.KEEP, topic=topic)
    assert ops.triage.rate(profile, [2, 3], Rating.DISMISS, topic=topic)
    assert not ops.triage.rate(profile, [3], Rating.DISMISS, topic=topic)
    assert {paper_id: j.rating for paper_id, j in ops.triage.judgements(profile).items()} == {3: "later"}
    assert sorted(ops.triage.undo_rating(profile)) == [2, 3]
    assert ops.screening.counts(profile, topic).finds == (True,)
    assert ops.triage.judgements(profile)[2].topic_id == topic.id


def test_one_pasted_paper_can_be_removed_but_not_one_from_a_file(profile):
    ops.linking.import_text(profile, "10.5555/wrong\n10.5555/right")
    ops.triage.rate(profile, [4], Rating.KEEP)
    assert run("remove", 4).exit_code == 0
    assert list(ids(profile).values()) == [1, 5]
    assert_refused(run("remove", 1), "mine.bib")
    assert_refused(run("remove", 4), "not in your library")


def test_no_decision_depends_on_the_cache(profile, tmp_path, home):
    run("topic", "add", "Review", "--screen", write(tmp_path / "found.bib", entry("v", VOLES)))
    (listed,) = json_of("recommend", "--topic", "Review")
    shutil.rmtree(home / "cache")
    run("rate", listed["id"], "dismiss")
    assert (json_of("review", "Review")["excluded"], ops.triage.judgements(profile)) == (1, {})
    assert [(each.review, each.change.rating) for each in ops.triage.history(profile)] == [
        ("Review", "dismiss")
    ]
