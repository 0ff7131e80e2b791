"""A review's criteria, its counts, and its doubtful duplicates."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QKeySequence, QShortcut
from PySide6.QtWidgets import QBoxLayout, QGridLayout

from spinshelf_desktop.dialogs.frame import Dialog
from spinshelf_desktop.look import theme, wording
from spinshelf_desktop.session import Change, Session
from spinshelf_desktop.widgets.basics import Label, Line, Selectable, aside, notice, text_box
from spinshelf_desktop.widgets.keeps_plot import KeepsPlot
from spinshelf_desktop.widgets.layout import STRETCH, Scroller, column, row
from spinshelf_desktop.work.tasks import Latest
from spinshelf_engine import ops
from spinshelf_engine.domain.duplicates import Agreement
from spinshelf_engine.domain.reviews import Counts, Protocol
from spinshelf_engine.domain.topics import Topic
from spinshelf_engine.domain.wording import counted, flow, part_of, quoted, whether_to_stop

_AGREEMENTS = {
    Agreement.AGREE: ("Same", "good"),
    Agreement.CLOSE: ("Close", "muted"),
    Agreement.DIFFER: ("Differs", "danger"),
    Agreement.UNKNOWN: ("Unknown", "muted"),
}
_MOST_LINES = 14


def add_protocol(dialog: Dialog, protocol: Protocol) -> Callable[[], Protocol]:
    """Adds its two boxes, and gives what reads them."""
    criteria, reasons = (
        text_box("Criteria", protocol.criteria),
        text_box("Reasons", "\n".join(protocol.reasons), 6),
    )
    dialog.add(aside("What should be included? This stays in sight while you screen."), criteria)
    dialog.add(aside("Reasons for excluding, one on each line. The first nine get the keys 1 to 9."), reasons)
    return lambda: Protocol(criteria.toPlainText().strip(), tuple(reasons.toPlainText().splitlines()))


def show_counts(session: Session, topic: Topic, counts: Counts) -> None:
    def copy() -> None:
        text = "\n".join(f"{'  ' * depth}{label}: {number}" for depth, label, number in lines)
        QGuiApplication.clipboard().setText(f"{text}\n\n{whether_to_stop(counts)}")
        session.say("Copied the counts")

    def line(depth: int, label: str, number: int) -> QBoxLayout:
        tone, font = "muted" if depth > 1 else "", theme.font() if depth else theme.strong()
        return row(18 * depth, Line(label, tone, font), STRETCH, Label(f"{number:,}", tone, font))

    dialog, lines = Dialog(session.window, f"Counts for {quoted(topic.name)}", close="Close"), flow(counts)
    table, plot = Scroller("Counts"), KeepsPlot(counts.finds)
    table.fill(column(*(line(*each) for each in lines), STRETCH, gap=4, margins=(0, 0, 6, 0)))
    table.setFixedHeight(min(len(lines), _MOST_LINES) * (table.fontMetrics().height() + 8))
    dialog.add(table, plot, notice(whether_to_stop(counts)))
    dialog.offer("Copy", copy)
    dialog.open()


class DoubtsDialog(Dialog):
    """One pair at a time, side by side."""

    def __init__(self, session: Session, topic: Topic) -> None:
        hint = "Until you answer, they are screened and counted as two."
        super().__init__(session.window, "Are these one record?", hint, "Close", 120)
        self._session, self._topic = session, topic
        self._doubt: ops.screening.Doubt | None = None
        self._skipped = 0
        self._left, self._parts = Label(tone="muted"), Scroller("The two records")
        self._parts.setFixedHeight(21 * self.fontMetrics().height())
        self.add(self._parts, self._left)
        for caption, key, answer in (
            ("Yes, merge", "Y", partial(self._answer, Change.ALL, ops.papers.merge)),
            ("No, keep both", "N", partial(self._answer, Change.TOPICS, self._tell_apart)),
            ("Skip", "S", self._skip),
        ):
            button = self.offer(f"{caption} ({key})", answer, primary=False, closes=False)
            QShortcut(QKeySequence(key), self, button.click).setAutoRepeat(False)
        self._query = Latest(session.tasks)
        self.finished.connect(self._query.drop)
        self._next()

    def _tell_apart(self, profile: ops.Profile, paper_id: int, other_id: int) -> None:
        ops.screening.tell_apart(profile, self._topic, paper_id, other_id)

    def _answer(self, touched: Change, store: Callable[[ops.Profile, int, int], None]) -> None:
        if self._doubt:
            first, second = self._doubt.papers
            self._session.change(touched, store, first.id, second.id)
            self._next()

    def _skip(self) -> None:
        self._skipped += bool(self._doubt)
        self._next()

    def _next(self) -> None:
        # A second key must not answer for a pair that is not yet in sight.
        self._doubt = None
        self._query.ask(ops.screening.doubts, self._topic).then(self._show)

    def _show(self, doubts: list[ops.screening.Doubt]) -> None:
        if not (waiting := doubts[self._skipped :]):
            self.accept()
            return
        self._doubt, grid = waiting[0], QGridLayout()
        grid.setHorizontalSpacing(16)
        for line, (part, agreement) in enumerate([*waiting[0].parts.items(), ("abstract", None)]):
            if any(values := [part_of(paper.record, part) for paper in waiting[0].papers]):
                cells = [Label("DOI" if part == "doi" else part.capitalize(), "muted")]
                cells.append(Label(*_AGREEMENTS[agreement]) if agreement else Label())
                cells += (Selectable(wording.shortened(value, 400) or "–") for value in values)
                for place, cell in enumerate(cells):
                    cell.setAlignment(Qt.AlignmentFlag.AlignTop)
                    grid.addWidget(cell, line, place)
                    grid.setColumnStretch(place, int(place > 1))
        self._parts.fill(column(grid, STRETCH))
        self._left.setText(f"{counted(len(waiting), 'pair')} to go")
