"""Why this paper: each path's share, its sentence and its evidence, and what the user can do about it."""

from collections.abc import Iterable, Sequence
from functools import partial

from PySide6.QtCore import QPoint, QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLayout, QWidget

from spinshelf_desktop.commands import triage
from spinshelf_desktop.detail.diagram import Node, PathDiagram, walks_of
from spinshelf_desktop.look import drawing, theme, wording
from spinshelf_desktop.session import Session
from spinshelf_desktop.widgets.basics import (
    STRETCH,
    Button,
    Glyph,
    Label,
    Line,
    Link,
    column,
    menu_button,
    passing_menu,
    row,
)
from spinshelf_engine.model.ranking import Reason
from spinshelf_engine.model.wording import counted

_SHOWN_AT_FIRST = 4
_LINKS = 3


class ShareBar(QWidget):
    def __init__(self, reasons: Sequence[Reason]) -> None:
        super().__init__()
        self._reasons = reasons
        self.setFixedHeight(8)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            drawing.share_bar(painter, QRectF(self.rect()), self._reasons)


class Why(QWidget):
    def __init__(self, session: Session, paper_id: int, reasons: Sequence[Reason], origin: str) -> None:
        super().__init__()
        self._session, self._paper_id = session, paper_id
        self._layout = column(ShareBar(reasons), gap=12)
        self.setLayout(self._layout)
        if walks_of(reasons):
            diagram = PathDiagram(reasons, origin)
            diagram.paper_chosen.connect(session.revealed)
            diagram.step_chosen.connect(self._offer_step)
            self._layout.addWidget(diagram)
        # What counts heavily against a paper matters as much as what counts for it.
        by_size = sorted(wording.shares(reasons), key=lambda part: -abs(part[1]))
        self._add(by_size[:_SHOWN_AT_FIRST])
        self._smaller = by_size[_SHOWN_AT_FIRST:]
        if self._smaller:
            self._more = Button(
                f"Show {counted(len(self._smaller), 'smaller reason')}", self._unfold, look="link"
            )
            self._layout.addLayout(row(21, self._more, STRETCH, gap=0))

    def _unfold(self) -> None:
        self._add(self._smaller)
        self._more.hide()

    def _add(self, shares: Iterable[tuple[Reason, float]]) -> None:
        for reason, share in sorted(shares, key=lambda part: -part[1]):
            self._layout.addLayout(self._explained(reason, share))

    def _explained(self, reason: Reason, share: float) -> QLayout:
        label = Line(wording.sentence_case(reason.label), font=theme.strong())
        amount = Label(wording.percent(share), "muted")
        amount.setToolTip(wording.tooltip(reason.route, f"Adds {reason.contribution:.3f} to the score"))
        top = row(Glyph(reason.kind, reason.kind), label, amount, STRETCH)
        names = list(dict.fromkeys(evidence.via for evidence in reason.evidence if evidence.via))
        if reason.facet and names:
            adjust = menu_button(
                "Adjust",
                partial(triage.fill_leaning_menu, self._session, self._paper_id, reason.facet, names),
                "",
                "link",
            )
            adjust.setAccessibleName(f"Adjust {reason.label}")
            adjust.setFont(theme.font(0.93))
            top.addWidget(adjust)
        titles = {evidence.paper: evidence.title for evidence in reason.evidence}
        links = [
            Link(title, partial(self._session.revealed.emit, paper))
            for paper, title in list(titles.items())[:_LINKS]
        ]
        body = column(
            Label(reason.text, font=theme.font(0.95), wrap=True), 2, *links, gap=0, margins=(24, 0, 0, 0)
        )
        return column(top, body, gap=2)

    def _offer_step(self, node: Node, place: QPoint) -> None:
        assert node.reason and node.reason.facet
        menu = passing_menu(self)
        triage.fill_leaning_menu(self._session, self._paper_id, node.reason.facet, [node.words], menu)
        menu.popup(place)
