"""The user's note and tags for a paper. They are saved as they are typed, and on moving away."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QResizeEvent, QTextCursor
from PySide6.QtWidgets import QFrame, QPlainTextEdit

from spinshelf_desktop.dialogs.frame import Dialog
from spinshelf_desktop.session import Change, Session
from spinshelf_desktop.widgets.basics import Glyph, field
from spinshelf_desktop.widgets.layout import STRETCH, column, row
from spinshelf_desktop.work.tasks import Latest, Pause
from spinshelf_engine import ops

_TYPING_MILLISECONDS = 500


class NoteField(QPlainTextEdit):
    """As tall as its text."""

    finished = Signal()

    def __init__(self) -> None:
        super().__init__(tabChangesFocus=True, placeholderText="Add a note (N)")
        self.setAccessibleName("Your note")
        self.setAcceptDrops(False)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(2)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.finished.emit()

    def _fit(self) -> None:
        lines = max(round(self.document().size().height()), 1)
        self.setFixedHeight(lines * (self.fontMetrics().lineSpacing() + 1) + 14)


class Notes(QFrame):
    left = Signal()
    """The user is done typing, and wants the list."""
    typed = Signal(int)
    """The user is writing about this paper."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setObjectName("panel")
        self._session = session
        self._paper_id: int | None = None
        self._stored: tuple[str, tuple[str, ...]] | None = None
        """None until the profile has answered. What is typed before then is added to what it holds."""
        self._query = Latest(session.tasks)
        self._typing = Pause(session.tasks, _TYPING_MILLISECONDS, self._save_note)
        self.note, self.tags = NoteField(), field("Your tags", "Add your tags, with commas between (G)")
        self.note.textChanged.connect(self._follow_typing)
        self.note.finished.connect(self._save_note)
        self.tags.textEdited.connect(self._follow_typing)
        self.tags.editingFinished.connect(self._save_tags)
        self.tags.returnPressed.connect(self.left)
        note = row(column(7, Glyph("note"), STRETCH, gap=0), self.note, gap=4)
        self.setLayout(column(note, row(Glyph("tag"), self.tags, gap=4), gap=0, margins=(10, 3, 3, 3)))
        session.changed.connect(self._follow_change)
        self.hide()

    def show_paper(self, paper_id: int | None) -> None:
        if paper_id == self._paper_id:
            return
        if self._paper_id is not None and self._stored is None and any(self._typed()):
            self._write(Change.NOTES | Change.PAPERS, _add, *self._typed())
        self._save_note()
        self._save_tags()
        self._paper_id, self._stored = paper_id, None
        self._put("", ())
        self._ask()
        self.setVisible(paper_id is not None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.left.emit()
        else:
            super().keyPressEvent(event)

    def _typed(self) -> tuple[str, tuple[str, ...]]:
        tags = (tag.strip() for tag in self.tags.text().split(","))
        return self.note.toPlainText().strip(), tuple(filter(None, tags))

    def _put(self, note: str, tags: tuple[str, ...]) -> None:
        if note != self._typed()[0] or not note:
            self.note.blockSignals(True)
            self.note.setPlainText(note)
            self.note.moveCursor(QTextCursor.MoveOperation.End)
            self.note.blockSignals(False)
        if tags != self._typed()[1] or not tags:
            self.tags.setText(", ".join(tags))

    def _ask(self) -> None:
        self._query.drop()
        if self._paper_id is not None:
            # The paper may be gone by now; its list will say so.
            self._query.ask(_read, self._paper_id).then(self._show).otherwise(lambda _: None)

    def _show(self, stored: tuple[str, tuple[str, ...]]) -> None:
        early = self._typed() if self._stored is None else ("", ())
        self._put(_joined(stored[0], self.note.toPlainText() if early[0] else ""), stored[1] + early[1])
        # As the field reads them, so that a tag with a comma in it does not count as edited.
        self._stored = stored[0], stored[1] if early[1] else self._typed()[1]
        if any(early):
            self._typing.start()

    def _follow_typing(self) -> None:
        self.typed.emit(self._paper_id)
        if self._stored is not None:
            self._query.drop()
            self._typing.start()

    def _follow_change(self, change: Change) -> None:
        """Another program, a merge or a restore may have changed them."""
        if change & Change.PAPERS and self._stored == self._typed():
            self._ask()

    def _save_note(self) -> None:
        self._typing.stop()
        if self._stored is not None and (note := self._typed()[0]) != self._stored[0]:
            self._stored = note, self._stored[1]
            self._write(Change.NOTES, ops.notes.set_note, note)

    def _save_tags(self) -> None:
        if self._stored is not None and (tags := self._typed()[1]) != self._stored[1]:
            self._stored = self._stored[0], tags
            self._write(Change.NOTES | Change.PAPERS, ops.notes.set_tags, tags)

    def _write(self, touched: Change, op: Callable[..., None], *written: str | tuple[str, ...]) -> None:
        session, paper_id = self._session, self._paper_id

        def attempt() -> None:
            session.tasks.run(op, paper_id, *written).then(lambda _: session.announce(touched)).otherwise(
                failed
            )

        def failed(error: Exception) -> None:
            text = "\n".join(each if isinstance(each, str) else ", ".join(each) for each in written)
            dialog = Dialog(
                session.window, "This could not be saved", f"{error}\n\n{text}", close="Discard it"
            )
            dialog.offer("Try again", attempt)
            dialog.open()

        attempt()


def _joined(stored: str, typed: str) -> str:
    return "\n".join(filter(None, (stored, typed)))


def _read(profile: ops.Profile, paper_id: int) -> tuple[str, tuple[str, ...]]:
    return ops.notes.note(profile, paper_id), ops.notes.own_tags(profile, paper_id)


def _add(profile: ops.Profile, paper_id: int, note: str, tags: tuple[str, ...]) -> None:
    stored_note, stored_tags = _read(profile, paper_id)
    ops.notes.set_note(profile, paper_id, _joined(stored_note, note))
    ops.notes.set_tags(profile, paper_id, stored_tags + tags)
