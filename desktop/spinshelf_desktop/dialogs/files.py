"""The system's own dialogs for choosing files."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

_LIBRARY_PATTERNS = "*.bib *.bibtex *.ris *.json *.nbib *.xml *.csv *.txt *.sqlite"
LIBRARIES = f"Libraries ({_LIBRARY_PATTERNS})"
METADATA = f"Metadata ({_LIBRARY_PATTERNS} *.jsonl *.gz)"
MANUSCRIPT_ENDINGS = (".tex", ".aux", ".bcf")
MANUSCRIPTS = f"Manuscripts (*{' *'.join(MANUSCRIPT_ENDINGS)})"


def to_open(parent: QWidget, title: str, kinds: str) -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, title, "", f"{kinds};;All files (*)")
    return Path(name) if name else None


def to_save(parent: QWidget, title: str, proposed: str) -> Path | None:
    name, _ = QFileDialog.getSaveFileName(parent, title, proposed)
    return Path(name) if name else None


def folder(parent: QWidget, title: str) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, title)
    return Path(name) if name else None
