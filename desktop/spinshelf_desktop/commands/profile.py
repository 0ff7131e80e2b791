"""The profile as a whole: the sample, backups, and what to do when something goes wrong."""

from functools import partial

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from spinshelf_desktop.dialogs.frame import Dialog, add_line, table, tell
from spinshelf_desktop.look import wording
from spinshelf_desktop.session import Change, Session
from spinshelf_desktop.widgets.basics import Selectable, notice
from spinshelf_desktop.work.child import Bug
from spinshelf_engine import ops
from spinshelf_engine.domain.errors import Cancelled, DamagedProfileError, InputError


def open_sample(session: Session) -> None:
    session.profile_wanted.emit(ops.sample.sample_home())


def leave_sample(session: Session) -> None:
    session.profile_wanted.emit(ops.default_home())


def back_up(session: Session) -> None:
    session.start("Backing up", ops.backups.back_up, Change(0)).then(lambda _: session.say("Backed up"))


def restore(session: Session, damaged: bool = False) -> None:
    def put_back(backup: ops.backups.Backup) -> None:
        session.tasks.end_jobs()
        session.steps.clear()
        done = session.tasks.run_closed(partial(ops.backups.restore, session.home, backup.path))
        done.then(lambda _: session.announce(Change.ALL))
        done.then(lambda _: session.say(f"Restored the backup of {wording.day(backup.made_at)}"))

    def choose(backups: list[ops.backups.Backup]) -> None:
        title = "Your Spinshelf database is damaged" if damaged else "Restore a backup"
        text = (
            "A backup brings back your ratings, topics and sources as they were then. What it replaces is kept "
            "beside the backups. Your own files and Zotero are not touched."
        )
        dialog = Dialog(session.window, title, text if backups else "There is no backup yet.")
        if backups:
            listed = table("Backups", "Made", "Kind", lines=5)
            for backup in backups:
                add_line(
                    listed,
                    wording.sentence_case(wording.day(backup.made_at)),
                    backup.path.stem.partition("_")[2].replace("-", " "),
                )
            listed.setColumnWidth(0, 200)
            listed.setCurrentIndex(listed.model().index(0, 0))
            dialog.add(listed)
            dialog.offer("Restore", lambda: put_back(backups[listed.currentIndex().row()]))
        elif damaged:
            dialog.add(notice(f"To start afresh, quit and move the folder {session.home} away."))
        dialog.open()

    session.tasks.run_closed(partial(ops.backups.backups, session.home)).then(choose)


def report(session: Session, error: Exception) -> None:
    if isinstance(error, Cancelled):
        session.say("Cancelled")
    elif isinstance(error, DamagedProfileError):
        restore(session, damaged=True)
    elif isinstance(error, Bug):
        _show_bug(session, error)
    else:
        tell(
            session.window,
            "That cannot be used" if isinstance(error, InputError) else "That did not work",
            str(error),
        )


def _show_bug(session: Session, bug: Bug) -> None:
    text = f"Spinshelf met an error of its own ({bug}). Your ratings and your library are safe."
    dialog = Dialog(session.window, "Something went wrong", text, close="Close")
    if log := bug.log:
        dialog.add(Selectable(f"If you report it, please attach {log}", "muted"))
        dialog.offer("Open the log", lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(log)), primary=False)
    dialog.open()
