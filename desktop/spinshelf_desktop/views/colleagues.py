"""What the user's colleagues read."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QSignalBlocker

from spinshelf_desktop.commands import sharing, sources
from spinshelf_desktop.session import Change, Session, View
from spinshelf_desktop.views.page import CardPage
from spinshelf_desktop.widgets.basics import Button, Chooser
from spinshelf_desktop.widgets.cards import Card
from spinshelf_desktop.widgets.layout import STRETCH, row
from spinshelf_engine import ops
from spinshelf_engine.domain.records import Paper, Role
from spinshelf_engine.domain.wording import counted


class ColleaguesPage(CardPage):
    view = View.COLLEAGUES
    watches = Change.PAPERS | Change.RATINGS

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.list.setUniformItemSizes(True)
        self.mark_ratings()
        self.who = Chooser("Colleague")
        self.who.setMinimumContentsLength(24)
        self.who.currentIndexChanged.connect(self.reload_from_top)
        self._add = partial(sources.add_colleague, session)
        share = Button("Share mine…", partial(sharing.share_library, session), "export", "quiet")
        share.setToolTip("Saves your library as a file for a colleague, with no notes, paths or dismissals.")
        unlink = Button("Unlink…", self._unlink, look="quiet")
        self.arrange(
            (Button("Link a file…", self._add, "add", "quiet"), share), row(self.who, unlink, STRETCH)
        )

    def receive(self, path: Path) -> None:
        sources.add_colleague(self.session, path)

    def reload(self) -> None:
        self.load(self._show, _libraries, self.who.currentText())

    def _show(self, found: tuple[list[str], str, list[Paper]]) -> None:
        names, name, papers = found
        with QSignalBlocker(self.who):
            self.who.clear()
            self.who.addItems(names)
            self.who.setCurrentText(name)
        self.controls.setVisible(bool(names))
        shared = sum(paper.in_library for paper in papers)
        self.subtitle.setText(
            f"{counted(len(papers), 'paper')}, {shared:,} of them also yours" if names else ""
        )
        self.show_cards([self._card(paper) for paper in papers])
        if not papers:
            text = (
                "Link a colleague’s library file, or make a Zotero group a colleague under Sources. Their papers "
                "become candidates, and the reasons name them."
            )
            offers = ("Link a file…", self._add), self.way_to(View.SOURCES)
            self.show_empty(
                "people", "This library is empty" if names else "Read along with your lab", text, *offers
            )

    def _card(self, paper: Paper) -> Card:
        if paper.in_library:
            return Card(paper, note="Also in your library", icon="library")
        return Card(paper, note="Not in your library", icon="people")

    def _unlink(self) -> None:
        theirs = (Role.COLLEAGUE, self.who.currentText())
        linked = self.session.snapshot.sources
        sources.unlink(self.session, *(source for source in linked if (source.role, source.name) == theirs))


def _libraries(profile: ops.Profile, wanted: str) -> tuple[list[str], str, list[Paper]]:
    """Every colleague's name, and one colleague's papers with the newest that the user lacks first."""
    names = sorted(ops.papers.colleagues(profile), key=str.casefold)
    name = wanted if wanted in names else next(iter(names), "")
    papers = ops.papers.colleague_papers(profile, name)
    return names, name, sorted(papers, key=lambda paper: (paper.in_library, -(paper.record.year or 0)))
