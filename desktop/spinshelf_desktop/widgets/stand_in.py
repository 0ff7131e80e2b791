"""Saying that Paths ranks in the place of CAH, which can take many minutes to get ready."""

from PySide6.QtWidgets import QWidget

from spinshelf_desktop.session import Session
from spinshelf_desktop.widgets.basics import Button, notice
from spinshelf_desktop.widgets.layout import column


class StandInNotice(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._resume = Button("Resume", session.learn_now, look="link")
        self.setLayout(column(notice("Until CAH has read your papers, Paths ranks them.", self._resume)))
        session.tasks.jobs_changed.connect(self._follow_jobs)
        self._follow_jobs()
        self.hide()

    def _follow_jobs(self) -> None:
        self._resume.setVisible(not self._session.tasks.jobs)
