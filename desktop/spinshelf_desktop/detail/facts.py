"""What is known of a paper: its heading, abstract, tags and sources."""

import html
import re
from collections.abc import Collection
from functools import partial

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QLayout, QWidget

from spinshelf_desktop.commands import sources
from spinshelf_desktop.look import theme, wording
from spinshelf_desktop.session import Session
from spinshelf_desktop.widgets.basics import Button, Line, Selectable, aside, heading, notice
from spinshelf_desktop.widgets.layout import STRETCH, column, row
from spinshelf_engine import ops
from spinshelf_engine.domain.records import Record
from spinshelf_engine.domain.wording import counted

_AUTHORS = 8
_ABSTRACT_LETTERS = 260
_TAGS = 14


class Folded(QWidget):
    """The start of a long text, and a link to the rest. Words in `lit` are marked."""

    def __init__(self, short: str, whole: str, more: str, tone: str = "", lit: Collection[str] = ()) -> None:
        super().__init__()
        self._lit = lit
        self.label = Selectable("", tone)
        self._put(short)
        layout = column(self.label, gap=1)
        if short != whole:
            self._more = Button(more, partial(self._unfold, whole), look="link")
            self._more.setFont(theme.font(0.95))
            layout.addLayout(row(self._more, STRETCH))
        self.setLayout(layout)

    def light(self, lit: Collection[str]) -> None:
        # Setting the text anew would drop what the user has selected in it.
        if lit != self._lit:
            self._lit = lit
            self._put(self._text)

    def _unfold(self, whole: str) -> None:
        self._put(whole)
        self._more.hide()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() is QEvent.Type.PaletteChange and self._lit:
            self._put(self._text)

    def _put(self, text: str) -> None:
        self._text = text
        words = "|".join(re.escape(word) for word in sorted(self._lit, key=len, reverse=True))
        pieces = re.split(rf"\b((?:{words})s?)\b", text, flags=re.IGNORECASE) if words else [text]
        marked = (
            f'<span style="background: {theme.scheme().lit}">{piece}</span>' if place % 2 else piece
            for place, piece in enumerate(html.escape(wording.breakable(piece)) for piece in pieces)
        )
        self.label.set_markup(f'<div style="line-height: 108%">{"".join(marked)}</div>')


def header(record: Record) -> QLayout:
    people = [wording.isolated(person.name) for person in record.authors or record.editors]
    names = ", ".join(people)
    first = ", ".join(people[:_AUTHORS]) + "…" if len(people) > _AUTHORS + 2 else names
    cited = counted(record.cited_by_count, "citation") if record.cited_by_count else ""
    where = wording.joined(
        [record.venue, record.year, cited, "Open access" if record.open_access_url else ""]
    )
    title = Selectable(wording.shortened(wording.title(record), 500), font=theme.strong(1.28))
    return column(
        notice("This paper has been retracted.", tone="danger") if record.retracted else None,
        title,
        Folded(first, names, f"All {len(people):,} authors") if people else None,
        Selectable(where, "muted", theme.font(0.95)) if where else None,
        gap=5,
    )


def abstract(record: Record, lit: Collection[str], folded: bool) -> Folded | None:
    text = record.abstract
    is_long = folded and len(text) > 1.3 * _ABSTRACT_LETTERS
    start = text[:_ABSTRACT_LETTERS]
    short = (start.rpartition(" ")[0] or start).rstrip(".,;:") + "…" if is_long else text
    return Folded(short, text, "Whole abstract", lit=lit) if text else None


def particulars(record: Record) -> list[QLayout]:
    sections: list[QLayout] = []
    for name, values in (
        ("Tags", record.tags),
        ("Collections", record.collections),
        ("DOI", [record.doi] if record.doi else []),
    ):
        if values:
            whole = wording.joined(values)
            short = wording.joined(values[:_TAGS]) + "…" if len(values) > _TAGS + 2 else whole
            sections.append(
                column(
                    heading(name), Folded(short, whole, f"All {len(values)} {name.lower()}", "muted"), gap=3
                )
            )
    return sections


def provenance(session: Session, said: tuple[ops.papers.Said, ...]) -> QLayout:
    """Where the paper came from. Merged records are spelled out, so that a wrong merge can be seen."""
    layout = column(heading("Merged from" if len(said) > 1 else "Source"), gap=3)
    for each in said:
        name = Line(wording.joined([each.source.name, each.record.key]), "" if len(said) > 1 else "muted")
        if len(said) == 1:
            layout.addWidget(name)
            continue
        separate = Button("Separate", partial(sources.separate, session, each.record_id), look="link")
        separate.setToolTip("This record is a different paper.")
        record = each.record
        words = wording.joined([wording.title(record), wording.creators(record), record.year, record.venue])
        layout.addLayout(column(row(name, STRETCH, separate), aside(words), 4, gap=0))
    return layout
