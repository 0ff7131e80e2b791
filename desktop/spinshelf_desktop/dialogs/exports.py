"""Exporting papers and notes to write with, and the exports that are kept current."""

from pathlib import Path

from spinshelf_desktop.dialogs import files
from spinshelf_desktop.dialogs.frame import Dialog, add_line, table
from spinshelf_desktop.session import Session
from spinshelf_desktop.widgets.basics import Button, Chooser, aside, check_box, heading
from spinshelf_desktop.widgets.layout import STRETCH, row
from spinshelf_engine import ops
from spinshelf_engine.domain.topics import Topic
from spinshelf_engine.ops.exporting import FORMATS, Export, Shelf, title_of

_TEXT = (
    "A paper has the same citation key in every export, so notes and a bibliography of the same papers "
    "work together. A file that you have edited is never written over."
)


class ExportsDialog(Dialog):
    def __init__(self, session: Session, current: list[Export], topic: Topic | None) -> None:
        super().__init__(session.window, "Export for writing", _TEXT, close="Close", letters=96)
        self._session, self._current = session, current
        self._choices: list[Shelf | Topic] = [*Shelf, *session.snapshot.topics]
        self._papers = Chooser("Papers", {str(n): title_of(each) for n, each in enumerate(self._choices)})
        self._papers.setCurrentIndex(self._choices.index(topic) if topic in self._choices else 0)
        self._format = Chooser("Format", {name: label for name, (label, _) in FORMATS.items()})
        self._keep = check_box("Keep it current as I keep papers and write notes")
        self._keep.setChecked(True)
        self.add(row(self._papers, self._format), self._keep)
        if current:
            self._list(current)
        self.offer("Export…", self._export, closes=False)

    def _list(self, current: list[Export]) -> None:
        self._table = table(
            "Exports that are kept current", "File", "Papers", "State", lines=min(len(current), 5)
        )
        for each in current:
            state = "Not up to date" if each.trouble else "Up to date"
            add_line(self._table, Path(each.path).name, each.title, state)
        self._table.setColumnWidth(0, self.fontMetrics().averageCharWidth() * 32)
        self._table.setColumnWidth(1, self.fontMetrics().averageCharWidth() * 32)
        self._about = aside("")
        self._table.currentItemChanged.connect(self._describe)
        self._table.setCurrentIndex(self._table.model().index(0, 0))
        stop = Button("Stop keeping it current", self._stop)
        self.add(8, heading("Kept current"), self._table, self._about, row(stop, STRETCH))

    def _selected(self) -> Export:
        return self._current[self._table.currentIndex().row()]

    def _describe(self) -> None:
        self._about.setText(self._selected().trouble or self._selected().path)

    def _stop(self) -> None:
        session, path = self._session, Path(self._selected().path)
        self.accept()
        session.tasks.run(ops.exporting.stop, path).then(
            lambda _: session.say(f"{path.name} now stays as it is")
        )

    def _export(self) -> None:
        session, format, current = self._session, self._format.currentData(), self._keep.isChecked()
        chosen, ending = self._choices[self._papers.currentIndex()], FORMATS[format][1]
        proposed = f"{'notes' if ending == '.md' else 'references'}{ending}"
        path = (
            files.to_save(self, "Export", proposed)
            if ending
            else files.folder(self, "Choose a folder for the notes")
        )
        if not path:
            return

        def tell(done: Export) -> None:
            session.say(
                done.trouble or f"Saved {path.name}{', and will keep it current' if done.current else ''}"
            )

        self.accept()
        session.tasks.run(ops.exporting.export_to, path, format, chosen, current=current).then(tell)
