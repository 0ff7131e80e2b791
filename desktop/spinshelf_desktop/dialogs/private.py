"""The papers that never leave this computer, and releasing one."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QTreeWidgetItem, QWidget
from shiboken6 import isValid

from spinshelf_desktop.dialogs.frame import Dialog, add_line, table
from spinshelf_desktop.look import wording
from spinshelf_desktop.session import Change, Session
from spinshelf_desktop.widgets.basics import Button, notice
from spinshelf_engine import ops
from spinshelf_engine.domain.wording import counted


def held_back(session: Session, papers: list[ops.privacy.PrivatePaper]) -> QWidget | None:
    """A notice that counts them, and leads to them."""
    if not papers:
        return None
    released = {each.paper.id: each.released for each in papers}

    def sentence() -> str:
        let_go = sum(released.values())
        held = f"Held back as private: {counted(len(released) - let_go, 'paper')}, never looked up or shared."
        return f"{held} You released {let_go:,}." if let_go else held

    def recount() -> None:
        if isValid(made):
            made.findChildren(QLabel)[0].setText(sentence())

    made = notice(
        sentence(), Button("See which", lambda: _list(session, papers, released, recount), look="link")
    )
    return made


def _list(
    session: Session,
    papers: list[ops.privacy.PrivatePaper],
    released: dict[int, bool],
    changed: Callable[[], None],
) -> None:
    def toggle(line: QTreeWidgetItem) -> None:
        paper_id = papers[lines.indexOfTopLevelItem(line)].paper.id
        released[paper_id] = line.checkState(0) is Qt.CheckState.Checked
        session.change(Change.NOTES, ops.privacy.release, paper_id, released[paper_id])
        changed()

    text = (
        "Nothing in these entries shows that they are published, so they may be drafts, interviews or letters. "
        "Tick one to let it be looked up online and shared."
    )
    dialog = Dialog(session.window, "Private papers", text, close="Close", letters=100)
    lines = table("Private papers", "Title", "Authors", "Year", lines=min(max(len(papers), 3), 10))
    for each in papers:
        record = each.paper.record
        line = add_line(lines, wording.title(record), wording.creators(record), str(record.year or ""))
        line.setCheckState(0, Qt.CheckState.Checked if released[each.paper.id] else Qt.CheckState.Unchecked)
    lines.setColumnWidth(0, lines.fontMetrics().averageCharWidth() * 62)
    lines.setColumnWidth(1, lines.fontMetrics().averageCharWidth() * 20)
    lines.itemChanged.connect(toggle)
    dialog.add(lines)
    dialog.open()
