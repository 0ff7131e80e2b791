"""Rating papers, and acting on a reason. Each can be taken back."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QMenu

from spinshelf_desktop.look import wording
from spinshelf_desktop.session import Change, Session
from spinshelf_desktop.widgets.basics import Button, menu_button, offer
from spinshelf_engine import ops
from spinshelf_engine.domain.people import Person
from spinshelf_engine.domain.preferences import Facet, Leaning, Preference
from spinshelf_engine.domain.records import Paper
from spinshelf_engine.domain.topics import Topic
from spinshelf_engine.domain.user_data import Rating
from spinshelf_engine.domain.wording import RATED, SCREENED, counted, quoted


def rate(
    session: Session,
    papers: Sequence[Paper],
    rating: Rating | None,
    reasons: dict[int, str],
    topic: Topic | None,
    excluded_for: str = "",
) -> None:
    paper_ids = [paper.id for paper in papers]
    done, which = (SCREENED if topic and topic.is_review else RATED)[rating], wording.named(papers)
    done += f" ({wording.isolated(excluded_for)})" if excluded_for else ""

    def stored(step: int | None) -> None:
        if step is None:
            # Its Undo would take back the rating before this one.
            session.say(f"Already {done.lower() if rating else 'unrated'}: {which}")

    def store(profile: ops.Profile) -> int | None:
        if step := ops.triage.rate(
            profile, paper_ids, rating, reason=reasons, topic=topic, excluded_for=excluded_for
        ):
            session.steps.append(step)
        return step

    # The list moves on before the rating is stored, so that a quick second key rates the next paper.
    session.rating.emit(paper_ids, rating)
    session.change(Change.RATINGS, store).then(stored)
    session.say(f"{done}: {which}", ("Undo", partial(undo, session)))


def undo(session: Session, whoever_made_it: bool = False) -> None:
    """Takes back this window's latest rating, and leaves those that a command has given since."""

    def take_back(profile: ops.Profile) -> list[int]:
        paper_ids = ops.triage.undo_rating(profile) if whoever_made_it else []
        while session.steps and not paper_ids:
            paper_ids = ops.triage.undo_rating(profile, session.steps.pop())
        return paper_ids

    def undone(paper_ids: list[int]) -> None:
        session.unrated.emit(paper_ids)
        session.announce(Change.RATINGS)
        took_back = f"Took back the rating of {counted(len(paper_ids), 'paper')}"
        session.say(took_back if paper_ids else "There is no rating to undo")

    session.tasks.run(take_back).then(undone)


def mark_read(session: Session, papers: Sequence[Paper], read: bool) -> None:
    def mark(profile: ops.Profile) -> None:
        for paper in papers:
            ops.triage.mark_read(profile, paper.id, read)

    session.change(Change.RATINGS, mark)
    again = partial(mark_read, session, papers, not read)
    session.say(f"Marked as {'read' if read else 'unread'}: {wording.named(papers)}", ("Undo", again))


def prefer(session: Session, paper_id: int, facet: Facet, name: str, leaning: Leaning) -> None:
    stored = session.change(Change.ORDER, ops.preferences.set_preference, paper_id, facet, name, leaning)
    stored.then(partial(_tell_leaning, session))


def prefer_person(session: Session, person: Person, leaning: Leaning) -> None:
    stored = session.change(Change.ORDER, ops.preferences.prefer_person, person, leaning)
    stored.then(partial(_tell_leaning, session))


def take_back(session: Session, preference: Preference) -> None:
    session.change(Change.ORDER, ops.preferences.forget_preference, preference.id)
    session.say(f"Taken back: {leaning_phrase(preference)}")


def fill_leaning_menu(session: Session, paper_id: int, facet: Facet, names: list[str], menu: QMenu) -> None:
    standing = {each.name: each for each in session.snapshot.preferences if each.facet is facet}
    for name in names:
        menu.addSeparator()
        if preference := standing.get(name):
            offer(menu, f"Take back: {leaning_phrase(preference)}", partial(take_back, session, preference))
            continue
        for caption, leaning in (("Less of", Leaning.LESS), ("Follow", Leaning.FOLLOW)):
            offer(
                menu,
                f"{caption} {quoted(name, 50)}",
                partial(prefer, session, paper_id, facet, name, leaning),
            )


def adjust_button(session: Session, what: str, paper_id: int, facet: Facet, names: list[str]) -> Button:
    button = menu_button("Adjust", partial(fill_leaning_menu, session, paper_id, facet, names), "", "link")
    button.setAccessibleName(f"Adjust {what}")
    return button


def leaning_phrase(preference: Preference) -> str:
    verb = "Less of" if preference.leaning is Leaning.LESS else "Following"
    return f"{verb} the {preference.facet} {wording.isolated(quoted(preference.name, 50))}"


def _tell_leaning(session: Session, preference: Preference) -> None:
    session.say(leaning_phrase(preference), ("Undo", partial(take_back, session, preference)))
