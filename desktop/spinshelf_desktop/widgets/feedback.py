"""How the window says what is happening: in place of an empty list, in passing, and for each job."""

from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QFrame, QProgressBar, QWidget

from spinshelf_desktop.look import theme
from spinshelf_desktop.widgets.basics import Button, Callback, Glyph, Label, Line
from spinshelf_desktop.widgets.layout import STRETCH, boxed, column, refill, row, rule
from spinshelf_desktop.work.tasks import Job, Tasks

Offer = tuple[str, Callback]

TOAST_MILLISECONDS = 7_000


class Placeholder(QWidget):
    """Says why there is nothing to show, and offers the next step."""

    def __init__(self) -> None:
        super().__init__()
        self.title = self.text = ""
        self._offers: dict[str, Callback] = {}
        self._layout = column()
        self.setLayout(self._layout)

    def tell(self, icon: str, title: str, text: str = "", *offers: Offer) -> None:
        """Said again, it keeps its buttons and the keyboard, but they do what is offered now."""
        before = self.title, self.text, list(self._offers)
        self.title, self.text, self._offers = title, text, dict(offers)
        if before == (title, text, list(self._offers)):
            return
        labels = Label(title, font=theme.strong(1.25), wrap=True), Label(text, "muted", wrap=True)
        for label in labels:
            label.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        buttons = [
            Button(caption, partial(self._act, caption), look="" if place else "primary")
            for place, caption in enumerate(self._offers)
        ]
        glyph = Glyph(icon, "danger" if icon == "warning" else "faint", 40)
        middle = boxed(column(row(STRETCH, glyph, STRETCH), 4, *labels, 8, row(STRETCH, *buttons, STRETCH)))
        middle.setMaximumWidth(self.fontMetrics().averageCharWidth() * 72)
        across = row(STRETCH, middle, STRETCH, margins=(20, 0, 20, 60))
        across.setStretch(1, 100)
        refill(self._layout, boxed(column(STRETCH, across, STRETCH)))

    def _act(self, caption: str) -> None:
        self._offers[caption]()


class Toast(QFrame):
    """A passing remark at the foot of a pane. It floats, so nothing moves to make room for it."""

    def __init__(self, window: QWidget, over: QWidget) -> None:
        super().__init__(window)
        self.setObjectName("toast")
        self._over = over
        self._action: Callback | None = None
        self.message = Line(tone="on_accent")
        self.button = Button("", self._act, look="link")
        self.setLayout(row(self.message, self.button, gap=12, margins=(14, 8, 12, 8)))
        self._timer = QTimer(self, singleShot=True, interval=TOAST_MILLISECONDS)
        self._timer.timeout.connect(self.hide)
        over.installEventFilter(self)
        self.hide()

    def say(self, text: str, offer: Offer | None = None) -> None:
        self.message.setText(text)
        caption, self._action = offer or ("", None)
        self.button.rename(caption)
        self.button.setVisible(offer is not None)
        self._place()
        self.show()
        self.raise_()
        self._timer.start()
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, text))

    @property
    def offers_undo(self) -> bool:
        return self.button.isVisible() and self.button.accessibleName() == "Undo"

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() is QEvent.Type.Resize:
            self._place()
        return False

    def _act(self) -> None:
        self.hide()
        if self._action:
            self._action()

    def _place(self) -> None:
        self.resize(self.sizeHint().boundedTo(self._over.size() * 0.92))
        corner = QPoint((self._over.width() - self.width()) // 2, self._over.height() - self.height() - 18)
        self.move(self._over.mapTo(self.window(), corner))


class JobRow(QWidget):
    def __init__(self, tasks: Tasks, job: Job[Any]) -> None:
        super().__init__()
        self._job = job
        self._stage = Label(tone="muted", font=theme.font(0.9), wrap=True)
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName(job.title)
        self._cancel = Button(f"Cancel: {job.title}", lambda: tasks.cancel(job), "dismiss", "icon")
        top = row(Label(job.title, font=theme.strong(0.93), wrap=True), self._cancel, gap=2)
        top.setStretch(0, 1)
        self.setLayout(
            column(rule(), column(top, self._stage, 4, self._bar, gap=0, margins=(16, 9, 12, 12)), gap=0)
        )

    def show_step(self) -> None:
        step = self._job.step
        self._stage.setText("Stopping" if self._job.cancelled else step.stage)
        self._cancel.setDisabled(self._job.cancelled)
        self._bar.setMaximum(1000 if self._job.advance or not self._job.run else 0)
        self._bar.setValue(round(1000 * self._job.advance))


class JobPanel(QWidget):
    """Each job's progress, and the button that cancels it."""

    def __init__(self, tasks: Tasks) -> None:
        super().__init__()
        self._tasks = tasks
        self._rows: dict[Job[Any], JobRow] = {}
        self._layout = column(gap=0)
        self.setLayout(self._layout)
        tasks.jobs_changed.connect(self._show_jobs)

    def _show_jobs(self) -> None:
        jobs = sorted(self._tasks.every_job, key=lambda job: job.run is None)[:3]
        if jobs != list(self._rows):
            self._rows = {job: JobRow(self._tasks, job) for job in jobs}
            refill(self._layout, *self._rows.values())
        for each in self._rows.values():
            each.show_step()
