"""The papers whose titles never leave this computer: releasing them, and holding any paper back."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QLabel, QTreeWidget, QTreeWidgetItem, QWidget
from shiboken6 import isValid

from spinshelf_desktop.dialogs.frame import Dialog, add_line, table
from spinshelf_desktop.look import wording
from spinshelf_desktop.session import Change, Session
from spinshelf_desktop.widgets.basics import Button, notice
from spinshelf_engine import ops
from spinshelf_engine.domain.records import Caution
from spinshelf_engine.domain.wording import CAUTIONS, counted

_WHY = 3


def hold_back(session: Session, paper_ids: list[int]) -> None:
    said = f"Holding back {counted(len(paper_ids), 'paper')} from every request, shared file and digest"
    change = session.change(Change.NOTES, ops.privacy.release, paper_ids, False)
    change.then(lambda _: session.say(said, ("See all", lambda: _show_all(session))))


def held_back(session: Session, papers: list[ops.privacy.PrivatePaper]) -> QWidget | None:
    """A notice that counts them, and leads to them."""
    if not papers:
        return None
    papers = list(papers)

    def sentence() -> str:
        let_go = sum(each.released for each in papers)
        held = f"Held back as private: {counted(len(papers) - let_go, 'paper')}, whose titles are never sent or shared."
        return f"{held} You released {let_go:,}." if let_go else held

    def recount() -> None:
        if isValid(made):
            made.findChildren(QLabel)[0].setText(sentence())

    made = notice(sentence(), Button("See which", lambda: _list(session, papers, recount), look="link"))
    return made


def _show_all(session: Session) -> None:
    session.tasks.run(ops.privacy.private_papers).then(lambda papers: _list(session, papers, lambda: None))


def _list(session: Session, papers: list[ops.privacy.PrivatePaper], changed: Callable[[], None]) -> None:
    """It keeps `papers` up to date."""

    def show(place: int, line: QTreeWidgetItem) -> None:
        caution = papers[place].caution
        line.setCheckState(0, Qt.CheckState.Unchecked if caution else Qt.CheckState.Checked)
        line.setText(_WHY, wording.sentence_case(CAUTIONS[caution]) if caution else "Released")

    def decide(places: list[int], is_released: bool) -> None:
        session.change(Change.NOTES, ops.privacy.release, [papers[at].paper.id for at in places], is_released)
        with QSignalBlocker(lines):
            for at in places:
                papers[at] = ops.privacy.PrivatePaper(papers[at].paper, None if is_released else Caution.HELD)
                show(at, items[at])
        release_unproven.setEnabled(bool(unproven()))
        changed()

    def toggle(line: QTreeWidgetItem) -> None:
        chosen = lines.selectedItems() if line.isSelected() else [line]
        decide(list(map(lines.indexOfTopLevelItem, chosen)), line.checkState(0) is Qt.CheckState.Checked)

    def unproven() -> list[int]:
        return [place for place, each in enumerate(papers) if each.lacks_only_proof]

    text = (
        "A title leaves this computer only on proof that the paper is public. Many of these are still sought by "
        "their identifier, or by authors and year, and leave this list once they are found. Tick a paper, or "
        "several that you have selected, to let it be sought by its title and shared."
    )
    dialog = Dialog(session.window, "Private papers", text, close="Close", letters=124)
    lines = table("Private papers", "Title", "Authors", "Year", "Why", lines=min(max(len(papers), 3), 10))
    lines.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
    records = [each.paper.record for each in papers]
    items = [add_line(lines, wording.title(r), wording.creators(r), str(r.year or "")) for r in records]
    for place, line in enumerate(items):
        show(place, line)
    for column, letters in enumerate((52, 18, 8)):
        lines.setColumnWidth(column, lines.fontMetrics().averageCharWidth() * letters)
    lines.itemChanged.connect(toggle)
    dialog.add(lines)
    release_unproven = dialog.offer(
        "Release all that lack only proof", lambda: decide(unproven(), True), primary=False, closes=False
    )
    release_unproven.setToolTip("PDFs too. Not drafts, entries with a note or status, or what you hold back.")
    release_unproven.setEnabled(bool(unproven()))
    # A stray Return must not release anything.
    dialog.close_button.setDefault(True)
    dialog.open()
