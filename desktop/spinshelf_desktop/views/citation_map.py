"""A topic's papers and recommendations as a picture, above the list that shares its selection."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QWidget

from spinshelf_desktop.session import Session, View
from spinshelf_desktop.views.triage import TriagePage
from spinshelf_desktop.widgets.basics import Button
from spinshelf_desktop.widgets.cards import Card, CardList
from spinshelf_desktop.widgets.layout import boxed, column
from spinshelf_desktop.widgets.map_canvas import MapCanvas
from spinshelf_desktop.widgets.topic_chooser import TopicChooser
from spinshelf_desktop.work.plotting import Plot, plot
from spinshelf_engine import ops
from spinshelf_engine.domain.records import Paper
from spinshelf_engine.domain.topics import Topic
from spinshelf_engine.domain.wording import counted


class MapPage(TriagePage):
    view = View.MAP

    def __init__(self, session: Session) -> None:
        canvas = MapCanvas()
        splitter = QSplitter(Qt.Orientation.Vertical)
        super().__init__(session, partial(_stacked, splitter, canvas))
        self.canvas, self._splitter = canvas, splitter
        self._own: Paper | None = None
        """A paper of the user's that was clicked. The list holds only recommendations."""
        self._topics = TopicChooser(session, self.view)
        zoom = (
            Button("Zoom out", partial(canvas.zoom_by, 1 / 1.5), "minus", "icon"),
            Button("Zoom in", partial(canvas.zoom_by, 1.5), "add", "icon"),
            Button("Show all", canvas.fit, "fit", "icon"),
        )
        self.arrange((self.resort, self._topics, 4, *zoom))
        canvas.clicked.connect(self._choose)
        self.chosen.connect(lambda: canvas.select({card.paper.id for card in self.selected()}))

    def selected(self) -> list[Card]:
        return super().selected() or ([Card(self._own)] if self._own and self.shows_content else [])

    def reload(self) -> None:
        self.load(self._show, _plotted, self.topic)

    def _show(self, found: tuple[ops.mapping.CitationMap, Plot]) -> None:
        mapped, plotted = found
        self._topics.show_topic(self.topic)
        if self.from_top:
            self.canvas.fit()
        self.canvas.show_plot(plotted)
        own = (
            f"{len(mapped.papers):,} of your {len(mapped.papers) + mapped.left_out:,} papers"
            if mapped.left_out
            else f"Your {counted(len(mapped.papers), 'paper')}"
        )
        self.subtitle.setText(
            f"{own} and {counted(len(mapped.recommendations), 'recommendation')}, by year and citation"
            if plotted.dots
            else ""
        )
        self.show_ranked([Card.of(each) for each in mapped.recommendations])
        if below := self._splitter.widget(1):
            below.setVisible(bool(self.list.cards))
        if plotted.dots:
            self.show_content()
        else:
            text = "The map appears once you have a library, and Spinshelf has learned from it."
            self.show_empty(
                "map",
                "Nothing to map yet",
                text,
                self.way_to(View.FOR_YOU),
            )

    def _choose(self, paper: Paper) -> None:
        self._own = None
        if not self.list.select_paper(paper.id):
            self._own = paper
            self.list.clearSelection()
            self.chosen.emit()


def _stacked(splitter: QSplitter, canvas: MapCanvas, cards: CardList) -> QWidget:
    splitter.setHandleWidth(1)
    splitter.addWidget(canvas)
    splitter.addWidget(boxed(column(cards, margins=(0, 6, 0, 0))))
    splitter.setSizes([680, 320])
    splitter.setFocusProxy(cards)
    return splitter


def _plotted(profile: ops.Profile, topic: Topic | None) -> tuple[ops.mapping.CitationMap, Plot]:
    mapped = ops.mapping.citation_map(profile, topic=topic)
    return mapped, plot(mapped.papers, [each.paper for each in mapped.recommendations], mapped.links)
