"""Saying who the user is, among namesakes."""

from functools import partial

from spinshelf_desktop.commands import online
from spinshelf_desktop.dialogs.frame import Dialog, add_line, table, tell
from spinshelf_desktop.session import Change, Session
from spinshelf_desktop.widgets.basics import Button, aside, field
from spinshelf_desktop.widgets.layout import row
from spinshelf_desktop.work.tasks import Lane, Latest, Pause, Reply
from spinshelf_engine import ops
from spinshelf_engine.domain.people import Person, Publications
from spinshelf_engine.domain.wording import you_are

_TITLE = "Who are you?"


class MeDialog(Dialog):
    def __init__(self, session: Session, current: Person | None) -> None:
        text = (
            "Spinshelf marks the papers that you wrote, and tells you when a new one cites them. An empty "
            "library starts from them and their references."
        )
        super().__init__(session.window, _TITLE, text, letters=92)
        self._session = session
        self._people: list[Person] = []
        self._agreed: bool | None = None
        """None unless these people were found online, where their papers are too."""
        self._query = Latest(session.tasks)
        self._search: Reply[list[Person]] = Reply()
        self._typing = Pause(session.tasks, 150, self._find_here)
        self._name = field("Your name or ORCID")
        self._name.textChanged.connect(self._follow_typing)
        self._online = Button("Find papers", self._find_online, "online")
        self._list = table("Namesakes", "Name", "Papers", "About", lines=6)
        self._list.setColumnWidth(0, 190)
        self._list.setColumnWidth(1, 70)
        self._list.itemSelectionChanged.connect(self._follow_choice)
        self._status = aside(f"You are {current.name}." if current else " ")
        self.add(row(self._name, self._online), self._list, self._status)
        if current:
            self.offer(
                "Forget who I am", partial(session.change, Change.ALL, ops.people.clear_me), primary=False
            )
        self._claim = self.offer("This is me", self._claim_chosen)
        self._online.setEnabled(False)
        self._follow_choice()
        self.finished.connect(self._stop)

    def _stop(self) -> None:
        self._search.dropped = True
        self._query.drop()
        self._typing.stop()
        self._typing.deleteLater()

    def _follow_typing(self) -> None:
        self._online.setEnabled(bool(self._name.text().strip()))
        self._typing.start()

    def _follow_choice(self) -> None:
        chosen = bool(self._list.selectedItems())
        self._claim.setEnabled(chosen)
        (self._claim if chosen else self._online).setDefault(True)

    def _find_here(self) -> None:
        self._query.ask(ops.people.find_people, self._name.text()).then(partial(self._show, None))

    def _find_online(self) -> None:
        def go(agreed: bool) -> None:
            self._query.drop()
            self._status.setText("Searching online…")
            op = partial(ops.people.find_people, text=self._name.text(), online=True)
            self._search.dropped = True
            self._search = self._session.tasks.start(
                "Searching online", op, Lane.LOOKUP, agreed, changes_lists=False
            )
            self._search.then(partial(self._show, agreed)).otherwise(self._show_failure)

        self._typing.stop()
        online.for_one_question(self._session, go)

    def _show(self, agreed: bool | None, people: list[Person]) -> None:
        self._people, self._agreed = people, agreed
        self._list.clear()
        for person in people:
            add_line(self._list, person.name, f"{person.paper_count:,}", person.hint or person.orcid)
        if len(people) == 1:
            self._list.setCurrentIndex(self._list.model().index(0, 0))
        if agreed is None:
            said = (
                "Choose Find papers to look for all of yours online."
                if people
                else "Nobody here has that name. Choose Find papers to look online."
            )
        else:
            said = "Choose yourself." if people else "Nobody was found. Try your ORCID, or another spelling."
        self._status.setText(said)

    def _show_failure(self, error: Exception) -> None:
        self._status.setText("The search failed.")
        self._session.tasks.failed.emit(error)

    def _claim_chosen(self) -> None:
        claim(self._session, self._people[self._list.currentIndex().row()], self._agreed)


def choose(session: Session) -> None:
    session.tasks.run(ops.people.me).then(lambda current: MeDialog(session, current).open())


def claim(session: Session, person: Person, agreed: bool | None = None) -> None:
    """It goes online only for a person who was found there, with what was `agreed` then."""

    def done(own: Publications) -> None:
        if own.trouble:
            tell(session.window, "Not all your papers could be fetched", you_are(own))
        else:
            session.say(you_are(own))

    op = partial(ops.people.set_me, person=person, online=agreed is not None)
    lane = Lane.LOCAL if agreed is None else Lane.LOOKUP
    session.start("Finding your papers", op, lane=lane, agreed=bool(agreed)).then(done)
