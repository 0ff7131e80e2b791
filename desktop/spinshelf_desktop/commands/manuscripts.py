"""Choosing a manuscript to check."""

from functools import partial
from pathlib import Path

from spinshelf_desktop.dialogs import files
from spinshelf_desktop.dialogs.frame import Dialog
from spinshelf_desktop.session import Session, View
from spinshelf_engine import ops
from spinshelf_engine.domain.wording import quoted

_CHOOSE_REFERENCES = "The manuscript’s references"


def is_text(path: Path) -> bool:
    return path.suffix.lower() in files.MANUSCRIPT_ENDINGS


def choose(session: Session, path: Path | None = None) -> None:
    """Starts from either of a manuscript's two files."""
    if path := path or files.to_open(session.window, _CHOOSE_REFERENCES, files.LIBRARIES):
        ask = _ask_for_references if is_text(path) else _ask_what_is_cited
        ask(session, path)


def _check(session: Session, bib: Path, cited: Path | None = None) -> None:
    remembered = session.tasks.run(ops.manuscript.remember_manuscript, bib, cited)
    remembered.then(lambda manuscript: session.visit(View.MANUSCRIPTS, manuscript))


def _ask_for_references(session: Session, cited: Path) -> None:
    def choose_bib() -> None:
        if bib := files.to_open(dialog, _CHOOSE_REFERENCES, files.LIBRARIES):
            dialog.accept()
            _check(session, bib, cited)

    text = "This file says which entries are cited. Spinshelf also needs the .bib file that holds them."
    dialog = Dialog(session.window, f"Check {quoted(cited.name)}", text)
    dialog.offer("Choose the .bib file…", choose_bib, closes=False)
    dialog.open()


def _ask_what_is_cited(session: Session, bib: Path) -> None:
    def choose_text() -> None:
        if cited := files.to_open(dialog, "The manuscript’s text", files.MANUSCRIPTS):
            dialog.accept()
            _check(session, bib, cited)

    text = (
        "If the file holds more than the manuscript cites, choose its .tex, .aux or .bcf, and only the cited "
        "entries count. Your library and your taste are left alone."
    )
    dialog = Dialog(session.window, f"Check {quoted(bib.name)}", text)
    dialog.offer("Choose the text…", choose_text, primary=False, closes=False)
    dialog.offer("Check every entry", partial(_check, session, bib))
    dialog.open()
