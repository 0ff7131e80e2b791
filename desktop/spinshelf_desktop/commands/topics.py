"""Making, renaming and deleting topics."""

from functools import partial

from PySide6.QtWidgets import QMenu

from spinshelf_desktop.dialogs.frame import ask_text, confirm, tell
from spinshelf_desktop.dialogs.topics import TopicsDialog
from spinshelf_desktop.session import Change, Session, View
from spinshelf_desktop.widgets.basics import offer
from spinshelf_desktop.work import catalogue
from spinshelf_engine import ops
from spinshelf_engine.domain.topics import Topic
from spinshelf_engine.domain.wording import counted, quoted


def add(session: Session) -> None:
    if session.snapshot.overview.library:
        session.tasks.run(catalogue.names).then(lambda names: TopicsDialog(session, names).open())
    else:
        tell(
            session.window,
            "Your library is empty",
            "A topic is a part of your library with its own list. Import a library first.",
        )


def from_papers(session: Session, paper_ids: list[int]) -> None:
    def create(name: str) -> None:
        created = session.change(Change.TOPICS, ops.topics.create_topic, name, paper_ids=paper_ids)
        created.then(partial(session.visit, View.TOPIC))

    text = f"Its list of recommendations will start from the {counted(len(paper_ids), 'paper')} that you selected."
    ask_text(session.window, "Name the topic", text, "", "Create", create)


def fill_menu(session: Session, topic: Topic, menu: QMenu) -> None:
    def rename(name: str) -> None:
        session.change(Change.TOPICS, ops.topics.rename_topic, topic.id, name)

    delete = partial(session.change, Change.TOPICS, ops.topics.delete_topic, topic.id)
    window = session.window
    offer(menu, "Show its papers", partial(session.visit, View.LIBRARY, topic))
    offer(menu, "Show its weights", partial(session.visit, View.TASTE, topic))
    offer(menu, "Rename…", partial(ask_text, window, "Rename the topic", "", topic.name, "Rename", rename))
    offer(
        menu,
        "Delete…",
        partial(
            confirm,
            window,
            f"Delete {quoted(topic.name)}?",
            "Its papers and your ratings stay.",
            "Delete",
            delete,
        ),
    )
