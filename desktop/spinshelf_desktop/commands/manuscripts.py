"""Choosing a manuscript to check."""

from functools import partial
from pathlib import Path

from spinshelf_desktop.dialogs import files
from spinshelf_desktop.dialogs.frame import Dialog
from spinshelf_desktop.session import Session, View
from spinshelf_engine import ops
from spinshelf_engine.domain.wording import quoted

_DOCUMENT_ENDINGS = (".docx", ".odt")
_LIST_ENDINGS = (".pdf", ".bbl", ".ris", ".txt")
_KEYED_ENDINGS = (".bib", ".bibtex", ".json", ".yaml", ".yml")
"""Files that a text cites from by key, and that may hold more than it cites."""


def is_text(path: Path) -> bool:
    return path.suffix.lower() in (*ops.manuscript.DRAFT_ENDINGS, *_DOCUMENT_ENDINGS)


def choose(session: Session, path: Path | None = None) -> None:
    """Starts from the manuscript itself, or from any file of its references."""
    endings = (*ops.manuscript.DRAFT_ENDINGS, *_DOCUMENT_ENDINGS, *_KEYED_ENDINGS, *_LIST_ENDINGS)
    if path := path or files.to_open(session.window, "The manuscript", "Manuscripts and references", endings):
        (_ask_what_is_cited if path.suffix.lower() in _KEYED_ENDINGS else _check)(session, path)


def choose_bibliography(session: Session, text: "ops.manuscript.Manuscript") -> None:
    """For a manuscript that does not say where its entries are."""
    if bib := files.to_open(
        session.window, "The manuscript’s bibliography", "Bibliographies", _KEYED_ENDINGS
    ):
        session.tasks.run(ops.manuscript.forget_manuscript, text)
        _check(session, bib, Path(text.bib))


def _check(session: Session, bib: Path, cited: Path | None = None) -> None:
    remembered = session.tasks.run(ops.manuscript.remember_manuscript, bib, cited)
    remembered.then(lambda manuscript: session.visit(View.MANUSCRIPTS, manuscript))


def _ask_what_is_cited(session: Session, bib: Path) -> None:
    def choose_text() -> None:
        if cited := files.to_open(
            dialog, "The manuscript’s text", "Manuscripts", ops.manuscript.DRAFT_ENDINGS
        ):
            dialog.accept()
            _check(session, bib, cited)

    text = (
        "If the file holds more than the manuscript cites, choose its LaTeX, Markdown or Typst file, and only the "
        "cited entries count. Your library and your taste are left alone."
    )
    dialog = Dialog(session.window, f"Check {quoted(bib.name)}", text)
    dialog.offer("Choose the text…", choose_text, primary=False, closes=False)
    dialog.offer("Check every entry", partial(_check, session, bib))
    dialog.open()
