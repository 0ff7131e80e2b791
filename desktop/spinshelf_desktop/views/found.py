"""Search results, and the papers behind a link: an author's, a tag's, a venue's, references and citers."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QMenu

from spinshelf_desktop.commands import me, online, topics, triage
from spinshelf_desktop.detail.pane import Context
from spinshelf_desktop.look import wording
from spinshelf_desktop.session import Change, Place, Session, View
from spinshelf_desktop.views.page import CardPage
from spinshelf_desktop.widgets.basics import Button, Links, menu_button, notice, offer
from spinshelf_desktop.widgets.cards import Card
from spinshelf_desktop.widgets.filters import SearchField
from spinshelf_desktop.widgets.layout import STRETCH, column, refill, row
from spinshelf_desktop.work.tasks import Pause
from spinshelf_engine import ops
from spinshelf_engine.domain import list_wording
from spinshelf_engine.domain.lists import Citations, Listing, Named, Query
from spinshelf_engine.domain.people import Person
from spinshelf_engine.domain.preferences import Facet, Leaning
from spinshelf_engine.domain.wording import counted

_TYPING_MILLISECONDS = 120


class FoundPage(CardPage):
    watches = Change.PAPERS | Change.LEARNED | Change.ORDER

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.mark_ratings()
        self.found = Listing()

    def ask(self, query: Query) -> None:
        self.load(self._show, ops.listing.find, query)

    def show_found(self, found: Listing) -> None:
        raise NotImplementedError

    def _show(self, found: Listing) -> None:
        self.found, self.context = found, Context(start=found.query.start, says_rank=True)
        # Whoever is going down the list keeps their place, whatever is learned meanwhile.
        places = {} if self.from_top else {card.paper.id: at for at, card in enumerate(self.list.cards)}
        cards = [Card.sought(each, by_text=found.query.start is not None) for each in found.cards]
        if places.keys() == {card.paper.id for card in cards}:
            cards.sort(key=lambda card: places[card.paper.id])
        self.show_cards(cards)
        self.show_found(found)


class SearchPage(FoundPage):
    view = View.SEARCH

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.search = self._words = SearchField("Words, a question, a title, a DOI or a name")
        self._typing = Pause(session.tasks, _TYPING_MILLISECONDS, self.reload_from_top)
        self._words.textChanged.connect(self._follow_typing)
        self._words.left.connect(self.list.setFocus)
        self._from_online: Listing | None = None
        self._online = Button("Find papers", self._search_online, "online")
        self._online.setToolTip("Sends these words, and nothing else, to the online services.")
        self._topic = Button(
            "Make it a topic", lambda: topics.from_text(session, self._text), "topic", "quiet"
        )
        self._people = Links("People", " · ", most=4)
        self._trouble = column()
        self.arrange((self._topic,), row(self._words, self._online), self._people, self._trouble)

    @property
    def _text(self) -> str:
        return self._words.text().strip()

    def enter(self, place: Place, returning: bool = False) -> None:
        if isinstance(place.subject, str) and not returning:
            self._words.setText(place.subject)
        super().enter(place, returning)

    def leave(self) -> None:
        super().leave()
        self._typing.stop()

    def take_focus(self) -> None:
        if self.wanted is None:
            self._words.setFocus()
            self._words.selectAll()
        else:
            self.list.setFocus()

    def reload(self) -> None:
        if found := self._from_online:
            self.load(self._show, _as_they_now_are, found)
        else:
            self.ask(Query(self._text, brief=True))

    def show_found(self, found: Listing) -> None:
        overview = self.session.snapshot.overview
        known = counted(overview.library + overview.pool, "paper")
        where = (
            f"Found online, with {counted(found.added, 'new paper')}"
            if self._from_online and not found.trouble
            else f"Among the {known} on this computer"
        )
        self.subtitle.setText(where)
        self._online.setEnabled(bool(self._text))
        self._topic.setEnabled(bool(self._text))
        self._people.show_parts(
            [(wording.person(each), partial(self.session.visit, View.LINKED, each)) for each in found.people]
        )
        refill(
            self._trouble, notice(found.trouble, tone="danger") if found.trouble and found.papers else None
        )
        if not self._text:
            text = "Find a paper to rate it, to follow its references, or to see why it ranks where it does."
            self.show_empty("search", "Search for a paper or a person", text)
        elif found.trouble and not found.papers:
            self.show_empty("warning", "The search failed", found.trouble, ("Try again", self._search_online))
        elif not found.papers:
            title = "Nothing found online" if self._from_online else "No paper here matches"
            self.show_empty("search", title, list_wording.note(found))

    def _follow_typing(self) -> None:
        self._from_online = None
        self.query.drop()
        self._typing.start()

    def _search_online(self) -> None:
        def arrived(found: Listing) -> None:
            if text == self._text:
                self._from_online = found
                self.reload_from_top()

        text = self._text
        online.ask(self.session, "Finding papers", Query(text), arrived)


class LinkedPage(FoundPage):
    view = View.LINKED

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._leanings = {
            leaning: Button(caption, partial(self._lean, leaning), icon)
            for leaning, caption, icon in ((Leaning.FOLLOW, "Follow", "add"), (Leaning.LESS, "Less", "minus"))
        }
        for button in self._leanings.values():
            button.setCheckable(True)
        self._online = Button("Complete online", self._complete, "online")
        self._more = menu_button("More about this person", self._fill_menu)
        self.arrange((self._more,), row(*self._leanings.values(), self._online, STRETCH, gap=6))

    @property
    def _question(self) -> Named | Citations | Person:
        assert isinstance(self.place.subject, Named | Citations | Person)
        return self.place.subject

    def enter(self, place: Place, returning: bool = False) -> None:
        super().enter(place, returning)
        question = self._question
        if isinstance(question, Citations):
            self.title.setText("Cited by" if question.citing else "References")
        else:
            self.title.setText(question.name)
        is_person = isinstance(question, Person) or (
            isinstance(question, Named) and question.facet is Facet.AUTHOR
        )
        for button in self._leanings.values():
            button.setVisible(not isinstance(question, Citations))
        self._online.setVisible(is_person or isinstance(question, Citations))
        self._more.setVisible(is_person)

    def reload(self) -> None:
        self.ask(Query(among=self._question, top=None, brief=True))

    def show_found(self, found: Listing) -> None:
        question = self._question
        about = wording.named([question.paper]) if isinstance(question, Citations) else ""
        hint = found.people[0].hint if found.people else ""
        self.subtitle.setText(wording.joined([about, wording.tally(found), hint]))
        standing = found.preference.leaning if found.preference else None
        for leaning, button in self._leanings.items():
            button.setChecked(leaning is standing)
        self._leanings[Leaning.FOLLOW].rename("Following" if standing is Leaning.FOLLOW else "Follow")
        if not found.papers:
            self.show_empty("file", "No papers on this computer", list_wording.note(found))

    def _lean(self, leaning: Leaning) -> None:
        question, standing = self._question, self.found.preference
        if standing and standing.leaning is leaning:
            triage.take_back(self.session, standing)
        elif isinstance(question, Named):
            triage.prefer(self.session, question.paper_id, question.facet, question.name, leaning)
        elif isinstance(question, Person):
            triage.prefer_person(self.session, question, leaning)

    def _complete(self) -> None:
        online.complete(self.session, Query(among=self._question, top=None))

    def _fill_menu(self, menu: QMenu) -> None:
        question = self._question
        for person in [question] if isinstance(question, Person) else self.found.people[:1]:
            offer(menu, "This is me", partial(me.claim, self.session, person))


def _as_they_now_are(profile: ops.Profile, found: Listing) -> Listing:
    """A list from a job keeps its order, but its papers may have been kept or merged since."""
    papers = {each.id: each for each in ops.papers.papers_by_id(profile, [each.id for each in found.papers])}
    return replace(
        found, cards=[replace(c, paper=papers[c.paper.id]) for c in found.cards if c.paper.id in papers]
    )
