"""Taking papers away: the clipboard, files and Zotero."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu

from spinshelf_desktop.dialogs import files
from spinshelf_desktop.dialogs.exports import ExportsDialog
from spinshelf_desktop.dialogs.frame import Dialog, confirm
from spinshelf_desktop.dialogs.private import held_back
from spinshelf_desktop.session import Change, Session
from spinshelf_desktop.widgets.basics import Chooser, offer
from spinshelf_engine import ops
from spinshelf_engine.domain.errors import ServiceError
from spinshelf_engine.domain.lists import Listing
from spinshelf_engine.domain.sources import Source
from spinshelf_engine.domain.topics import Topic
from spinshelf_engine.domain.wording import counted


def copy_citations(session: Session, paper_ids: list[int]) -> None:
    _copy(
        session,
        counted(len(paper_ids), "citation"),
        lambda profile: "\n".join(ops.sharing.citation(profile, each) for each in paper_ids),
    )


def copy_bibtex(session: Session, paper_ids: list[int]) -> None:
    _copy(
        session,
        f"{counted(len(paper_ids), 'paper')} as BibTeX",
        partial(ops.exporting.export_papers, paper_ids=paper_ids, format="bibtex"),
    )


def fill_export_menu(session: Session, paper_ids: Callable[[], list[int]], menu: QMenu) -> None:
    def export_as(format: str) -> None:
        export(session, paper_ids(), format)

    for name, (label, ending) in ops.exporting.FORMATS.items():
        if ending:
            offer(menu, f"{label}…", partial(export_as, name))
    offer(menu, "Export for writing…", partial(export_for_writing, session))


def export_for_writing(session: Session, topic: Topic | None = None) -> None:
    current = session.tasks.run(ops.exporting.current_exports)
    current.then(lambda found: ExportsDialog(session, found, topic).open())


def export(session: Session, paper_ids: list[int], format: str) -> None:
    text = partial(ops.exporting.export_papers, paper_ids=paper_ids, format=format)
    _, ending = ops.exporting.FORMATS[format]
    save(session, counted(len(paper_ids), "paper"), f"papers{ending}", text)


def share_library(session: Session) -> None:
    share = partial(save, session, "a library to share", "shared-library.bib", ops.sharing.share_file)

    def ask(private: list[ops.privacy.PrivatePaper]) -> None:
        if not private:
            share()
            return
        text = (
            "The file lists your published papers for a colleague, with no notes, paths or dismissed papers."
        )
        dialog = Dialog(session.window, "Share my library", text, letters=84)
        dialog.add(held_back(session, private))
        dialog.offer("Save the file…", share)
        dialog.open()

    def go(_: object = None) -> None:
        session.tasks.run(ops.privacy.private_papers).then(ask)

    def sync_first(changed: list[Source]) -> None:
        if changed:
            session.start("Syncing sources", ops.linking.sync_if_unread, Change.PAPERS).then(go)
        else:
            go()

    session.tasks.run(ops.linking.changed_sources).then(sync_first)


def export_decisions(session: Session, topic: Topic | None = None) -> None:
    save(session, "your decisions", "decisions.csv", partial(ops.sharing.export_decisions, topic=topic))


def export_user_data(session: Session) -> None:
    save(session, "all your data", "spinshelf-data.json", ops.backups.export_user_data)


def save_digest(session: Session, arrivals: Listing, format: str) -> None:
    save(
        session,
        "the digest",
        f"digest.{format}",
        partial(ops.arrivals.digest_of, listing=arrivals, format=format),
    )


def add_to_zotero(session: Session, paper_ids: list[int]) -> None:
    def failed(error: Exception) -> None:
        if isinstance(error, ServiceError):
            text = f"{error}\n\nYou can also save a file, and import it with Zotero’s File menu."
            confirm(
                session.window,
                "Zotero did not take the papers",
                text,
                "Save a file…",
                partial(export, session, paper_ids, "ris"),
            )
        else:
            session.tasks.failed.emit(error)

    def add(collection: str) -> None:
        saving = partial(ops.exporting.add_to_zotero, paper_ids=paper_ids, collection=collection)
        job = session.start("Adding to Zotero", saving, Change(0))
        job.then(lambda _: session.say(f"Added {papers} to Zotero")).otherwise(failed)

    def ask(found: list[ops.exporting.Collection]) -> None:
        text = "Your notes and tags go along. In a group’s library, its members can read them."
        dialog = Dialog(session.window, f"Add {papers} to Zotero", text)
        chooser = Chooser("Collection", {each.id: " › ".join(each.names) for each in found})
        chooser.setCurrentIndex(next((place for place, each in enumerate(found) if each.is_selected), 0))
        dialog.add(chooser)
        dialog.offer("Add", lambda: add(chooser.currentData()))
        dialog.open()

    papers = counted(len(paper_ids), "paper")
    session.start("Asking Zotero", ops.exporting.zotero_collections, Change(0)).then(ask).otherwise(failed)


def _copy(session: Session, what: str, text: Callable[[ops.Profile], str]) -> None:
    reply = session.tasks.run(text).then(QGuiApplication.clipboard().setText)
    reply.then(lambda _: session.say(f"Copied {what}"))


def save(session: Session, what: str, proposed: str, text: Callable[[ops.Profile], str]) -> None:
    def write(profile: ops.Profile, path: Path) -> None:
        ops.saving.save_text(profile, path, text(profile))

    if path := files.to_save(session.window, f"Save {what}", proposed):
        session.tasks.run(write, path).then(lambda _: session.say(f"Saved {what} as {path.name}"))
