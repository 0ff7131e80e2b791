"""A drop-down list of the topics, for pages that show one at a time."""

from spinshelf_desktop.session import Session, View
from spinshelf_desktop.widgets.basics import Chooser
from spinshelf_engine.domain.topics import Topic


class TopicChooser(Chooser):
    def __init__(self, session: Session, view: View) -> None:
        super().__init__("Topic")
        self._session, self._view = session, view
        self._topics: list[Topic | None] = []
        self.activated.connect(self._go)

    def show_topic(self, shown: Topic | None) -> None:
        topics = [None, *self._session.snapshot.topics]
        if topics != self._topics:
            self._topics = topics
            self.clear()
            self.addItems([topic.name if topic else "Whole library" for topic in topics])
        self.setCurrentIndex(topics.index(shown) if shown in topics else 0)
        self.setVisible(len(topics) > 1)

    def _go(self, place: int) -> None:
        self._session.visit(self._view, self._topics[place])
        self.setFocus()
