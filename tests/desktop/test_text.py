"""Users' text stays text, and no amount of it breaks the layout."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QTextDocument
from PySide6.QtWidgets import QApplication, QLabel, QWidget

from spinshelf_desktop.commands import links
from spinshelf_desktop.look import drawing, theme, wording
from spinshelf_desktop.session import View
from spinshelf_engine import ops
from spinshelf_engine.domain.records import Author, Record, Role
from spinshelf_engine.domain.sources import SourceKind
from spinshelf_engine.store import sources, sync

MARKUP = r"<h1>R&D</h1> \emph{x} <img src=x> &amp;"


def link(profile, role, name, records):
    """Past the importers, which would take the markup out."""
    sync.sync(profile.db, lambda: sources.ensure(profile.db, SourceKind.PASTED, role, name, name), records)


def marked_up(number, **fields):
    people = (Author(f"{MARKUP} family"), *(Author(f"Surname{n}", "Given") for n in range(200)))
    text = {
        "title": f"{MARKUP} owl {number} {'x' * 150}",
        "venue": MARKUP,
        "abstract": f"{MARKUP} owl hearing",
    }
    return Record(
        key=str(number),
        doi=f"10.5555/{number}",
        authors=people,
        year=2000 + number,
        tags=(MARKUP,),
        **text,
        **fields,
    )


@pytest.fixture
def reader(launch, home):
    with ops.Profile(home) as profile:
        link(profile, Role.LIBRARY, MARKUP, [marked_up(number) for number in range(3)])
        link(profile, Role.COLLEAGUE, MARKUP, [marked_up(number) for number in range(2, 8)])
        ops.topics.create_topic(profile, MARKUP, tag=MARKUP)
        ops.learning.prepare(profile)
    return launch()


def as_rendered(text, is_markup):
    document = QTextDocument()
    document.setHtml(text) if is_markup else document.setPlainText(text)
    return document.toPlainText().replace("\u200b", "")


def assert_all_text_is_literal(user):
    """Returns how many labels and tooltips hold the markup."""
    seen = 0
    for widget in user.visible(QWidget):
        texts = [(widget.toolTip(), True)]
        if isinstance(widget, QLabel):
            texts.append((widget.text(), widget.textFormat() is not Qt.TextFormat.PlainText))
        for text, is_markup in texts:
            if "R&" in text:
                assert "<h1>R&D" in as_rendered(text, is_markup)
                seen += 1
    return seen


def test_markup_stays_text_in_every_view_and_widens_none(reader):
    reader.press("L")
    for view in (
        View.FOR_YOU,
        View.NEW,
        View.READING,
        View.MAP,
        View.LIBRARY,
        View.COLLEAGUES,
        View.SOURCES,
        View.TASTE,
        View.HISTORY,
        MARKUP,
    ):
        reader.go(view)
        assert assert_all_text_is_literal(reader) > 1, view
        assert reader.window.width() == 1280
        scroller = reader.window.detail.scroller
        assert not scroller.isVisible() or scroller.widget().width() <= scroller.viewport().width()


def test_markup_stays_text_in_dialogs_menus_and_the_tables_tooltips(reader):
    reader.go(MARKUP)
    reader.click("Adjust")
    reader.choose("Follow “<h1>R&D")
    reader.click("Topic actions")
    reader.choose("Delete")
    assert assert_all_text_is_literal(reader) == 1
    reader.click("Cancel")
    reader.go("Library")
    tip = reader.page.model.index(0, 0).data(Qt.ItemDataRole.ToolTipRole)
    assert as_rendered(tip, is_markup=True).startswith(MARKUP)


@pytest.mark.parametrize("url", ["file:///etc/hosts", "javascript:alert(1)", "smb://host/share", "paper.exe"])
def test_only_web_and_zotero_links_open(url):
    record = Record(url=url, open_access_url=url, zotero_link=url, zotero_pdf_link=url)
    assert (links.web_page(record), links.in_zotero(record)) == ("", "")


@pytest.mark.parametrize("title", ["𝛼-helices 🦉 " * 12, "网络可视化" * 20, "تصور الشبكات " * 12])
def test_wrapping_a_title_loses_no_letter(qapp, title):
    lines = drawing.wrapped(title, theme.font(), 200, 2)
    assert len(lines) == 2
    assert "".join(lines).replace(" ", "").replace("\u200f", "") == title.replace(" ", "")


@pytest.mark.parametrize("how", ["keys", "menu"])
def test_a_long_doi_is_copied_as_it_is(launch, home, how):
    doi = "10.5555/a-long.name.that.has.to.be.wrapped.2020.01"
    with ops.Profile(home) as profile:
        link(profile, Role.LIBRARY, "mine", [Record(title="Owls", doi=doi)])
        ops.learning.prepare(profile)
    user = launch()
    user.go("Library")
    (label,) = (each for each in user.visible(QLabel) if "10.5555" in each.text())
    label.setFocus()
    label.setSelection(0, len(wording.breakable(doi)))
    if how == "keys":
        user.press("Ctrl+C")
    else:
        QApplication.sendEvent(label, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, QPoint(), QPoint()))
        user.choose("Copy")
    assert QApplication.clipboard().text() == doi
