"""What the whole of a PDF says."""

from msgspec import Struct

from spinshelf_engine.domain.records import Paper, Record


class Passage(Struct, frozen=True, gc=False):
    page: int
    """Counted from 1 in the file, whatever number is printed on it."""
    text: str


class Reference(Struct, frozen=True, gc=False):
    record: Record
    contexts: tuple[Passage, ...] = ()
    """The sentences that cite it, each with the page on which the citation stands."""
    label: str = ""
    """Its number or key in the list, if it has one."""


class FullText(Struct, frozen=True, gc=False):
    passages: tuple[Passage, ...] = ()
    """The text of each page, a few sentences at a time, without running heads and the list of references."""
    references: tuple[Reference, ...] = ()


class Quotation(Struct, frozen=True):
    """A passage, with the paper and the file in which it stands."""

    paper_id: int
    file: str
    page: int
    text: str
    label: str = ""
    """The number or key by which a citing sentence names the work."""


class Citer(Struct, frozen=True):
    paper: Paper
    quotations: tuple[Quotation, ...]


class PageImage(Struct, frozen=True):
    width: int
    height: int
    pixels: bytes
    """Rows of red, green, blue and one unused byte."""
    marks: tuple[tuple[float, float, float, float], ...]
    """The left, top, right and bottom of each line of the passage, in pixels."""
    pages: int
