"""Why this paper: the three best reasons and, one step away, every path's share and the diagram."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QPoint, QRectF, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLayout, QWidget

from spinshelf_desktop.commands import triage
from spinshelf_desktop.detail import quotations
from spinshelf_desktop.detail.diagram import Node, PathDiagram
from spinshelf_desktop.look import drawing, theme, wording
from spinshelf_desktop.session import Session, View
from spinshelf_desktop.widgets.basics import (
    Button,
    Glyph,
    Label,
    Line,
    Link,
    offer,
    passing_menu,
)
from spinshelf_desktop.widgets.layout import STRETCH, Part, column, row
from spinshelf_engine.domain.full_texts import Citer
from spinshelf_engine.domain.lists import Named
from spinshelf_engine.domain.ranking import Kind, Reason
from spinshelf_engine.domain.records import Role

_AT_FIRST = 3
_ALL_COUNTED = 8
_CITED_BY_YOURS = "cited-by-yours"


class ShareBar(QWidget):
    def __init__(self, reasons: Sequence[Reason]) -> None:
        super().__init__()
        self.setFixedHeight(8)
        self._parts: dict[Kind, dict[str, float]] = {}
        for reason, share in sorted(
            wording.shares(reasons), key=lambda each: each[0].kind is Kind.ADJUSTMENT
        ):
            if share > 0:
                part = self._parts.setdefault(reason.kind, {})
                part[reason.label] = part.get(reason.label, 0) + share
        # A part of the bar can be longer than any one percentage below it, which needs explaining.
        tips = (f"{wording.percent(sum(part.values()))}: {', '.join(part)}" for part in self._parts.values())
        self.setToolTip(wording.tooltip(*tips))

    def paintEvent(self, event: QPaintEvent) -> None:
        gap, left = 1.5, 0.0
        with QPainter(self) as painter:
            for kind, part in self._parts.items():
                width = sum(part.values()) * (self.width() + gap)
                if width > gap + 0.5:
                    drawing.rounded(
                        painter, QRectF(left, 0, width - gap, self.height()), 2, theme.colour(kind)
                    )
                left += width


class Why(QWidget):
    toggled = Signal()

    def __init__(
        self,
        session: Session,
        paper_id: int,
        reasons: Sequence[Reason],
        citers: dict[int, Citer],
        origin: str,
        unfolded: bool,
    ) -> None:
        super().__init__()
        self._session, self._paper_id = session, paper_id
        self._unquoted = dict(citers)
        shares = wording.shares(reasons)
        whole = f"All {len(shares)} reasons, with a diagram" if len(shares) > 1 else "Show it as a diagram"
        toggle = Button("Only the best reasons" if unfolded else whole, self.toggled.emit, look="link")
        toggle.setAccessibleName("All reasons")
        parts: list[Part]
        if unfolded:
            explained = (self._explained(reason, share) for reason, share in shares)
            parts = [row(toggle, STRETCH), ShareBar(reasons), self._diagram(reasons, origin), *explained]
        else:
            parts = [*map(self._explained, wording.telling(reasons)[:_AT_FIRST]), row(toggle, STRETCH)]
        self.setLayout(column(*parts, quotations.said_of_it(session, self._unquoted.values()), gap=12))

    def _diagram(self, reasons: Sequence[Reason], origin: str) -> PathDiagram | None:
        linking = [reason for reason in wording.telling(reasons) if reason.evidence]
        if not linking:
            return None
        from_a_text = all(reason.route.startswith("Q") for reason in linking)
        diagram = PathDiagram(linking, "Best matches" if from_a_text else origin)
        diagram.paper_chosen.connect(self._session.revealed)
        diagram.step_chosen.connect(self._follow_step)
        return diagram

    def _explained(self, reason: Reason, share: float | None = None) -> QLayout:
        label = Line(wording.sentence_case(reason.label), font=theme.strong())
        amount = Label("" if share is None else wording.percent(share), "muted")
        amount.setToolTip(wording.tooltip(reason.route, f"Adds {reason.contribution:.3f} to the score"))
        top = row(Glyph(reason.kind, reason.kind), label, amount, STRETCH)
        names = list(dict.fromkeys(evidence.via for evidence in reason.evidence if evidence.via))
        if reason.facet and names:
            adjust = triage.adjust_button(self._session, reason.label, self._paper_id, reason.facet, names)
            adjust.setFont(theme.font(0.93))
            top.addWidget(adjust)
        titles = {evidence.paper: evidence.title for evidence in reason.evidence}
        is_cited = reason.path == _CITED_BY_YOURS
        links = [
            quotations.sayings(self._session, self._unquoted.pop(paper))
            if is_cited and paper in self._unquoted
            else Link(title, partial(self._session.revealed.emit, paper))
            for paper, title in list(titles.items())[
                : _ALL_COUNTED if reason.leads else 2 if share is None else 3
            ]
        ]
        body = column(
            Label(wording.in_english(reason.text), font=theme.font(0.95), wrap=True),
            2,
            *links,
            gap=0,
            margins=(24, 0, 0, 0),
        )
        return column(top, body, gap=2)

    def _follow_step(self, node: Node, place: QPoint) -> None:
        session, name = self._session, node.words
        if node.reason and (facet := node.reason.facet):
            menu = passing_menu(self)
            offer(
                menu,
                "Show the papers",
                partial(session.visit, View.LINKED, Named(self._paper_id, facet, name)),
            )
            triage.fill_leaning_menu(session, self._paper_id, facet, [name], menu)
            menu.popup(place)
        elif any((each.role, each.name) == (Role.COLLEAGUE, name) for each in session.snapshot.sources):
            session.visit(View.COLLEAGUES, name)
        else:
            session.visit(View.SEARCH, name)
