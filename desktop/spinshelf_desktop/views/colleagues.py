"""What the user's colleagues read, the best for this reader first."""

from functools import partial
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker

from spinshelf_desktop.commands import sharing, sources
from spinshelf_desktop.session import Change, Place, Session, View
from spinshelf_desktop.views.page import CardPage
from spinshelf_desktop.widgets.basics import Button, Chooser
from spinshelf_desktop.widgets.cards import Card
from spinshelf_desktop.widgets.filters import SearchField
from spinshelf_desktop.widgets.layout import row
from spinshelf_engine import ops
from spinshelf_engine.domain.lists import Query
from spinshelf_engine.domain.ranking import Filters
from spinshelf_engine.domain.wording import counted, listed

_SHOWN = 150


class Shelves(Struct, frozen=True):
    names: list[str]
    name: str
    """Whose papers these are; "" for everyone's."""
    total: int
    shared: int
    cards: list[Card]


class ColleaguesPage(CardPage):
    view = View.COLLEAGUES
    watches = Change.PAPERS | Change.LEARNED | Change.ORDER

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.mark_ratings()
        self._name = ""
        self.who = Chooser("Colleague")
        self.who.currentIndexChanged.connect(self._choose)
        self.search = self._words = SearchField("Search their papers")
        self._words.textChanged.connect(self.reload_from_top)
        self._words.left.connect(self.take_focus)
        share = Button("Share mine…", partial(sharing.share_library, session), "export", "quiet")
        manage = Button("Link or unlink", partial(session.visit, View.SOURCES), "sources", "quiet")
        self.arrange((share, manage), row(self._words, self.who))

    def enter(self, place: Place, returning: bool = False) -> None:
        if isinstance(place.subject, str) and not returning:
            self._name = place.subject
        super().enter(place, returning)

    def receive(self, path: Path) -> None:
        sources.add_colleague(self.session, path)

    def reload(self) -> None:
        self.load(self._show, _shelves, self._name, self._words.text())

    def _choose(self) -> None:
        self._name = self.who.currentData()
        self.reload_from_top()

    def _show(self, shelves: Shelves) -> None:
        everyone = {"": "Everyone"} if len(shelves.names) > 1 else {}
        with QSignalBlocker(self.who):
            self.who.fill(everyone | {name: name for name in shelves.names})
            self.who.show_value(shelves.name)
        self.controls.setVisible(bool(shelves.names))
        tally = f"{counted(shelves.total, 'paper')}, {shelves.shared:,} of them in your library too"
        part = f"The {_SHOWN} best for you, of " if shelves.total > len(shelves.cards) >= _SHOWN else ""
        self.subtitle.setText(part + tally if shelves.names else "")
        self.show_cards(shelves.cards)
        if shelves.cards:
            return
        if shelves.total:
            self.show_empty("search", "No paper matches", "", ("Clear the search", self._words.clear))
        else:
            text = (
                "Link a colleague’s library file, or make a Zotero group a colleague under Sources. Spinshelf "
                "then recommends from what they read, and names them."
            )
            offers = ("Link a file…", partial(sources.add_colleague, self.session)), self.way_to(View.SOURCES)
            title = "This library is empty" if shelves.names else "Read along with your lab"
            self.show_empty("people", title, text, *offers)


def _shelves(profile: ops.Profile, wanted: str, words: str) -> Shelves:
    held = ops.papers.colleagues(profile)
    names = sorted(held, key=str.casefold)
    name = names[0] if len(names) == 1 else wanted if wanted in names else ""
    theirs = {paper_id for each in names if name in ("", each) for paper_id in held[each]}
    owned = theirs & {paper.id for paper in ops.papers.library(profile)}
    found = ops.search.filter_library(profile, Filters(words=words), among=theirs)
    cards: list[Card] = []
    for section, part in (("", found - owned), ("In your library too", found & owned)):
        if part and len(cards) < _SHOWN:
            query = Query(among=tuple(sorted(part)), top=_SHOWN - len(cards), brief=True)
            for each in ops.listing.find(profile, query).cards:
                holders = listed([who for who in names if each.paper.id in held[who]])
                marks = () if name else (("people", holders),)
                cards.append(replace(Card.sought(each), section=section, marks=marks))
    return Shelves(names, name, len(theirs), len(owned), cards)
