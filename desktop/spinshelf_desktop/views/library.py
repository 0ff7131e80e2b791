"""The library, or one topic's part of it, as a sortable table."""

from functools import partial

from PySide6.QtWidgets import QMenu

from spinshelf_desktop.commands import sharing, sources, topics
from spinshelf_desktop.look import wording
from spinshelf_desktop.session import Change, Place, Session, View
from spinshelf_desktop.views.page import Page
from spinshelf_desktop.widgets.basics import Button, menu_button, offer
from spinshelf_desktop.widgets.cards import Card
from spinshelf_desktop.widgets.filters import FilterBar
from spinshelf_desktop.widgets.table import PaperTable
from spinshelf_desktop.work import catalogue
from spinshelf_engine import ops
from spinshelf_engine.domain.wording import counted, quoted


class LibraryPage(Page):
    view = View.LIBRARY
    watches = Change.PAPERS | Change.RATINGS | Change.TOPICS

    def __init__(self, session: Session) -> None:
        table = PaperTable()
        super().__init__(session, table)
        self.table, self.model = table, table.source
        table.selectionModel().selectionChanged.connect(self.chosen)
        table.horizontalHeader().sortIndicatorChanged.connect(self.reload)
        self._catalogue = catalogue.Catalogue()
        self._wanted: int | None = None
        self.filters = FilterBar("Search your library")
        self.search = self.filters.words
        self.filters.changed.connect(self.reload)
        self.filters.words.left.connect(self.take_focus)
        self.filters.toggle.clicked.connect(self._suggest_names)
        export = partial(sharing.fill_export_menu, session, lambda: [paper.id for paper in self.model.papers])
        self._export = menu_button("Export", export, "export", "quiet")
        self._take_out = Button("Remove from the topic", self._remove_from_topic, look="link")
        add = menu_button("Add", self._fill_add_menu, "add", "quiet")
        self.arrange((add, self._export), self.filters, beside=self._take_out)

    def selected(self) -> list[Card]:
        return [Card(paper) for paper in self.table.selected()]

    def enter(self, place: Place, returning: bool = False) -> None:
        self._wanted = place.paper_id
        if place.paper_id is not None and not returning:
            self.filters.clear()
        super().enter(place, returning)
        self._take_out.setVisible(self.topic is not None)
        self.title.setText(f"Papers in {quoted(self.topic.name)}" if self.topic else self.view)

    def reload(self) -> None:
        topic, filters, (column, descending) = self.topic, self.filters.filters(), self.table.sorting

        def listing(profile: ops.Profile) -> catalogue.Listing:
            among = {paper.id for paper in ops.topics.topic_papers(profile, topic)} if topic else None
            return self._catalogue.listing(profile, filters, among, column, descending)

        self.load(self._show, listing)

    def _show(self, listing: catalogue.Listing) -> None:
        shown, whole = len(listing.papers), counted(listing.total, "paper")
        whole += f" in {quoted(wording.isolated(self.topic.name))}" if self.topic else ""
        self.subtitle.setText(whole if shown == listing.total else f"{shown:,} of {whole}")
        self.controls.setVisible(listing.total > 0)
        self._export.setEnabled(shown > 0)
        if listing.papers != self.model.papers or self._wanted is not None:
            self.table.show_papers(listing.papers, self._wanted)
            self._wanted = None
        if shown:
            self.show_content()
        elif listing.total:
            self.show_empty(
                "search",
                "No paper matches",
                "Search covers titles, authors, venues, years, tags, abstracts and whole DOIs.",
                ("Clear the search", self.filters.clear),
            )
        else:
            self.show_no_library("library", "Drop a library file or PDFs here, or link Zotero.")

    def _remove_from_topic(self) -> None:
        if self.topic and (papers := self.table.selected()):
            topics.remove_papers(self.session, self.topic, [paper.id for paper in papers])

    def _suggest_names(self) -> None:
        self.session.tasks.run(catalogue.names).then(
            lambda names: self.filters.suggest(names.authors, names.venues, names.tags)
        )

    def _fill_add_menu(self, menu: QMenu) -> None:
        offer(menu, "Import a file…", partial(sources.import_file, self.session))
        offer(menu, "Add a folder of PDFs…", partial(sources.import_folder, self.session))
        offer(menu, "Link Zotero…", partial(sources.link_zotero, self.session))
        offer(menu, "Paste DOIs or entries…", partial(sources.paste, self.session))
