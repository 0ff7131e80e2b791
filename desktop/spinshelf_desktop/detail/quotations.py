"""What the user's own PDFs say, each sentence with the way to its page."""

from collections.abc import Collection
from functools import partial

from PySide6.QtWidgets import QLayout, QWidget

from spinshelf_desktop.dialogs.page import PageDialog
from spinshelf_desktop.look import theme, wording
from spinshelf_desktop.session import Session
from spinshelf_desktop.widgets.basics import Button, Callback, Glyph, Label, Line, Link, Selectable
from spinshelf_desktop.widgets.layout import STRETCH, boxed, column, refill, row
from spinshelf_engine.domain.full_texts import Citer, Quotation
from spinshelf_engine.domain.ranking import Kind
from spinshelf_engine.domain.records import Paper
from spinshelf_engine.domain.wording import counted

_MOST_CITERS = 8


def _section(kind: Kind, heading: str, *parts: QLayout) -> QLayout:
    """Laid out as a reason is."""
    top = row(Glyph(kind, kind), Line(heading, font=theme.strong()), STRETCH)
    return column(top, column(*parts, gap=0, margins=(24, 0, 0, 0)), gap=2)


def passage(session: Session, paper: Paper, found: Quotation) -> QLayout:
    return _section(Kind.WORDS, "Found in your PDF", _quoted(session, paper, found))


def said_of_it(session: Session, citers: Collection[Citer]) -> QLayout | None:
    said = [sayings(session, citer) for citer in list(citers)[:_MOST_CITERS]]
    return _section(Kind.CITATION, "What your papers say of it", *said) if said else None


def _quoted(session: Session, paper: Paper, quotation: Quotation, more: Button | None = None) -> QLayout:
    page = _small_link(f"Show on page {quotation.page}", lambda: PageDialog(session, paper, quotation).open())
    page.setAccessibleDescription(quotation.text)
    text = Selectable(f"“{wording.isolated(quotation.text)}”", font=theme.font(0.95))
    label = Label(f"Cited as [{quotation.label}]", "muted", theme.font(0.93)) if quotation.label else None
    return column(text, row(label, page, more, STRETCH, gap=14), gap=0)


def _small_link(caption: str, action: Callback) -> Button:
    made = Button(caption, action, look="link")
    made.setFont(theme.font(0.93))
    return made


def sayings(session: Session, citer: Citer) -> QLayout:
    link = Link(wording.title(citer.paper.record), partial(session.revealed.emit, citer.paper.id))
    return column(link, Sentences(session, citer), gap=2)


class Sentences(QWidget):
    """What one paper says of another: the first sentence, and the rest on request."""

    def __init__(self, session: Session, citer: Citer) -> None:
        super().__init__()
        self._session, self._citer = session, citer
        self._said = column(margins=(18, 0, 0, 8))
        self.setLayout(self._said)
        self._show(1)

    def _show(self, count: int) -> None:
        paper, quotations = self._citer.paper, self._citer.quotations
        rest = len(quotations) - count
        more = (
            _small_link(counted(rest, "more sentence"), partial(self._show, len(quotations)))
            if rest
            else None
        )
        shown = (_quoted(self._session, paper, each, more) for each in quotations[:count])
        refill(self._said, boxed(column(*shown, gap=4)))
