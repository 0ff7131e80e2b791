"""The system's own dialogs for choosing files."""

from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import QStandardPaths
from PySide6.QtWidgets import QFileDialog, QWidget

from spinshelf_engine.domain.endings import LIBRARY_ENDINGS

_saved_in = ""
"""Given only a file's name, Qt would start each time in the folder that the program was started from."""


def to_open(
    parent: QWidget, title: str, kind: str = "Papers", endings: Iterable[str] = LIBRARY_ENDINGS
) -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, title, "", f"{kind} (*{' *'.join(endings)});;All files (*)")
    return Path(name) if name else None


def several_to_open(parent: QWidget, title: str) -> list[Path]:
    kinds = f"Papers (*{' *'.join(LIBRARY_ENDINGS)});;All files (*)"
    return list(map(Path, QFileDialog.getOpenFileNames(parent, title, "", kinds)[0]))


def to_save(parent: QWidget, title: str, proposed: str) -> Path | None:
    global _saved_in
    start = _saved_in or QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    name, _ = QFileDialog.getSaveFileName(parent, title, str(Path(start, proposed)))
    _saved_in = str(Path(name).parent) if name else _saved_in
    return Path(name) if name else None


def folder(parent: QWidget, title: str) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, title)
    return Path(name) if name else None
