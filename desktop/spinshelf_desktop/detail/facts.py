"""What is known of a paper: its heading, abstract, tags and sources."""

import html
import re
from collections.abc import Collection, Iterable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QLayout, QWidget

from spinshelf_desktop.commands import sources
from spinshelf_desktop.look import theme, wording
from spinshelf_desktop.session import Session, View
from spinshelf_desktop.widgets.basics import (
    Button,
    Callback,
    Line,
    Links,
    Marked,
    Selectable,
    aside,
    heading,
    notice,
)
from spinshelf_desktop.widgets.layout import STRETCH, column, refill, row
from spinshelf_engine import ops
from spinshelf_engine.domain.lists import Named
from spinshelf_engine.domain.preferences import Facet
from spinshelf_engine.domain.records import Paper


class Heading(QWidget):
    """The title, who wrote it and where, and the whole abstract."""

    def __init__(self, session: Session, show_citers: Callback) -> None:
        super().__init__()
        self._session, self._show_citers = session, show_citers
        self._text = ""
        self._lit: Collection[str] = ()
        self._notices = column()
        self._title = Selectable("", font=theme.strong(1.28))
        self._authors = Links("Authors", ", ")
        self._where = Links("Venue and citations", " · ", tone="muted", font=theme.font(0.95))
        self._abstract = Marked(self._marked)
        self._abstract.setContentsMargins(0, 7, 0, 0)
        self.setLayout(column(self._notices, self._title, self._authors, self._where, self._abstract, gap=5))

    def show_paper(self, paper: Paper) -> None:
        record = paper.record
        refill(
            self._notices,
            notice("This paper has been retracted.", tone="danger") if record.retracted else None,
        )
        self._title.setText(wording.shortened(wording.title(record), 500))
        authors = _linked(self._session, paper, Facet.AUTHOR, (person.name for person in record.authors))
        self._authors.show_parts(authors or [(person.name, None) for person in record.editors])
        self._where.show_parts(
            [
                *_linked(self._session, paper, Facet.VENUE, [record.venue]),
                (str(record.year or ""), None),
                (wording.citations(record), self._show_citers),
                ("Open access" if record.open_access_url else "", None),
            ]
        )
        self._text = record.abstract
        self.light(())

    def light(self, words: Collection[str]) -> None:
        """Marks them in the abstract."""
        self._lit = words
        self._abstract.redraw()

    def _marked(self) -> str:
        words = "|".join(re.escape(word) for word in sorted(self._lit, key=len, reverse=True))
        pieces = re.split(rf"\b((?:{words})s?)\b", self._text, flags=re.IGNORECASE) if words else [self._text]
        marked = "".join(
            f'<span style="background: {theme.scheme().lit}">{piece}</span>' if place % 2 else piece
            for place, piece in enumerate(html.escape(wording.breakable(piece)) for piece in pieces)
        )
        return marked and f'<div style="line-height: 108%">{marked}</div>'


def particulars(
    session: Session, paper: Paper, said: tuple[ops.papers.SourceRecord, ...], is_removable: bool
) -> QLayout:
    record = paper.record
    layout = column(gap=14)
    if record.tags:
        tags = Links("Keywords", " · ", most=14, tone="muted")
        layout.addLayout(column(heading("Keywords"), tags, gap=3))
        tags.show_parts(_linked(session, paper, Facet.TAG, record.tags))
    for name, text in (("Collections", wording.joined(record.collections)), ("DOI", record.doi)):
        if text:
            layout.addLayout(column(heading(name), Selectable(text, "muted"), gap=3))
    if said:
        layout.addLayout(_provenance(session, said))
    if is_removable:
        remove = Button("Remove from my library…", partial(sources.remove, session, paper), look="link")
        layout.addLayout(row(remove, STRETCH))
    return layout


def _linked(
    session: Session, paper: Paper, facet: Facet, names: Iterable[str]
) -> list[tuple[str, Callback | None]]:
    # A manuscript's reference that is stored nowhere has a negative id, and leads nowhere.
    return [
        (name, partial(session.visit, View.LINKED, Named(paper.id, facet, name)) if paper.id > 0 else None)
        for name in names
    ]


def _provenance(session: Session, said: tuple[ops.papers.SourceRecord, ...]) -> QLayout:
    """Where the paper came from. Merged records are spelled out, so that a wrong merge can be seen."""
    layout = column(heading("Merged from" if len(said) > 1 else "Source"), gap=3)
    for each in said:
        name = Line(
            wording.joined([each.source.name, Path(each.record.file).name or each.record.key]),
            "" if len(said) > 1 else "muted",
        )
        if len(said) == 1:
            layout.addWidget(name)
            continue
        separate = Button("Separate", partial(sources.separate, session, each.record_id), look="link")
        separate.setToolTip("This record is a different paper.")
        layout.addLayout(
            column(row(name, STRETCH, separate), aside(wording.described(each.record)), 4, gap=0)
        )
    return layout
