"""Proposing, correcting and screening topics, through the widgets."""

import csv

from PySide6.QtCore import Qt

from spinshelf_desktop.commands import topics
from spinshelf_desktop.session import View
from spinshelf_engine import ops
from tests.desktop import birds
from tests.store.libraries import OWLS, VOLES, entry, write


def piles(user):
    return [user.page.piles.tabText(place) for place in range(4)]


def test_a_proposal_is_previewed_and_a_paper_left_out_of_it(user, home):
    user.press("Ctrl+T")
    table = user.dialog.table
    lines = [table.topLevelItem(row) for row in range(table.topLevelItemCount())]
    owls = next(line for line in lines if line.childCount() and line.text(0).startswith("Owl"))
    titles = [owls.child(row).text(0) for row in range(owls.childCount())]
    assert sorted(titles) == sorted(birds.OWNED[:6])
    owls.setCheckState(0, Qt.CheckState.Checked)
    owls.child(0).setCheckState(0, Qt.CheckState.Unchecked)
    user.click("Add 1 topic")
    with ops.Profile(home) as profile:
        held = ops.topics.topic_papers(profile, user.page.topic)
    assert {paper.record.title for paper in held} == set(titles[1:])


def test_a_topics_text_can_be_changed(user):
    user.press("Ctrl+T")
    user.click("From a question")
    user.type("What the topic is about", "Basalt")
    user.click("Create")
    user.click("Topic actions")
    user.choose("Change its text")
    user.dialog.focusWidget().setPlainText("Heron plumes")
    user.click("Save")
    user.wait_until(lambda: user.titles and user.titles[0].startswith("Heron plumes"))
    assert user.page.topic.value == "Heron plumes"


def test_a_search_is_screened_to_its_end_with_undo_and_exported(user, tmp_path):
    results = [paper for paper in birds._pool() if paper["title"].endswith("Peru")][4:9]
    user.choose("Screen a search", file=birds.write_pool(tmp_path, results, "search.jsonl"))
    user.type("Criteria", "Owl calls")
    user.click("Start")
    user.wait_until(lambda: len(user.titles) == 5)
    assert user.titles[0] == "Owl calls in Peru"
    user.press("K")
    user.press("D")
    assert piles(user) == ["To screen 3", "Included 1", "Maybe 0", "Excluded 1"]
    user.press("Ctrl+Z")
    assert ("1 of 5 screened" in user.text(), len(user.titles)) == (True, 4)
    for _ in range(4):
        user.press("D")
    assert "may have missed studies" in user.text()
    assert [each.rating for each in user.window.session.snapshot.judgements.values()] == ["keep"]
    user.click("Export as CSV", file=tmp_path / "decisions.csv")
    rows = csv.DictReader((tmp_path / "decisions.csv").read_text(encoding="utf-8-sig").splitlines())
    assert [row["decision"] for row in rows] == ["keep", *["dismiss"] * 4]


def test_two_finished_screenings_each_lead_to_their_own_papers(user, tmp_path):
    for name, paper in zip(("first", "second"), birds._pool(), strict=False):
        user.choose("Screen a search", file=birds.write_pool(tmp_path, [paper], f"{name}.jsonl"))
        user.click("Start")
        user.wait_until(lambda paper=paper: user.titles == [paper["title"]])
        user.press("K")
    user.click("Open Included")
    assert (user.page.title.text(), user.titles) == ("second", [paper["title"]])
    user.go("first")
    assert "Every record is screened" in user.text()


def test_results_that_are_already_owned_or_kept_can_be_screened_too(user, tmp_path):
    kept = user.page.list.cards[0].paper.record
    user.press("K")
    results = [{"id": "a", "doi": kept.doi, "title": kept.title}]
    results += [{"id": f"own{at}", "doi": f"10.5555/own{at}", "title": birds.OWNED[at]} for at in range(2)]
    user.choose("Screen a search", file=birds.write_pool(tmp_path, results, "owls.jsonl"))
    user.click("Start")
    user.wait_until(lambda: len(user.titles) == 3)
    user.click_row(user.page.list, user.titles.index(kept.title))
    user.click("Include")
    user.press("D", "K")
    assert piles(user) == ["To screen 0", "Included 2", "Maybe 0", "Excluded 1"]


def test_a_key_excludes_for_a_reason_and_a_pile_lets_the_decision_be_changed(user, tmp_path):
    user.choose("Screen a search", file=birds.write_pool(tmp_path, list(birds._pool())[:3], "search.jsonl"))
    user.click("Start")
    user.wait_until(lambda: len(user.titles) == 3)
    user.press("2")
    user.press("0")
    user.type("Exclude for a new reason", "No birds")
    user.click("Exclude")
    user.press("5")
    user.click_tab(user.page.piles, 3)
    assert [card.note for card in user.page.list.cards] == ["No birds", "No birds", "Wrong intervention"]
    user.press("L")
    assert piles(user) == ["To screen 0", "Included 0", "Maybe 1", "Excluded 2"]
    user.click("Counts")
    assert "Excluded\n2\nWrong intervention\n1\nNo birds\n1\nNot screened\n0" in user.text()


def test_doubtful_duplicates_are_answered_with_a_key_each(user, tmp_path):
    twins = (entry(f"k{n}", work, volume=3, pages=n + 5) for work in (OWLS, VOLES) for n in range(2))
    user.choose("Screen a search", file=write(tmp_path / "search.bib", *twins))
    user.click("Start")
    user.wait_until(lambda: "2 pairs may be duplicates" in user.text())
    user.click("Compare")
    assert "Pages\nDiffers\n5\n6" in user.text()
    user.press("Y")
    user.press("N")
    assert (user.dialog, "may be duplicates" in user.text()) == (None, False)
    assert "0 of 3 screened · 1 duplicate removed" in user.text()


def test_a_screening_says_which_encoding_was_assumed(user, tmp_path):
    search = tmp_path / "search.bib"
    search.write_bytes(entry("a", OWLS, title="Chouettes et hiboux en été").encode("cp1252"))
    user.choose("Screen a search", file=search)
    user.click("Start")
    assert "encoding was assumed" in user.text(user.dialog)


def test_a_question_is_quoted_and_is_not_said_to_be_what_the_user_reads(user):
    topics.from_text(user.window.session, "Is fishing taxed by the treasury?")
    user.wait_until(lambda: user.page.topic and user.titles)
    assert "No close match" in user.text()
    user.press("K")
    user.window.session.visit(View.LIBRARY, user.page.topic)
    user.settle()
    assert "1 paper in “Is fishing taxed by the treasury?”" in user.text()
