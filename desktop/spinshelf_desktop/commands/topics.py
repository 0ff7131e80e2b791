"""Making topics, and correcting them."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu

from spinshelf_desktop.commands import reviews, sharing
from spinshelf_desktop.dialogs.frame import Dialog, ask_text, confirm
from spinshelf_desktop.dialogs.topics import TopicsDialog
from spinshelf_desktop.session import Change, Session, View
from spinshelf_desktop.widgets.basics import offer, text_box
from spinshelf_desktop.work import catalogue
from spinshelf_engine import ops
from spinshelf_engine.domain.topics import Topic, TopicKind
from spinshelf_engine.domain.wording import counted, quoted

_ABOUT = "What the topic is about"


def add(session: Session) -> None:
    def choose(names: catalogue.Names) -> None:
        dialog = TopicsDialog(session, names)
        dialog.offer("From a question…", partial(from_text, session), primary=False)
        dialog.offer("Screen a search…", partial(reviews.start, session), primary=False)
        dialog.open()

    if session.snapshot.overview.library:
        session.tasks.run(catalogue.names).then(choose)
    else:
        from_text(session)


def from_text(session: Session, text: str = "") -> None:
    def create(about: str) -> None:
        created = session.change(Change.TOPICS, ops.topics.create_topic, "", about=about)
        created.then(partial(session.visit, View.TOPIC))

    if text.strip():
        create(text)
    else:
        _ask_about(session, "", "Create", create)


def from_papers(session: Session, paper_ids: list[int]) -> None:
    def create(name: str) -> None:
        created = session.change(Change.TOPICS, ops.topics.create_topic, name, paper_ids=paper_ids)
        created.then(partial(session.visit, View.TOPIC))

    text = f"Its recommendations will start from the {counted(len(paper_ids), 'paper')} that you selected."
    ask_text(session.window, "Name the topic", text, "", "Create", create)


def add_papers(session: Session, topic: Topic, paper_ids: list[int]) -> None:
    session.change(Change.TOPICS, ops.topics.add_papers, topic.id, paper_ids)
    session.say(f"Added {counted(len(paper_ids), 'paper')} to {quoted(topic.name)}")


def remove_papers(session: Session, topic: Topic, paper_ids: list[int]) -> None:
    session.change(Change.TOPICS, ops.topics.remove_papers, topic.id, paper_ids)
    back = ("Undo", partial(add_papers, session, topic, paper_ids))
    session.say(f"Took {counted(len(paper_ids), 'paper')} out of {quoted(topic.name)}", back)


def fill_add_menu(session: Session, paper_ids: list[int], menu: QMenu) -> None:
    for topic in session.snapshot.topics:
        offer(menu, topic.name, partial(add_papers, session, topic, paper_ids))
    menu.addSeparator()
    offer(menu, "A new topic…", partial(from_papers, session, paper_ids))


def fill_menu(session: Session, topic: Topic, menu: QMenu) -> None:
    def rename(name: str) -> None:
        session.change(Change.TOPICS, ops.topics.rename_topic, topic.id, name)

    def change(text: str) -> None:
        session.change(Change.TOPICS, ops.topics.change_text, topic.id, text)

    def delete() -> None:
        if topic.is_review:
            session.start(
                f"Deleting {quoted(topic.name)}", partial(ops.topics.delete_topic, topic_id=topic.id)
            )
        else:
            session.change(Change.TOPICS, ops.topics.delete_topic, topic.id)

    window, stays = session.window, "Its papers and your ratings stay."
    if topic.is_review:
        stays = "Its records and decisions go, and the papers that you included stay. A backup is made first."
        reviews.fill_menu(session, topic, menu)
    else:
        offer(menu, "Export decisions…", partial(sharing.export_decisions, session, topic))
    offer(menu, "Export for writing…", partial(sharing.export_for_writing, session, topic))
    offer(menu, "Show its papers", partial(session.visit, View.LIBRARY, topic))
    offer(menu, "Show what counts in it", partial(session.visit, View.TASTE, topic))
    if topic.kind is TopicKind.ABOUT:
        offer(menu, "Change its text…", partial(_ask_about, session, topic.value, "Save", change))
    offer(menu, "Rename…", partial(ask_text, window, "Rename the topic", "", topic.name, "Rename", rename))
    offer(menu, "Delete…", partial(confirm, window, f"Delete {quoted(topic.name)}?", stays, "Delete", delete))


def _ask_about(session: Session, text: str, caption: str, use: Callable[[str], object]) -> None:
    hint = "Type a question, or paste an abstract. It stays on this machine unless you search online with it."
    dialog = Dialog(session.window, "What is the topic about?", hint)
    about = text_box(_ABOUT, text)
    dialog.add(about)
    dialog.offer_once_filled(caption, about, use)
    dialog.open()
