"""Starting Qt, and keeping one window open on the chosen profile."""

import gc
import os
import signal
import sys
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import (
    QEvent,
    QMessageLogContext,
    QObject,
    QSettings,
    Qt,
    QtMsgType,
    qInstallMessageHandler,
)
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from spinshelf_desktop.commands import sources
from spinshelf_desktop.look import appearance, icons, theme
from spinshelf_desktop.window import Window
from spinshelf_desktop.work.child import logged
from spinshelf_engine import ops


class Spinshelf(QObject):
    def __init__(self, application: QApplication) -> None:
        super().__init__()
        self._memory = QSettings(str(ops.default_home() / "window.ini"), QSettings.Format.IniFormat)
        application.setApplicationName("Spinshelf")
        application.setDesktopFileName("spinshelf")
        application.setWindowIcon(icons.application_icon())
        application.setStyle("Fusion")
        theme.enlarge_fallback_font()
        application.styleHints().colorSchemeChanged.connect(self._follow_system)
        application.aboutToQuit.connect(self._close)
        appearance.apply(self._memory)
        self.window = self._open(ops.default_home())
        # Only macOS hands over files as events, and a filter on the application slows every other event.
        if sys.platform == "darwin":
            application.installEventFilter(self)

    def receive(self, file: Path) -> None:
        session = self.window.session
        # What the file may be for depends on the library, which is still being read.
        session.tasks.run(ops.summary.overview).then(lambda _: sources.receive(session, file))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self.receive(Path(event.file()))
            return True
        return False

    def report(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        session = self.window.session
        session.tasks.failed.emit(logged(session.home, error))

    def _open(self, home: Path) -> Window:
        window = Window(home, self._memory)
        session = window.session
        session.profile_wanted.connect(self._switch, Qt.ConnectionType.QueuedConnection)
        window.show()

        def fill_if_empty(overview: ops.summary.Overview) -> None:
            if not (overview.library and overview.pool):
                session.start("Opening the sample", ops.sample.install_sample)

        if home == ops.sample.sample_home():
            session.tasks.run(ops.summary.overview).then(fill_if_empty)
        return window

    def _switch(self, home: Path) -> None:
        old = self.window
        if home != old.session.home:
            QApplication.setQuitOnLastWindowClosed(False)
            old.close()
            self.window = self._open(home)
            QApplication.setQuitOnLastWindowClosed(True)
            old.deleteLater()

    def _follow_system(self) -> None:
        appearance.apply(self._memory)

    def _close(self) -> None:
        self.window.close()


def run(file: Path | None, advice: str) -> int:
    application = _start_qt(advice)
    spinshelf = Spinshelf(application)
    sys.excepthook = spinshelf.report
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: application.exit())
    if file:
        spinshelf.receive(file)
    # What is loaded by now lives to the end, and need not lengthen every collection.
    gc.freeze()
    return application.exec()


def _start_qt(advice: str) -> QApplication:
    """Qt aborts when it cannot show windows, and blames one library whichever is missing."""
    warnings = []

    def hear(kind: QtMsgType, context: QMessageLogContext, message: str) -> None:
        warnings.append(message)
        if kind is QtMsgType.QtFatalMsg:
            no_display = any("could not connect to display" in warning for warning in warnings)
            cause = (
                "there is no display. Start it from a desktop, or over `ssh -X`."
                if no_display
                else "Qt could not start."
            )
            print(
                f"Spinshelf cannot open its window: {cause}\nQt needs these system libraries.\n{advice}",
                file=sys.stderr,
                flush=True,
            )
            os._exit(1)

    previous = qInstallMessageHandler(hear)
    application = QApplication(sys.argv[:1])
    qInstallMessageHandler(previous)
    return application
