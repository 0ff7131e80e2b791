"""Choosing topics from the library's clusters, collections and tags."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTreeWidgetItem

from spinshelf_desktop.dialogs.frame import Dialog, add_line, table
from spinshelf_desktop.look import wording
from spinshelf_desktop.session import Change, Session, View
from spinshelf_desktop.widgets.basics import aside, tabs
from spinshelf_desktop.widgets.filters import SearchField
from spinshelf_desktop.work.catalogue import Names
from spinshelf_desktop.work.tasks import Latest
from spinshelf_engine import ops
from spinshelf_engine.domain.topics import Topic
from spinshelf_engine.domain.wording import counted

Create = Callable[[ops.Profile], Topic]

_PROPOSED, _COLLECTIONS, _TAGS = range(3)
_NONE = (
    "There are too few papers to propose topics from.",
    "Your library has no collections.",
    "Your library has no tags.",
)
_HINTS = (
    "Open a proposal to see its papers, and untick any that do not belong.",
    "The topic follows the collection as it changes.",
    "The topic follows the tag as it changes.",
)


class TopicsDialog(Dialog):
    def __init__(self, session: Session, names: Names) -> None:
        super().__init__(
            session.window,
            "Add topics",
            "Each topic gets its own list, and its share of For you.",
            letters=88,
        )
        self._session = session
        self._lines: list[tuple[int, QTreeWidgetItem, Callable[[], Create]]] = []
        self._proposing = True
        self.tabs = tabs("Kind of topic", "Proposed", "Collections", "Tags")
        self._search = SearchField("Search")
        self.table = table("Topics to add", "Name", "Papers", lines=12)
        self.table.setRootIsDecorated(True)
        self.table.header().setStretchLastSection(False)
        self.table.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self._hint = aside("")
        self.add(self.tabs, self._search, self.table, self._hint)
        self._add = self.offer("Add", self._create)
        for name, size in names.collections.items():
            self._list(_COLLECTIONS, name, size, partial(_following, name, collection=name))
        for name, size in names.tags.items():
            self._list(_TAGS, name, size, partial(_following, name, tag=name))
        self.tabs.currentChanged.connect(self._show_part)
        self._search.textChanged.connect(self._show_part)
        self._search.left.connect(self.table.setFocus)
        self.table.itemChanged.connect(self._count)
        query = Latest(session.tasks)
        query.ask(ops.topics.propose_topics).then(self._propose)
        self.finished.connect(lambda: query.drop())
        self._show_part()
        self._count()

    def _propose(self, proposed: "list[ops.topics.ProposedTopic]") -> None:
        self._proposing = False
        for each in proposed:
            papers = {paper.id: QTreeWidgetItem([wording.title(paper.record)]) for paper in each.papers}
            if line := self._list(_PROPOSED, each.name, len(papers), partial(_of_ticked, each.name, papers)):
                line.setFlags(line.flags() | Qt.ItemFlag.ItemIsAutoTristate)
                for item in papers.values():
                    item.setCheckState(0, Qt.CheckState.Unchecked)
                    item.setToolTip(0, wording.tooltip(item.text(0)))
                    line.addChild(item)
        self._show_part()

    def _list(self, part: int, name: str, size: int, start: Callable[[], Create]) -> QTreeWidgetItem | None:
        if any(topic.name.casefold() == name.casefold() for topic in self._session.snapshot.topics):
            return None
        line = add_line(self.table, name, f"{size:,}")
        line.setCheckState(0, Qt.CheckState.Unchecked)
        self._lines.append((part, line, start))
        return line

    def _show_part(self) -> None:
        shown, words = self.tabs.currentIndex(), self._search.text().casefold()
        for part, line, _ in self._lines:
            line.setHidden(part != shown or words not in line.text(0).casefold())
        if shown == _PROPOSED and self._proposing:
            self._hint.setText("Looking for subjects in your library…")
        else:
            self._hint.setText(
                _HINTS[shown] if any(part == shown for part, _, _ in self._lines) else _NONE[shown]
            )

    def _ticked(self) -> list[Create]:
        return [
            start() for _, line, start in self._lines if line.checkState(0) is not Qt.CheckState.Unchecked
        ]

    def _count(self) -> None:
        number = sum(line.checkState(0) is not Qt.CheckState.Unchecked for _, line, _ in self._lines)
        self._add.setEnabled(number > 0)
        self._add.rename(f"Add {counted(number, 'topic')}" if number else "Add")

    def _create(self) -> None:
        session, ticked = self._session, self._ticked()
        created = session.change(Change.TOPICS, lambda profile: [create(profile) for create in ticked])
        created.then(lambda topics: session.visit(View.TOPIC, topics[0]))


def _following(name: str, collection: str = "", tag: str = "") -> Create:
    return partial(ops.topics.create_topic, name=name, collection=collection, tag=tag)


def _of_ticked(name: str, papers: dict[int, QTreeWidgetItem]) -> Create:
    ticked = [paper_id for paper_id, item in papers.items() if item.checkState(0) is Qt.CheckState.Checked]
    return partial(ops.topics.create_topic, name=name, paper_ids=ticked)
