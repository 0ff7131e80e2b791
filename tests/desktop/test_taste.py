"""Your taste, through its widgets."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from spinshelf_desktop.session import View


def visit(user, view):
    user.window.session.visit(view)
    user.settle()


def reasons(user):
    visit(user, View.FOR_YOU)
    return {(reason.kind, reason.path) for card in user.page.list.cards for reason in card.reasons}


def test_a_kind_of_link_can_be_switched_off_and_only_kinds_that_apply_are_offered(user):
    kinds = {kind for kind, _ in reasons(user)}
    user.click("Your taste")
    assert "Your recommendations come above all from" in user.text()
    assert ("Other readers" in user.text()) == ("people" in kinds)
    assert "at the start" in user.text()
    assert "Same author" not in user.text()
    QTest.keyClick(user.find("How much authors count"), Qt.Key.Key_Home)
    user.settle()
    assert "author" in kinds and "author" not in {kind for kind, _ in reasons(user)}
    visit(user, View.TASTE)
    assert user.find("How much authors count").currentText() == "Not at all"


def test_a_weight_can_be_overruled_and_reset(user):
    visit(user, View.TASTE)
    user.find("Every single link").setFocus()
    user.press("Space")
    assert user.window.focusWidget().text() == "Hide every single link"
    QTest.keyClick(user.find("Weight of same author"), Qt.Key.Key_Home)
    user.wait_until(user.find("Back to what was learned").isEnabled)
    assert ("author", "same-author") not in reasons(user)
    visit(user, View.TASTE)
    user.click("Back to what was learned")
    assert ("author", "same-author") in reasons(user)
