"""A list of papers as cards: one model and one delegate, however many there are."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from msgspec import Struct
from PySide6.QtCore import (
    QAbstractListModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QPoint,
    QRectF,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QKeyEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from spinshelf_desktop.look import drawing, icons, theme, wording
from spinshelf_desktop.look.labels import Labels, Mark
from spinshelf_desktop.widgets.basics import Button
from spinshelf_engine.domain.full_texts import Quotation
from spinshelf_engine.domain.ranking import Kind, Reason, Recommendation, Strength
from spinshelf_engine.domain.records import Paper

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()

_MARGIN, _PADDING, _ABOVE = 10, 12, 10
_HEADING = 34
_FOOT = 52
_STRENGTH_TONES = {Strength.STRONG: "good", Strength.FAIR: "muted", Strength.WEAK: "muted"}


class Card(Struct, frozen=True):
    paper: Paper
    note: str = ""
    """Said in the place of the headline; where there are no reasons, beside `icon`."""
    icon: str = "info"
    topic: str = ""
    section: str = ""
    """A heading stands wherever this differs from the card above."""
    recommended: Recommendation | None = None
    strength: Strength | None = None
    marks: tuple[tuple[str, str], ...] = ()
    """Icons and words for the last line, before the kinds of reason."""
    passage: Quotation | None = None

    @classmethod
    def of(cls, recommended: Recommendation, section: str = "", with_topic: bool = False) -> "Card":
        return cls(
            recommended.paper,
            topic=recommended.topic if with_topic else "",
            section=section,
            recommended=recommended,
            strength=recommended.strength,
        )

    @classmethod
    def sought(cls, recommended: Recommendation, by_text: bool = False) -> "Card":
        """For a paper that was asked for. To call it weak would seem to judge the answer."""
        paper, passage = recommended.paper, recommended.passage
        if passage:
            said = f"Page {passage.page}: “{passage.text}”"
            return cls(paper, said, "file", recommended=recommended, passage=passage)
        if not recommended.reasons or (paper.in_library and not by_text):
            return cls(paper)
        strength = None if recommended.strength is Strength.WEAK else recommended.strength
        return cls(paper, recommended=recommended, strength=strength)

    @property
    def reasons(self) -> tuple[Reason, ...]:
        return self.recommended.reasons if self.recommended else ()

    @property
    def is_explained(self) -> bool:
        """Its sentence is a reason or the user's own words, and no mere remark."""
        return bool(self.recommended or self.marks)

    @property
    def sentence(self) -> str:
        return self.note or (self.recommended.headline if self.recommended else "")


class CardModel(QAbstractListModel):
    def __init__(self) -> None:
        super().__init__()
        self.cards: list[Card] = []
        self.labels: Callable[[tuple[Reason, ...]], list[Mark]] = Labels().of

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.cards)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        card = self.cards[index.row()]
        title = wording.title(card.paper.record)
        if role == Qt.ItemDataRole.DisplayRole:
            return title
        if role == Qt.ItemDataRole.AccessibleTextRole:
            record = card.paper.record
            said = ["Retracted" if record.retracted else "", title, card.strength, wording.byline(record)]
            marks = (words for _, words in filter(None, [wording.pdf(record), *self.marks(card)]))
            return wording.joined(
                [*said, wording.citations(record), card.sentence.rstrip("."), *marks, card.topic], ". "
            )
        return None

    def marks(self, card: Card) -> list[tuple[str, str]]:
        return [*card.marks, *self.labels(card.reasons)]

    def heading(self, row: int) -> str:
        section = self.cards[row].section
        return section if row == 0 or self.cards[row - 1].section != section else ""


class CardDelegate(QStyledItemDelegate):
    def __init__(self, view: "CardList") -> None:
        super().__init__(view)
        self._view = view
        self._title, self._small = theme.strong(1.05), theme.font(0.93)
        self._title_height, self._line = drawing.line_height(self._title), drawing.line_height(self._small)
        self._strength_width = round(drawing.width_of("Strong", self._small)) + 30

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        model = self._view.source
        card = model.cards[index.row()]
        height = 2 * _ABOVE + len(self._title_lines(card)) * self._title_height + self._line + 1
        has_marks = card.is_explained and (card.topic or model.marks(card))
        height += self._sentence_height(card) + (self._line + 3 if has_marks else 0)
        return QSize(1, height + (_HEADING if model.heading(index.row()) else 0) + self._foot(index))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        card = self._view.source.cards[index.row()]
        box = QRectF(option.rect).adjusted(_MARGIN, 0, -_MARGIN, -self._foot(index))
        painter.save()
        if heading := self._view.source.heading(index.row()):
            place = QRectF(box.left() + _PADDING, box.top() + 6, box.width() - 2 * _PADDING, _HEADING - 8)
            drawing.text(painter, place, heading, theme.strong(0.95), "muted")
            box.adjust(0, _HEADING, 0, 0)
        self._paint_ground(painter, box, option.state)
        line = QRectF(
            box.left() + _PADDING, box.top() + _ABOVE, box.width() - 2 * _PADDING, self._title_height
        )
        if card.strength:
            tone = _STRENGTH_TONES[card.strength]
            drawing.in_corner(
                painter, QRectF(line), card.strength, card.strength.capitalize(), self._small, tone
            )
        for words in self._title_lines(card):
            drawing.text(painter, line.adjusted(0, 0, -self._corner(card), 0), words, self._title)
            line.translate(0, self._title_height)
        line.translate(0, 1)
        line.setHeight(self._line)
        self._paint_byline(painter, QRectF(line), card)
        line.translate(0, self._line + 3)
        if card.is_explained:
            for number, words in enumerate(self._sentence_lines(card)):
                drawing.text(painter, line.translated(0, number * self._line), words, self._small)
            self._paint_marks(painter, line.translated(0, self._sentence_height(card)), card)
        elif card.note:
            icons.paint(painter, card.icon, line.left(), line.center().y(), size=14)
            drawing.text(painter, line.adjusted(20, 0, 0, 0), card.note, self._small, "muted")
        painter.restore()

    def _foot(self, index: Index) -> int:
        is_last = index.row() == len(self._view.cards) - 1
        return _FOOT if is_last and not self._view.unfold.isHidden() else 0

    def _corner(self, card: Card) -> int:
        return self._strength_width if card.strength else 0

    def _title_lines(self, card: Card) -> list[str]:
        room = self._room() - self._corner(card)
        return drawing.wrapped(wording.title(card.paper.record), self._title, room, self._view.title_lines)

    def _sentence_lines(self, card: Card) -> list[str]:
        most = self._view.title_lines if card.is_explained else 1
        return drawing.wrapped(wording.in_english(card.sentence), self._small, self._room(), most)

    def _sentence_height(self, card: Card) -> int:
        return len(self._sentence_lines(card)) * self._line + 3 if card.sentence else 0

    def _room(self) -> int:
        return self._view.viewport().width() - 2 * (_MARGIN + _PADDING)

    def _paint_ground(self, painter: QPainter, box: QRectF, state: QStyle.StateFlag) -> None:
        edge = theme.colour("link", 0.45) if state & QStyle.StateFlag.State_HasFocus else None
        if state & QStyle.StateFlag.State_Selected:
            drawing.rounded(painter, box, 8, theme.colour("selected"), edge)
        elif edge or state & QStyle.StateFlag.State_MouseOver:
            drawing.rounded(painter, box, 8, theme.colour("hover", 0.7), edge)
        else:
            rule = QRectF(box.left() + _PADDING, box.bottom() - 1, box.width() - 2 * _PADDING, 1)
            painter.fillRect(rule, theme.colour("line"))

    def _paint_byline(self, painter: QPainter, line: QRectF, card: Card) -> None:
        record = card.paper.record
        if record.retracted:
            line.adjust(drawing.text(painter, line, "Retracted", theme.strong(0.93), "danger") + 8, 0, 0, 0)
        if standing := self._view.standing_of(card.paper):
            drawing.in_corner(painter, line, *standing, self._small, "link")
        if pdf := wording.pdf(record):
            drawing.in_corner(painter, line, *pdf, self._small, "muted")
        if cited := wording.citations(record):
            line.adjust(
                0, 0, -drawing.text(painter, line, cited, self._small, "muted", drawing.RIGHT) - 12, 0
            )
        drawing.text(painter, line, wording.byline(record), self._small, "muted")

    def _paint_marks(self, painter: QPainter, line: QRectF, card: Card) -> None:
        if card.topic:
            drawing.in_corner(painter, line, "topic", card.topic, self._small, "muted")
        for icon, words in self._view.source.marks(card):
            is_kind = isinstance(icon, Kind)
            if line.width() < (drawing.width_of(words, self._small) + 19 if is_kind else 60):
                break
            icons.paint(painter, icon, line.left(), line.center().y(), icon if is_kind else "muted", 14)
            width = drawing.text(painter, line.adjusted(19, 0, 0, 0), words, self._small, "muted")
            line.adjust(width + 31, 0, 0, 0)


class CardList(QListView):
    chosen = Signal()
    """The selection, or what it holds, has changed."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.source = CardModel()
        self.standing_of: Callable[[Paper], tuple[str, str] | None] = lambda paper: None
        """An icon and words that say whether a paper is rated or owned."""
        self.unfold = Button("", icon="forward", look="quiet")
        """It follows the last card, and stands for those that are folded away."""
        self.unfold.setParent(self.viewport())
        self.unfold.hide()
        self._replacing = False
        self.setObjectName("papers")
        self.setAccessibleName(name)
        self.setModel(self.source)
        self.setItemDelegate(CardDelegate(self))
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalScrollBar().setSingleStep(24)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)

    @property
    def cards(self) -> list[Card]:
        return self.source.cards

    @property
    def title_lines(self) -> int:
        return 1 if self.uniformItemSizes() else 3

    def selected(self) -> list[Card]:
        return [self.cards[row] for row in sorted(index.row() for index in self.selectedIndexes())]

    def last_row_in_sight(self) -> int:
        self.executeDelayedItemsLayout()
        index = self.indexAt(QPoint(_MARGIN, self.viewport().height() - 1))
        return index.row() if index.isValid() else len(self.cards) - 1

    def show_cards(self, cards: Sequence[Card], from_top: bool = False) -> None:
        """Keeps the selection and the scrolling. If the selected papers are gone, their place is selected."""
        wanted = set() if from_top else {card.paper.id for card in self.selected()}
        current = self.currentIndex().row()
        first = min((index.row() for index in self.selectedIndexes()), default=0)
        place = 0 if from_top else self.verticalScrollBar().value()
        rows = [row for row, card in enumerate(cards) if card.paper.id in wanted]
        if len(wanted) == 1:
            rows = [current] if current in rows else rows[:1]
        if cards and not rows:
            rows = [0 if from_top else min(first, len(cards) - 1)]
        self._replacing = True
        self.source.beginResetModel()
        if from_top or not self.cards:
            # Labels that came and went with each rating would move the cards under the hand.
            self.source.labels = lru_cache(512)(Labels([card.reasons for card in cards]).of)
        self.source.cards = list(cards)
        self.source.endResetModel()
        self.executeDelayedItemsLayout()
        select_rows(self, rows, current if current in rows else next(iter(rows), 0))
        self.verticalScrollBar().setValue(place)
        self._replacing = False
        self.chosen.emit()

    def select_paper(self, paper_id: int) -> bool:
        row = next((row for row, card in enumerate(self.cards) if card.paper.id == paper_id), None)
        if row is not None:
            select_rows(self, [row], row)
            self.scrollTo(self.source.index(row))
        return row is not None

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        super().selectionChanged(selected, deselected)
        if not self._replacing:
            self.chosen.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self.scheduleDelayedItemsLayout()

    def updateGeometries(self) -> None:
        super().updateGeometries()
        self._place_unfold()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        self._place_unfold()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        at_the_end = self.currentIndex().row() == len(self.cards) - 1
        if event.key() == Qt.Key.Key_Right and at_the_end and self.unfold.isVisible():
            self.unfold.click()
        else:
            super().keyPressEvent(event)

    def _place_unfold(self) -> None:
        if self.cards and not self.unfold.isHidden():
            self.unfold.adjustSize()
            bottom = self.visualRect(self.source.index(len(self.cards) - 1)).bottom()
            self.unfold.move(_MARGIN + 2, bottom - (_FOOT + self.unfold.height()) // 2)

    def keyboardSearch(self, search: str) -> None:
        """Letters are commands here, so a stray one must not move the selection."""


def select_rows(view: QAbstractItemView, rows: list[int], current: int) -> None:
    """The rows are in order. They are selected in runs, since thousands of single ranges would be slow."""
    selection, chosen, index = QItemSelection(), set(rows), view.model().index
    firsts = [row for row in rows if row - 1 not in chosen]
    lasts = [row for row in rows if row + 1 not in chosen]
    for first, last in zip(firsts, lasts, strict=True):
        selection.select(index(first, 0), index(last, 0))
    flag = QItemSelectionModel.SelectionFlag
    view.selectionModel().setCurrentIndex(index(current, 0), flag.NoUpdate)
    view.selectionModel().select(selection, flag.ClearAndSelect | flag.Rows)
