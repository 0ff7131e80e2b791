import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPushButton, QTreeWidget

from spinshelf_desktop.detail.diagram import PathDiagram
from spinshelf_engine import ops
from tests.desktop import birds


def test_an_import_leads_to_a_recommendation_whose_evidence_leads_into_the_library(launch, tmp_path):
    user = launch()
    assert "Welcome to Spinshelf" in user.text()
    user.click("Import a file", file=birds.write_library(tmp_path))
    assert "birds.bib: 12 found, 12 new" in user.text()
    assert user.page.placeholder.title == "One more step"

    user.click("Add a file", file=birds.write_pool(tmp_path))
    user.wait_until(lambda: user.titles)
    assert {title.split()[0] for title in user.titles} <= {"Owl", "Heron"}
    assert not set(user.titles) & set(birds.OWNED)

    user.type("Search recommendations", "owl hearing norway")
    assert user.titles == ["Owl hearing in Norway"]
    user.click("All reasons")
    assert "Ann Ash also wrote 6 papers in your library" in user.text()

    user.click("Owl hearing revisited")
    assert (user.page.title.text(), user.shown_title) == ("Library", "Owl hearing revisited")
    user.click("Back")
    assert (user.page.title.text(), user.shown_title) == ("For you", "Owl hearing in Norway")


def test_a_paper_in_the_diagram_leads_into_the_library(user):
    user.click("All reasons")
    diagram = user.find("Paths to this paper", PathDiagram)
    node = diagram.nodes[0]
    QTest.mouseClick(diagram, Qt.MouseButton.LeftButton, pos=diagram.box(node).center().toPoint())
    user.settle()
    assert user.page.title.text() == "Library"
    assert user.shown_title == node.words
    assert node.words in birds.OWNED


def test_a_dropped_file_is_imported_and_its_unreadable_entry_is_reported_with_its_line(launch, tmp_path):
    library = tmp_path / "mine.bib"
    library.write_text(
        birds.entry("a", "Owls") + "@article{b, title = {Unclosed\n" + birds.entry("c", "Herons")
    )
    user = launch()
    user.drop(library, settle=False)
    user.wait_until(lambda: user.dialog)
    assert "3\nfound\n2\nnew\n0\nalready known\n1\nunreadable" in user.text()
    assert "line 2" in user.find("Unreadable entries", QTreeWidget).topLevelItem(0).text(0)


def test_a_file_dropped_on_a_library_is_not_imported_until_the_user_says_what_it_is(user, tmp_path):
    user.drop(birds.write_library(tmp_path))
    assert "What is “birds.bib”?" in user.text()
    user.click("Cancel")
    assert len(user.window.session.snapshot.sources) == 2


def test_a_foreign_file_gets_a_message_and_changes_nothing(launch, tmp_path):
    (tmp_path / "paper.bib").write_bytes(b"%PDF-1.7\n\x00\x01")
    user = launch()
    user.click("Import a file", file=tmp_path / "paper.bib")
    assert "PDF" in user.text(user.dialog)
    user.click("Close")
    assert "Welcome to Spinshelf" in user.text()


def test_the_sample_recommends_and_leaves_the_users_own_profile_empty(launch, home):
    user = launch()
    user.click("Try the sample")
    user.wait_until(lambda: user.titles)
    user.click("Leave the sample")
    assert "Welcome to Spinshelf" in user.text()
    with ops.Profile(home) as profile:
        assert ops.papers.library(profile) == []


@pytest.mark.parametrize(
    "view", ["New", "Reading list", "Map", "Library", "Colleagues", "Manuscripts", "Your taste", "History"]
)
def test_an_empty_view_says_why_and_offers_the_next_step(launch, view):
    user = launch()
    user.go(view)
    placeholder = user.page.placeholder
    assert placeholder.isVisible()
    assert placeholder.text
    assert user.visible(QPushButton, placeholder)
