"""The optional model, as the window shows it."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from spinshelf_desktop.widgets.basics import Button
from tests.cah.conftest import encoder, tiny_encoder  # noqa: F401

STAND_IN = "Until CAH has read your papers, Paths ranks them."


def choose_cah(user):
    user.choose("Settings")
    QTest.keyClick(user.find("Ranking model"), Qt.Key.Key_End)


def test_a_cancelled_cah_says_that_paths_stands_in_and_can_be_resumed(encoder, user):  # noqa: F811
    tasks = user.window.session.tasks
    choose_cah(user)
    user.wait_until(lambda: tasks.jobs)
    user.click("Close", settle=False)
    user.wait_until(lambda: STAND_IN in user.text())
    assert "Resume" not in [button.text() for button in user.visible(Button)]
    user.click("Cancel")
    assert STAND_IN in user.text()
    user.press("M")
    assert STAND_IN not in user.text()
    user.go("Your taste")
    assert STAND_IN in user.text()
    assert "still reading" not in user.page.subtitle.text()
    user.click("Resume")
    assert STAND_IN not in user.text()
    user.go("For you")
    assert STAND_IN not in user.text()
    assert "by their meaning" in user.page.subtitle.text()


def test_cah_is_not_chosen_while_its_encoder_folder_is_missing(encoder, user, tmp_path, monkeypatch):  # noqa: F811
    monkeypatch.setenv("SPINSHELF_CAH_ENCODER", str(tmp_path / "missing"))
    choose_cah(user)
    user.settle()
    assert "is not a folder with config.json" in user.text(user.dialog)
    assert user.window.session.snapshot.settings.model == "paths"
