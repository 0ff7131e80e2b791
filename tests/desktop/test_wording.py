"""What a newcomer reads, and the habits that they bring."""

import re

from spinshelf_desktop.detail.why import ShareBar
from spinshelf_desktop.dialogs import report
from spinshelf_desktop.look.labels import Labels
from spinshelf_engine.domain.ranking import Kind, Reason
from spinshelf_engine.domain.records import Problem
from spinshelf_engine.domain.sources import Report
from tests.desktop import birds


def test_escape_clears_a_dialogs_search_and_then_closes_the_dialog(user):
    user.go("Add a topic…")
    user.type("Search", "owl")
    user.press("Esc")
    assert user.find("Search").text() == ""
    user.find("Search").setFocus()
    user.press("Esc")
    assert user.dialog is None


def test_the_first_list_is_introduced_without_jargon(user):
    assert user.page.subtitle.text() == "Chosen from 126 papers"


def test_papers_that_the_pool_had_are_reported_as_known_and_not_as_nothing_added(user, tmp_path):
    more = tmp_path / "more.bib"
    more.write_text(birds.entry("a", "Owl hearing in Norway", doi="10.5555/owl.hearing.norway"))
    user.press("Ctrl+O", file=more)
    assert "more.bib: 1 found, 1 already known" in user.text().splitlines()


def test_the_bar_names_the_reasons_in_each_of_its_parts(user):
    user.click("All reasons")
    tip = user.visible(ShareBar)[0].toolTip()
    assert all(each.label in tip for each in user.window.detail.card.reasons if each.contribution > 0)
    assert 95 <= sum(map(int, re.findall(r"(\d+)%", tip))) <= 105


def test_a_paper_is_found_by_its_doi(user):
    user.click("Search")
    user.type("Words", "https://doi.org/10.5555/OWL.hearing.norway")
    assert user.titles == ["Owl hearing in Norway"]
    user.go("Library")
    user.type("Search your library", "10.5555/own1")
    assert user.shown_title == birds.OWNED[1]


def test_dropping_a_manuscripts_text_asks_for_its_references(user, tmp_path):
    bib, tex = tmp_path / "draft.bib", tmp_path / "draft.tex"
    bib.write_text(birds.entry("a", "Owl eyes") + birds.entry("unused", "Heron legs"))
    tex.write_text(r"\cite{a}")
    user.drop(tex)
    user.click("Choose the .bib file", file=bib)
    assert [each.paper.record.title for each in user.page.check.references] == ["Owl eyes"]


def reason(path, kind, contribution, leads=False):
    return Reason(path, path, kind, contribution, "", leads=leads)


def test_a_card_is_labelled_with_what_sets_it_apart_and_its_headline_first():
    usual = [reason("similar-words", Kind.WORDS, 8), reason("same-author", Kind.AUTHOR, 2, leads=True)]
    special = [*usual, reason("shared-tag", Kind.TAG, 4), reason("cites", Kind.CITATION, 0.1, leads=True)]
    by_a_co_author = [*usual, reason("co-author", Kind.AUTHOR, 9)]
    labels = Labels([usual] * 6 + [special, by_a_co_author])
    assert labels.of(usual) == labels.of(by_a_co_author) == []
    assert labels.of(special) == [(Kind.CITATION, "cites"), (Kind.TAG, "shared tag")]
    assert Labels([usual]).of(usual) == [(Kind.AUTHOR, "same author"), (Kind.WORDS, "similar subject")]


def test_a_sync_tells_of_an_unreadable_entry_or_a_warning_even_if_no_paper_changed():
    unreadable = Report("a.bib", records=2, merged=1, problems=[Problem("line 3", "It has no title")])
    warned, same = Report("b.ris", warnings=["It is not Unicode."]), Report("c.bib", records=1, merged=1)
    assert report.changes([unreadable, warned, same]) == "a.bib: 1 unreadable; b.ris: 1 warning"


def test_a_newcomer_meets_five_views_and_the_library_leads_to_its_map_and_sources(user):
    sidebar = user.window.sidebar
    listed = [entry.text for entry in sidebar.entries if entry.place]
    assert listed == ["For you", "New", "Reading list", "Library", "Manuscripts"]
    user.go("Library")
    for place, view in ((2, "Sources"), (1, "Map"), (0, "Library")):
        user.click_tab(user.find("Parts of the library"), place)
        assert (user.page.view, sidebar.place.view) == (view, "Library")
        assert user.find("Parts of the library").currentIndex() == place
