"""The actual paths from the user's papers to the recommended one, as a picture that can be clicked."""

from collections.abc import Sequence
from itertools import zip_longest

from msgspec import Struct
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from spinshelf_desktop.look import drawing, icons, theme, wording
from spinshelf_engine.domain.ranking import Evidence, Reason

_MOST_WALKS = 5
_TARGET = 13


class Node(Struct, frozen=True):
    """One of the user's papers, or with a reason, the step between it and the recommended paper."""

    words: str
    evidence: Evidence
    reason: Reason | None = None


def _walks(reasons: Sequence[Reason]) -> list[tuple[Reason, Evidence]]:
    """Each reason's best walk before any reason's second, grouped by reason."""
    rounds = zip_longest(*([(reason, each) for each in reason.evidence] for reason in reasons))
    chosen = [walk for walks in rounds for walk in walks if walk][:_MOST_WALKS]
    return sorted(chosen, key=lambda walk: (reasons.index(walk[0]), walk[1].via or ""))


class PathDiagram(QWidget):
    paper_chosen = Signal(object)
    step_chosen = Signal(object, object)
    """A person, tag, venue or word: the node, and its place on the screen."""

    def __init__(self, reasons: Sequence[Reason], origin: str) -> None:
        super().__init__()
        self._origin = origin
        papers: dict[int, Node] = {}
        steps: dict[tuple[str, str], Node] = {}
        self._edges: list[tuple[Node, Node]] = []
        for reason, evidence in _walks(reasons):
            via = evidence.via or reason.label
            paper = papers.setdefault(evidence.paper, Node(evidence.title, evidence))
            self._edges.append((paper, steps.setdefault((reason.kind, via), Node(via, evidence, reason))))
        self._columns = list(papers.values()), list(steps.values())
        self.nodes = [*papers.values(), *steps.values()]
        self._lit: Node | None = None
        self._font = theme.font(0.88)
        self._pitch = drawing.line_height(self._font) + 12
        self.setFixedHeight((max(len(papers), len(steps)) + 1) * self._pitch - 6)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName("Paths to this paper")
        self.setAccessibleDescription("; ".join(f"{a.words}, through {b.words}" for a, b in self._edges))

    def box(self, node: Node) -> QRectF:
        room = self.width() - 2 * _TARGET
        left, width = (0.53 * room, 0.39 * room) if node.reason else (0, 0.44 * room)
        nodes = self._columns[bool(node.reason)]
        top = self._middle() + (nodes.index(node) - len(nodes) / 2) * self._pitch + 3
        return QRectF(round(left), round(top), round(width), self._pitch - 6)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            top = QRectF(0, 0, self.width(), self._pitch - 8)
            drawing.text(painter, top, self._origin, self._font, "muted")
            drawing.text(
                painter,
                top.adjusted(self.box(self._columns[1][0]).left(), 0, 0, 0),
                "Through",
                self._font,
                "muted",
            )
            drawing.text(painter, top, "This", self._font, "muted", drawing.RIGHT)
            target = QPointF(self.width() - _TARGET, self._middle())
            for paper, step in self._edges:
                assert step.reason
                colour = theme.colour(step.reason.kind, 1 if self._lit in (None, paper, step) else 0.18)
                start, via = self.box(paper), self.box(step)
                pen = QPen(colour, 1.5)
                painter.strokePath(_curve(_east(start), QPointF(via.left(), via.center().y())), pen)
                painter.strokePath(_curve(_east(via), target - QPointF(_TARGET, 0)), pen)
            for node in self.nodes:
                self._paint_node(painter, node)
            disc = QRectF(target.x() - _TARGET, target.y() - _TARGET, 2 * _TARGET, 2 * _TARGET)
            drawing.rounded(painter, disc, _TARGET, theme.colour("accent"))
            icons.paint(painter, "file", target.x() - 7, target.y(), "on_accent", 14)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._light(self._node_at(event.position()))

    def leaveEvent(self, event: object) -> None:
        self._light(None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() is Qt.MouseButton.LeftButton and (node := self._node_at(event.position())):
            self._choose(node)

    def focusInEvent(self, event: object) -> None:
        self._light(self.nodes[0])

    def focusOutEvent(self, event: object) -> None:
        self._light(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        move = {Qt.Key.Key_Down: 1, Qt.Key.Key_Right: 1, Qt.Key.Key_Up: -1, Qt.Key.Key_Left: -1}.get(key)
        if move:
            place = self.nodes.index(self._lit) + move if self._lit else 0
            self._light(self.nodes[place % len(self.nodes)])
        elif self._lit and key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._choose(self._lit)
        else:
            super().keyPressEvent(event)

    def _middle(self) -> float:
        return (self._pitch - 6 + self.height()) / 2

    def _paint_node(self, painter: QPainter, node: Node) -> None:
        box = self.box(node)
        lit = node is self._lit
        if node.reason:
            kind = node.reason.kind
            drawing.rounded(
                painter,
                box,
                box.height() / 2,
                theme.colour(kind, 0.13),
                theme.colour(kind, 1 if lit else 0.45),
            )
            icons.paint(painter, kind, box.left() + 8, box.center().y(), kind, 12)
        else:
            drawing.rounded(
                painter, box, 5, theme.colour("raised"), theme.colour("link" if lit else "outline")
            )
        drawing.text(painter, box.adjusted(25 if node.reason else 8, 0, -6, 0), node.words, self._font)

    def _node_at(self, point: QPointF) -> Node | None:
        return next((node for node in self.nodes if self.box(node).contains(point)), None)

    def _light(self, node: Node | None) -> None:
        self._lit = node
        self.setToolTip(wording.tooltip(node.words, node.reason.label if node.reason else "") if node else "")
        self.setCursor(Qt.CursorShape.PointingHandCursor if node else Qt.CursorShape.ArrowCursor)
        self.update()

    def _choose(self, node: Node) -> None:
        if not (node.reason and node.evidence.via):
            self.paper_chosen.emit(node.evidence.paper)
        elif node.evidence.via_paper:
            self.paper_chosen.emit(node.evidence.via_paper)
        else:
            self.step_chosen.emit(node, self.mapToGlobal(self.box(node).bottomLeft().toPoint()))


def _east(box: QRectF) -> QPointF:
    return QPointF(box.right(), box.center().y())


def _curve(start: QPointF, end: QPointF) -> QPainterPath:
    path = QPainterPath(start)
    halfway = (start.x() + end.x()) / 2
    path.cubicTo(QPointF(halfway, start.y()), QPointF(halfway, end.y()), end)
    return path
