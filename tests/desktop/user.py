"""Someone at the window, who sees and touches only what a person could."""

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QDialog, QLabel, QMenu, QWidget

from spinshelf_desktop.widgets.basics import Links

PATIENCE = 120_000


class User:
    def __init__(self, qtbot, spinshelf, files):
        self.qtbot, self.spinshelf = qtbot, spinshelf
        self.files = files
        """The paths that the next file dialogs answer with."""
        self.settle()

    @property
    def window(self):
        return self.spinshelf.window

    @property
    def page(self):
        return self.window.page

    @property
    def dialog(self):
        return next((each for each in reversed(self.window.findChildren(QDialog)) if each.isVisible()), None)

    @property
    def titles(self):
        return [card.paper.record.title for card in self.page.list.cards]

    @property
    def shown_title(self):
        return self.window.detail.card.paper.record.title

    def wait_until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)

    def settle(self):
        self.qtbot.wait(1)
        self.wait_until(lambda: self.window.session.tasks.idle)
        self.qtbot.wait(1)

    def visible(self, kind, within=None):
        return [
            each for each in (within or self.dialog or self.window).findChildren(kind) if each.isVisible()
        ]

    def text(self, within=None):
        return "\n".join(label.text().replace("\u200b", "") for label in self.visible(QLabel, within))

    def find(self, name, kind=QWidget):
        names = {each.accessibleName(): each for each in reversed(self.visible(kind))}
        found = [each for its_name, each in names.items() if its_name.startswith(name)]
        assert found, f"{name!r} is not among {list(names)}"
        return names.get(name, found[0])

    def click(self, name, file=None, settle=True):
        self.files.extend([file] if file else [])
        button = self.find(name, QAbstractButton)
        assert button.isEnabled()
        QTest.mouseClick(button, Qt.MouseButton.LeftButton)
        if settle:
            self.settle()

    def press(self, *keys, file=None, settle=True):
        self.files.extend([file] if file else [])
        target = self.dialog or self.window
        target.activateWindow()
        self.wait_until(target.isActiveWindow)
        for key in keys:
            QTest.keySequence(target.focusWidget() or target, QKeySequence(key))
        if settle:
            self.settle()

    def type(self, name, text):
        field = self.find(name)
        field.setFocus()
        QTest.keyClicks(field, text)
        self.settle()

    def choose(self, caption, file=None):
        """Picks from the open menu or, if there is none, from the menu bar."""
        self.files.extend([file] if file else [])
        opened = QApplication.activePopupWidget()
        menus = [opened] if opened else self.window.menuBar().findChildren(QMenu)
        actions = [action for menu in menus for action in menu.actions() if action.isEnabled()]
        found = [action for action in actions if action.iconText().startswith(caption)]
        assert found, f"{caption!r} is not among {[action.iconText() for action in actions]}"
        if opened:
            opened.close()
        found[0].trigger()
        self.settle()

    def go(self, name):
        """By the sidebar or, for a view that it does not list now, by the menu."""
        sidebar = self.window.sidebar
        listed = [entry.text for entry in sidebar.entries]
        if name in listed:
            self.click_row(sidebar.list, listed.index(name))
        else:
            self.choose(name)

    def follow(self, line, words):
        """Tabs along a line of links to the one with these words, and presses Return."""
        links = self.find(line, Links)
        links.setFocus()
        for _ in links.parts:
            QTest.keyClick(links, Qt.Key.Key_Tab)
            if links.selectedText().startswith(words):
                QTest.keyClick(links, Qt.Key.Key_Return)
                return self.settle()
        raise AssertionError(f"{words!r} is not among {[text for text, _ in links.parts]}")

    def pick(self, name, caption):
        chooser = self.find(name, QComboBox)
        QTest.keyClick(chooser, Qt.Key.Key_Home)
        for _ in range(chooser.findText(caption)):
            QTest.keyClick(chooser, Qt.Key.Key_Down)
        self.settle()

    def seek(self, title):
        """Narrows the recommendations to it, wherever the model ranks it."""
        self.type("Search recommendations", title)
        self.click_row(self.page.list, self.titles.index(title))

    def click_row(self, view, row):
        index = view.model().index(row, 0)
        view.scrollTo(index)
        QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=view.visualRect(index).center())
        self.settle()

    def click_tab(self, tabs, place):
        QTest.mouseClick(tabs, Qt.MouseButton.LeftButton, pos=tabs.tabRect(place).center())
        self.settle()

    def drop(self, path, settle=True):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(path)])
        how = (
            Qt.DropAction.CopyAction | Qt.DropAction.MoveAction,
            data,
            Qt.MouseButton.LeftButton,
            Qt.KeyboardModifier.NoModifier,
        )
        point = QPointF(400, 300)
        QApplication.sendEvent(self.window, QDragEnterEvent(point.toPoint(), *how))
        QApplication.sendEvent(self.window, QDropEvent(point, *how))
        if settle:
            self.settle()
