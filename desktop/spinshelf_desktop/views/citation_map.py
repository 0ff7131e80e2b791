"""The map, above the list of its recommendations, which shares its selection."""

from functools import partial

from PySide6.QtCore import QBuffer, QSignalBlocker, Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QSplitter, QWidget

from spinshelf_desktop.dialogs import files
from spinshelf_desktop.look import theme, wording
from spinshelf_desktop.session import Change, Place, Session, View
from spinshelf_desktop.views.page import CardPage
from spinshelf_desktop.widgets.basics import Button, Chooser, tabs
from spinshelf_desktop.widgets.cards import Card, CardList
from spinshelf_desktop.widgets.layout import STRETCH, boxed, column, row
from spinshelf_desktop.widgets.map_canvas import MapCanvas
from spinshelf_desktop.widgets.topic_chooser import TopicChooser
from spinshelf_desktop.work import plotting
from spinshelf_engine import ops
from spinshelf_engine.domain.records import Paper
from spinshelf_engine.domain.wording import counted, quoted

_IMAGE_SCALE = 3


class MapPage(CardPage):
    view = View.MAP
    wide = True
    watches = Change.PAPERS | Change.TOPICS | Change.ORDER
    """A rating only changes its own dot, so that the map stays put while the user works through it."""

    def __init__(self, session: Session) -> None:
        canvas = MapCanvas()
        splitter = QSplitter(Qt.Orientation.Vertical)
        super().__init__(session, partial(_stacked, splitter, canvas))
        self.canvas, self._splitter = canvas, splitter
        self._mapped = ops.mapping.PaperMap()
        self._unlisted: Paper | None = None
        """A paper that was clicked, and that the list does not hold."""
        self._topics = TopicChooser(session, self.view)
        self.layouts = tabs("Layout", "By likeness", "By year")
        self.regions = Chooser("Region")
        tools = (
            Button("Zoom out", partial(canvas.zoom_by, 1 / 1.5), "minus", "icon"),
            Button("Zoom in", partial(canvas.zoom_by, 1.5), "add", "icon"),
            Button("Show all", canvas.fit, "fit", "icon"),
            Button("Save as an image…", self._save, "export", "icon"),
        )
        self.arrange((self._topics,), row(self.layouts, STRETCH, self.regions), beside=row(*tools, gap=0))
        self.mark_ratings()
        self.layouts.currentChanged.connect(self._lay_out)
        self.regions.currentIndexChanged.connect(self._list_region)
        canvas.region_clicked.connect(self.regions.show_value)
        canvas.clicked.connect(self._choose)
        self.chosen.connect(lambda: canvas.select({card.paper.id for card in self.selected()}))
        session.snapshot_changed.connect(self._show_ratings)

    def selected(self) -> list[Card]:
        return super().selected() or ([Card(self._unlisted)] if self._unlisted and self.shows_content else [])

    def enter(self, place: Place, returning: bool = False) -> None:
        if not (returning and place.subject == self.place.subject and self._mapped.dots):
            super().enter(place, returning)

    def follow(self, change: Change) -> None:
        super().follow(change if self._mapped.dots else Change.ALL)

    def reload(self) -> None:
        around = self._centre.id if self._centre else None
        self.load(self._show, ops.mapping.paper_map, topic=self.topic, around=around)

    @property
    def _centre(self) -> Paper | None:
        return self.place.subject if isinstance(self.place.subject, Paper) else None

    def _show(self, mapped: ops.mapping.PaperMap) -> None:
        self._mapped, self._unlisted = mapped, None
        self._topics.show_topic(self.topic)
        self._lay_out()
        self._show_ratings()
        with QSignalBlocker(self.regions):
            self.regions.fill({name: name or "All regions" for name in ("", *mapped.regions)})
        self.regions.setVisible(bool(mapped.regions))
        self.controls.setVisible(bool(mapped.dots))
        self._list_region()
        if below := self._splitter.widget(1):
            below.setVisible(bool(mapped.recommendations))
        if not mapped.dots:
            text = "The map appears once you have a library or a topic, and Spinshelf has learned from it."
            self.show_empty("map", "Nothing to map yet", text, self.way_to(View.FOR_YOU))
            return
        self.show_content()
        if self._centre and self._centre.id in mapped.dots:
            self._choose(self._centre)

    def _lay_out(self) -> None:
        plot = plotting.by_likeness(self._mapped)
        self.canvas.show_plot(plotting.by_year(plot) if self.layouts.currentIndex() else plot)
        self.canvas.fit()

    def _list_region(self) -> None:
        region, mapped = self.regions.currentData() or None, self._mapped
        dots = {key: dot for key, dot in mapped.dots.items() if region in (None, dot.region)}
        found = [each for each in mapped.recommendations if each.paper.id in dots]
        owned = sum(dot.paper.in_library for dot in dots.values())
        part = (
            f"{owned:,} of the {owned + mapped.left_out:,}"
            if mapped.left_out and not region
            else f"{owned:,}"
        )
        where = f"Around {quoted(wording.title(self._centre.record), 40)}: " if self._centre else ""
        counts = f"{part} in your library, and {counted(len(found), 'paper')} that you may be missing"
        self.subtitle.setText(f"{where}{counts}" if dots else "")
        self.canvas.region = region
        self.canvas.update()
        self.from_top = True
        self.show_cards([Card.of(each) for each in found])

    def _show_ratings(self) -> None:
        self.canvas.ratings = {key: each.rating for key, each in self.session.snapshot.judgements.items()}
        self.canvas.update()

    def _choose(self, paper: Paper) -> None:
        self._unlisted = None
        if self._mapped.dots[paper.id].recommended and all(
            card.paper.id != paper.id for card in self.list.cards
        ):
            self.regions.setCurrentIndex(0)
        if not self.list.select_paper(paper.id):
            self._unlisted = paper
            self.list.clearSelection()
            self.chosen.emit()

    def _save(self) -> None:
        if path := files.to_save(self, "Save the map", "map.png"):
            image = QImage(self.canvas.size() * _IMAGE_SCALE, QImage.Format.Format_RGB32)
            image.setDevicePixelRatio(_IMAGE_SCALE)
            image.fill(theme.colour("page"))
            self.canvas.render(image)
            buffer = QBuffer()
            image.save(buffer, "PNG")  # type: ignore[call-overload]
            saved = self.session.tasks.run(ops.saving.save_text, path, bytes(buffer.data().data()))
            saved.then(lambda _: self.session.say(f"Saved {path.name}"))


def _stacked(splitter: QSplitter, canvas: MapCanvas, cards: CardList) -> QWidget:
    splitter.setHandleWidth(1)
    splitter.addWidget(canvas)
    splitter.addWidget(boxed(column(cards, margins=(0, 6, 0, 0))))
    splitter.setSizes([740, 260])
    splitter.setFocusProxy(cards)
    return splitter
