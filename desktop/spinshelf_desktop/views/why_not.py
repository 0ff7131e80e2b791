"""Finding any paper of the pool, so that the detail pane can explain its rank."""

from spinshelf_desktop.detail.pane import Context
from spinshelf_desktop.session import Change, Session, View
from spinshelf_desktop.views.page import CardPage
from spinshelf_desktop.widgets.cards import Card
from spinshelf_desktop.widgets.filters import SearchField
from spinshelf_engine import ops
from spinshelf_engine.domain.records import Paper


class WhyNotPage(CardPage):
    view = View.WHY_NOT
    watches = Change.PAPERS
    context = Context(rank_first=True)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.mark_ratings()
        self.search = self._words = SearchField("Title, author or DOI of the paper that you expected")
        self._words.textChanged.connect(self.reload_from_top)
        self._words.left.connect(self.list.setFocus)
        self.subtitle.setText("Where any paper ranks for you, and why")
        self.arrange((), self._words)

    def take_focus(self) -> None:
        self._words.setFocus()

    def reload(self) -> None:
        self.load(self._show, _search, self._words.text())

    def _show(self, papers: list[Paper]) -> None:
        self.show_cards(
            [Card(paper, section="Already in your library" if paper.in_library else "") for paper in papers]
        )
        if not self._words.text().strip():
            self.show_empty(
                "search",
                "Missing a paper?",
                "Search for it to see its rank, and what counts for and against it.",
            )
        elif not papers:
            text = "Only papers from your metadata files, your colleagues and online searches can be recommended."
            self.show_empty(
                "search",
                "Spinshelf does not know this paper",
                text,
                self.way_to(View.SOURCES),
            )


def _search(profile: ops.Profile, words: str) -> list[Paper]:
    if not words.strip():
        return []
    owned = sorted(ops.search.search_library(profile, words))[:10]
    return ops.search.search_pool(profile, words) + ops.papers.papers_by_id(profile, owned)
