"""What every page has: a heading, and a body that gives way to a placeholder when empty, busy or failed."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import ClassVar, Concatenate, ParamSpec, TypeVar

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QLineEdit, QStackedWidget, QWidget

from spinshelf_desktop.commands import profile, sources
from spinshelf_desktop.detail.pane import Context
from spinshelf_desktop.look import drawing, icons, theme
from spinshelf_desktop.session import Change, Place, Session, View
from spinshelf_desktop.widgets.basics import Line, tabs
from spinshelf_desktop.widgets.cards import Card, CardList
from spinshelf_desktop.widgets.feedback import Offer, Placeholder
from spinshelf_desktop.widgets.layout import STRETCH, Part, boxed, column, row
from spinshelf_desktop.work.child import Bug
from spinshelf_desktop.work.tasks import Latest
from spinshelf_engine import ops
from spinshelf_engine.domain.errors import DamagedProfileError
from spinshelf_engine.domain.records import Paper
from spinshelf_engine.domain.topics import Topic

P = ParamSpec("P")
T = TypeVar("T")

SIDE = 22
_LIBRARY_TABS = (View.LIBRARY, View.MAP, View.SOURCES)


class Page(QWidget):
    chosen = Signal()
    """The selected papers have changed."""

    view: ClassVar[View]
    watches: ClassVar[Change] = Change.ALL
    has_detail = True
    wide = False
    """It needs the room more than the detail pane does."""
    context = Context()

    def __init__(self, session: Session, content: QWidget) -> None:
        super().__init__()
        self.session, self.content = session, content
        self.place = Place(self.view)
        self.search: QLineEdit | None = None
        self.title = Line(self.view, font=theme.strong(1.45))
        self.subtitle = Line(tone="muted", font=theme.font(0.93))
        self.placeholder = Placeholder()
        self.query = Latest(session.tasks)
        self._body = QStackedWidget()
        self._body.addWidget(self.placeholder)
        self._body.addWidget(content)
        self._slow = QTimer(self, singleShot=True, interval=300)
        self._slow.timeout.connect(partial(self.show_empty, "later", "Loading…"))
        self._shows_place = False

    def arrange(self, tools: tuple[Part, ...] = (), *under: Part, beside: Part = None) -> None:
        """Lays the page out, with tools beside its title, one `beside` its subtitle, and other controls under it."""
        top = row(
            self.title, self._library_tabs() if self.view in _LIBRARY_TABS else None, STRETCH, *tools, gap=4
        )
        top.addStrut(drawing.line_height(theme.font()) + 14)
        self.controls = boxed(column(*under, margins=(0, 10 if under else 0, 0, 0)))
        self.header = boxed(
            column(
                top,
                row(self.subtitle, STRETCH, beside),
                self.controls,
                gap=0,
                margins=(SIDE, 10, SIDE - 4, 10),
            )
        )
        layout = column(self.header, self._body, gap=0)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def _library_tabs(self) -> QWidget:
        """They stand in for the title. Each of these pages has its own, which always shows that page."""
        made, own = tabs("Parts of the library", *_LIBRARY_TABS), _LIBRARY_TABS.index(self.view)
        self.title.hide()
        made.setFont(theme.strong(1.3))
        made.setUsesScrollButtons(False)
        made.setElideMode(Qt.TextElideMode.ElideRight)
        made.setCurrentIndex(own)

        def go(place: int) -> None:
            if place != own:
                made.setCurrentIndex(own)
                self.session.visit(_LIBRARY_TABS[place])

        def mark_trouble() -> None:
            troubled = any(source.trouble for source in self.session.snapshot.sources)
            mark = icons.icon("warning", "danger") if troubled else QIcon()
            made.setTabIcon(_LIBRARY_TABS.index(View.SOURCES), mark)

        made.currentChanged.connect(go)
        self.session.snapshot_changed.connect(mark_trouble)
        mark_trouble()
        return boxed(row(made, margins=(0, 0, 0, 6)))

    @property
    def topic(self) -> Topic | None:
        return self.place.subject if isinstance(self.place.subject, Topic) else None

    @property
    def shows_content(self) -> bool:
        return self._body.currentWidget() is self.content

    @property
    def wants_detail(self) -> bool:
        """A search that finds nothing keeps the pane, so that the field does not move while being typed in."""
        return self.has_detail and (
            self.shows_content or bool(self.search and self.controls.isVisibleTo(self))
        )

    def selected(self) -> list[Card]:
        return []

    def enter(self, place: Place, returning: bool = False) -> None:
        self._shows_place &= place.subject == self.place.subject
        self.place = place
        self.reload()

    def leave(self) -> None:
        self.query.drop()
        self._slow.stop()

    def follow(self, change: Change) -> None:
        if change & self.watches:
            self.reload()

    def reload(self) -> None:
        raise NotImplementedError

    def sort_afresh(self) -> None:
        self.reload()

    def hold(self, paper_id: int) -> None:
        """The user is writing about this paper, so a new ranking must not put another in its place."""

    def receive(self, path: Path) -> None:
        """A file was dropped on the window."""
        sources.receive(self.session, path)

    def paper_at_hand(self, paper_id: int) -> Paper | None:
        """A paper that this page knows, and the database may not."""
        return None

    def take_focus(self) -> None:
        shown = self._body.currentWidget()
        (shown if shown and shown is not self.placeholder else self).setFocus()

    def focus_list(self) -> None:
        self.content.setFocus()

    def load(
        self,
        show: Callable[[T], object],
        op: Callable[Concatenate[ops.Profile, P], T],
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> None:
        def arrived(value: T) -> None:
            self._slow.stop()
            show(value)
            self._shows_place = True

        if not self._shows_place:
            self._slow.start()
        self.query.ask(op, *args, **kwargs).then(arrived).otherwise(self._show_failure)

    def show_content(self) -> None:
        self._slow.stop()
        self._switch(self.content)

    def show_empty(self, icon: str, title: str, text: str = "", *offers: Offer) -> None:
        self.placeholder.tell(icon, title, text, *offers)
        self._switch(self.placeholder)

    def way_to(self, view: View) -> Offer:
        return f"Go to {view}", partial(self.session.visit, view)

    def adopt(self, widget: QWidget) -> None:
        """Keeps it out of sight, for `show_alone`."""
        self._body.addWidget(widget)

    def show_alone(self, widget: QWidget) -> None:
        """Gives an adopted widget the whole page, without the heading."""
        self._switch(widget)

    def show_no_library(self, icon: str, text: str) -> None:
        offers = ("Import a file…", sources.import_file), ("Link Zotero…", sources.link_zotero)
        self.show_empty(
            icon,
            "Your library is empty",
            text,
            *((caption, partial(do, self.session)) for caption, do in offers),
        )

    def _switch(self, body: QWidget) -> None:
        if body is not self._body.currentWidget():
            had_focus = self.window().focusWidget() in (self, self.content, self.content.focusProxy())
            self._body.setCurrentWidget(body)
            self.header.setVisible(body in (self.content, self.placeholder))
            if had_focus:
                self.take_focus()
            self.chosen.emit()

    def _show_failure(self, error: Exception) -> None:
        self._slow.stop()
        why = "Spinshelf met an error of its own." if isinstance(error, Bug) else str(error)
        offer: Offer = ("Try again", self.reload)
        if isinstance(error, DamagedProfileError):
            offer = ("Restore a backup…", partial(profile.restore, self.session, damaged=True))
        self.show_empty("warning", "This view could not be loaded", why, offer)
        if isinstance(error, Bug):
            self.session.tasks.failed.emit(error)


class CardPage(Page):
    def __init__(self, session: Session, around: Callable[[CardList], QWidget] | None = None) -> None:
        cards = CardList(self.view)
        super().__init__(session, around(cards) if around else cards)
        self.list = cards
        self.from_top = True
        self.wanted: int | None = None
        cards.chosen.connect(self.chosen)

    def selected(self) -> list[Card]:
        return self.list.selected() if self.shows_content else []

    def enter(self, place: Place, returning: bool = False) -> None:
        self.from_top |= place.subject != self.place.subject
        self.wanted = place.paper_id
        super().enter(place, returning)

    def mark_ratings(self) -> None:
        """For a list in which rated and owned papers stay."""
        self.list.standing_of = self.session.standing_of
        self.session.snapshot_changed.connect(self.list.viewport().update)

    def reload_from_top(self) -> None:
        self.from_top = True
        self.reload()

    def show_cards(self, cards: list[Card]) -> None:
        if cards:
            self.show_content()
        self.list.show_cards(cards, self.from_top)
        if self.wanted is not None:
            self.list.select_paper(self.wanted)
        self.from_top, self.wanted = False, None
