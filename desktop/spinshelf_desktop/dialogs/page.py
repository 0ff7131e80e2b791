"""The page of a PDF on which a quotation stands, with the quotation marked."""

from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from spinshelf_desktop.commands import links
from spinshelf_desktop.dialogs.frame import Dialog
from spinshelf_desktop.look import wording
from spinshelf_desktop.session import Session
from spinshelf_desktop.widgets.basics import aside, notice
from spinshelf_desktop.widgets.layout import STRETCH, Scroller, column
from spinshelf_engine import ops
from spinshelf_engine.domain.full_texts import PageImage, Quotation
from spinshelf_engine.domain.records import Paper

_MARKER = QColor("#ffe680")
"""The page is white in either scheme."""


class PageView(QWidget):
    def __init__(self, page: PageImage, text: str) -> None:
        super().__init__()
        self.page, self.drawn = page, QImage()
        self.setAccessibleName("The page")
        self.setAccessibleDescription(text)
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self._image = QImage(page.pixels, page.width, page.height, QImage.Format.Format_RGBX8888).copy()
        with QPainter(self._image) as painter:
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Darken)
            for left, top, right, bottom in page.marks:
                painter.fillRect(
                    QRectF(left, top, right - left, bottom - top).adjusted(-3, -2, 3, 2), _MARKER
                )

    def heightForWidth(self, width: int) -> int:
        return width * self.page.height // self.page.width

    def paintEvent(self, event: QPaintEvent) -> None:
        # A painter shrinks an image too roughly for small print.
        size = QSize(self.width(), self.heightForWidth(self.width())) * self.devicePixelRatioF()
        if self.drawn.size() != size:
            self.drawn = self._image.scaled(size, mode=Qt.TransformationMode.SmoothTransformation)
            self.drawn.setDevicePixelRatio(self.devicePixelRatioF())
        with QPainter(self) as painter:
            painter.drawImage(0, 0, self.drawn)


class PageDialog(Dialog):
    def __init__(self, session: Session, paper: Paper, quotation: Quotation) -> None:
        record = paper.record
        about = wording.joined([wording.creators(record), record.year, f"page {quotation.page}"])
        super().__init__(session.window, wording.title(record), about, "Close", 125)
        self._quotation, self._scroller = quotation, Scroller("The page")
        self._scroller.setMinimumHeight(round(0.6 * self.screen().availableGeometry().height()))
        self._scroller.fill(column(aside("Opening the page…"), STRETCH))
        self.add(self._scroller)
        self.offer(
            "Open in Zotero" if record.zotero_pdf_link else "Open PDF",
            lambda: session.tasks.run(ops.pdf.pdf_at, quotation).then(
                lambda pdf: links.follow(session, pdf.url)
            ),
        )
        reply = session.tasks.run(ops.full_texts.page_of, quotation).then(self._show).otherwise(self._fail)
        self.finished.connect(lambda _: setattr(reply, "dropped", True))

    def _show(self, page: PageImage) -> None:
        view = PageView(page, self._quotation.text)
        lost = (
            None
            if page.marks
            else notice("The passage was not found on this page. The file may have changed.")
        )
        self._scroller.fill(column(lost, view))
        if page.marks:
            QTimer.singleShot(0, view, partial(self._scroll_to, view))

    def _scroll_to(self, view: PageView) -> None:
        top = view.page.marks[0][1] * view.width() / view.page.width
        self._scroller.verticalScrollBar().setValue(round(top - self._scroller.height() / 3))

    def _fail(self, error: Exception) -> None:
        self._scroller.fill(column(notice(str(error), tone="danger"), STRETCH))
