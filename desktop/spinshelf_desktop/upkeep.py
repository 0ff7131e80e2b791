"""The work that nobody asks for: syncing, learning, encoding, backing up, refreshing, and noticing other writers."""

import time
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, QTimer

from spinshelf_desktop.dialogs import report
from spinshelf_desktop.session import Change, Session, View
from spinshelf_desktop.widgets.feedback import Offer
from spinshelf_desktop.work import queries
from spinshelf_desktop.work.tasks import Job, Lane, Latest
from spinshelf_engine import ops
from spinshelf_engine.domain.errors import Cancelled
from spinshelf_engine.domain.sources import Report
from spinshelf_engine.domain.wording import counted

ENCODING = "Reading papers for their meaning"

_LOOK_MILLISECONDS = 2_000
_SETTLE_MILLISECONDS = 4_000
"""Learning waits for a pause in triage."""
_SECONDS_BETWEEN_SYNCS = 30
"""Zotero writes to its database all the time that it is used."""
_SECONDS_BETWEEN_BACKUPS = 3_600
_SECONDS_BETWEEN_REFRESHES = 3_600
_SECONDS_BEFORE_ENCODING_AGAIN = 3_600
"""After it failed, or the user stopped it."""


class Upkeep(QObject):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._look_query, self._prepare_query = Latest(session.tasks), Latest(session.tasks)
        self._preparing: Job[Any] | None = None
        self._reading: Job[Report] | None = None
        self._may_read_pdfs = True
        self._next_sync = self._next_refresh = self._next_encoding = 0.0
        self._next_backup = time.monotonic() + 20
        self._settled = QTimer(self, singleShot=True, interval=_SETTLE_MILLISECONDS)
        self._settled.timeout.connect(self.prepare_if_needed)
        self._looking = QTimer(self, interval=_LOOK_MILLISECONDS)
        self._looking.timeout.connect(self.look)
        self._looking.start()
        session.changed.connect(self._follow)
        session.sync_wanted.connect(self._sync_now)
        session.job_wanted.connect(self._give_way)

    def look(self) -> None:
        if not self._session.tasks.jobs:
            # A profile that cannot be read has been reported by the view that needed it.
            self._look_query.ask(queries.glance).then(self._act_on).otherwise(lambda _: None)

    def _sync_now(self) -> None:
        def synced(reports: list[Report]) -> None:
            self._session.say("Your sources have been read")
            self._tell(reports)

        self._session.start("Syncing sources", ops.linking.sync_sources).then(synced)

    def _act_on(self, glance: queries.Glance) -> None:
        now = time.monotonic()
        if glance.outside_version != self._session.snapshot.outside_version:
            self._session.announce(Change.DATA)
        elif self._session.tasks.jobs:
            return
        elif glance.sources_changed and now >= self._next_sync:
            self._next_sync = now + _SECONDS_BETWEEN_SYNCS
            self._do("Syncing sources", ops.linking.sync_sources, Change.PAPERS).then(self._tell)
        elif glance.pdfs_unread and self._may_read_pdfs:
            self._read_pdfs()
        elif glance.backup_due and now >= self._next_backup:
            self._next_backup = now + _SECONDS_BETWEEN_BACKUPS
            self._do("Backing up", ops.backups.back_up_if_due, Change(0))
        elif glance.refresh_due and now >= self._next_refresh:
            self._next_refresh = now + _SECONDS_BETWEEN_REFRESHES
            # New counts what arrives, and says there if a service failed.
            self._do("Looking for new papers", ops.online.fetch, Change.DATA, Lane.ONLINE)
        elif glance.encoding_due and now >= self._next_encoding and not self._session.tasks.every_job:
            self._next_encoding = now + _SECONDS_BEFORE_ENCODING_AGAIN
            job = self._do(ENCODING, ops.encoder.encode, Change.LEARNED, Lane.BACKGROUND)
            job.then(lambda _: setattr(self, "_next_encoding", time.monotonic() + _SECONDS_BETWEEN_SYNCS))

    def _read_pdfs(self) -> None:
        def done(read: Report) -> None:
            self._may_read_pdfs = True
            if read.warnings:
                text = f"The full text of {counted(len(read.warnings), 'PDF')} could not be read"
                self._session.say(text, ("Which?", lambda: report.show_unread(self._session.window, read)))

        # A reading that fails, or that the user stops, is not begun again unasked.
        self._may_read_pdfs = False
        self._reading = self._do("Reading your PDFs", ops.full_texts.read, Change.PAPERS).then(done)

    def _follow(self, change: Change) -> None:
        if change & (Change.PAPERS | Change.TOPICS | Change.ORDER):
            self.prepare_if_needed()
        elif change & Change.RATINGS:
            self._settled.start()

    def prepare_if_needed(self) -> None:
        self._prepare_query.ask(queries.worth_preparing).then(self._prepare).otherwise(lambda _: None)

    def _prepare(self, needed: bool) -> None:
        if needed and self._session.tasks.jobs:
            self._settled.start()
        elif needed:
            self._preparing = self._do("Learning your taste", ops.learning.prepare, Change.LEARNED)

    def _give_way(self) -> None:
        self._may_read_pdfs = True
        if self._reading and self._reading in self._session.tasks.jobs:
            self._session.tasks.cancel(self._reading)
        if self._preparing and self._preparing in self._session.tasks.jobs:
            self._session.tasks.cancel(self._preparing, milliseconds_to_obey=200)
            self._settled.start()

    def _do(self, title: str, op: Callable[..., Any], touched: Change, lane: Lane = Lane.LOCAL) -> Job[Any]:
        def failed(error: Exception) -> None:
            if not isinstance(error, Cancelled):
                self._session.say(f"{title} failed", ("Why?", lambda: self._session.tasks.failed.emit(error)))

        job = self._session.tasks.start(title, op, lane, changes_lists=bool(touched))
        return job.always(lambda: self._session.announce(touched)).otherwise(failed)

    def _tell(self, reports: list[Report]) -> None:
        if news := report.changes(reports):
            offer: Offer = "Sources", lambda: self._session.visit(View.SOURCES)
            if len(troubled := [each for each in reports if each.problems or each.warnings]) == 1:
                offer = "Report", lambda: report.show(self._session.window, troubled[0])
            self._session.say(news, offer)
