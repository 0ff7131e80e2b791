import shutil

import pytest
from PySide6.QtCore import QEvent, QObject, QUrl, Slot
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog

from spinshelf_desktop.app import Spinshelf
from spinshelf_desktop.widgets import feedback
from spinshelf_engine import ops
from spinshelf_engine.domain.records import Role
from tests.desktop import birds
from tests.desktop.user import PATIENCE, User
from tests.exporters.test_zotero_connector import closed_address, zotero  # noqa: F401
from tests.online.conftest import no_real_service, serve  # noqa: F401


@pytest.fixture
def launch(qtbot, qapp, monkeypatch):
    """Opens the window on the test's profile. Only the system's file dialogs are stood in for."""
    files, started = [], []
    # On a busy machine it would be gone before the test has read it.
    monkeypatch.setattr(feedback, "TOAST_MILLISECONDS", PATIENCE)
    for name in ("getOpenFileName", "getSaveFileName"):
        monkeypatch.setattr(QFileDialog, name, lambda *_: (str(files.pop(0)), ""))
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(files.pop(0))], ""))
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(files.pop(0)))

    def start():
        started.append(Spinshelf(qapp))
        started[-1].window.resize(1280, 720)
        return User(qtbot, started[-1], files)

    yield start
    for spinshelf in started:
        spinshelf.window.close()
        spinshelf.window.deleteLater()
        spinshelf.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    outliving = [type(widget).__name__ for widget in qapp.topLevelWidgets()]
    assert not outliving


@pytest.fixture(scope="session")
def bird_profile(tmp_path_factory):
    folder = tmp_path_factory.mktemp("birds")
    with ops.Profile(folder / "profile") as profile:
        ops.linking.import_source(profile, birds.write_library(folder))
        ops.linking.import_source(profile, birds.write_pool(folder), role=Role.POOL)
        ops.learning.prepare(profile)
    return folder / "profile"


@pytest.fixture
def user(launch, home, bird_profile):
    """At a window that already has recommendations."""
    shutil.copytree(bird_profile, home)
    return launch()


@pytest.fixture
def opened_links(qapp):
    class Browser(QObject):
        @Slot(QUrl)
        def show(self, url):
            links.append(url.toString())

    links, browser, schemes = [], Browser(), ("http", "https", "zotero", "file")
    for scheme in schemes:
        QDesktopServices.setUrlHandler(scheme, browser, "show")
    yield links
    for scheme in schemes:
        QDesktopServices.unsetUrlHandler(scheme)
