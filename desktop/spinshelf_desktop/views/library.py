"""The library, or one topic's part of it, as a sortable table."""

from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QItemSelection, QItemSelectionModel, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QHeaderView,
    QMenu,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from spinshelf_desktop.commands import sharing, sources
from spinshelf_desktop.look import drawing, icons, theme, wording
from spinshelf_desktop.session import Change, Place, Session, View
from spinshelf_desktop.views.page import Page
from spinshelf_desktop.widgets.basics import menu_button, offer
from spinshelf_desktop.widgets.cards import ROOT, Card, Index
from spinshelf_desktop.widgets.filters import FilterBar
from spinshelf_desktop.work import catalogue
from spinshelf_engine import ops
from spinshelf_engine.model.records import Paper
from spinshelf_engine.model.wording import counted

_TITLE, _YEAR, _ADDED = (catalogue.COLUMNS.index(name) for name in ("title", "year", "added"))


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
        if role == Qt.ItemDataRole.ToolTipRole and len(self.cell(index)) > 20:
            return wording.tooltip(self.cell(index))
        return None

    def cell(self, index: Index) -> str:
        record = self.papers[index.row()].record
        cells = (
            wording.title(record),
            wording.creators(record),
            str(record.year or ""),
            record.venue,
            record.added,
        )
        return cells[index.column()]


class CellDelegate(QStyledItemDelegate):
    def __init__(self, model: LibraryModel) -> None:
        super().__init__(model)
        self._model = model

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
        drawing.text(painter, box, self._model.cell(index), option.font, "text" if is_title else "muted")


class LibraryPage(Page):
    view = View.LIBRARY
    watches = Change.PAPERS | Change.RATINGS | Change.TOPICS

    def __init__(self, session: Session) -> None:
        table = QTableView()
        table.setObjectName("papers")
        super().__init__(session, table)
        self.table, self.model = table, LibraryModel()
        self._catalogue = catalogue.Catalogue()
        self._wanted: int | None = None
        self._set_up_table()
        self.filters = FilterBar("Search your library")
        self.search = self.filters.words
        self.filters.changed.connect(self._list)
        self.filters.words.left.connect(self.take_focus)
        self.filters.toggle.clicked.connect(self._suggest_names)
        export = partial(sharing.fill_export_menu, session, lambda: [paper.id for paper in self.model.papers])
        self._export = menu_button("Export", export, "export", "quiet")
        self.arrange((menu_button("Add", self._fill_add_menu, "add", "quiet"), self._export), self.filters)

    def selected(self) -> list[Card]:
        # Asking for the selected indexes would make thousands of objects after Select All.
        selection = self.table.selectionModel().selection()
        ranges = (selection.at(place) for place in range(selection.count()))
        rows = {row for each in ranges for row in range(each.top(), each.bottom() + 1)}
        return [Card(self.model.papers[row]) for row in sorted(rows)]

    def enter(self, place: Place, returning: bool = False) -> None:
        self._wanted = place.paper_id
        if place.paper_id is not None and not returning:
            self.filters.clear()
        super().enter(place, returning)
        self.title.setText(f"Papers in {self.topic.name}" if self.topic else self.view)

    def reload(self) -> None:
        self.session.tasks.run(self._catalogue.refresh).otherwise(lambda _: None)
        self._list()

    def _set_up_table(self) -> None:
        table, header = self.table, self.table.horizontalHeader()
        table.setAccessibleName("Library")
        table.setModel(self.model)
        table.setItemDelegate(CellDelegate(self.model))
        table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        table.setShowGrid(False)
        table.setTabKeyNavigation(False)
        table.verticalHeader().hide()
        table.verticalHeader().setDefaultSectionSize(drawing.line_height(theme.font()) + 10)
        table.selectionModel().selectionChanged.connect(self.chosen)
        letter = self.fontMetrics().horizontalAdvance("0")
        for place, letters in enumerate((0, 16, 9, 16, 13)):
            header.resizeSection(place, letters * letter)
        header.setSectionResizeMode(_TITLE, QHeaderView.ResizeMode.Stretch)
        header.setDefaultAlignment(drawing.LEFT | Qt.AlignmentFlag.AlignVCenter)
        header.setHighlightSections(False)
        header.setSortIndicatorShown(True)
        header.setSortIndicator(_YEAR, Qt.SortOrder.DescendingOrder)
        header.sortIndicatorChanged.connect(self._list)

    def sort_by(self, column: int) -> None:
        header = self.table.horizontalHeader()
        again = (
            header.sortIndicatorSection() == column
            and header.sortIndicatorOrder() is Qt.SortOrder.AscendingOrder
        )
        header.setSortIndicator(
            column, Qt.SortOrder.DescendingOrder if again else Qt.SortOrder.AscendingOrder
        )

    def _list(self) -> None:
        header, topic, filters = self.table.horizontalHeader(), self.topic, self.filters.filters()
        column, descending = (
            header.sortIndicatorSection(),
            header.sortIndicatorOrder() is Qt.SortOrder.DescendingOrder,
        )

        def listing(shelf: ops.Shelf) -> catalogue.Listing:
            among = {paper.id for paper in ops.topic_papers(shelf, topic)} if topic else None
            return self._catalogue.listing(shelf, filters, among, column, descending)

        self.load(self._show, listing)

    def _show(self, listing: catalogue.Listing) -> None:
        shown, whole = len(listing.papers), counted(listing.total, "paper")
        self.subtitle.setText(whole if shown == listing.total else f"{shown:,} of {whole}")
        self.controls.setVisible(listing.total > 0)
        self._export.setEnabled(shown > 0)
        if listing.papers != self.model.papers or self._wanted is not None:
            self._replace(listing.papers)
        if shown:
            self.show_content()
        elif listing.total:
            self.show_empty(
                "search",
                "No paper matches",
                "Search covers titles, authors, venues, years, tags and abstracts.",
                ("Clear the search", self.filters.clear),
            )
        else:
            self.show_no_library("library", "Drop a BibTeX, RIS or other library file here, or link Zotero.")

    def _replace(self, papers: list[Paper]) -> None:
        wanted = {card.paper.id for card in self.selected()} if self._wanted is None else {self._wanted}
        self._wanted = None
        self.model.beginResetModel()
        self.model.papers = papers
        self.model.endResetModel()
        if papers:
            self.table.setColumnHidden(_ADDED, not any(paper.record.added for paper in papers))
            self._select([row for row, paper in enumerate(papers) if paper.id in wanted] or [0])
        else:
            self.chosen.emit()

    def _select(self, rows: list[int]) -> None:
        selection, chosen = QItemSelection(), set(rows)
        firsts = [row for row in rows if row - 1 not in chosen]
        lasts = [row for row in rows if row + 1 not in chosen]
        for first, last in zip(firsts, lasts, strict=True):
            selection.select(self.model.index(first, 0), self.model.index(last, _ADDED))
        flag, current = QItemSelectionModel.SelectionFlag, self.model.index(rows[0], 0)
        self.table.selectionModel().setCurrentIndex(current, flag.NoUpdate)
        self.table.selectionModel().select(selection, flag.ClearAndSelect)
        self.table.scrollTo(current, QTableView.ScrollHint.PositionAtCenter)

    def _suggest_names(self) -> None:
        self.session.tasks.run(catalogue.names).then(
            lambda names: self.filters.suggest(names.authors, names.venues, names.tags)
        )

    def _fill_add_menu(self, menu: QMenu) -> None:
        offer(menu, "Import a file…", partial(sources.import_file, self.session))
        offer(menu, "Link Zotero…", partial(sources.link_zotero, self.session))
        offer(menu, "Paste DOIs or entries…", partial(sources.paste, self.session))
