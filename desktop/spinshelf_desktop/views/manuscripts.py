"""Checking a manuscript's references."""

from functools import partial
from pathlib import Path
from typing import TypeAlias

from PySide6.QtWidgets import QMenu, QWidget

from spinshelf_desktop.commands import manuscripts, online, sharing
from spinshelf_desktop.detail.pane import Context
from spinshelf_desktop.dialogs.frame import Dialog, add_line, table
from spinshelf_desktop.session import Change, Place, Session, View
from spinshelf_desktop.views.page import CardPage
from spinshelf_desktop.widgets.basics import Button, figures, menu_button, notice, offer, tabs
from spinshelf_desktop.widgets.cards import Card
from spinshelf_desktop.widgets.layout import boxed, column, refill
from spinshelf_desktop.work.child import Bug
from spinshelf_desktop.work.tasks import Job, Lane
from spinshelf_engine import ops
from spinshelf_engine.domain.errors import Cancelled
from spinshelf_engine.domain.records import Paper
from spinshelf_engine.domain.wording import counted, listed

Manuscript: TypeAlias = ops.manuscript.Manuscript
Check: TypeAlias = ops.manuscript.ManuscriptCheck

_TABS = {
    "In library": "Nothing else in your library is linked to these references.",
    "Elsewhere": "Spinshelf knows no other paper that is linked to these references.",
    "Cited": "",
}


class ManuscriptsPage(CardPage):
    view = View.MANUSCRIPTS
    watches = Change.ORDER
    """Announced by a restore, after which a check may have to start again."""
    context = Context(origin="Your references")

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.mark_ratings()
        self._known: list[Manuscript] = []
        self._shown: Manuscript | None = None
        self._results: dict[Manuscript, Check | Exception] = {}
        self._jobs: dict[Manuscript, Job[Check]] = {}
        self._is_due = False
        """Any of a manuscript's files may have changed, so a visit checks again, behind the last result."""
        self._more = menu_button("Manuscript actions", self._fill_menu)
        self._coverage = column()
        self.tabs = tabs("Part of the check", *_TABS)
        self.tabs.currentChanged.connect(self.reload_from_top)
        self._choose = partial(manuscripts.choose, session)
        self.arrange(
            (Button("Check another…", self._choose, "add", "icon"), self._more),
            self._coverage,
            self.tabs,
        )

    @property
    def check(self) -> Check | None:
        result = self._results.get(self._shown) if self._shown else None
        return result if isinstance(result, Check) else None

    def enter(self, place: Place, returning: bool = False) -> None:
        self._is_due = not returning
        if isinstance(place.subject, Manuscript) and not returning:
            self._shown = place.subject
        super().enter(place, returning)

    def receive(self, path: Path) -> None:
        manuscripts.choose(self.session, path)

    def paper_at_hand(self, paper_id: int) -> Paper | None:
        references = self.check.references if self.check else []
        return next((each.paper for each in references if each.paper.id == paper_id), None)

    def reload(self) -> None:
        self.load(self._show, ops.manuscript.manuscripts)

    def _show(self, known: list[Manuscript]) -> None:
        self._known = known
        self._shown = shown = self._shown if self._shown in known else next(iter(known), None)
        self._more.setVisible(bool(known))
        self.controls.setVisible(self.check is not None)
        self.subtitle.setText("")
        if shown is None:
            text = (
                "Choose a Word, LibreOffice, LaTeX, Markdown, Typst or PDF manuscript, or a file of its references. "
                "Spinshelf finds what you have not cited yet, and any retracted or duplicate references."
            )
            self.show_empty(
                "manuscript", "Check a manuscript’s references", text, ("Choose a file…", self._choose)
            )
            return
        if self._is_due and not self.check:
            self._results.pop(shown, None)
        result = self._results.get(shown)
        is_wanted = self._is_due or result is None or shown in self._jobs
        # A restore ends jobs without a reply.
        if is_wanted and self._jobs.get(shown) not in self.session.tasks.jobs:
            self._start(shown)
        self._is_due = False
        if isinstance(result, Check):
            self._show_check(shown, result)
        elif result is None:
            self.show_empty("later", "Checking the references…", _name(shown))
        elif isinstance(result, ops.manuscript.NoBibliography):
            self.show_empty(
                "manuscript",
                "Where are its references?",
                str(result),
                ("Choose the .bib file…", partial(manuscripts.choose_bibliography, self.session, shown)),
                ("Remove from the list", self._forget),
            )
        else:
            icon, title = (
                ("manuscript", "The check was cancelled")
                if isinstance(result, Cancelled)
                else ("warning", "The check failed")
            )
            self.show_empty(
                icon,
                title,
                str(result),
                ("Check again", self._check_again),
                ("Remove from the list", self._forget),
            )

    def _start(self, manuscript: Manuscript, look_up: bool = False) -> None:
        def ended(result: Check | Exception) -> None:
            del self._jobs[manuscript]
            before, self._results[manuscript] = self._results.get(manuscript), result
            if isinstance(result, Bug):
                self.session.tasks.failed.emit(result)
            if manuscript == self._shown:
                if isinstance(result, Check) and not isinstance(before, Check):
                    self.tabs.setCurrentIndex(
                        min((0 if p.in_library else 1 for p in result.suggestions.papers), default=2)
                    )
                    self.from_top = True
                if self.isVisible():
                    self.reload()

        if (old := self._jobs.get(manuscript)) and old in self.session.tasks.jobs:
            old.dropped = True
            self.session.tasks.cancel(old)
        cited = Path(manuscript.cited) if manuscript.cited else None
        op = partial(ops.manuscript.check_manuscript, bib=Path(manuscript.bib), cited=cited, online=look_up)
        touched, lane = (Change.PAPERS, Lane.ONLINE) if look_up else (Change(0), Lane.LOCAL)
        self._jobs[manuscript] = self.session.start("Checking a manuscript", op, touched, lane)
        self._jobs[manuscript].then(ended).otherwise(ended)

    def _check_again(self, look_up: bool = False) -> None:
        if self._shown:
            self._results.pop(self._shown, None)
            self._start(self._shown, look_up)
            self.reload()

    def _look_up(self) -> None:
        online.with_consent(self.session, partial(self._check_again, look_up=True))

    def _show_check(self, manuscript: Manuscript, check: Check) -> None:
        again = " · checking again…" if manuscript in self._jobs else ""
        self.subtitle.setText(f"What {_name(manuscript)} does not cite yet{again}")
        counts = {"entries": check.records, "known": check.matched}
        # "0 retracted" is a claim about every reference.
        if check.retracted or not check.unchecked:
            counts["retracted"] = len(check.retracted)
        if check.unchecked:
            counts["not checked for retraction"] = check.unchecked
        if check.duplicates:
            counts["duplicated"] = len(check.duplicates)
        refill(self._coverage, boxed(column(figures(counts), self._warning(check), self._offer(check))))
        parts = [
            [Card.of(each) for each in check.suggestions.cards if each.paper.in_library],
            [Card.of(each) for each in check.suggestions.cards if not each.paper.in_library],
            _references(check),
        ]
        for place, (caption, cards) in enumerate(zip(_TABS, parts, strict=True)):
            self.tabs.setTabText(place, f"{caption}  {len(cards)}")
        part = self.tabs.currentIndex()
        self.show_cards(parts[part])
        if not parts[part]:
            self.show_empty(
                "check",
                "Nothing to suggest",
                list(_TABS.values())[part],
                *([("Find papers", self._look_up)] if part == 1 else []),
            )

    def _offer(self, check: Check) -> QWidget | None:
        if not (check.trouble or check.is_worth_looking_up):
            return notice(" ".join(check.remarks)) if check.remarks else None
        look_up = Button("Look up online…", self._look_up, look="link")
        if check.trouble:
            return notice(f"The look-up did not finish. {check.trouble}", look_up, tone="danger")
        text = "Check for retractions and find related papers. Your text is never sent."
        return notice(" ".join([*check.remarks, text]), look_up)

    def _warning(self, check: Check) -> QWidget | None:
        faults = _faults(check)
        if not faults:
            return None

        def show() -> None:
            dialog = Dialog(self.session.window, "To fix in the references", close="Close", letters=96)
            lines = table("Faults", "Entry", "Fault")
            for fault in faults:
                add_line(lines, *fault)
            lines.setColumnWidth(0, 220)
            dialog.add(lines)
            dialog.open()

        return notice(
            f"{counted(len(faults), 'thing')} to fix in the references.",
            Button("Show", show, look="link"),
            tone="danger",
        )

    def _fill_menu(self, menu: QMenu) -> None:
        offer(menu, "Check again", self._check_again)
        offer(menu, "Look up online…", self._look_up)
        if self.selected():
            known = [card.paper.id for card in self.list.cards if card.paper.id > 0]
            sharing.fill_export_menu(self.session, lambda: known, menu.addMenu("Export this list"))
        offer(menu, "Remove from the list", self._forget)
        menu.addSeparator()
        for other in self._known:
            if other != self._shown:
                offer(menu, f"Show {_name(other)}", partial(self.session.visit, self.view, other))

    def _forget(self) -> None:
        if self._shown:
            self.session.tasks.run(ops.manuscript.forget_manuscript, self._shown)
            self.reload()


def _name(manuscript: Manuscript) -> str:
    return Path(manuscript.cited or manuscript.bib).name


def _references(check: Check) -> list[Card]:
    def card(reference: ops.manuscript.Reference) -> Card:
        keys = listed(reference.keys)
        if reference.retracted:
            icon, state = "warning", "retracted"
        elif len(reference.keys) > 1:
            icon, state = "warning", "listed more than once"
        elif reference.published_as:
            icon, state = "warning", reference.published_note
        elif reference.checked:
            icon, state = "check", "not retracted"
        elif reference.private:
            icon, state = "info", "not looked up, since nothing shows that it is published"
        else:
            icon, state = (
                "info",
                "not checked for retraction" if reference.matched else "not known, so not checked",
            )
        return Card(reference.paper, note=f"{keys} · {state}", icon=icon)

    return sorted(map(card, check.references), key=lambda each: ("warning", "info", "check").index(each.icon))


def _faults(check: Check) -> list[tuple[str, str]]:
    return [
        *((listed(each.keys), f"Retracted: {each.paper.record.title}") for each in check.retracted),
        *((listed(each.keys), f"The same paper: {each.paper.record.title}") for each in check.duplicates),
        *((listed(each.keys), each.published_note) for each in check.since_published),
        *((key, "Cited in the text, but not in the file") for key in check.missing_keys),
        *((problem.where, problem.why) for problem in check.problems),
    ]
