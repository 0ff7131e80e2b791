"""Why this paper: each path's share, its sentence and its evidence, and what the user can do about it."""

from collections.abc import Iterable, Sequence
from functools import partial

from PySide6.QtCore import QPoint, QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLayout, QWidget

from spinshelf_desktop.commands import triage
from spinshelf_desktop.detail.diagram import Node, PathDiagram
from spinshelf_desktop.look import drawing, theme, wording
from spinshelf_desktop.session import Session
from spinshelf_desktop.widgets.basics import Button, Glyph, Label, Line, Link, menu_button, passing_menu
from spinshelf_desktop.widgets.layout import STRETCH, column, row
from spinshelf_engine.domain.ranking import Kind, Reason
from spinshelf_engine.domain.wording import counted

Share = tuple[Reason, float]

_PATHS_AT_FIRST = 5
_NOTABLE_ADJUSTMENT = 0.05
_LINKS = 3


def _split(reasons: Sequence[Reason]) -> tuple[list[Share], list[Share]]:
    """What to show at once, and the rest. Five paths of different kinds say more than five of one."""
    shares = wording.shares(reasons)
    paths = [reason for reason, _ in shares if reason.kind is not Kind.ADJUSTMENT]
    leaders = [reason for reason, _ in drawing.kind_shares(paths)]
    chosen = list(dict.fromkeys([*paths[:2], *leaders, *paths]))[:_PATHS_AT_FIRST]
    featured = [(reason, share) for reason, share in shares if reason in chosen]
    featured += [
        (reason, share)
        for reason, share in shares
        if reason not in paths and abs(share) >= _NOTABLE_ADJUSTMENT
    ]
    return featured, [each for each in shares if each not in featured]


class ShareBar(QWidget):
    def __init__(self, reasons: Sequence[Reason]) -> None:
        super().__init__()
        self._reasons = reasons
        self.setFixedHeight(8)
        # A part of the bar can be longer than any one percentage below it, which needs explaining.
        parts = []
        for strongest, share in drawing.kind_shares(reasons):
            alike = (each for each in reasons if each.kind is strongest.kind and each.contribution > 0)
            parts.append(f"{wording.percent(share)}: {', '.join(each.label for each in alike)}")
        self.setToolTip(wording.tooltip(*parts))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            drawing.share_bar(painter, QRectF(self.rect()), self._reasons)


class Why(QWidget):
    def __init__(
        self, session: Session, paper_id: int, reasons: Sequence[Reason], origin: str, unfolded: bool
    ) -> None:
        super().__init__()
        self._session, self._paper_id = session, paper_id
        self._layout = column(ShareBar(reasons), gap=12)
        self.setLayout(self._layout)
        featured, self._smaller = _split(reasons)
        if linking := [reason for reason, _ in featured if reason.evidence]:
            diagram = PathDiagram(linking, origin)
            diagram.paper_chosen.connect(session.revealed)
            diagram.step_chosen.connect(self._offer_step)
            self._layout.addWidget(diagram)
        self._add(featured)
        self.unfolded = unfolded
        if unfolded:
            self._add(self._smaller)
        elif self._smaller:
            self._more = Button(
                f"Show {counted(len(self._smaller), 'more reason')}", self._unfold, look="link"
            )
            self._layout.addLayout(row(23, self._more, STRETCH, gap=0))

    def _unfold(self) -> None:
        self.unfolded = True
        self._add(self._smaller)
        self._more.hide()

    def _add(self, shares: Iterable[Share]) -> None:
        for reason, share in shares:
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
            Label(wording.in_english(reason.text), font=theme.font(0.95), wrap=True),
            2,
            *links,
            gap=0,
            margins=(24, 0, 0, 0),
        )
        return column(top, body, gap=2)

    def _offer_step(self, node: Node, place: QPoint) -> None:
        assert node.reason and node.reason.facet
        menu = passing_menu(self)
        triage.fill_leaning_menu(self._session, self._paper_id, node.reason.facet, [node.words], menu)
        menu.popup(place)
