from types import SimpleNamespace

from PySide6.QtGui import QFileOpenEvent

from spinshelf_desktop import app
from tests.store.libraries import OWLS, entry, json_of, write


def test_a_file_that_macos_hands_over_is_imported(launch, tmp_path, qapp, monkeypatch):
    monkeypatch.setattr(app, "sys", SimpleNamespace(platform="darwin"))
    user = launch()
    qapp.sendEvent(qapp, QFileOpenEvent(str(write(tmp_path / "mine.bib", entry("o", OWLS)))))
    user.settle()
    assert [paper["title"] for paper in json_of("list")] == [OWLS["title"]]
