"""The library's table."""

from collections.abc import Callable
from operator import attrgetter
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QRectF, Qt
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from spinshelf_desktop.look import drawing, icons, theme, wording
from spinshelf_desktop.widgets.cards import ROOT, Index, select_rows
from spinshelf_desktop.work import catalogue
from spinshelf_engine.domain.records import Paper, Record

_TITLE, _YEAR, _VENUE, _ADDED = map(catalogue.COLUMNS.index, ("title", "year", "venue", "added"))
_CELLS: tuple[Callable[[Record], str], ...] = (
    wording.title,
    wording.creators,
    lambda record: str(record.year or ""),
    attrgetter("venue"),
    attrgetter("added"),
)


class LibraryModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.papers: list[Paper] = []

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.papers)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(catalogue.COLUMNS)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        if role == Qt.ItemDataRole.DisplayRole and orientation is Qt.Orientation.Horizontal:
            return catalogue.COLUMNS[section].capitalize()
        return None

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return self.cell(index)
        pdf = wording.pdf(self.papers[index.row()].record) if index.column() == _TITLE else None
        if role == Qt.ItemDataRole.AccessibleDescriptionRole:
            return pdf and pdf[1]
        if role == Qt.ItemDataRole.ToolTipRole and (pdf or len(self.cell(index)) > 20):
            return wording.tooltip(self.cell(index), *(pdf or ())[1:])
        return None

    def cell(self, index: Index) -> str:
        return _CELLS[index.column()](self.papers[index.row()].record)


class CellDelegate(QStyledItemDelegate):
    def __init__(self, model: LibraryModel) -> None:
        super().__init__(model)
        self._model, self._font = model, theme.font()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, theme.colour("selected"))
        elif index.row() % 2:
            painter.fillRect(option.rect, theme.colour("hover", 0.45))
        is_title = index.column() == _TITLE
        box = QRectF(option.rect).adjusted(22 if is_title else 10, 0, -4, 0)
        if is_title and self._model.papers[index.row()].record.retracted:
            icons.paint(painter, "warning", box.left() - 18, box.center().y(), "danger", 14)
            box.adjust(drawing.text(painter, box, "Retracted", theme.strong(), "danger") + 6, 0, 0, 0)
        if is_title and (pdf := wording.pdf(self._model.papers[index.row()].record)):
            icons.paint(painter, pdf[0], box.right() - 14, box.center().y(), "muted", 14)
            box.adjust(0, 0, -20, 0)
        if is_title and self._model.papers[index.row()].record.mine:
            drawing.in_corner(painter, box, "author", "Yours", self._font, "link")
        drawing.text(painter, box, self._model.cell(index), self._font, "text" if is_title else "muted")


class PaperTable(QTableView):
    """It shows papers in the order given; the page sorts them as `sorting` says."""

    def __init__(self) -> None:
        super().__init__()
        self.source = LibraryModel()
        self._has_dates = False
        self._letter = self.fontMetrics().horizontalAdvance("0")
        self.setObjectName("papers")
        self.setAccessibleName("Library")
        self.setModel(self.source)
        self.setItemDelegate(CellDelegate(self.source))
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(drawing.line_height(theme.font()) + 10)
        header = self.horizontalHeader()
        for place, letters in enumerate((0, 16, 9, 18, 13)):
            header.resizeSection(place, letters * self._letter)
        header.setSectionResizeMode(_TITLE, QHeaderView.ResizeMode.Stretch)
        header.setDefaultAlignment(drawing.LEFT | Qt.AlignmentFlag.AlignVCenter)
        header.setHighlightSections(False)
        header.setSortIndicatorShown(True)
        header.setSortIndicator(_YEAR, Qt.SortOrder.DescendingOrder)
        header.sortIndicatorChanged.connect(self._fit_columns)

    @property
    def sorting(self) -> tuple[int, bool]:
        """The column, and whether it descends."""
        header = self.horizontalHeader()
        return header.sortIndicatorSection(), header.sortIndicatorOrder() is Qt.SortOrder.DescendingOrder

    def sort_by(self, column: int) -> None:
        order = (
            Qt.SortOrder.DescendingOrder if self.sorting == (column, False) else Qt.SortOrder.AscendingOrder
        )
        self.horizontalHeader().setSortIndicator(column, order)

    def selected(self) -> list[Paper]:
        # Asking for the selected indexes would make thousands of objects after Select All.
        selection = self.selectionModel().selection()
        ranges = (selection.at(place) for place in range(selection.count()))
        rows = {row for each in ranges for row in range(each.top(), each.bottom() + 1)}
        return [self.source.papers[row] for row in sorted(rows)]

    def show_papers(self, papers: list[Paper], wanted: int | None) -> None:
        """Selects the wanted paper, or else those that were selected, or else the first."""
        paper_ids = {paper.id for paper in self.selected()} if wanted is None else {wanted}
        self.source.beginResetModel()
        self.source.papers = papers
        self.source.endResetModel()
        self._has_dates = self._has_dates or any(paper.record.added for paper in papers)
        self._fit_columns()
        if papers:
            rows = [row for row, paper in enumerate(papers) if paper.id in paper_ids] or [0]
            select_rows(self, rows, rows[0])
            self.scrollTo(self.currentIndex())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def keyboardSearch(self, search: str) -> None:
        """Letters are commands here, so a stray one must not move the selection."""

    def _fit_columns(self) -> None:
        """In a narrow pane the title matters most, but the column that is sorted by always shows."""
        letters, sorted_by = self.width() / self._letter, self.sorting[0]
        self.setColumnHidden(_ADDED, sorted_by != _ADDED and (letters < 110 or not self._has_dates))
        self.setColumnHidden(_VENUE, sorted_by != _VENUE and letters < 92)
