from PySide6.QtWidgets import QFileDialog, QMenu

from spinshelf_desktop.commands import topics
from tests.store.libraries import json_of, run


def test_an_export_follows_the_keeps_until_the_window_closes(user, tmp_path):
    notes, title = tmp_path / "notes.md", user.shown_title
    user.choose("Export for writing")
    user.pick("Format", "Notes as Markdown")
    user.click("Export", file=notes)
    user.press("K")
    user.wait_until(lambda: title in notes.read_text(encoding="utf-8"))
    title = user.shown_title
    user.press("K")
    user.window.close()
    assert title in notes.read_text(encoding="utf-8")


def test_an_export_can_be_stopped(user, tmp_path):
    run("export", "--format", "bibtex", "--output", tmp_path / "refs.bib", "--keep-current")
    user.choose("Export for writing")
    assert "refs.bib" in user.text()
    user.click("Stop keeping it current")
    assert json_of("exports") == []


def test_a_topic_exports_its_own_papers_and_the_next_file_is_proposed_beside_them(
    user, tmp_path, monkeypatch
):
    elsewhere = user.shown_title
    user.press("K")
    topics.from_text(user.window.session, "Owl calls")
    user.wait_until(lambda: user.page.topic and user.titles)
    title = user.shown_title
    user.press("K")
    topics.fill_menu(user.window.session, user.page.topic, menu := QMenu(user.window))
    menu.popup(user.window.pos())
    user.choose("Export for writing")
    user.pick("Format", "Notes as Markdown")
    user.click("Export", file=tmp_path / "notes.md")
    notes = (tmp_path / "notes.md").read_text(encoding="utf-8")
    assert "# Owl calls\n" in notes and title in notes and elsewhere not in notes

    proposed = []
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *asked: (proposed.append(asked[2]), ""))
    user.choose("Export for writing")
    user.click("Export")
    assert proposed == [str(tmp_path / "references.bib")]
