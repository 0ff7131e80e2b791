"""Starting a review, adding to it, and taking its results away."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu

from spinshelf_desktop.commands import sharing
from spinshelf_desktop.dialogs import files, report
from spinshelf_desktop.dialogs import reviews as dialogs
from spinshelf_desktop.dialogs.frame import Dialog
from spinshelf_desktop.session import Change, Session, View
from spinshelf_desktop.widgets.basics import aside, field, offer
from spinshelf_engine import ops
from spinshelf_engine.domain.reviews import Protocol
from spinshelf_engine.domain.sources import Report
from spinshelf_engine.domain.topics import Topic
from spinshelf_engine.domain.wording import listed, quoted

_USUAL_REASONS = ("Wrong population", "Wrong intervention", "Wrong outcome", "Wrong study design")


def start(session: Session) -> None:
    if not (paths := _choose_searches(session)):
        return

    def begun(found: tuple[Topic, list[Report]]) -> None:
        session.visit(View.SCREENING, found[0])
        _tell_of(session, found[1])

    def begin(named: str) -> None:
        chosen = typed()
        job = partial(
            ops.screening.start_screening,
            name=named,
            results=paths,
            about=chosen.criteria,
            reasons=chosen.reasons,
        )
        session.start("Reading your searches", job).then(begun)

    hint = f"The review keeps its own copy of {listed([quoted(path.name) for path in paths])}."
    dialog, name = Dialog(session.window, "Screen a search", hint), field("Name")
    name.setText(paths[0].name.partition(".")[0])
    dialog.add(aside("Name"), name)
    typed = dialogs.add_protocol(dialog, Protocol("", _USUAL_REASONS))
    dialog.offer_once_filled("Start", name, begin)
    dialog.open()


def add_searches(session: Session, topic: Topic) -> None:
    if paths := _choose_searches(session):
        job = partial(ops.screening.add_searches, topic=topic, results=paths)
        session.start("Reading your searches", job).then(partial(_tell_of, session))


def _choose_searches(session: Session) -> list[Path]:
    return files.several_to_open(session.window, "Choose the results of your searches")


def _tell_of(session: Session, reports: list[Report]) -> None:
    session.say("; ".join(map(report.summary, reports)))
    for each in reports:
        if each.problems or each.warnings:
            report.show(session.window, each)


def edit_protocol(session: Session, topic: Topic) -> None:
    def ask(protocol: Protocol) -> None:
        def save() -> None:
            new = typed()
            session.change(
                Change.TOPICS, ops.screening.set_protocol, topic, criteria=new.criteria, reasons=new.reasons
            )

        dialog = Dialog(
            session.window, "Criteria and reasons", "Exclusions keep the reasons that they were given."
        )
        typed = dialogs.add_protocol(dialog, protocol)
        dialog.offer("Save", save)
        dialog.open()

    session.tasks.run(ops.screening.protocol, topic).then(ask)


def show_counts(session: Session, topic: Topic) -> None:
    session.tasks.run(ops.screening.counts, topic).then(partial(dialogs.show_counts, session, topic))


def export(session: Session, topic: Topic, format: str) -> None:
    text = partial(ops.screening.export, topic=topic, format=format, unscreened=True)
    sharing.save(session, "every record with its decision", f"screening.{format}", text)


def fill_export_menu(session: Session, topic: Topic, menu: QMenu) -> None:
    for format in ("csv", "ris"):
        offer(menu, f"Export every record as {format.upper()}…", partial(export, session, topic, format))


def fill_menu(session: Session, topic: Topic, menu: QMenu) -> None:
    offer(menu, "Add a search…", partial(add_searches, session, topic))
    offer(menu, "Criteria and reasons…", partial(edit_protocol, session, topic))
    offer(menu, "Counts…", partial(show_counts, session, topic))
    fill_export_menu(session, topic, menu)
