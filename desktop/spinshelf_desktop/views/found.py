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
from spinshelf_desktop.work import questions
from spinshelf_desktop.work.questions import Citations, Named, Question
from spinshelf_desktop.work.tasks import Pause
from spinshelf_engine import ops
from spinshelf_engine.domain.found import Found
from spinshelf_engine.domain.people import Person
from spinshelf_engine.domain.preferences import Facet, Leaning
from spinshelf_engine.domain.ranking import Recommendation
from spinshelf_engine.domain.wording import counted

_TYPING_MILLISECONDS = 120


class FoundPage(CardPage):
    watches = Change.PAPERS | Change.LEARNED | Change.ORDER
    context = Context(says_rank=True)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.mark_ratings()
        self.found = Found()

    def ask(self, question: Question, known: Found | None = None) -> None:
        self.load(self._show, _answered, question, known)

    def show_found(self, found: Found) -> None:
        raise NotImplementedError

    def _show(self, answer: tuple[Found, dict[int, Recommendation]]) -> None:
        self.found, explained = answer
        # Whoever is going down the list keeps their place, whatever is learned meanwhile.
        places = {} if self.from_top else {card.paper.id: at for at, card in enumerate(self.list.cards)}
        papers = self.found.papers
        if places.keys() == {paper.id for paper in papers}:
            papers = sorted(papers, key=lambda paper: places[paper.id])
        self.show_cards([Card.sought(paper, explained.get(paper.id)) for paper in papers])
        self.show_found(self.found)


class SearchPage(FoundPage):
    view = View.SEARCH

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.search = self._words = SearchField("Words, a question, a title, a DOI or a name")
        self._typing = Pause(session.tasks, _TYPING_MILLISECONDS, self.reload_from_top)
        self._words.textChanged.connect(self._follow_typing)
        self._words.left.connect(self.list.setFocus)
        self._from_online: Found | None = None
        self._online = Button("Search online", self._search_online, "online")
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
        self.ask(self._text, self._from_online if self._text else Found())

    def show_found(self, found: Found) -> None:
        overview = self.session.snapshot.overview
        known = counted(overview.library + overview.pool, "paper")
        where = (
            "Found online"
            if self._from_online and not found.failed
            else f"Among the {known} on this computer"
        )
        self.subtitle.setText(where)
        self._online.setEnabled(bool(self._text))
        self._topic.setEnabled(bool(self._text))
        self._people.show_parts(
            [(wording.person(each), partial(self.session.visit, View.LINKED, each)) for each in found.people]
        )
        refill(self._trouble, notice(found.note, tone="danger") if found.failed and found.papers else None)
        if not self._text:
            text = "Find a paper to rate it, to follow its references, or to see why it ranks where it does."
            self.show_empty("search", "Search for a paper or a person", text)
        elif found.failed and not found.papers:
            self.show_empty("warning", "The search failed", found.note, ("Try again", self._search_online))
        elif not found.papers:
            title = "Nothing found online" if self._from_online else "No paper here matches"
            self.show_empty("search", title, found.note or "Try other words, or search online.")

    def _follow_typing(self) -> None:
        self._from_online = None
        self.query.drop()
        self._typing.start()

    def _search_online(self) -> None:
        def arrived(found: Found) -> None:
            if text == self._text:
                self._from_online = found
                self.reload_from_top()

        text = self._text
        online.ask(self.session, "Searching online", text, arrived)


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
        self.ask(self._question)

    def show_found(self, found: Found) -> None:
        question = self._question
        about = wording.named([question.paper]) if isinstance(question, Citations) else ""
        hint = found.people[0].hint if found.people else ""
        self.subtitle.setText(wording.joined([about, wording.tally(found), hint]))
        standing = found.preference.leaning if found.preference else None
        for leaning, button in self._leanings.items():
            button.setChecked(leaning is standing)
        self._leanings[Leaning.FOLLOW].rename("Following" if standing is Leaning.FOLLOW else "Follow")
        if not found.papers:
            self.show_empty("file", "No papers on this computer", found.note)

    def _lean(self, leaning: Leaning) -> None:
        question, standing = self._question, self.found.preference
        if standing and standing.leaning is leaning:
            triage.take_back(self.session, standing)
        elif isinstance(question, Named):
            triage.prefer(self.session, question.paper_id, question.facet, question.name, leaning)
        elif isinstance(question, Person):
            triage.prefer_person(self.session, question, leaning)

    def _complete(self) -> None:
        online.complete(self.session, self._question)

    def _fill_menu(self, menu: QMenu) -> None:
        question = self._question
        for person in [question] if isinstance(question, Person) else self.found.people[:1]:
            offer(menu, "This is me", partial(me.claim, self.session, person))


def _answered(
    profile: ops.Profile, question: Question, known: Found | None
) -> tuple[Found, dict[int, Recommendation]]:
    if known:
        found = replace(known, papers=ops.papers.papers_by_id(profile, [paper.id for paper in known.papers]))
    else:
        found = questions.answer(profile, question)
    return found, questions.explained(profile, found.papers)
