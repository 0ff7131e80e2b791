"""Finding papers online. Nothing is sent before the user has seen what, and to whom."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QApplication, QLayout

from spinshelf_desktop.dialogs.frame import Dialog, ask_text, tell
from spinshelf_desktop.dialogs.private import held_back
from spinshelf_desktop.look import theme, wording
from spinshelf_desktop.session import Change, Session, View
from spinshelf_desktop.widgets.basics import Callback, Glyph, Label, aside, notice
from spinshelf_desktop.widgets.layout import boxed, column, row
from spinshelf_desktop.work.child import JobProgress
from spinshelf_desktop.work.tasks import Lane
from spinshelf_engine import ops
from spinshelf_engine.domain import list_wording
from spinshelf_engine.domain.lists import Listing, Query
from spinshelf_engine.domain.online import RECOMMENDATIONS_UPDATED, Checkup, Disclosure, Ending, FetchReport
from spinshelf_engine.domain.records import Paper
from spinshelf_engine.domain.topics import Topic, TopicKind
from spinshelf_engine.domain.wording import counted, only_a_part, quoted

STOPPED = {
    Ending.BUDGET: "Today’s allowance is spent",
    Ending.NETWORK: "The network could not be reached",
    Ending.SERVICE: "A service failed",
    Ending.KEY: "OpenAlex refused the key",
    Ending.CANCELLED: "The search was stopped",
    Ending.CRASHED: "The search was interrupted",
}


def fetch(session: Session) -> None:
    def stepped(step: JobProgress) -> None:
        if step.stage == RECOMMENDATIONS_UPDATED:
            session.announce(Change.DATA)

    def go() -> None:
        job = session.start("Finding papers", ops.online.fetch, Change.DATA, Lane.ONLINE)
        job.then(partial(_tell_ending, session)).on_step = stepped

    if any(job.op is ops.online.fetch for job in session.tasks.jobs):
        session.say("Spinshelf is already finding papers")
    else:
        with_consent(session, go)


def with_consent(session: Session, go: Callback) -> None:
    """For what asks about the library, which takes lasting consent."""
    _ask_consent(session, lambda _: go(), once=False)


def for_one_question(session: Session, go: Callable[[bool], object], question: str = "") -> None:
    """`go` is told whether the user has agreed for this once."""
    _ask_consent(session, go, once=True, question=question)


def ask(session: Session, title: str, query: Query, receive: Callable[[Listing], object]) -> None:
    def go(agreed: bool) -> None:
        op = partial(ops.listing.find, query=replace(query, online=True, brief=True))
        session.start(title, op, Change.PAPERS, Lane.LOOKUP, agreed).then(receive)

    start = query.start
    text = start.value if isinstance(start, Topic) and start.kind is TopicKind.ABOUT else start
    for_one_question(session, go, text if isinstance(text, str) else "")


def complete(session: Session, query: Query) -> None:
    """What comes back is stored, and the lists that it belongs in show it."""

    def done(found: Listing) -> None:
        if found.trouble:
            tell(session.window, "The search online failed", found.trouble)
        elif isinstance(query.start, Topic) and not found.added:
            session.say("Found no new papers. Keep a few more, and Spinshelf will look around those")
        else:
            session.say(
                f"Found {counted(found.added, 'new paper')}" if found.cards else list_wording.note(found)
            )

    ask(session, "Finding papers", query, done)


def _ask_consent(session: Session, go: Callable[[bool], object], once: bool, question: str = "") -> None:
    def agree() -> None:
        session.change(Change(0), ops.online.set_consent, True).then(lambda _: go(False))

    def needed(profile: ops.Profile) -> tuple[list[Disclosure], bool, list[ops.privacy.PrivatePaper]]:
        disclosures = ops.online.to_agree(profile)
        private = ops.privacy.private_papers(profile) if disclosures and not once else []
        return disclosures, ops.online.may_go_online(profile), private

    def show(found: tuple[list[Disclosure], bool, list[ops.privacy.PrivatePaper]]) -> None:
        disclosures, has_the_rest, private = found
        if not disclosures or (once and has_the_rest):
            go(False)
            return
        text = (
            "Only what you are asking for is sent now. With lasting consent, these public services are also asked "
            "about your library when you look for papers."
            if once
            else "To find papers, Spinshelf asks these public services about your library."
        )
        dialog = Dialog(
            session.window,
            f"Search online for {quoted(question)}?" if question else "Find papers online?",
            f"{text} You need no account.",
            close="Stay offline",
            letters=100,
        )
        dialog.add(boxed(column(*map(_disclosed, disclosures), margins=(14, 10, 14, 10)), "panel"))
        dialog.add(held_back(session, private))
        dialog.add(aside(f"{ops.online.NEVER_SENT} You can withdraw your consent in the settings."))
        if once or has_the_rest:
            dialog.offer("Just this once" if once else "Go on without", partial(go, once), primary=False)
        dialog.offer("Agree and continue", agree).setDefault(False)
        # A stray Return must not count as consent.
        dialog.close_button.setDefault(True)
        dialog.open()

    session.tasks.run(needed).then(show)


def _disclosed(each: Disclosure) -> QLayout:
    name = Label(wording.joined([each.service, ", ".join(each.addresses)]), font=theme.strong(), wrap=True)
    return column(name, aside(wording.sentence_case(each.sent)), gap=0)


def withdraw_consent(session: Session) -> None:
    for job in [job for job in session.tasks.jobs if job.lane is not Lane.LOCAL]:
        session.tasks.cancel(job)
    session.change(Change(0), ops.online.set_consent, False)


def set_match(session: Session, paper: Paper) -> None:
    def look_up(identifier: str) -> None:
        op = partial(ops.online.set_match, paper_id=paper.id, identifier=identifier)
        with_consent(session, lambda: session.start("Looking the paper up", op, Change.PAPERS, Lane.LOOKUP))

    text = f"The DOI, PubMed id, arXiv id or OpenAlex id of {wording.named([paper])}."
    ask_text(session.window, "Match by identifier", text, "", "Match", look_up)


def doctor(session: Session) -> None:
    def show(checkups: list[Checkup]) -> None:
        dialog = Dialog(session.window, "Online services", close="Close")
        for each in checkups:
            glyph = Glyph("check", "good") if each.healthy else Glyph("warning", "danger")
            verdict = f"{each.service} {'works' if each.healthy else 'has a problem'}"
            dialog.add(
                row(glyph, column(Label(verdict, font=theme.strong()), aside(each.detail), gap=0), gap=12)
            )
        dialog.open()

    session.start("Checking the services", ops.online.doctor, Change(0), Lane.ONLINE).then(show)


def _tell_ending(session: Session, report: FetchReport) -> None:
    outcome = report.outcome
    asked = report.matched + report.doubtful + report.unmatched - report.held_back
    found = f"Found {counted(report.added, 'new paper')}"
    found += f"; {report.matched:,} of the {asked:,} in your library are known online" if asked > 0 else ""
    found += f". {only_a_part(outcome.capped).removesuffix('.')}" if outcome.capped else ""
    is_thin = report.matched < asked / 2
    if outcome.ending is Ending.FINISHED and not (outcome.skipped or is_thin):
        session.say(found)
        return
    if QApplication.activeModalWidget():
        session.say(STOPPED.get(outcome.ending, found), ("More", partial(_tell_ending, session, report)))
        return
    if outcome.ending is Ending.FINISHED and is_thin:
        advice = (
            "Recommendations are better for papers whose citations are known. Add DOIs to your entries, or "
            "match the papers that matter most by hand."
        )
        dialog = Dialog(
            session.window, "Few of your papers were found", f"{found}.\n\n{advice}", close="Close"
        )
        dialog.offer("Review matches", partial(session.visit, View.MATCHES))
    else:
        title = STOPPED.get(outcome.ending, "A part was left out")
        dialog = Dialog(session.window, title, f"{outcome.message}\n\n{found}.", close="Close")
    dialog.add(*map(notice, outcome.skipped))
    dialog.open()
