"""What New and the digest say."""

from msgspec import Struct

from spinshelf_engine.domain.records import Paper


class LibraryChange(Struct, frozen=True):
    """A library paper that has been retracted, or a preprint that has been published."""

    paper: Paper
    text: str
    retracted: bool = False
    doi: str = ""
    """Of the published version."""


class Visit(Struct, frozen=True):
    """What to remember of a visit once its papers have been shown, by id."""

    latest: int
    shown: list[int]
    waiting: list[int]
    passed: list[int]
    retracted: list[int]
    published: list[int]
    arrived: int
    """How many papers there were to choose from."""
    is_first: bool
