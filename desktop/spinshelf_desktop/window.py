"""The window's frame: its menus, its size, and the files that are dropped on it."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QMimeData, QSettings, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QMouseEvent
from PySide6.QtWidgets import QMainWindow

from spinshelf_desktop import menus
from spinshelf_desktop.commands import profile
from spinshelf_desktop.panes import Panes
from spinshelf_desktop.session import Session
from spinshelf_desktop.upkeep import Upkeep
from spinshelf_desktop.views.page import Page


class Window(QMainWindow):
    def __init__(self, home: Path, memory: QSettings) -> None:
        super().__init__()
        self._memory = memory
        self.session = session = Session(home, self)
        session.tasks.failed.connect(self._report)
        self.upkeep = Upkeep(session)
        self.panes = panes = Panes(session)
        self.sidebar, self.detail, self.toast = panes.sidebar, panes.detail, panes.toast
        self.setCentralWidget(panes)
        self.setAcceptDrops(True)
        menus.build(self.menuBar(), panes, memory)
        self._recall_layout()
        self.page.take_focus()
        self.upkeep.prepare_if_needed()

    @property
    def page(self) -> Page:
        return self.panes.page

    def focusNextPrevChild(self, next: bool) -> bool:
        self.panes.move_focus(self.focusWidget(), 1 if next else -1)
        return True

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() is Qt.MouseButton.BackButton:
            self.panes.go_back()
        elif event.button() is Qt.MouseButton.ForwardButton:
            self.panes.go_forward()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _files(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        # Never the proposed action: after a move, a file manager deletes the original.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        for path in _files(event.mimeData()):
            self.page.receive(path)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.detail.notes.show_paper(None)
        self.page.leave()
        self.session.refresh_exports()
        self.session.tasks.close()
        self._memory.setValue("geometry", self.saveGeometry())
        if self.detail.isVisible() and not self.page.wide:
            self._memory.setValue("panes", self.panes.saveState())
        super().closeEvent(event)

    def _report(self, error: Exception) -> None:
        # It may be claiming what has just failed.
        self.toast.hide()
        profile.report(self.session, error)

    def _recall_layout(self) -> None:
        letter = self.fontMetrics().horizontalAdvance("0")
        self.resize((self.screen().availableSize() * 0.9).boundedTo(QSize(180 * letter, 112 * letter)))
        geometry, panes = self._memory.value("geometry"), self._memory.value("panes")
        if isinstance(geometry, QByteArray):
            self.restoreGeometry(geometry)
        if not (isinstance(panes, QByteArray) and self.panes.restoreState(panes)):
            rest = self.width() - 27 * letter
            self.panes.setSizes([27 * letter, round(rest * 0.54), round(rest * 0.46)])


def _files(dragged: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in dragged.urls() if url.isLocalFile()]
