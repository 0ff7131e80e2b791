"""Where the papers come from."""

from functools import partial

from msgspec import Struct
from PySide6.QtWidgets import QComboBox, QLayout, QMenu, QWidget

from spinshelf_desktop.commands import online, sharing, sources
from spinshelf_desktop.dialogs.private import held_back
from spinshelf_desktop.look import theme, wording
from spinshelf_desktop.session import Change, Session, View
from spinshelf_desktop.views.page import SIDE, Page
from spinshelf_desktop.widgets.basics import (
    Button,
    Callback,
    Chooser,
    Glyph,
    Line,
    aside,
    heading,
    menu_button,
    notice,
    offer,
)
from spinshelf_desktop.widgets.layout import STRETCH, Part, Scroller, boxed, column, row
from spinshelf_engine import ops
from spinshelf_engine.domain.online import Ending, Outcome
from spinshelf_engine.domain.records import Role
from spinshelf_engine.domain.sources import Source, SourceKind
from spinshelf_engine.domain.wording import counted

_ICONS = {
    SourceKind.ZOTERO: "zotero",
    SourceKind.ZOTERO_GROUP: "people",
    SourceKind.ONLINE: "online",
    SourceKind.PASTED: "copy",
}
_GROUP_ROLES: dict[str, str] = {
    Role.LIBRARY: "Part of my library",
    Role.COLLEAGUE: "A colleague",
    Role.IGNORED: "Ignored",
}


class Linked(Struct, frozen=True):
    sources: list[ops.linking.LinkedSource]
    last_fetch: Outcome | None
    private: list[ops.privacy.PrivatePaper]


class SourcesPage(Page):
    view = View.SOURCES
    watches = Change.PAPERS
    has_detail = False

    def __init__(self, session: Session) -> None:
        self._scroller = Scroller("Sources")
        super().__init__(session, self._scroller)
        self.subtitle.setText(
            "Spinshelf follows linked files and Zotero as they change, and never writes to them"
        )
        self.setMaximumWidth(self.fontMetrics().horizontalAdvance("0") * 160)
        merges = Button("Merged papers", partial(session.visit, View.MERGES), "similar", "quiet")
        self.arrange((merges, Button("Sync now", session.sync_wanted.emit, "sync", "quiet")))

    def reload(self) -> None:
        self.load(self._show, _linked)

    def _show(self, linked: Linked) -> None:
        def section(
            title: str, text: str, roles: tuple[Role, ...], *commands: tuple[str, Callback], far: bool = False
        ) -> QLayout:
            rows = (
                self._row(each)
                for each in linked.sources
                if each.source.role in roles and (each.source.kind is SourceKind.ONLINE) == far
            )
            top = row(
                column(heading(title), aside(text), gap=1), *(Button(*command) for command in commands), gap=6
            )
            top.setStretch(0, 1)
            return column(top, *rows)

        session = self.session
        fetching = section(
            "Online",
            "Citations, abstracts and new papers from public services. Nothing is sent without your consent.",
            tuple(Role),
            ("Review matches", partial(session.visit, View.MATCHES)),
            ("Find papers…", partial(online.fetch, session)),
            far=True,
        )
        if last := linked.last_fetch:
            failed = last.ending in (Ending.NETWORK, Ending.SERVICE, Ending.KEY)
            fetching.addWidget(
                notice(
                    f"Last search, {wording.day(last.at)}: {last.message}", tone="danger" if failed else ""
                )
            )
        if private := held_back(session, linked.private):
            fetching.addWidget(private)
        self._scroller.fill(
            column(
                section(
                    "Your library",
                    "The papers that you have. They shape your recommendations.",
                    (Role.LIBRARY, Role.IGNORED),
                    ("Paste…", partial(sources.paste, session)),
                    ("Add PDFs…", partial(sources.import_folder, session)),
                    ("Link Zotero…", partial(sources.link_zotero, session)),
                    ("Import a file…", partial(sources.import_file, session)),
                ),
                section(
                    "Papers to choose from",
                    "Files of papers that you might read, such as a conference’s proceedings.",
                    (Role.POOL,),
                    ("Add a file…", partial(sources.add_to_pool, session)),
                ),
                section(
                    "Colleagues",
                    "Spinshelf recommends from what they read, and names them.",
                    (Role.COLLEAGUE,),
                    ("Share mine…", partial(sharing.share_library, session)),
                    ("Link a file…", partial(sources.add_colleague, session)),
                ),
                fetching,
                STRETCH,
                gap=28,
                margins=(SIDE, 12, 7, 24),
            )
        )
        self.show_content()

    def _row(self, linked: ops.linking.LinkedSource) -> QWidget:
        source = linked.source
        read = f"read {wording.day(source.synced_at)}" if source.synced_at else ""
        place = source.location if source.kind.is_on_disk else "Zotero group" if source.parent_id else ""
        about = Line(
            wording.joined([counted(linked.records, "paper"), read, place]), "muted", theme.font(0.93)
        )
        control: Part = (
            self._role_chooser(source)
            if source.parent_id
            else menu_button(f"Actions for {source.name}", partial(self._fill_menu, source))
        )
        top = row(
            Glyph(_ICONS.get(source.kind, "file"), size=20),
            column(Line(source.name, font=theme.strong()), about, gap=0),
            control,
            gap=14,
        )
        top.setStretch(1, 1)
        trouble = notice(source.trouble, tone="danger") if source.trouble else None
        return boxed(column(top, trouble, margins=(16, 10, 10, 10)), "panel")

    def _role_chooser(self, group: Source) -> QComboBox:
        roles = Chooser(f"What {group.name} is to you", _GROUP_ROLES)
        roles.show_value(group.role)
        roles.activated.connect(
            lambda: sources.set_group_role(self.session, group, Role(roles.currentData()))
        )
        return roles

    def _fill_menu(self, source: Source, menu: QMenu) -> None:
        if source.kind.is_on_disk:
            offer(menu, "Read again, with a report", partial(sources.read_again, self.session, source))
            if any(
                each.trouble
                for each in self.session.snapshot.sources
                if source.id in (each.id, each.parent_id)
            ):
                offer(
                    menu,
                    "Remove the papers that it no longer has…",
                    partial(sources.apply_removals, self.session, source),
                )
        offer(menu, "Unlink…", partial(sources.unlink, self.session, source))


def _linked(profile: ops.Profile) -> Linked:
    # A review lists its own searches, and nothing here can change them.
    linked = [each for each in ops.linking.sources(profile) if each.source.kind is not SourceKind.SEARCH]
    return Linked(linked, ops.online.last_fetch(profile), ops.privacy.private_papers(profile))
