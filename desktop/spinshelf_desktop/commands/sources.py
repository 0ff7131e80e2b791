"""Bringing papers in: files, Zotero, pasted identifiers, papers to choose from, and colleagues."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from spinshelf_desktop.commands import manuscripts
from spinshelf_desktop.dialogs import files, report
from spinshelf_desktop.dialogs.frame import Dialog, ask_text, confirm
from spinshelf_desktop.look import wording
from spinshelf_desktop.session import Change, Session
from spinshelf_desktop.widgets.basics import notice, text_box
from spinshelf_desktop.widgets.choice import Choice
from spinshelf_desktop.work.child import Bug
from spinshelf_desktop.work.tasks import Job
from spinshelf_engine import ops
from spinshelf_engine.domain.records import Paper, Role
from spinshelf_engine.domain.sources import Report, Source
from spinshelf_engine.domain.wording import quoted

_POOL_NAME = re.compile(r".*\.jsonl(\.gz)?|[^.]*\.gz", re.IGNORECASE)
"""JSON Lines, or a part of OpenAlex's snapshot, such as part_000.gz."""


def import_file(session: Session) -> None:
    if path := files.to_open(session.window, "Import a library"):
        link(session, path)


def import_folder(session: Session) -> None:
    if path := files.folder(session.window, "Add a folder of PDFs"):
        link(session, path)


def add_to_pool(session: Session, path: Path | None = None) -> None:
    if path := path or files.to_open(session.window, "Add papers to choose from"):
        link(session, path, Role.POOL)


def add_colleague(session: Session, path: Path | None = None) -> None:
    if path := path or files.to_open(session.window, "Link a colleague’s library"):
        why = "Spinshelf recommends from what they read, and names them."
        use = partial(link, session, path, Role.COLLEAGUE)
        ask_text(session.window, f"Whose library is {quoted(path.name)}?", why, path.stem, "Link", use)


def link_zotero(session: Session) -> None:
    def choose_folder() -> None:
        if folder := files.folder(session.window, "Zotero’s data folder"):
            link(session, folder)

    def found(database: Path | None) -> None:
        where = (
            f"Zotero’s library is in {database.parent}."
            if database
            else "Zotero’s data folder is not in its usual place. Zotero names it under Settings, Advanced."
        )
        promise = "Spinshelf reads a copy, follows its changes, and never writes to it. Zotero can stay open."
        dialog = Dialog(session.window, "Link Zotero", f"{where}\n\n{promise}")
        dialog.offer("Choose a folder…", choose_folder, primary=not database)
        if database:
            dialog.offer("Link", partial(link, session, database))
        dialog.open()

    session.tasks.run(lambda _: ops.linking.find_zotero()).then(found)


def paste(session: Session, refused: str = "", why: str = "") -> None:
    """Text that could not be read comes back, with the cause, to be corrected."""

    def add(typed: str) -> None:
        def failed(error: Exception) -> None:
            if isinstance(error, Bug):
                session.tasks.failed.emit(error)
            paste(session, typed, str(error))

        _read(session, "Adding papers", partial(ops.linking.import_text, text=typed)).otherwise(failed)

    hint = "DOIs or arXiv ids, one a line; a reference list; or BibTeX or RIS entries."
    dialog = Dialog(session.window, "Paste papers", hint, letters=84)
    text = text_box("Papers to add", refused, lines=12)
    dialog.add(text, notice(why, tone="danger") if why else None)
    dialog.offer_once_filled("Add to library", text, add)
    dialog.open()


def remove(session: Session, paper: Paper) -> None:
    def go() -> None:
        session.change(Change.ALL, ops.papers.remove, paper.id).then(lambda _: session.say(f"Removed {name}"))

    name = wording.named([paper])
    confirm(
        session.window, f"Remove {name}?", "It leaves your library. Your note and tags stay.", "Remove", go
    )


def receive(session: Session, path: Path) -> None:
    """A file was dropped on the window, or opened with Spinshelf, with no word of what it is for."""
    if _POOL_NAME.fullmatch(path.name):
        add_to_pool(session, path)
    elif manuscripts.is_text(path):
        manuscripts.choose(session, path)
    elif session.snapshot.overview.library and path.suffix.lower() != ".pdf":
        _ask_what_for(session, path)
    else:
        link(session, path)


def link(session: Session, path: Path, role: Role = Role.LIBRARY, colleague: str | None = None) -> None:
    _read(
        session,
        f"Importing {path.name}",
        partial(ops.linking.import_source, path=path, role=role, colleague=colleague, entries_only=True),
    )


def read_again(session: Session, source: Source, trust_removals: bool = False) -> None:
    again = partial(
        ops.linking.import_source,
        path=Path(source.location),
        role=source.role,
        colleague=source.name if source.role is Role.COLLEAGUE else None,
        trust_removals=trust_removals,
        entries_only=True,
    )
    _read(session, f"Reading {source.name}", again)


def apply_removals(session: Session, source: Source) -> None:
    why = "Papers that are no longer in the source will go, except those that you rated or put in a topic."
    apply = partial(read_again, session, source, trust_removals=True)
    confirm(
        session.window, f"Follow {quoted(source.name)} as it is now?", why, "Remove missing papers", apply
    )


def set_group_role(session: Session, group: Source, role: Role) -> None:
    _read(
        session, f"Reading {group.name}", partial(ops.linking.set_group_role, source_id=group.id, role=role)
    )


def unlink(session: Session, source: Source) -> None:
    go = partial(session.start, f"Unlinking {source.name}", partial(ops.linking.unlink, source_id=source.id))
    why = (
        "The papers that only this source brought will go, except those that you rated or put in a topic. The "
        "source itself is not touched."
    )
    confirm(session.window, f"Unlink {quoted(source.name)}?", why, "Unlink", go)


def separate(session: Session, record_id: int) -> None:
    done = session.change(Change.PAPERS, ops.papers.separate, record_id)
    done.then(lambda _: session.say("The record is now a paper of its own"))


def merge(session: Session, paper_id: int, other_id: int) -> None:
    why = "They will count as one paper. You can separate them again under Sources in the details."
    both = partial(session.change, Change.PAPERS, ops.papers.merge, paper_id, other_id)
    confirm(session.window, "Merge these two papers?", why, "Merge", both)


def _read(session: Session, title: str, op: Callable[..., Report]) -> Job[Report]:
    return session.start(title, op).then(partial(_tell, session))


def _tell(session: Session, result: Report) -> None:
    show = partial(report.show, session.window, result)
    if result.problems or result.held or result.warnings:
        show()
    else:
        session.say(report.summary(result), ("Report", show))


def _ask_what_for(session: Session, path: Path) -> None:
    dialog = Dialog(session.window, f"What is {quoted(path.name)}?")

    def choice(icon: str, title: str, text: str, command: Callable[[Session, Path], None]) -> None:
        button = Choice(icon, title, text, dialog.accept)
        button.clicked.connect(lambda: command(session, path))
        dialog.add(button)

    choice("library", "Part of my library", "Papers that I have. They shape my recommendations.", link)
    choice(
        "manuscript",
        "A manuscript’s references",
        "Check them, and leave my library alone.",
        manuscripts.choose,
    )
    choice("people", "A colleague’s library", "Recommend from what they read.", add_colleague)
    choice("sources", "Papers to choose from", "Recommend the best of them.", add_to_pool)
    dialog.open()
