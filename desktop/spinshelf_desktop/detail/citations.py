"""A paper's references, or the papers that cite it: the best few, and the way to all."""

from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLayout, QSizePolicy

from spinshelf_desktop.commands import online
from spinshelf_desktop.detail import quotations
from spinshelf_desktop.look import drawing, theme, wording
from spinshelf_desktop.session import Session, View
from spinshelf_desktop.widgets.basics import Button, aside
from spinshelf_desktop.widgets.layout import STRETCH, column, row
from spinshelf_engine.domain import list_wording
from spinshelf_engine.domain.full_texts import Citer
from spinshelf_engine.domain.lists import Citations, Listing, Query
from spinshelf_engine.domain.ranking import Recommendation
from spinshelf_engine.domain.records import Paper

_SHOWN = 12


class PaperLink(Button):
    def __init__(self, session: Session, paper: Paper) -> None:
        super().__init__(wording.title(paper.record), partial(session.peeked.emit, paper), look="link")
        self._record, self._standing = paper.record, session.standing_of(paper)
        self._line = drawing.line_height(theme.font(0.95))
        self.setAccessibleDescription(self._standing[1] if self._standing else "")
        self.setToolTip(wording.tooltip(self.accessibleName()))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setFixedHeight(2 * self._line + 8)

    def paintEvent(self, event: QPaintEvent) -> None:
        font, small, record = theme.font(0.95), theme.font(0.9), self._record
        font.setUnderline(self.underMouse() or self.hasFocus())
        line = QRectF(0, 2, self.width(), self._line)
        with QPainter(self) as painter:
            drawing.text(painter, line, self.accessibleName(), font, "link")
            line.translate(0, self._line)
            if self._standing:
                drawing.in_corner(painter, line, *self._standing, small, "text")
            flag = "Retracted" if record.retracted else ""
            about = wording.joined([flag, wording.creators(record), record.year, wording.citations(record)])
            drawing.text(painter, line, about, small, "danger" if flag else "muted")


def listing(session: Session, question: Citations, found: Listing) -> QLayout:
    whole = f"List all {len(found.papers):,}" if len(found.papers) > 1 else "List it"
    return column(
        aside(wording.joined([wording.tally(found), list_wording.note(found)], ". ")),
        row(
            Button(whole, partial(session.visit, View.LINKED, question)) if found.papers else None,
            Button(
                "Complete online",
                partial(online.complete, session, Query(among=question, top=None)),
                "online",
            ),
            STRETCH,
        ),
        column(*(_entry(session, question, card) for card in found.cards[:_SHOWN]), gap=0),
    )


def _entry(session: Session, question: Citations, card: Recommendation) -> QLayout:
    citing = card.paper if question.citing else question.paper
    said = quotations.Sentences(session, Citer(citing, card.contexts)) if card.contexts else None
    return column(PaperLink(session, card.paper), said, gap=0)
