import sys

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QScrollBar,
    QToolButton,
    QTreeWidget,
    QWidget,
)

from spinshelf_desktop.look import theme
from spinshelf_desktop.session import View
from spinshelf_desktop.widgets.cards import Card
from spinshelf_engine import ops
from spinshelf_engine.domain.ranking import Kind
from tests import lists
from tests.desktop import birds


def rows(user):
    return [paper.record.title for paper in user.page.model.papers]


def test_the_library_sorts_searches_and_filters(user):
    user.go("Library")
    assert rows(user) == birds.OWNED[::-1]
    user.choose("Title")
    assert rows(user) == sorted(birds.OWNED)
    user.type("Search your library", "pell")
    assert rows(user) == ["Owl pellets revisited"]
    user.press("Esc")
    assert (rows(user), user.window.focusWidget()) == (["Owl pellets revisited"], user.window.page.table)
    user.find("Search your library").clear()
    user.click("Filters")
    user.type("Author", "bo birch")
    user.type("To year", "2007")
    assert rows(user) == ["Heron fishing revisited", "Heron wading revisited"]


def test_a_tag_becomes_a_topic_that_can_be_renamed_and_deleted(user):
    user.go("Add a topic…")
    user.click_tab(user.dialog.tabs, 2)
    user.type("Search", "heron")
    user.press("Down", "Space")
    user.click("Add 1 topic")
    assert user.page.title.text() == "Herons"
    assert {title.split()[0] for title in user.titles[:20]} == {"Heron"}

    user.click("Topic actions")
    user.choose("Rename")
    user.type("Rename the topic", "Waders")
    user.press("Return")
    assert user.page.title.text() == "Waders"

    user.click("Topic actions")
    user.choose("Delete")
    user.click("Delete")
    assert user.page.title.text() == "For you"
    assert "Waders" not in [entry.text for entry in user.window.sidebar.entries]


def test_new_shows_an_arrival_once_or_until_rated_if_strong_and_writes_a_digest(user, launch, tmp_path):
    user.go("New")
    seen = set(user.titles)
    if user.page.weaker:
        user.click("Show")
    assert {title.split()[-1] for title in user.titles} == {"Ghana"}
    assert "last visit" not in user.text()
    user.go("Sources")
    arrival = birds.STRONG_ARRIVAL
    user.click("Add a file", file=birds.write_pool(tmp_path, [arrival]))
    user.go("New")
    assert user.titles[0] == arrival["title"]
    assert seen <= set(user.titles)
    assert "since your last visit" in user.text()
    user.click("Save digest")
    user.choose("Markdown", file=tmp_path / "digest.md")
    assert arrival["title"] in (tmp_path / "digest.md").read_text(encoding="utf-8")

    user.window.close()
    user = launch()
    user.go("New")
    assert {card.strength for card in user.page.list.cards} == {"strong"}
    user.press("Ctrl+A", "L")
    assert user.page.placeholder.title == "Nothing new"


def test_a_manuscript_check_counts_only_cited_entries_and_names_its_faults(user, tmp_path, home):
    bib, tex = tmp_path / "draft.bib", tmp_path / "draft.tex"
    hearing = {"title": "Owl hearing revisited", "year": 2000, "doi": "10.5555/own0"}
    bib.write_text(
        birds.entry("a", **hearing)
        + birds.entry("b", **hearing)
        + birds.entry("c", "Owl eyes at dusk")
        + birds.entry("unused", "Heron legs")
    )
    tex.write_text(r"\cite{a,b} \cite{c} \cite{absent}")
    user.go("Manuscripts")
    user.click("Choose a file", file=bib)
    user.click("Choose the text", file=tex)
    assert "3\nentries\n2\nknown\n3\nnot checked for retraction\n1\nduplicated" in user.text()
    assert set(user.titles[:5]) == set(birds.OWNED[1:6])
    user.click("Show")
    faults = user.find("Faults", QTreeWidget)
    assert [faults.topLevelItem(row).text(0) for row in range(faults.topLevelItemCount())] == [
        "a and b",
        "absent",
    ]
    user.click("Close")
    user.click_tab(user.page.tabs, 2)
    user.click_row(user.page.list, user.titles.index("Owl eyes at dusk"))
    assert not user.find("Keep").isEnabled()
    with ops.Profile(home) as profile:
        assert len(ops.papers.library(profile)) == len(birds.OWNED)


def test_the_chosen_scheme_is_applied_and_remembered(user, launch):
    user.choose("Settings")
    user.press("End")
    user.click("Close")
    user.window.close()
    user = launch()
    assert (
        user.window.grab().toImage().pixelColor(user.window.sidebar.width() + 4, 100).name()
        == theme.DARK.page
    )


@pytest.mark.parametrize(
    "view", [view for view in View if view not in (View.TOPIC, View.SCREENING, View.SIMILAR, View.LINKED)]
)
def test_every_control_has_a_name_and_takes_the_keyboard(user, view):
    user.window.session.visit(view)
    user.settle()
    kinds = (QAbstractButton, QAbstractItemView, QAbstractSlider, QComboBox, QLineEdit)
    parts_of_others = (QScrollBar, QHeaderView, QToolButton)
    controls = [
        each
        for each in user.visible(QWidget)
        if isinstance(each, kinds) and not isinstance(each, parts_of_others)
    ]
    assert len(controls) > 1
    in_fields = [button for field in user.visible(QLineEdit) for button in field.findChildren(QToolButton)]
    assert [each for each in controls + in_fields if not each.accessibleName()] == []
    assert [each for each in controls if not each.focusPolicy() & Qt.FocusPolicy.TabFocus] == []


def test_showing_a_paper_opens_no_stray_window(user, qapp):
    class Watcher(QObject):
        def eventFilter(self, watched, event):
            if event.type() is QEvent.Type.Show and watched.isWidgetType() and watched.isWindow():
                stray.append(type(watched).__name__)
            return False

    stray, watcher = [], Watcher()
    qapp.installEventFilter(watcher)
    user.press("Down", "W")
    user.click("Search")
    qapp.removeEventFilter(watcher)
    assert stray == []


def test_tab_goes_through_the_panes_in_reading_order(user):
    user.window.sidebar.list.setFocus()
    names = []
    for _ in range(11):
        user.press("Tab", settle=False)
        names.append(user.window.focusWidget().accessibleName())
    page = [
        "Your taste",
        "From foundations to papers specific to me",
        "Search recommendations",
        "Filters",
        "For you",
    ]
    assert names == [*page, "Keep", "Later", "Dismiss", "Already know it", "Open PDF", "Open in the browser"]


def test_choosing_cah_without_its_extra_says_how_to_install_it(user, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    user.choose("Settings")
    QTest.keyClick(user.find("Ranking model"), Qt.Key.Key_End)
    user.settle()
    assert "pip install" in user.text(user.dialog)
    assert user.window.session.snapshot.settings.model == "paths"


def test_the_marks_in_an_abstract_follow_the_reasons_when_those_change(user):
    with ops.Profile(user.window.session.home) as profile:
        best = lists.cards(profile, top=1)[0]
    paper = replace(best.paper, record=replace(best.paper.record, abstract="Talons and feathers."))
    words = next(reason for reason in best.reasons if reason.kind is Kind.WORDS)
    for word, other in (("Talons", "feathers"), ("feathers", "Talons")):
        reason = replace(words, text=f"It shares “{word}”.", evidence=(replace(words.evidence[0], via=word),))
        card = Card.of(replace(best, paper=paper, reasons=(reason,)))
        user.window.detail.show_cards([card], user.page.context)
        user.settle()
        assert f">{word}</span>" in user.text()
        assert f">{other}</span>" not in user.text()
