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
