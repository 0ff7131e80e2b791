"""The line of a topic's words, each of which can be added or struck."""

from functools import partial

from PySide6.QtGui import QCursor

from spinshelf_desktop.dialogs.frame import ask_text
from spinshelf_desktop.look import theme
from spinshelf_desktop.session import Change, Session
from spinshelf_desktop.widgets.basics import Links, offer, passing_menu
from spinshelf_desktop.work.tasks import Latest
from spinshelf_engine import ops
from spinshelf_engine.domain.topics import Topic, TopicWord
from spinshelf_engine.domain.wording import quoted

_CHOICES = {True: "Add {} to the topic", False: "Strike {}", None: "Forget my choice of {}"}
_ADD = "Papers that have this word or phrase will rise in the list."


class TopicWords(Links):
    def __init__(self, session: Session) -> None:
        super().__init__("The topic’s words", " · ", 12, "muted", theme.font(0.95))
        self._session, self._query = session, Latest(session.tasks)
        self._topic_id = 0
        self.setContentsMargins(0, 8, 0, 0)

    def show_topic(self, topic: Topic | None) -> None:
        """A collection or tag that is not saved as a topic has nowhere to keep words."""
        if not (topic and topic.id == self._topic_id):
            self.show_parts([])
        self._topic_id = topic.id if topic else 0
        self._query.drop()
        if topic and topic.id:
            self._query.ask(ops.topic_words.words_of, topic).then(self._show).otherwise(lambda _: None)

    def _show(self, words: list[TopicWord]) -> None:
        parts = [(word.marked, partial(self._offer, word)) for word in words]
        self.show_parts([("Its words" * bool(words), None), *parts, ("Add a word…", self._ask)], whole=True)

    def _offer(self, word: TopicWord) -> None:
        menu = passing_menu(self)
        for wanted, text in _CHOICES.items():
            if wanted is not word.wanted:
                offer(menu, text.format(quoted(word.text)), partial(self._choose, word.text, wanted))
        menu.popup(QCursor.pos() if self.underMouse() else self.mapToGlobal(self.rect().bottomLeft()))

    def _ask(self) -> None:
        ask_text(self.window(), "Add a word", _ADD, "", "Add", partial(self._choose, wanted=True))

    def _choose(self, text: str, wanted: bool | None) -> None:
        self._session.change(Change.ORDER, ops.topic_words.choose_word, self._topic_id, text, wanted)
