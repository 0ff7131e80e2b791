"""Topics: subjects that get a list of their own."""

from enum import StrEnum

from msgspec import Struct


class TopicKind(StrEnum):
    COLLECTION = "collection"
    TAG = "tag"
    PAPERS = "papers"
    ABOUT = "about"


class Topic(Struct, frozen=True):
    id: int
    name: str
    kind: TopicKind
    value: str
    """The collection or tag that it follows, or the text that it is about."""
    is_review: bool = False
    """It screens searches of its own, whose papers are its only candidates."""


class TopicWord(Struct, frozen=True):
    text: str
    """A word or phrase."""
    wanted: bool | None = None
    """True if the user added it, False if they struck it, and None if the topic's best papers merely use it."""

    @property
    def marked(self) -> str:
        return {True: "+ ", False: "− ", None: ""}[self.wanted] + self.text
