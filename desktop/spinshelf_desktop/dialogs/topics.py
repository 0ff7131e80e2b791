"""Choosing topics from the library's clusters, collections and tags."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTreeWidgetItem

from spinshelf_desktop.dialogs.frame import Dialog, add_line, table
from spinshelf_desktop.session import Change, Session, View
from spinshelf_desktop.widgets.basics import aside, tabs
from spinshelf_desktop.widgets.filters import SearchField
from spinshelf_desktop.work.catalogue import Names
from spinshelf_desktop.work.tasks import Latest
from spinshelf_engine import ops
from spinshelf_engine.domain.topics import Topic
from spinshelf_engine.domain.wording import counted

_PROPOSED, _COLLECTIONS, _TAGS = range(3)
_NONE = (
    "There are too few papers to propose topics from.",
    "Your library has no collections.",
    "Your library has no tags.",
)
_HINT = "You can also select papers in the library, and press T."


class TopicsDialog(Dialog):
    def __init__(self, session: Session, names: Names) -> None:
        super().__init__(
            session.window, "Add topics", "Each topic gets its own list, and its share of For you."
        )
        self._session = session
        self._lines: list[tuple[int, QTreeWidgetItem, Callable[[ops.Profile], Topic]]] = []
        self._proposing = True
        self.tabs = tabs("Kind of topic", "Proposed", "Collections", "Tags")
        self._search = SearchField("Search")
        self.table = table("Topics to add", "Name", "Papers")
        self.table.header().setStretchLastSection(False)
        self.table.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self._hint = aside("")
        self.add(self.tabs, self._search, self.table, self._hint)
        self._add = self.offer("Add", self._create)
        for name, size in names.collections.items():
            self._list(_COLLECTIONS, name, size, partial(ops.topics.create_topic, name=name, collection=name))
        for name, size in names.tags.items():
            self._list(_TAGS, name, size, partial(ops.topics.create_topic, name=name, tag=name))
        self.tabs.currentChanged.connect(self._show_part)
        self._search.textChanged.connect(self._show_part)
        self._search.left.connect(self.table.setFocus)
        self.table.itemChanged.connect(self._count)
        query = Latest(session.tasks)
        query.ask(ops.topics.propose_topics).then(self._propose)
        self.finished.connect(lambda: query.drop())
        self._show_part()
        self._count()

    def _propose(self, proposed: list[ops.topics.ProposedTopic]) -> None:
        self._proposing = False
        for each in proposed:
            self._list(
                _PROPOSED,
                each.name,
                len(each.papers),
                partial(
                    ops.topics.create_topic, name=each.name, paper_ids=[paper.id for paper in each.papers]
                ),
            )
        self._show_part()

    def _list(self, part: int, name: str, size: int, create: Callable[[ops.Profile], Topic]) -> None:
        if all(topic.name.casefold() != name.casefold() for topic in self._session.snapshot.topics):
            line = add_line(self.table, name, f"{size:,}")
            line.setCheckState(0, Qt.CheckState.Unchecked)
            self._lines.append((part, line, create))

    def _show_part(self) -> None:
        shown, words = self.tabs.currentIndex(), self._search.text().casefold()
        for part, line, _ in self._lines:
            line.setHidden(part != shown or words not in line.text(0).casefold())
        if shown == _PROPOSED and self._proposing:
            self._hint.setText("Looking for clusters in your library…")
        else:
            self._hint.setText(_HINT if any(part == shown for part, _, _ in self._lines) else _NONE[shown])

    def _ticked(self) -> list[Callable[[ops.Profile], Topic]]:
        return [create for _, line, create in self._lines if line.checkState(0) is Qt.CheckState.Checked]

    def _count(self) -> None:
        number = len(self._ticked())
        self._add.setEnabled(number > 0)
        self._add.rename(f"Add {counted(number, 'topic')}" if number else "Add")

    def _create(self) -> None:
        session, ticked = self._session, self._ticked()
        created = session.change(Change.TOPICS, lambda profile: [create(profile) for create in ticked])
        created.then(lambda topics: session.visit(View.TOPIC, topics[0]))
