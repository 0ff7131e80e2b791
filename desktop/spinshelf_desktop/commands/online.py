"""Finding papers online. Nothing is sent before the user has seen what, and to whom."""

from functools import partial

from spinshelf_desktop.dialogs.frame import Dialog, ask_text
from spinshelf_desktop.look import theme, wording
from spinshelf_desktop.session import Change, Session
from spinshelf_desktop.widgets.basics import Callback, Glyph, Label, aside, notice
from spinshelf_desktop.widgets.layout import boxed, column, row
from spinshelf_desktop.work import jobs
from spinshelf_desktop.work.child import JobProgress
from spinshelf_desktop.work.tasks import Lane
from spinshelf_engine import ops
from spinshelf_engine.domain.online import RECOMMENDATIONS_UPDATED, Checkup, Disclosure, Ending, FetchReport
from spinshelf_engine.domain.records import Paper
from spinshelf_engine.domain.wording import counted

STOPPED = {
    Ending.BUDGET: "Today’s allowance is spent",
    Ending.NETWORK: "The network could not be reached",
    Ending.SERVICE: "A service failed",
    Ending.KEY: "OpenAlex refused the key",
    Ending.CANCELLED: "The search was stopped",
    Ending.CRASHED: "The search was interrupted",
}
_BUT_ORDER = Change.ALL & ~Change.ORDER


def fetch(session: Session) -> None:
    def stepped(step: JobProgress) -> None:
        if step.stage == RECOMMENDATIONS_UPDATED:
            session.announce(_BUT_ORDER)

    def go() -> None:
        job = session.start("Finding papers online", ops.online.fetch, _BUT_ORDER, Lane.ONLINE)
        job.then(partial(_tell_ending, session)).on_step = stepped

    if any(job.op is ops.online.fetch for job in session.tasks.jobs):
        session.say("Spinshelf is already finding papers")
    else:
        with_consent(session, go)


def with_consent(session: Session, go: Callback) -> None:
    def agree() -> None:
        session.change(Change(0), ops.online.set_consent, True).then(lambda _: go())

    def ask(disclosures: list[Disclosure]) -> None:
        text = "To find papers, Spinshelf asks these public services about your library. You need no account."
        dialog = Dialog(session.window, "Find papers online?", text, close="Stay offline", letters=84)
        for each in disclosures:
            name = Label(
                wording.joined([each.service, ", ".join(each.addresses)]), font=theme.strong(), wrap=True
            )
            dialog.add(
                boxed(
                    column(name, aside(wording.sentence_case(each.sent)), gap=2, margins=(14, 10, 14, 10)),
                    "panel",
                )
            )
        dialog.add(notice(f"{ops.online.NEVER_SENT} You can withdraw your consent in the settings."))
        # A stray Return must not count as consent.
        dialog.offer("Agree and continue", agree).setDefault(False)
        dialog.open()

    needed = session.tasks.run(
        lambda profile: [] if ops.online.has_consent(profile) else ops.online.disclosures()
    )
    needed.then(lambda disclosures: ask(disclosures) if disclosures else go())


def withdraw_consent(session: Session) -> None:
    for job in [job for job in session.tasks.jobs if job.lane is Lane.ONLINE]:
        session.tasks.cancel(job)
    session.change(Change(0), ops.online.set_consent, False)


def set_match(session: Session, paper: Paper) -> None:
    def look_up(identifier: str) -> None:
        op = partial(ops.online.set_match, paper_id=paper.id, identifier=identifier)
        with_consent(session, lambda: session.start("Looking the paper up", op, Change.PAPERS, Lane.ONLINE))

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

    session.start("Checking the services", jobs.doctor, Change(0), Lane.ONLINE).then(show)


def _tell_ending(session: Session, report: FetchReport) -> None:
    outcome = report.outcome
    found = f"Found {counted(report.added, 'new paper')}; {report.matched:,} of yours are matched"
    if outcome.ending is Ending.FINISHED and not outcome.skipped:
        session.say(found)
    else:
        title = STOPPED.get(outcome.ending, "A part was left out")
        dialog = Dialog(session.window, title, f"{outcome.message}\n\n{found}.", close="Close")
        dialog.add(*map(notice, outcome.skipped))
        dialog.open()
