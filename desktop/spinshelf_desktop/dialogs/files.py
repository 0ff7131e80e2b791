"""The system's own dialogs for choosing files."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from spinshelf_engine.domain.endings import LIBRARY_ENDINGS

LIBRARIES = METADATA = f"Papers (*{' *'.join(LIBRARY_ENDINGS)})"


def to_open(parent: QWidget, title: str, kinds: str) -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, title, "", f"{kinds};;All files (*)")
    return Path(name) if name else None


def to_save(parent: QWidget, title: str, proposed: str) -> Path | None:
    name, _ = QFileDialog.getSaveFileName(parent, title, proposed)
    return Path(name) if name else None


def folder(parent: QWidget, title: str) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, title)
    return Path(name) if name else None
