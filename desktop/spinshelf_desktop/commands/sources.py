"""Bringing papers in: files, Zotero, pasted identifiers, local metadata and colleagues."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QPlainTextEdit

from spinshelf_desktop.commands import manuscripts
from spinshelf_desktop.dialogs import files, report
from spinshelf_desktop.dialogs.frame import Dialog, ask_text, confirm
from spinshelf_desktop.session import Change, Session
from spinshelf_desktop.widgets.choice import Choice
from spinshelf_engine import ops
from spinshelf_engine.domain.records import Role
from spinshelf_engine.domain.sources import Report, Source
from spinshelf_engine.domain.wording import quoted

_POOL_NAME = re.compile(r".*\.jsonl(\.gz)?|[^.]*\.gz", re.IGNORECASE)
"""JSON Lines, or a part of OpenAlex's snapshot, such as part_000.gz."""


def import_file(session: Session) -> None:
    if path := files.to_open(session.window, "Import a library", files.LIBRARIES):
        link(session, path)


def add_metadata(session: Session) -> None:
    if path := files.to_open(session.window, "Add local metadata", files.METADATA):
        link(session, path, Role.POOL)


def add_colleague(session: Session, path: Path | None = None) -> None:
    if path := path or files.to_open(session.window, "Link a colleague’s library", files.LIBRARIES):
        why = "Their papers become candidates, and the reasons name them."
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


def paste(session: Session) -> None:
    dialog = Dialog(
        session.window, "Paste papers", "DOIs or arXiv ids, one a line, or BibTeX or RIS entries."
    )
    text = QPlainTextEdit(tabChangesFocus=True)
    text.setAccessibleName("Papers to add")
    dialog.add(text)

    def add() -> None:
        _read(session, "Adding papers", partial(ops.linking.import_text, text=text.toPlainText()))

    button = dialog.offer("Add to library", add)
    button.setEnabled(False)
    text.textChanged.connect(lambda: button.setEnabled(bool(text.toPlainText().strip())))
    dialog.open()


def receive(session: Session, path: Path) -> None:
    """A file was dropped on the window, or opened with Spinshelf, with no word of what it is for."""
    if _POOL_NAME.fullmatch(path.name):
        link(session, path, Role.POOL)
    elif manuscripts.is_text(path):
        manuscripts.choose(session, path)
    elif session.snapshot.overview.library:
        _ask_what_for(session, path)
    else:
        link(session, path)


def link(session: Session, path: Path, role: Role = Role.LIBRARY, colleague: str | None = None) -> None:
    _read(
        session,
        f"Importing {path.name}",
        partial(ops.linking.import_source, path=path, role=role, colleague=colleague),
    )


def read_again(session: Session, source: Source, trust_removals: bool = False) -> None:
    again = partial(
        ops.linking.import_source,
        path=Path(source.location),
        role=source.role,
        colleague=source.name if source.role is Role.COLLEAGUE else None,
        trust_removals=trust_removals,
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


def unlink(session: Session, *sources: Source) -> None:
    def go() -> None:
        for source in sources:
            session.start(f"Unlinking {source.name}", partial(ops.linking.unlink, source_id=source.id))

    why = (
        "The papers that only this source brought will go, except those that you rated or put in a topic. The "
        "source itself is not touched."
    )
    confirm(session.window, f"Unlink {quoted(sources[0].name)}?", why, "Unlink", go)


def separate(session: Session, record_id: int) -> None:
    done = session.change(Change.PAPERS, ops.papers.separate, record_id)
    done.then(lambda _: session.say("The record is now a paper of its own"))


def merge(session: Session, paper_id: int, other_id: int) -> None:
    why = "They will count as one paper. You can separate them again under Sources in the details."
    both = partial(session.change, Change.PAPERS, ops.papers.merge, paper_id, other_id)
    confirm(session.window, "Merge these two papers?", why, "Merge", both)


def _read(session: Session, title: str, op: Callable[..., Report]) -> None:
    def finished(result: Report) -> None:
        show = partial(report.show, session.window, result)
        if result.problems or result.held:
            show()
        else:
            session.say(report.summary(result), ("Report", show))

    session.start(title, op).then(finished)


def _ask_what_for(session: Session, path: Path) -> None:
    dialog = Dialog(session.window, f"What is {quoted(path.name)}?")
    for icon, title, text, action in (
        (
            "library",
            "Part of my library",
            "Papers that I have. They shape my recommendations.",
            partial(link, session, path),
        ),
        (
            "manuscript",
            "A manuscript’s references",
            "Check them, and leave my library alone.",
            partial(manuscripts.choose, session, path),
        ),
        (
            "people",
            "A colleague’s library",
            "Recommend from what they read.",
            partial(add_colleague, session, path),
        ),
        ("sources", "Local metadata", "Papers that I might read.", partial(link, session, path, Role.POOL)),
    ):
        choice = Choice(icon, title, text, dialog.accept)
        choice.clicked.connect(lambda _, chosen=action: chosen())
        dialog.add(choice)
    dialog.open()
