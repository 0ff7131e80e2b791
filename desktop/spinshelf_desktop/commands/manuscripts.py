"""Choosing a manuscript to check."""

from pathlib import Path

from spinshelf_desktop.dialogs import files
from spinshelf_desktop.dialogs.frame import Dialog
from spinshelf_desktop.session import Session, View
from spinshelf_engine import ops
from spinshelf_engine.model.wording import quoted


def choose(session: Session, bib: Path | None = None) -> None:
    if bib := bib or files.to_open(session.window, "The manuscript’s references", files.LIBRARIES):
        _ask_what_is_cited(session, bib)


def _ask_what_is_cited(session: Session, bib: Path) -> None:
    def check(cited: Path | None = None) -> None:
        remembered = session.tasks.run(ops.remember_manuscript, bib, cited)
        remembered.then(lambda manuscript: session.visit(View.MANUSCRIPTS, manuscript))

    def choose_text() -> None:
        if cited := files.to_open(dialog, "The manuscript’s text", files.MANUSCRIPTS):
            dialog.accept()
            check(cited)

    text = (
        "If the file holds more than the manuscript cites, choose its .tex, .aux or .bcf, and only the cited "
        "entries count. Your library and your taste are left alone."
    )
    dialog = Dialog(session.window, f"Check {quoted(bib.name)}", text)
    dialog.offer("Choose the text…", choose_text, primary=False, closes=False)
    dialog.offer("Check every entry", check)
    dialog.open()
